package npz

import (
	"archive/zip"
	"encoding/binary"
	"fmt"
	"io"

	"kronoscope/data/internal/format/npy"
)

// Element is a type that an array may hold, apart from strings.
type Element interface{ float32 | int64 | bool }

// Write adds an array to the archive.
func Write[T Element](archive *zip.Writer, name string, shape []int, values []T) error {
	if countOf(shape) != len(values) {
		return fmt.Errorf("array %s: %d values do not have the shape %v", name, len(values), shape)
	}
	member, err := create(archive, name, npy.Header(descr[T](), shape...))
	if err != nil {
		return err
	}
	return binary.Write(member, binary.LittleEndian, values)
}

// WriteRows adds an array that need not fit in memory. It calls fill for each
// index of the first axis in turn, always with the same slice, which has room
// for the other axes. An error from fill ends the writing, and is returned.
func WriteRows[T Element](archive *zip.Writer, name string, shape []int, fill func(i int, row []T) error) error {
	if len(shape) == 0 || countOf(shape) < 0 {
		return fmt.Errorf("array %s: the shape %v has no rows", name, shape)
	}
	member, err := create(archive, name, npy.Header(descr[T](), shape...))
	if err != nil {
		return err
	}
	row := make([]T, countOf(shape[1:]))
	for i := range shape[0] {
		if err := fill(i, row); err != nil {
			return err
		}
		if err := binary.Write(member, binary.LittleEndian, row); err != nil {
			return err
		}
	}
	return nil
}

// WriteStrings adds a vector of strings, which NumPy loads without pickle.
func WriteStrings(archive *zip.Writer, name string, texts []string) error {
	_, err := create(archive, name, npy.Strings(texts))
	return err
}

// WriteStringRows is [WriteStrings] for count strings that need not fit in memory.
// None may have more than longest characters.
func WriteStringRows(archive *zip.Writer, name string, count, longest int, text func(i int) (string, error)) error {
	longest = max(longest, 1)
	member, err := create(archive, name, npy.Header(fmt.Sprintf("<U%d", longest), count))
	if err != nil {
		return err
	}
	row := make([]byte, 4*longest)
	for i := range count {
		s, err := text(i)
		if err != nil {
			return err
		}
		clear(row)
		used := row[:0]
		for _, c := range s {
			used = binary.LittleEndian.AppendUint32(used, uint32(c))
		}
		if len(used) > len(row) {
			return fmt.Errorf("array %s: %q has more than %d characters", name, s, longest)
		}
		if _, err := member.Write(row); err != nil {
			return err
		}
	}
	return nil
}

// create adds a member that begins with start. It is not compressed, as weights and pixels hardly would be.
func create(archive *zip.Writer, name string, start []byte) (io.Writer, error) {
	member, err := archive.CreateHeader(&zip.FileHeader{Name: name + extension, Method: zip.Store})
	if err != nil {
		return nil, err
	}
	_, err = member.Write(start)
	return member, err
}

// countOf returns how many values an array of the shape has, or -1 if a side is negative.
func countOf(shape []int) int {
	count := 1
	for _, side := range shape {
		if side < 0 {
			return -1
		}
		count *= side
	}
	return count
}

// descr returns NumPy's name for T.
func descr[T Element]() string {
	switch any(*new(T)).(type) {
	case float32:
		return "<f4"
	case int64:
		return "<i8"
	}
	return "|b1"
}
