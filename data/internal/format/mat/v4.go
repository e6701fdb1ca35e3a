package mat

import (
	"bufio"
	"encoding/binary"
	"io"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/limit"
)

// v4Header starts each variable of a version 4 file, which has no header of its own.
type v4Header struct {
	number               array.Type
	kind                 int // v4Numeric, v4Text or v4Sparse
	rows, cols, nameSize int
	complex              bool
}

const (
	v4Numeric = iota
	v4Text
	v4Sparse

	v4HeaderBytes = 20
)

var v4Types = []array.Type{
	{Kind: 'f', Bytes: 8},
	{Kind: 'f', Bytes: 4},
	{Kind: 'i', Bytes: 4},
	{Kind: 'i', Bytes: 2},
	{Kind: 'u', Bytes: 2},
	{Kind: 'u', Bytes: 1},
}

func parseV4Header(head []byte) (v4Header, bool) {
	if len(head) < v4HeaderBytes {
		return v4Header{}, false
	}
	for machine, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		word := func(i int) int { return int(int32(order.Uint32(head[4*i:]))) }
		// The first word's decimal digits are the machine, 0, the type and the kind.
		code := word(0) - 1000*machine
		h := v4Header{kind: code % 10, rows: word(1), cols: word(2), complex: word(3) == 1, nameSize: word(4)}
		if code >= 0 && code/10 < len(v4Types) && h.kind <= v4Sparse && min(h.rows, h.cols) >= 0 &&
			(word(3) == 0 || h.complex) && h.nameSize >= 2 && h.nameSize <= 256 {
			h.number = v4Types[code/10]
			h.number.Order = order
			return h, true
		}
	}
	return v4Header{}, false
}

func (p *parser) readV4(r *bufio.Reader) ([]array.Array, error) {
	head := make([]byte, v4HeaderBytes)
	if _, err := io.ReadFull(r, head); err != nil {
		return nil, err
	}
	h, valid := parseV4Header(head)
	if !valid {
		return nil, errDamaged
	}
	name := make([]byte, h.nameSize)
	if _, err := io.ReadFull(r, name); err != nil {
		return nil, err
	}
	a := array.Array{Name: cleanName(name), Dims: []int{h.rows, h.cols}, ColumnMajor: true}
	count, err := limit.Count(a.Dims)
	if err == nil {
		err = p.Take(count, 1)
	}
	if err != nil {
		return nil, err
	}
	values, err := array.Read(r, h.number, count)
	switch {
	case err != nil:
	case h.complex:
		a.Other = "complex numbers"
		_, err = io.CopyN(io.Discard, r, int64(count)*int64(h.number.Bytes))
	case h.kind == v4Text:
		err = p.setText(&a, values, count)
	case h.kind == v4Numeric:
		a.Values = values
	case h.cols != 3 || h.rows == 0:
		a.Other = "complex numbers"
	default:
		// Each row is an entry's row, column and value, counted from 1; the last gives the size.
		a.Dims = []int{int(values.At(h.rows - 1)), int(values.At(2*h.rows - 1))}
		err = p.densify(&a, h.rows-1, func(k int) (row, col, value float64) {
			return values.At(k) - 1, values.At(h.rows+k) - 1, values.At(2*h.rows + k)
		})
	}
	return []array.Array{a}, err
}
