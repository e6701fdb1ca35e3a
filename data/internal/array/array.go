// Package array holds the named arrays that binary formats store.
package array

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
)

// Array is a variable of a file. One of Values, Text, Cells, Files and Other is set.
type Array struct {
	Name        string
	Dims        []int
	ColumnMajor bool // the first index varies fastest, as in MATLAB and Fortran

	Values *Values
	Text   []string
	Cells  []Array
	Files  [][]byte // the content of an image file each
	Other  string   // what it is, if nothing that we can use: "complex numbers"

	Names []string // what the Values 0, 1, ... stand for, where the file says

	AsStored *Array // before its axes were put in the order that the file asks for; nil if it asks for none
	Ragged   bool   // its rows had unequal lengths, so blank columns may be missing from its end
	OneBased bool   // its columns were numbered, none of them 0, and so are taken to count from 1
}

// Link begins [Array.Other] for an array that lies in another file.
const Link = "a link to the file"

// Strides returns the distance between neighbouring elements along each axis.
func (a Array) Strides() []int {
	strides := make([]int, len(a.Dims))
	stride := 1
	for k := range a.Dims {
		axis := len(a.Dims) - 1 - k
		if a.ColumnMajor {
			axis = k
		}
		strides[axis], stride = stride, stride*a.Dims[axis]
	}
	return strides
}

// Squeezed returns the array without its axes of length 1.
func (a Array) Squeezed() Array {
	dims := a.Dims
	a.Dims = nil
	for _, d := range dims {
		if d != 1 {
			a.Dims = append(a.Dims, d)
		}
	}
	return a
}

// String describes the array for a message: "fea (400x1024 numbers)".
func (a Array) String() string {
	dims := make([]string, len(a.Dims))
	for i, d := range a.Dims {
		dims[i] = strconv.Itoa(d)
	}
	kind := a.Other
	switch {
	case a.Values != nil:
		kind = "numbers"
	case a.Text != nil:
		kind = "text"
	case a.Cells != nil:
		kind = "cells"
	case a.Files != nil:
		kind = "image files"
	}
	return fmt.Sprintf("%s (%s)", a.Name, strings.TrimSpace(strings.Join(dims, "x")+" "+kind))
}

// Type is how a number is stored.
type Type struct {
	Kind  byte // as NumPy writes it: 'u', 'i' or 'f'
	Bytes int
	Order binary.ByteOrder
}

// Valid reports whether Read can decode the type.
func (t Type) Valid() bool {
	wide := t.Bytes == 2 || t.Bytes == 4 || t.Bytes == 8
	return t.Kind == 'f' && wide || (t.Kind == 'u' || t.Kind == 'i') && (wide || t.Bytes == 1)
}

// Read decodes count numbers of a valid type.
func Read(r io.Reader, t Type, count int) (*Values, error) {
	const chunk = 1 << 14
	values := &Values{}
	raw, numbers := make([]byte, min(count, chunk)*t.Bytes), make([]float64, min(count, chunk))
	for values.Len() < count {
		n := min(count-values.Len(), chunk)
		got, err := io.ReadFull(r, raw[:n*t.Bytes])
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			err = fmt.Errorf("the file is cut short: its header promises %d values, but only %d follow", count, values.Len()+got/t.Bytes)
		}
		if err != nil {
			return nil, err
		}
		if t.Kind == 'u' && t.Bytes == 1 {
			values.bytes = appendAs(values.bytes, raw[:n])
			continue
		}
		for i := range n {
			numbers[i] = t.decode(raw[i*t.Bytes:])
		}
		values.Append(numbers[:n])
	}
	return values, nil
}

func (t Type) decode(b []byte) float64 {
	bits := uint64(b[0])
	switch t.Bytes {
	case 2:
		bits = uint64(t.Order.Uint16(b))
	case 4:
		bits = uint64(t.Order.Uint32(b))
	case 8:
		bits = t.Order.Uint64(b)
	}
	switch unused := 64 - 8*t.Bytes; {
	case t.Kind == 'u':
		return float64(bits)
	case t.Kind == 'i':
		return float64(int64(bits<<unused) >> unused)
	case t.Bytes == 8:
		return math.Float64frombits(bits)
	case t.Bytes == 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return halfFloat(uint16(bits))
}

// halfFloat decodes IEEE 754 binary16: a sign, five bits of exponent and ten of fraction.
func halfFloat(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

// End checks that r has nothing left. Reaching the end also makes a compressed stream test its checksum.
func End(r io.Reader) error {
	switch _, err := io.ReadFull(r, make([]byte, 1)); {
	case err == nil:
		return errors.New("the file goes on after the values that its header promises, so the header is wrong")
	case errors.Is(err, io.EOF):
		return nil
	default:
		return err
	}
}
