package data

import (
	"archive/zip"
	"cmp"
	"io"

	"kronoscope/data/npz"
)

// WriteNPZ writes the set for numpy.load: X (images × rows × columns, float32; in colour
// × 3, for red, green and blue) and, if it is labelled, y (int64, indices into classes, or −1) and classes (strings).
func (s *Set) WriteNPZ(w io.Writer) error {
	archive := zip.NewWriter(w)
	if err := s.writeImages(archive); err != nil {
		return err
	}
	return archive.Close()
}

// WriteNPZ writes what [Set.WriteNPZ] does of all the images, and for each one
// is_train, is_validation, is_test, groups and files.
func (p Parts) WriteNPZ(w io.Writer) error {
	all := p.all
	groups, files := make([]string, all.Len()), make([]string, all.Len())
	for i := range all.Len() {
		groups[i], files[i] = all.groupName(i), all.File(i)
	}
	archive := zip.NewWriter(w)
	mark := func(name string, part *Set) error { return npz.Write(archive, name, []int{all.Len()}, p.Marks(part)) }
	return cmp.Or(all.writeImages(archive), mark("is_train", p.Train), mark("is_validation", p.Validation), mark("is_test", p.Test),
		npz.WriteStrings(archive, "groups", groups), npz.WriteStrings(archive, "files", files), archive.Close())
}

func (s *Set) writeImages(archive *zip.Writer) error {
	shape, write := []int{s.Len(), s.ImageSize().Rows, s.Cols}, s.Image
	if s.colour {
		shape, write = append(shape, colourChannels), s.writeRGB
	}
	err := npz.WriteRows(archive, "X", shape, func(i int, image []float32) error {
		write(i, image)
		return nil
	})
	if err != nil || s.Classes == nil {
		return err
	}
	return s.writeLabels(archive)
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
