package data

import (
	"archive/zip"
	"fmt"
	"io"
	"os"

	"github.com/natefinch/atomic"

	"kronoscope/data/npz"
)

// WriteNPZ writes the set for numpy.load: X (images × rows × columns, float32)
// and, if it is labelled, y (int64, indices into classes) and classes (strings).
func (s *Set) WriteNPZ(w io.Writer) error {
	archive := zip.NewWriter(w)
	err := npz.WriteRows(archive, "X", []int{s.Len(), s.Rows, s.Cols}, func(i int, image []float32) error {
		s.Image(i, image)
		return nil
	})
	if err == nil && s.Classes != nil {
		err = s.writeLabels(archive)
	}
	if err != nil {
		return err
	}
	return archive.Close()
}

func (s *Set) writeLabels(archive *zip.Writer) error {
	y := make([]int64, s.Len())
	for i := range y {
		y[i] = int64(s.Label(i))
	}
	if err := npz.Write(archive, "y", []int{len(y)}, y); err != nil {
		return err
	}
	return npz.WriteStrings(archive, "classes", s.Classes)
}

// ReplaceFile gives the file at path its content in one step, so that a failure
// leaves what was there.
func ReplaceFile(path string, content io.Reader) error {
	_, missing := os.Stat(path)
	err := atomic.WriteFile(path, content)
	if err == nil && missing != nil {
		err = os.Chmod(path, 0o644) // the temporary file was private
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
