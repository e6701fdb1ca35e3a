// Package npy reads and writes NumPy's array files. It converts every numeric
// type, survives any header, and takes memory only for values that are there.
package npy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/limit"
)

const magic = "\x93NUMPY"

// Is recognises an npy file by its first bytes.
func Is(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

var (
	typeField  = regexp.MustCompile(`['"]descr['"]\s*:\s*['"]([<>|=]?)(\w)(\d{0,6})['"]`)
	orderField = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeField = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([^)]*)\)`)

	errHeader = errors.New("its npy header is damaged")
)

// Layout is what a file's header says of its array.
type Layout struct {
	Descr       string // NumPy's name for the type, such as "<f4"; empty for records and dates
	Type        array.Type
	Dims        []int
	ColumnMajor bool
}

// ReadLayout reads a file's header, and leaves r at the first value.
func ReadLayout(r io.Reader) (Layout, error) {
	header, err := readHeader(r)
	if err != nil {
		return Layout{}, err
	}
	order, shape := orderField.FindStringSubmatch(header), shapeField.FindStringSubmatch(header)
	if order == nil || shape == nil {
		return Layout{}, errHeader
	}
	layout := Layout{ColumnMajor: order[1] == "True"}
	layout.Descr, layout.Type = parseType(header)
	// Python 2 wrote (10L, 28L).
	for _, field := range strings.FieldsFunc(shape[1], func(c rune) bool { return c == ',' || c == ' ' || c == 'L' }) {
		length, err := strconv.Atoi(field)
		if err != nil {
			return Layout{}, errHeader
		}
		layout.Dims = append(layout.Dims, length)
	}
	return layout, nil
}

// Read returns the file's one array, which has no name.
func Read(r io.Reader) ([]array.Array, error) {
	layout, err := ReadLayout(r)
	if err != nil {
		return nil, err
	}
	a, err := layout.Read(r)
	if err != nil {
		return nil, err
	}
	return []array.Array{a}, nil
}

// Read decodes the values that follow the header, which must be all that r holds.
func (l Layout) Read(r io.Reader) (array.Array, error) {
	a, t := array.Array{Dims: l.Dims, ColumnMajor: l.ColumnMajor}, l.Type
	count, err := limit.Count(a.Dims)
	if err != nil {
		return a, err
	}
	switch {
	case t.Valid():
		a.Values, err = array.Read(r, t, count)
	case t.Kind == 'U' || t.Kind == 'S':
		a.Text, err = readStrings(r, t, count)
	default:
		a.Other = describe(t)
		return a, nil
	}
	if err != nil {
		return a, err
	}
	return a, array.End(r)
}

func readHeader(r io.Reader) (string, error) {
	const longest = 1 << 20
	var start [len(magic) + 2]byte
	if _, err := io.ReadFull(r, start[:]); err != nil || !Is(start[:]) {
		return "", errHeader
	}
	length := make([]byte, 4)
	width := 4
	if version := start[len(magic)]; version == 1 {
		width = 2
	}
	if _, err := io.ReadFull(r, length[:width]); err != nil || binary.LittleEndian.Uint32(length) > longest {
		return "", errHeader
	}
	header := make([]byte, binary.LittleEndian.Uint32(length))
	if _, err := io.ReadFull(r, header); err != nil {
		return "", io.ErrUnexpectedEOF
	}
	return string(header), nil
}

func parseType(header string) (string, array.Type) {
	descr := typeField.FindStringSubmatch(header)
	if descr == nil {
		return "", array.Type{}
	}
	t := array.Type{Kind: descr[2][0], Order: binary.LittleEndian}
	t.Bytes, _ = strconv.Atoi(descr[3])
	if descr[1] == ">" {
		t.Order = binary.BigEndian
	}
	if t.Kind == 'b' {
		t.Kind = 'u'
	}
	return strings.Join(descr[1:], ""), t
}

func describe(t array.Type) string {
	switch t.Kind {
	case 'O':
		return "pickled Python objects"
	case 'c':
		return "complex numbers"
	case 'f':
		return "long doubles; save them with .astype(float)"
	}
	return "records or dates"
}

// readStrings reads fixed-width strings of bytes ('S') or UTF-32 ('U'), whose width in characters is t.Bytes.
func readStrings(r io.Reader, t array.Type, count int) ([]string, error) {
	if count > limit.Items {
		return nil, fmt.Errorf("it has %d strings; the limit is %d", count, limit.Items)
	}
	raw := make([]byte, t.Bytes)
	if t.Kind == 'U' {
		raw = make([]byte, 4*t.Bytes)
	}
	texts := []string{}
	for range count {
		if _, err := io.ReadFull(r, raw); err != nil {
			return nil, io.ErrUnexpectedEOF
		}
		text := raw
		if t.Kind == 'U' {
			text = nil
			for i := range t.Bytes {
				text = utf8.AppendRune(text, rune(t.Order.Uint32(raw[4*i:])))
			}
		}
		texts = append(texts, strings.ToValidUTF8(string(bytes.TrimRight(text, "\x00")), "?"))
	}
	return texts, nil
}
