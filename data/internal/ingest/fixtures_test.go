package ingest_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"image/png"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"kronoscope/data"
)

// These tests go through data.Open, as the importer's callers do.

// sample is what a test writes, and so what it expects to read.
type sample struct {
	size   data.Size
	images [][]uint8
	labels []string
}

var mnistTest = sync.OnceValue(func() *data.Set {
	d, err := data.Open(context.Background(), data.Source{}, nil)
	if err != nil {
		panic(err)
	}
	_, test := d.Split(0)
	return test
})

// digits returns the centres of MNIST's first test images.
func digits(count int, size data.Size) sample {
	s := sample{size: size}
	for i := range count {
		var pixels []uint8
		for row := range size.Rows {
			start := (row+(28-size.Rows)/2)*28 + (28-size.Cols)/2
			pixels = append(pixels, mnistTest().Bytes(i)[start:start+size.Cols]...)
		}
		s.images, s.labels = append(s.images, pixels), append(s.labels, strconv.Itoa(mnistTest().Label(i)))
	}
	return s
}

// cropped is the size of the images in testdata.
var cropped = data.Size{Rows: 24, Cols: 20}

func (s sample) with(labels ...string) sample {
	s.labels = labels
	return s
}

func (s sample) only(indices ...int) sample {
	few := sample{size: s.size}
	for _, i := range indices {
		few.images = append(few.images, s.images[i])
		if s.labels != nil {
			few.labels = append(few.labels, s.labels[i])
		}
	}
	return few
}

// upTo returns 0, 1, ... count-1.
func upTo(count int) []int {
	indices := make([]int, count)
	for i := range indices {
		indices[i] = i
	}
	return indices
}

func sizeOf(s *data.Set) data.Size { return data.Size{Rows: s.Rows, Cols: s.Cols} }

func area(s data.Size) int { return s.Rows * s.Cols }

func (s sample) transposed() sample {
	t := sample{size: data.Size{Rows: s.size.Cols, Cols: s.size.Rows}, labels: s.labels}
	for _, pixels := range s.images {
		swapped := make([]uint8, len(pixels))
		for j, v := range pixels {
			swapped[j%s.size.Cols*s.size.Rows+j/s.size.Cols] = v
		}
		t.images = append(t.images, swapped)
	}
	return t
}

// check compares a set with the sample, to within so many grey levels.
func (s sample) check(t *testing.T, got *data.Set, levels float64) {
	t.Helper()
	if got.Len() != len(s.images) || sizeOf(got) != s.size {
		t.Fatalf("got %d images of %v, want %d of %v", got.Len(), sizeOf(got), len(s.images), s.size)
	}
	var labels []string
	pixels := make([]float32, area(s.size))
	for i, want := range s.images {
		got.Image(i, pixels)
		for j, v := range pixels {
			if math.Abs(float64(v)*255-float64(want[j])) > levels+1e-3 {
				t.Fatalf("pixel %d of image %d is %v, want %v", j, i, v*255, want[j])
			}
		}
		if got.Classes != nil {
			labels = append(labels, got.Classes[got.Label(i)])
		}
	}
	if !slices.Equal(labels, s.labels) {
		t.Fatalf("got labels %q, want %q", labels, s.labels)
	}
}

func (s sample) png(i int) string {
	var file bytes.Buffer
	_ = png.Encode(&file, &image.Gray{Pix: s.images[i], Stride: s.size.Cols, Rect: image.Rect(0, 0, s.size.Cols, s.size.Rows)})
	return file.String()
}

func idxFile(values []byte, dims ...int) string {
	file := []byte{0, 0, 8, byte(len(dims))}
	for _, d := range dims {
		file = binary.BigEndian.AppendUint32(file, uint32(d))
	}
	return string(append(file, values...))
}

func (s sample) idxImages() string {
	return idxFile(slices.Concat(s.images...), len(s.images), s.size.Rows, s.size.Cols)
}

func (s sample) idxLabels() string {
	var values []byte
	for _, label := range s.labels {
		values = append(values, label[0]-'0')
	}
	return idxFile(values, len(values))
}

// lines writes a line for each image: the pattern with {i}, {label} and {pixels} filled in.
func (s sample) lines(pattern, separator string, spell func(uint8) string) string {
	var text strings.Builder
	for i, pixels := range s.images {
		fields := make([]string, len(pixels))
		for j, v := range pixels {
			fields[j] = spell(v)
		}
		hot := slices.Repeat([]string{"0"}, 10)
		hot[s.labels[i][0]%'0'%10] = "1"
		text.WriteString(strings.NewReplacer("{i}", strconv.Itoa(i), "{label}", s.labels[i],
			"{pixels}", strings.Join(fields, separator), "{hot}", strings.Join(hot, separator)).Replace(pattern))
	}
	return text.String()
}

func plain(v uint8) string { return strconv.Itoa(int(v)) }

func (s sample) csv() string { return s.lines("{label},{pixels}\n", ",", plain) }

// files maps paths to contents.
type files map[string]string

// write returns a new folder that holds the files.
func (f files) write(t testing.TB) string {
	t.Helper()
	root := t.TempDir()
	for name, content := range f {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// saved returns the path of a file whose name says nothing of its format.
func saved(t testing.TB, content string) string {
	t.Helper()
	return filepath.Join(files{"file": content}.write(t), "file")
}

func (f files) zip() string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		member, _ := archive.Create(name)
		_, _ = member.Write([]byte(f[name]))
	}
	_ = archive.Close()
	return file.String()
}

func (f files) tar() string {
	var file bytes.Buffer
	archive := tar.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		_ = archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(f[name]))})
		_, _ = archive.Write([]byte(f[name]))
	}
	_ = archive.Close()
	return file.String()
}

func gzipped(content string) string {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return file.String()
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func mustOpen(t testing.TB, src data.Source) *data.Dataset {
	t.Helper()
	d, err := data.Open(t.Context(), src, nil)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func wantError(t *testing.T, src data.Source, phrase string) {
	t.Helper()
	if _, err := data.Open(t.Context(), src, nil); err == nil || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got the error %v, want one that says %q", err, phrase)
	}
}

// wantAmbiguous returns the choices that the error offers.
func wantAmbiguous(t *testing.T, src data.Source, setting string) []string {
	t.Helper()
	_, err := data.Open(t.Context(), src, nil)
	ambiguous, ok := errors.AsType[*data.AmbiguousError](err)
	if !ok || ambiguous.Setting != setting || !strings.Contains(err.Error(), "--"+setting) {
		t.Fatalf("got the error %v, want one that --%s settles", err, setting)
	}
	return ambiguous.Choices
}

// wantWarnings checks that there is one warning for each phrase.
func wantWarnings(t *testing.T, d *data.Dataset, phrases ...string) {
	t.Helper()
	if !slices.EqualFunc(d.Warnings, phrases, strings.Contains) {
		t.Errorf("got the warnings %q, want ones that say %q", d.Warnings, phrases)
	}
}

func wantSplit(t *testing.T, d *data.Dataset, trainCount, testCount int) {
	t.Helper()
	if train, test := d.Split(1); train.Len() != trainCount || test.Len() != testCount {
		t.Errorf("split into %d and %d, want %d and %d", train.Len(), test.Len(), trainCount, testCount)
	}
}
