// Package npz reads and writes the arrays of a NumPy .npz file, which is a zip
// archive with a .npy member for each. Arrays are in C order. The caller opens
// and closes the archive, and so may keep other members in it.
package npz

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"kronoscope/data/internal/format/npy"
)

const extension = ".npy"

// Array is a named array of float32.
type Array struct {
	Name   string
	Shape  []int
	Values []float32
}

// ReadArrays returns every array of the archive. Each must hold float32 and not
// be empty, and together they may take up to limit bytes.
func ReadArrays(archive *zip.Reader, limit int64) ([]Array, error) {
	return readAll(archive, limit, parse)
}

// ReadNumbers is [ReadArrays] for an archive that another program wrote. Numbers of any type and
// order are converted, and arrays that hold none are left out.
func ReadNumbers(archive *zip.Reader, limit int64) ([]Array, error) {
	arrays, err := readAll(archive, limit, convert)
	return slices.DeleteFunc(arrays, func(a Array) bool { return len(a.Values) == 0 }), err
}

func convert(content []byte) (Array, error) {
	read, err := npy.Read(bytes.NewReader(content))
	if err != nil || len(read) != 1 || read[0].Values == nil {
		return Array{}, err
	}
	stored, strides := read[0], read[0].Strides()
	a := Array{Shape: stored.Dims, Values: make([]float32, stored.Values.Len())}
	for i := range a.Values {
		position, rest := 0, i
		for axis, side := range slices.Backward(stored.Dims) {
			position, rest = position+rest%side*strides[axis], rest/side
		}
		a.Values[i] = float32(stored.Values.At(position))
	}
	return a, nil
}

func readAll(archive *zip.Reader, limit int64, parse func([]byte) (Array, error)) ([]Array, error) {
	var arrays []Array
	for _, member := range archive.File {
		name, ok := strings.CutSuffix(member.Name, extension)
		if !ok {
			continue
		}
		content, err := ReadMember(member, limit)
		if err != nil {
			return nil, err
		}
		limit -= int64(len(content))
		a, err := parse(content)
		if err != nil {
			return nil, fmt.Errorf("array %s: %w", name, err)
		}
		a.Name = name
		arrays = append(arrays, a)
	}
	return arrays, nil
}

// ReadMember returns a member's content, of up to limit bytes, checked against its checksum.
func ReadMember(member *zip.File, limit int64) ([]byte, error) {
	if member.UncompressedSize64 > uint64(max(limit, 0)) {
		return nil, fmt.Errorf("%s claims %d bytes, which is too many", member.Name, member.UncompressedSize64)
	}
	r, err := member.Open()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", member.Name, err)
	}
	defer r.Close()
	content, err := io.ReadAll(r) // package zip stops at the claimed size
	if err != nil {
		return nil, fmt.Errorf("%s: %w", member.Name, err)
	}
	return content, nil
}

func parse(content []byte) (Array, error) {
	rest := bytes.NewReader(content)
	layout, err := npy.ReadLayout(rest)
	if err != nil {
		return Array{}, errors.New("its header is malformed")
	}
	if layout.Descr != descr[float32]() || layout.ColumnMajor {
		return Array{}, fmt.Errorf("it holds '%s', and should hold float32 in C order", cmp.Or(layout.Descr, "records or dates"))
	}
	errShape := fmt.Errorf("its shape %v does not match its length", layout.Dims)
	count := 1
	for _, side := range layout.Dims {
		if side < 1 || side > rest.Len()/count {
			return Array{}, errShape
		}
		count *= side
	}
	if 4*count != rest.Len() {
		return Array{}, errShape
	}
	a := Array{Shape: layout.Dims, Values: make([]float32, count)}
	return a, binary.Read(rest, binary.LittleEndian, a.Values)
}
