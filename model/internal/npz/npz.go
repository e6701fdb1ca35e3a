// Package npz reads and writes the float32 arrays of a NumPy .npz file.
package npz

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"codeberg.org/sbinet/npyio/npy"

	"kronoscope/model"
)

const extension = ".npy"

// WriteArray adds an array to the archive. (Package npy takes an array's shape
// from its Go type, and so cannot write one of three dimensions from a slice.)
func WriteArray(archive *zip.Writer, a model.Array) error {
	var shape strings.Builder
	for _, side := range a.Shape {
		shape.WriteString(strconv.Itoa(side) + ",")
	}
	const magic, align = "\x93NUMPY\x01\x00", 64
	header := "{'descr': '<f4', 'fortran_order': False, 'shape': (" + shape.String() + "), }"
	header += strings.Repeat(" ", align-1-(len(magic)+2+len(header))%align) + "\n"

	content := binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(header)))
	content, err := binary.Append(append(content, header...), binary.LittleEndian, a.Values)
	if err != nil {
		return err
	}
	// Weights hardly compress.
	w, err := archive.CreateHeader(&zip.FileHeader{Name: a.Name + extension, Method: zip.Store})
	if err != nil {
		return err
	}
	_, err = w.Write(content)
	return err
}

// ReadArrays returns every array of the archive. Together they may take up to
// limit bytes.
func ReadArrays(archive *zip.Reader, limit int64) ([]model.Array, error) {
	var arrays []model.Array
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

// ReadMember returns a member's content, checked against its checksum.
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

func parse(content []byte) (a model.Array, err error) {
	errHeader := errors.New("its header is malformed")
	// Package npy trusts a header's length, and panics on some malformed ones.
	if len(content) < 12 || content[6] != 1 && int64(binary.LittleEndian.Uint32(content[8:])) > int64(len(content)) {
		return a, errHeader
	}
	defer func() {
		if recover() != nil {
			err = errHeader
		}
	}()
	rest := bytes.NewReader(content)
	r, err := npy.NewReader(rest)
	if err != nil {
		return a, err
	}
	header := r.Header.Descr
	if strings.Trim(header.Type, "'") != "<f4" || header.Fortran {
		return a, fmt.Errorf("it holds %s, and should hold float32 in C order", header.Type)
	}
	n := 1
	for _, side := range header.Shape {
		if side < 1 || side > rest.Len()/n {
			return a, fmt.Errorf("its shape %v does not match its length", header.Shape)
		}
		n *= side
	}
	if 4*n != rest.Len() {
		return a, fmt.Errorf("its shape %v does not match its length", header.Shape)
	}
	a = model.Array{Shape: header.Shape, Values: make([]float32, n)}
	return a, binary.Read(rest, binary.LittleEndian, a.Values)
}
