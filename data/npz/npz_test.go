package npz_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	oracle "codeberg.org/sbinet/npyio/npy"

	"kronoscope/data/npz"
)

func written(t *testing.T, write func(*zip.Writer) error) *zip.Reader {
	t.Helper()
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	if err := errors.Join(write(w), w.Close()); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func wantArray[T comparable](t *testing.T, archive *zip.Reader, name string, shape []int, want []T) {
	t.Helper()
	member, err := archive.Open(name + ".npy")
	if err != nil {
		t.Fatal(err)
	}
	r, err := oracle.NewReader(member)
	if err != nil {
		t.Fatal(err)
	}
	var got []T
	if err := r.Read(&got); err != nil || !slices.Equal(got, want) || !slices.Equal(r.Header.Descr.Shape, shape) {
		t.Errorf("%s is %v of shape %v (%v), want %v of shape %v", name, got, r.Header.Descr.Shape, err, want, shape)
	}
}

func TestAnotherReaderReadsEveryType(t *testing.T) {
	archive := written(t, func(w *zip.Writer) error {
		return errors.Join(
			npz.WriteRows(w, "X", []int{3, 1, 2}, func(i int, row []float32) error {
				row[0], row[1] = float32(i), -0.5
				return nil
			}),
			npz.Write(w, "y", []int{2}, []int64{-1, 1 << 40}),
			npz.Write(w, "is_test", []int{1, 2}, []bool{true, false}),
		)
	})
	wantArray(t, archive, "X", []int{3, 1, 2}, []float32{0, -0.5, 1, -0.5, 2, -0.5})
	wantArray(t, archive, "y", []int{2}, []int64{-1, 1 << 40})
	wantArray(t, archive, "is_test", []int{1, 2}, []bool{true, false})
	if _, err := npz.ReadArrays(archive, 1000); err == nil || !strings.Contains(err.Error(), "array y: it holds '<i8'") {
		t.Errorf("got %v", err)
	}
}

func TestArraysShareTheLimit(t *testing.T) {
	want := []npz.Array{{Name: "U", Shape: []int{2, 1}, Values: []float32{1, 2}}, {Name: "b", Shape: []int{1}, Values: []float32{3}}}
	archive := written(t, func(w *zip.Writer) error {
		return errors.Join(npz.Write(w, "U", want[0].Shape, want[0].Values), npz.Write(w, "b", want[1].Shape, want[1].Values))
	})
	total := int64(archive.File[0].UncompressedSize64 + archive.File[1].UncompressedSize64)
	if got, err := npz.ReadArrays(archive, total); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := npz.ReadArrays(archive, total-1); err == nil || !strings.Contains(err.Error(), "b.npy claims") {
		t.Errorf("got %v", err)
	}
}

func TestMisuseIsAnError(t *testing.T) {
	w := zip.NewWriter(io.Discard)
	stop := func(int, []bool) error { return io.ErrClosedPipe }
	for name, err := range map[string]error{
		"too few values":  npz.Write(w, "a", []int{2, 2}, []float32{1}),
		"negative sides":  npz.Write(w, "b", []int{-1, -1}, []float32{1}),
		"no axis":         npz.WriteRows(w, "c", nil, stop),
		"a failed filler": npz.WriteRows(w, "d", []int{1}, stop),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
