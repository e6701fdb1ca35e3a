package data

import (
	"archive/zip"
	"encoding/binary"
	"io"

	"kronoscope/data/internal/npy"
)

// WriteNPZ writes the set for numpy.load: X (images × rows × columns, float32)
// and, if it is labelled, y (int64, indices into classes) and classes (strings).
func (s *Set) WriteNPZ(w io.Writer) error {
	archive := zip.NewWriter(w)
	add := func(name string, content []byte) (io.Writer, error) {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name + ".npy", Method: zip.Store})
		if err == nil {
			_, err = member.Write(content)
		}
		return member, err
	}
	X, err := add("X", npy.Header("<f4", s.Len(), s.Rows, s.Cols))
	image, y := make([]float32, s.size().area()), npy.Header("<i8", s.Len())
	for i := 0; i < s.Len() && err == nil; i++ {
		s.Image(i, image)
		y = binary.LittleEndian.AppendUint64(y, uint64(s.Label(i)))
		err = binary.Write(X, binary.LittleEndian, image)
	}
	if err == nil && s.Classes != nil {
		if _, err = add("y", y); err == nil {
			_, err = add("classes", npy.Strings(s.Classes))
		}
	}
	if err != nil {
		return err
	}
	return archive.Close()
}
