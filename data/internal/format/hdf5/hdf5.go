// Package hdf5 reads the part of HDF5 that h5py and MATLAB write by default,
// after The HDF Group's "HDF5 File Format Specification".
//
// That is groups, and datasets of numbers, strings and references, whole or in
// chunks, with the gzip, shuffle and Fletcher-32 filters. A dataset that needs
// more becomes an array that says what.
package hdf5

import (
	"errors"
	"fmt"
	"io"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/limit"
)

const magic = "\x89HDF\r\n\x1a\n"

var errDamaged = errors.New("the HDF5 file is damaged")

// unsupported names a feature outside the subset.
type unsupported string

func (u unsupported) Error() string {
	return string(u) + ", which cannot be read: save it with h5py's defaults"
}

// Is recognises an HDF5 file by its first bytes.
func Is(head []byte) bool { return superblockAt(head) >= 0 }

// superblockAt looks past any block of the writer's own, such as MATLAB's header. It returns -1 if there is none.
func superblockAt(head []byte) int {
	for at := 0; at+len(magic) <= len(head); at = max(512, 2*at) {
		if string(head[at:at+len(magic)]) == magic {
			return at
		}
	}
	return -1
}

// File is an open HDF5 file.
type File struct {
	Root Address

	content                   *io.SectionReader // from the superblock on, where addresses start
	addressBytes, lengthBytes int
	budget                    limit.Budget
	given                     int64                         // bytes read or unpacked so far
	heaps                     map[Address]map[uint64][]byte // strings of variable length, by collection and index
}

// Address is where something lies in a file.
type Address uint64

const nowhere = ^Address(0)

// Open reads the superblock.
func Open(content *io.SectionReader) (*File, error) {
	head := make([]byte, 4096)
	n, _ := content.ReadAt(head, 0) // a short file is told by what is missing
	base := superblockAt(head[:n])
	if base < 0 {
		return nil, errDamaged
	}
	f := &File{content: io.NewSectionReader(content, int64(base), content.Size()-int64(base)), heaps: map[Address]map[uint64][]byte{}}
	c := f.over(head[base+len(magic) : n])
	version := c.number(1)
	if version > 3 {
		return nil, unsupported(fmt.Sprintf("it has an HDF5 superblock of version %d", version))
	}
	if version < 2 {
		c.skip(4)
	}
	f.addressBytes, f.lengthBytes = c.number(1), c.number(1)
	if min(f.addressBytes, f.lengthBytes) < 2 || max(f.addressBytes, f.lengthBytes) > 8 {
		return nil, errDamaged
	}
	c.skip([]int{9, 13, 1, 1}[version])
	c.skip(2 * f.addressBytes)
	end := c.address()
	if version < 2 {
		c.skip(f.addressBytes + f.lengthBytes)
	}
	f.Root = c.address()
	if c.err != nil || end > Address(content.Size()) {
		return nil, fmt.Errorf("the file is cut short: its header promises %d bytes, but it has %d", end, content.Size())
	}
	return f, nil
}

// Read returns every dataset of a file, named by its path.
func Read(content *io.SectionReader) ([]array.Array, error) {
	f, err := Open(content)
	if err != nil {
		return nil, err
	}
	return f.readAll(Link{Address: f.Root}, 0, map[Address]bool{})
}

// readAll returns the datasets at or below a link. One that has several names goes by the first.
func (f *File) readAll(link Link, depth int, seen map[Address]bool) ([]array.Array, error) {
	if depth > limit.Depth {
		return nil, fmt.Errorf("its groups nest deeper than the limit of %d", limit.Depth)
	}
	if link.Outside != "" {
		return []array.Array{{Name: link.Name, Other: fmt.Sprintf("%s %q, which is not followed", array.Link, link.Outside)}}, nil
	}
	if seen[link.Address] {
		return nil, nil
	}
	seen[link.Address] = true
	object, err := f.Object(link.Address)
	if err != nil {
		return nil, err
	}
	if object.IsDataset() {
		a, _, err := object.Read()
		a.Name = link.Name
		return []array.Array{a}, err
	}
	members, err := object.Members()
	if err != nil {
		return nil, err
	}
	var all []array.Array
	for _, member := range members {
		if depth > 0 {
			member.Name = link.Name + "/" + member.Name
		}
		arrays, err := f.readAll(member, depth+1, seen)
		if err != nil {
			return nil, err
		}
		all = append(all, arrays...)
	}
	return all, nil
}
