// Package cifar reads the binary form of CIFAR-10 and CIFAR-100. A record is one
// label byte or two, and then the red, green and blue planes of a 32×32 image.
package cifar

import (
	"errors"
	"io"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/limit"
)

const (
	side       = 32
	pixelBytes = 3 * side * side
)

// label is a byte at the start of each record.
type label struct {
	name    string
	classes int
}

var variants = [][]label{{{"labels", 10}}, {{"coarse_labels", 20}, {"fine_labels", 100}}}

// labelsOf returns the variant that fits a file's start and size, or nil. The files have no mark of their own.
func labelsOf(start []byte, size int64) []label {
	for _, labels := range variants {
		record := len(labels) + pixelBytes
		fits := len(start) >= record && size%int64(record) == 0
		for at := 0; fits && at+len(labels) <= len(start); at += record {
			for k, l := range labels {
				fits = fits && int(start[at+k]) < l.classes
			}
		}
		if fits {
			return labels
		}
	}
	return nil
}

// Is tells such a file by its first bytes and its size, which is 0 if it is not known.
func Is(head []byte, size int64) bool { return labelsOf(head, size) != nil }

// Read returns the images, as "data", and each list of labels.
func Read(r io.Reader) ([]array.Array, error) {
	content, err := io.ReadAll(io.LimitReader(r, limit.Values+1))
	if err != nil {
		return nil, err
	}
	if err := new(limit.Budget).Take(len(content), 0); err != nil {
		return nil, err
	}
	labels := labelsOf(content, int64(len(content)))
	if labels == nil {
		return nil, errors.New("it begins as CIFAR's binary files do, but is not whole records of a label and 3x32x32 bytes")
	}
	record := len(labels) + pixelBytes
	count := len(content) / record
	arrays := []array.Array{{Name: "data", Dims: []int{count, 3, side, side}}}
	for k, l := range labels {
		column := make([]byte, count)
		for i := range column {
			column[i] = content[i*record+k]
		}
		arrays = append(arrays, array.Array{Name: l.name, Dims: []int{count}, Values: array.OfBytes(column)})
	}
	for i := range count {
		copy(content[i*pixelBytes:], content[i*record+len(labels):(i+1)*record])
	}
	arrays[0].Values = array.OfBytes(content[:count*pixelBytes])
	return arrays, nil
}
