package ingest_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/data/internal/format/npy"
)

func TestBrokenFilesGetAClearAnswer(t *testing.T) {
	s := digits(12, cropped)
	nested := s.csv()
	for range 4 {
		nested = files{"inner": nested}.zip()
	}
	for phrase, content := range map[string]string{
		"the file is empty":          "",
		"in no format":               "\x01\x02\x03\x04\x05",
		"no rows of pixel values":    "Dear reader,\nthis is prose.\n",
		"index:value":                "3 1:0.5 7:0.25 9:1 12:x\n",
		"the file is cut short":      "\x80\x04\x95",
		"line 1 has the control":     "\x1b[31m" + s.csv(),
		"web page":                   "\n<!DOCTYPE html>\n<html></html>",
		"git lfs pull":               "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n",
		"a saved run":                files{"run.json": "{}", "U.npy": ""}.zip(),
		"spreadsheet":                files{"[Content_Types].xml": "<a/>"}.zip(),
		"no images, only notes.txt":  files{"notes.txt": "none"}.zip(),
		"nest deeper":                nested,
		"promises 784000000 values":  idxFile([]byte{1, 2}, 1_000_000, 28, 28),
		"above the limit":            idxFile(nil, 1<<30, 1<<30, 1<<30),
		"impossible dimensions":      string(npy.Header("<f8", -1, 28)),
		"the header is wrong":        idxFile(make([]byte, 100), 2, 4, 4),
		"limit of 134217728 pixels":  "P5 100000 100000 255\n",
		"the file has only":          "P5 10000 10000 255\n",
		"several sets of images":     files{"a.csv": s.csv(), "b.csv": s.csv()}.zip(),
		"more than 500 times":        strings.Repeat(gzipped(strings.Repeat(" ", 1<<20-1)+"\n"), 200),
		"longer than the limit":      gzipped(strings.Repeat("1,", 9<<20)),
		"NaN or infinite":            string(npy.Header("<f4", 1, 2, 2)) + strings.Repeat("\x00\x00\xc0\x7f", 4),
		"the archive is cut short":   files{"a.png": s.png(0)}.zip()[:100],
		"the PNG image is cut short": s.png(0)[:20],
	} {
		t.Run(phrase, func(t *testing.T) { wantError(t, data.Source{Data: saved(t, content)}, phrase) })
	}
	wantError(t, data.Source{Data: filepath.Join(t.TempDir(), "absent")}, "does not exist")
	wantError(t, data.Source{Data: t.TempDir()}, "holds no images")
	wantError(t, data.Source{Data: "fashion-sample", Size: data.Size{Rows: 4000, Cols: 4000}}, "smaller --size")
}

func TestNoTruncatedFileOpensQuietly(t *testing.T) {
	s := digits(12, cropped)
	for _, content := range []string{
		fixture(t, "labelled/fea-gnd.mat"), fixture(t, "labelled/version-4.mat"), fixture(t, "labelled/version-6.mat"),
		fixture(t, "labelled/keras.npz"), s.idxImages(), gzipped(s.idxImages()), gzipped(s.csv()), s.png(0),
		gzipped(files{"a/1.png": s.png(0), "b/1.png": s.png(1)}.tar()),
	} {
		for _, length := range []int{3, 30, len(content) / 3, len(content) / 2, len(content) - 9} {
			if _, err := data.Open(t.Context(), data.Source{Data: saved(t, content[:length])}, nil); err == nil {
				t.Errorf("%q... opened with %d of its %d bytes", content[:8], length, len(content))
			}
		}
	}
}

func TestOpenStopsWhenCancelled(t *testing.T) {
	s := digits(1000, data.Size{Rows: 28, Cols: 28})
	for _, path := range []string{saved(t, s.csv()), files{"1.png": s.png(0)}.write(t)} {
		ctx, cancel := context.WithCancel(t.Context())
		if _, err := data.Open(ctx, data.Source{Data: path}, func(string, int64, int64) { cancel() }); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		cancel()
	}
}

// FuzzOpen covers the archives, and all the guessing that follows the parsers.
func FuzzOpen(f *testing.F) {
	s := digits(4, data.Size{Rows: 4, Cols: 4})
	set := files{"train/a/1.png": s.png(0), "test/a/1.png": s.png(1), "labels.csv": "1.png,a\n"}
	for _, seed := range []string{
		s.csv(), "id,y," + headings("p%d", ",", 16) + "\n" + s.lines("{i},c{label},{pixels}\n", ",", plain),
		s.lines("{pixels} {hot}\n", " ", plain),
		s.idxImages(), idxFile(make([]byte, 60), 2, 30), idxFile(make([]byte, 96), 2, 4, 4, 3), set.zip(), set.tar(),
		fixture(f, "labelled/version-6.mat"), fixture(f, "arrays/class-rows.mat"), fixture(f, "cases/minibatches.mat"),
		files{"a.npy": s.npy(16), "b.npy": s.npy(4, 4)}.zip(), "1 1:3 2:4 9:1\n2 2:1 3:1 4:5\n",
		"y,x\n" + s.lines("{label},{pixels}\n", " ", plain),
	} {
		f.Add([]byte(seed), uint8(0), uint8(0), "")
		f.Add([]byte(seed), uint8(2), uint8(8), "last")
	}
	path := saved(f, "")
	f.Fuzz(func(t *testing.T, content []byte, rows, cols uint8, labels string) {
		if err := os.WriteFile(path, content, 0o644); err != nil || strings.ContainsAny(labels, `./\`) {
			t.Skip()
		}
		d, err := data.Open(t.Context(), data.Source{Data: path, Shape: data.Size{Rows: int(rows), Cols: int(cols)}, Labels: labels}, nil)
		if err != nil {
			return
		}
		if train, test := d.Split(1); train.Len() == 0 || test.Len() == 0 {
			t.Fatalf("split into %d and %d", train.Len(), test.Len())
		}
		pixels := make([]float32, area(sizeOf(d.All)))
		for i := range d.All.Len() {
			d.All.Image(i, pixels)
			if !(slices.Min(pixels) >= 0 && slices.Max(pixels) <= 1) || d.All.Label(i) >= len(d.All.Classes) {
				t.Fatalf("image %d is %v, with label %d", i, pixels, d.All.Label(i))
			}
		}
	})
}
