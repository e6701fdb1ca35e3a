package mat

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format/hdf5"
	"kronoscope/data/internal/limit"
)

// v73 reads version 7.3, in which each variable is an HDF5 object and its attributes give its class.
type v73 struct {
	parser
	file *hdf5.File
}

// ReadV73 returns the variables of a file of version 7.3, as Read does those of earlier ones.
func ReadV73(content *io.SectionReader) ([]array.Array, error) {
	file, err := hdf5.Open(content)
	if err != nil {
		return nil, err
	}
	return (&v73{file: file}).read(file.Root, "", 0)
}

// read returns one array, or one for each field of a struct.
func (p *v73) read(at hdf5.Address, name string, depth int) ([]array.Array, error) {
	if depth > limit.Depth {
		return nil, fmt.Errorf("its cells or structs nest deeper than the limit of %d", limit.Depth)
	}
	object, err := p.file.Object(at)
	if err != nil {
		return nil, err
	}
	a := array.Array{Name: name, ColumnMajor: true}
	switch {
	case object.Attribute("MATLAB_object_decode") != nil:
		a.Other = Object
	case object.IsDataset():
		err = p.readDataset(object, &a, depth)
	case object.Attribute("MATLAB_sparse") != nil:
		err = p.readSparseGroup(object, &a)
	default:
		return p.readGroup(object, name, depth)
	}
	return []array.Array{a}, err
}

func (p *v73) readGroup(group *hdf5.Object, name string, depth int) ([]array.Array, error) {
	members, err := group.Members()
	if err != nil {
		return nil, err
	}
	var all []array.Array
	for _, member := range members {
		if strings.HasPrefix(member.Name, "#") { // the contents of cells and objects
			continue
		}
		arrays, err := p.read(member.Address, strings.TrimPrefix(name+"."+member.Name, "."), depth+1)
		if err != nil {
			return nil, err
		}
		all = append(all, arrays...)
	}
	return all, nil
}

func (p *v73) readDataset(dataset *hdf5.Object, a *array.Array, depth int) error {
	stored, targets, err := dataset.Read()
	if err != nil {
		return err
	}
	slices.Reverse(stored.Dims)
	a.Dims = append(stored.Dims, 1, 1)[:max(2, len(stored.Dims))]
	isChar := string(bytes.TrimRight(dataset.Attribute("MATLAB_class"), "\x00")) == "char"
	switch {
	case dataset.Attribute("MATLAB_empty") != nil: // its values are its dimensions
		a.Dims, a.Values = []int{0, 0}, &array.Values{}
	case isChar && stored.Values != nil:
		return p.setText(a, stored.Values, stored.Values.Len())
	case targets == nil:
		a.Values, a.Text, a.Other = stored.Values, stored.Text, stored.Other
	}
	for i := 0; i < len(targets) && a.Values == nil; i++ {
		arrays, err := p.read(targets[i], "", depth+1)
		if err != nil {
			return err
		}
		cell := array.Array{Other: "struct"}
		if len(arrays) == 1 && arrays[0].Name == "" {
			cell = arrays[0]
		}
		a.Cells = append(a.Cells, cell)
	}
	return nil
}

// readSparseGroup reads compressed columns, whose three lists are datasets.
func (p *v73) readSparseGroup(group *hdf5.Object, a *array.Array) error {
	members, err := group.Members()
	if err != nil {
		return err
	}
	lists := map[string]*array.Values{}
	for _, member := range members {
		object, err := p.file.Object(member.Address)
		if err != nil {
			return err
		}
		list, _, err := object.Read()
		if err != nil {
			return err
		}
		lists[member.Name] = list.Values
	}
	rows, starts, values, height := lists["ir"], lists["jc"], lists["data"], group.Attribute("MATLAB_sparse")
	if rows == nil || starts == nil || values == nil || len(height) != 8 || values.Len() > rows.Len() {
		a.Other = "sparse matrix, empty or complex"
		return nil
	}
	a.Dims = []int{int(binary.LittleEndian.Uint64(height)), starts.Len() - 1}
	return p.densifyColumns(a, rows, starts, values)
}
