package mat

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf16"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/limit"
)

// MATLAB's classes of array. Those from double to uint64 are numeric.
const (
	classCell   = 1
	classStruct = 2
	classChar   = 4
	classSparse = 5
	classDouble = 6
	classUint64 = 15
	classOpaque = 17

	complexFlag = 0x800
)

// Object describes a variable that only MATLAB can read.
const Object = "MATLAB object: a categorical, string, table, function or the like"

// readMatrix returns one array, or one for each field of a struct.
func (p *parser) readMatrix(r io.Reader, depth int) ([]array.Array, error) {
	if depth > limit.Depth {
		return nil, fmt.Errorf("its cells or structs nest deeper than the limit of %d", limit.Depth)
	}
	if err := p.Take(0, 1); err != nil {
		return nil, err
	}
	e, err := p.open(r)
	if err != nil {
		return nil, err
	}
	if e.kind != miMatrix {
		return nil, errDamaged
	}
	if e.N == 0 {
		return []array.Array{{Dims: []int{0, 0}, Values: &array.Values{}}}, nil
	}
	a, flags, err := p.readHeading(e)
	if err != nil {
		return nil, err
	}
	class := flags & 0xff
	count, err := limit.Count(a.Dims)
	var fields []array.Array
	switch {
	case flags&complexFlag != 0:
		a.Other = "complex numbers"
	case class == classSparse:
		err = p.readSparse(e, &a)
	case err != nil:
	case class >= classDouble && class <= classUint64:
		a.Values, _, err = p.numbers(e)
		if err == nil && a.Values.Len() != count {
			err = fmt.Errorf("%w: %v has %d values", errDamaged, a, a.Values.Len())
		}
	case class == classChar:
		err = p.readText(e, &a, count)
	case class == classCell:
		err = p.readCells(e, &a, count, depth)
	case class == classStruct:
		a.Other = "empty struct"
		fields, err = p.readFields(e, a, count, depth)
	default:
		a.Other = Object
	}
	if err != nil {
		return nil, err
	}
	if len(fields) == 0 {
		fields = []array.Array{a}
	}
	return fields, e.close()
}

// readHeading reads a matrix's flags, dimensions and name.
func (p *parser) readHeading(r io.Reader) (a array.Array, flags uint32, err error) {
	words, _, err := p.numbers(r)
	if err != nil {
		return a, 0, err
	}
	if words.Len() == 0 {
		return a, 0, errDamaged
	}
	flags, a.ColumnMajor = uint32(words.At(0)), true
	if flags&0xff != classOpaque {
		dims, _, err := p.numbers(r)
		if err != nil {
			return a, 0, err
		}
		if dims.Len() < 2 || dims.Len() > limit.Depth {
			return a, 0, errDamaged
		}
		for i := range dims.Len() {
			a.Dims = append(a.Dims, int(dims.At(i)))
		}
	}
	name, _, err := p.numbers(r)
	if err != nil {
		return a, 0, err
	}
	a.Name = cleanName(name.Bytes())
	return a, flags, nil
}

func cleanName(name []byte) string {
	const longest = 255
	name, _, _ = bytes.Cut(name[:min(len(name), longest)], []byte{0})
	return strings.ToValidUTF8(string(name), "?")
}

func (p *parser) readText(r io.Reader, a *array.Array, count int) error {
	codes, kind, err := p.numbers(r)
	if err != nil {
		return err
	}
	if kind == miUTF8 {
		var units []float64
		for _, unit := range utf16.Encode([]rune(string(codes.Bytes()))) {
			units = append(units, float64(unit))
		}
		codes = &array.Values{}
		codes.Append(units)
	}
	if codes.Len() < count {
		a.Other = "text"
		return nil
	}
	return p.setText(a, codes, count)
}

// setText makes a string of each row of a matrix of UTF-16 code units.
func (p *parser) setText(a *array.Array, codes *array.Values, count int) error {
	rows := min(a.Dims[0], max(count, 1)) // a few bytes can claim millions of rows with no columns
	if err := p.Take(0, rows); err != nil {
		return err
	}
	a.Text, a.Dims = make([]string, rows), []int{rows}
	for row := range a.Text {
		var units []uint16
		for i := row; i < count; i += rows {
			units = append(units, uint16(codes.At(i)))
		}
		a.Text[row] = strings.TrimRight(string(utf16.Decode(units)), " \x00")
	}
	return nil
}

func (p *parser) readCell(r io.Reader, depth int) (array.Array, error) {
	arrays, err := p.readMatrix(r, depth+1)
	if err != nil {
		return array.Array{}, err
	}
	if strings.HasPrefix(arrays[0].Name, ".") {
		return array.Array{Other: "struct"}, nil
	}
	return arrays[0], nil
}

func (p *parser) readCells(r io.Reader, a *array.Array, count, depth int) error {
	a.Cells = []array.Array{}
	for range count {
		cell, err := p.readCell(r, depth)
		if err != nil {
			return err
		}
		a.Cells = append(a.Cells, cell)
	}
	return nil
}

func (p *parser) readFields(r io.Reader, a array.Array, count, depth int) ([]array.Array, error) {
	length, _, err := p.numbers(r)
	if err != nil {
		return nil, err
	}
	packed, _, err := p.numbers(r)
	if err != nil || count == 0 || packed.Len() == 0 {
		return nil, err
	}
	if length.Len() != 1 || !(length.At(0) >= 1 && length.At(0) <= float64(len(packed.Bytes()))) {
		return nil, errDamaged
	}
	if err := p.Take(0, packed.Len()/int(length.At(0))); err != nil {
		return nil, err
	}
	var fields []array.Array
	for name := range slices.Chunk(packed.Bytes(), int(length.At(0))) {
		fields = append(fields, array.Array{Name: a.Name + "." + cleanName(name), Dims: a.Dims, ColumnMajor: true})
	}
	if count == 1 {
		return p.readScalarFields(r, fields, depth)
	}
	for i := range count * len(fields) {
		cell, err := p.readCell(r, depth)
		if err != nil {
			return nil, err
		}
		field := &fields[i%len(fields)]
		field.Cells = append(field.Cells, cell)
	}
	return fields, nil
}

func (p *parser) readScalarFields(r io.Reader, fields []array.Array, depth int) ([]array.Array, error) {
	var all []array.Array
	for _, field := range fields {
		arrays, err := p.readMatrix(r, depth+1)
		if err != nil {
			return nil, err
		}
		for _, a := range arrays {
			a.Name = field.Name + a.Name
			all = append(all, a)
		}
	}
	return all, nil
}
