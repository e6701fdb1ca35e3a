// Package limit states how large an input may be. Readers check these before they take memory.
package limit

import "fmt"

// The limits lie above the largest sets that people bring: EMNIST has 814,255 images and 638 million pixels.
const (
	Values        = 1 << 30 // numbers in one file, and pixels in one data set
	Items         = 2 << 20 // images, files, rows, cells or strings
	Side          = 1 << 15 // of an image; it keeps rows × columns far from overflow
	Classes       = 100_000
	PicturePixels = 1 << 27 // in one image file
	PictureBytes  = 1 << 29
	LineBytes     = 16 << 20 // in one line of text
	Depth         = 32       // of folders, cells and structs
	ArchiveDepth  = 3        // of archives in archives
	UnpackedBytes = 16 << 30

	// Past freeBytes, no real data unpacks to more than ratio times its size.
	freeBytes = 128 << 20
	ratio     = 500
)

// Unpacked refuses a file of packed bytes that unpacks to too many.
func Unpacked(unpacked, packed int64) error {
	switch {
	case unpacked > UnpackedBytes:
		return fmt.Errorf("it unpacks to more than the limit of %d GiB", UnpackedBytes>>30)
	case unpacked > freeBytes && unpacked/ratio > packed:
		return fmt.Errorf("it unpacks to more than %d times its size, which is the limit; if it is real data, save it uncompressed", ratio)
	}
	return nil
}

// Count returns the number of elements in an array of the given dimensions.
func Count(dims []int) (int, error) {
	if len(dims) > Depth {
		return 0, fmt.Errorf("an array has %d dimensions; the limit is %d", len(dims), Depth)
	}
	count := 1
	for _, d := range dims {
		if d < 0 {
			return 0, fmt.Errorf("the header gives the impossible dimensions %v", dims)
		}
		if d > Values || d > 0 && count > Values/d {
			return 0, fmt.Errorf("the header gives the dimensions %v, above the limit of %d values", dims, Values)
		}
		count *= d
	}
	return count, nil
}

// Budget counts the values made from one file, since a few bytes can claim huge arrays.
type Budget struct{ values, items int }

// Take adds so many numbers, and so many cells or strings, and refuses what is past the limits.
func (b *Budget) Take(values, items int) error {
	b.values, b.items = b.values+values, b.items+items
	if b.values > Values || b.items > Items {
		return fmt.Errorf("it holds more than the limit of %d values or %d cells", Values, Items)
	}
	return nil
}

// TooSparse reports whether a matrix has too few stated entries to be made dense.
// Images have more ink; a graph's matrix may not, and would take gigabytes.
func TooSparse(dims []int, entries int) bool {
	const small, sparsest = 1 << 12, 200
	size, err := Count(dims)
	return err != nil || size > small && size/sparsest > entries
}
