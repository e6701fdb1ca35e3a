package hdf5

import (
	"encoding/binary"
	"fmt"

	"kronoscope/data/internal/array"
)

// The classes of datatype that can be read.
const (
	integerClass   = 0
	floatClass     = 1
	stringClass    = 3
	referenceClass = 7
	enumClass      = 8
	variableClass  = 9
)

var otherClasses = map[int]string{2: "times", 4: "bit fields", 5: "opaque values", 6: "compound records", 10: "an array type"}

// datatype is how the elements of a dataset are stored.
type datatype struct {
	class, bytes int
	number       array.Type // valid for integers, floats and enumerations, which h5py uses for booleans
}

func readDatatype(c *cursor) (datatype, error) {
	const bigEndian, signed, vax = 0x01, 0x08, 0x40
	t := datatype{class: c.number(1) & 0x0f}
	flags := c.number(3)
	t.bytes = c.number(4)
	c.require(t.bytes > 0)
	if c.err != nil {
		return t, c.err
	}
	switch t.class {
	case enumClass:
		c.require(len(c.rest) > 0 && c.rest[0]&0x0f == integerClass)
		return readDatatype(c)
	case integerClass, floatClass:
		t.number = array.Type{Kind: 'u', Bytes: t.bytes, Order: binary.LittleEndian}
		if flags&bigEndian != 0 {
			t.number.Order = binary.BigEndian
		}
		offset, precision := c.number(2), c.number(2)
		usual := offset == 0 && precision == 8*t.bytes
		if t.class == floatClass {
			c.skip(1)
			exponentBits := c.number(1)
			t.number.Kind = 'f'
			usual = usual && flags&vax == 0 && exponentBits == map[int]int{2: 5, 4: 8, 8: 11}[t.bytes]
		} else if flags&signed != 0 {
			t.number.Kind = 'i'
		}
		if !usual || !t.number.Valid() {
			return t, unsupported(fmt.Sprintf("unusual numbers of %d bits", precision))
		}
	case stringClass:
	case referenceClass:
		if flags&0x0f != 0 || t.bytes != c.file.addressBytes {
			return t, unsupported("references to regions")
		}
	case variableClass:
		if flags&0x0f != 1 {
			return t, unsupported("lists of variable length")
		}
	default:
		c.require(otherClasses[t.class] != "")
		if c.err == nil {
			return t, unsupported(otherClasses[t.class])
		}
	}
	return t, c.err
}

func readDataspace(c *cursor) ([]int, error) {
	const null = 2
	version, rank := c.number(1), c.number(1)
	c.skip(1)
	if c.number(1) == null && version > 1 {
		return []int{0}, c.err
	}
	if version == 1 {
		c.skip(4)
	}
	dims := make([]int, rank)
	for i := range dims {
		dims[i] = c.length()
	}
	return dims, c.err
}

// heapString returns the string of variable length that an element points to.
func (f *File) heapString(element *cursor) (string, error) {
	length, at, index := element.number(4), element.address(), element.bits(4)
	if length == 0 || element.err != nil {
		return "", element.err
	}
	if f.heaps[at] == nil {
		heap, err := f.readHeap(at)
		if err != nil {
			return "", err
		}
		f.heaps[at] = heap
	}
	c := f.over(f.heaps[at][index])
	s := text(c.take(length))
	if c.err != nil {
		return "", c.err
	}
	return s, f.spend(len(s))
}

func (f *File) readHeap(at Address) (map[uint64][]byte, error) {
	headerBytes := padded(8 + f.lengthBytes) // of the collection, and of each object in it
	header := f.at(at, headerBytes)
	header.signature("GCOL")
	header.skip(4)
	c := f.at(at, header.length())
	c.skip(headerBytes)
	heap := map[uint64][]byte{}
	for c.err == nil && len(c.rest) >= headerBytes {
		object := f.over(c.take(headerBytes))
		index := object.bits(2)
		if index == 0 { // the rest is free
			break
		}
		object.skip(6)
		heap[index] = c.take(padded(object.length()))
	}
	return heap, c.err
}
