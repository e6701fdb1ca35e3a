package format

import (
	"errors"
	"io"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/limit"
)

// A record of CIFAR-10's or CIFAR-100's binary files is one label byte or two, and then
// the red, green and blue planes of a 32×32 image.
const (
	cifarSide   = 32
	cifarPixels = 3 * cifarSide * cifarSide
)

// cifarLabel is a byte at the start of each record.
type cifarLabel struct {
	name    string
	classes int
}

var cifarVariants = [][]cifarLabel{{{"labels", 10}}, {{"coarse_labels", 20}, {"fine_labels", 100}}}

// cifarLabels returns the variant that fits a file's start and size, or nil. The files have no magic bytes.
func cifarLabels(start []byte, size int64) []cifarLabel {
	for _, labels := range cifarVariants {
		record := len(labels) + cifarPixels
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

// isCIFAR recognises a binary file of CIFAR by its first bytes and its size, which is 0 if it is not known.
func isCIFAR(head []byte, size int64) bool { return cifarLabels(head, size) != nil }

// readCIFAR returns the images, as "data", and each list of labels.
func readCIFAR(r io.Reader) ([]array.Array, error) {
	content, err := io.ReadAll(io.LimitReader(r, limit.Values+1))
	if err != nil {
		return nil, err
	}
	if err := new(limit.Budget).Take(len(content), 0); err != nil {
		return nil, err
	}
	labels := cifarLabels(content, int64(len(content)))
	if labels == nil {
		return nil, errors.New("it begins as CIFAR's binary files do, but is not whole records of a label and 3x32x32 bytes")
	}
	record := len(labels) + cifarPixels
	count := len(content) / record
	arrays := []array.Array{{Name: "data", Dims: []int{count, 3, cifarSide, cifarSide}}}
	for k, l := range labels {
		column := make([]byte, count)
		for i := range column {
			column[i] = content[i*record+k]
		}
		arrays = append(arrays, array.Array{Name: l.name, Dims: []int{count}, Values: array.OfBytes(column)})
	}
	for i := range count {
		copy(content[i*cifarPixels:], content[i*record+len(labels):(i+1)*record])
	}
	arrays[0].Values = array.OfBytes(content[:count*cifarPixels])
	return arrays, nil
}
