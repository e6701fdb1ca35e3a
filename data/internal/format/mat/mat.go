// Package mat reads MATLAB's MAT files, versions 4 to 7.3, after MathWorks' "MAT-File Format".
//
// A struct's fields become variables named "s.field"; those of a struct array
// become cell arrays. Sparse matrices are made dense.
package mat

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/zlib"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/limit"
)

const headerBytes = 128

// Is recognises a MAT file of version 4 to 7 by its first bytes.
func Is(head []byte) bool {
	_, isV4 := parseV4Header(head)
	return isV4 || byteOrder(head) != nil
}

// IsV73 recognises version 7.3, which is HDF5 behind a MAT header.
func IsV73(head []byte) bool {
	return len(head) >= headerBytes && (string(head[124:128]) == "\x00\x02IM" || string(head[124:128]) == "\x02\x00MI")
}

// byteOrder is nil unless head starts a file of version 5 to 7.
func byteOrder(head []byte) binary.ByteOrder {
	switch {
	case len(head) < headerBytes:
	case string(head[124:128]) == "\x00\x01IM":
		return binary.LittleEndian
	case string(head[124:128]) == "\x01\x00MI":
		return binary.BigEndian
	}
	return nil
}

// parser counts the memory that a file has asked for, since a few bytes can claim huge arrays.
type parser struct {
	limit.Budget
	order    binary.ByteOrder
	unpacked int64
	packed   int64
}

var errDamaged = errors.New("the MAT file is damaged")

// Read returns the file's variables.
func Read(r io.Reader) ([]array.Array, error) {
	in := bufio.NewReader(r)
	head, _ := in.Peek(headerBytes)
	p := &parser{order: byteOrder(head)}
	next := p.readV4
	if p.order != nil {
		next = p.readVariable
		_, _ = in.Discard(headerBytes) // Peek has buffered it
	}
	var all []array.Array
	for {
		if _, err := in.Peek(1); errors.Is(err, io.EOF) {
			return all, nil
		}
		arrays, err := next(in)
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return nil, err
		}
		all = append(all, arrays...)
	}
}

// The types of data elements that are not plain numbers.
const (
	miMatrix     = 14
	miCompressed = 15
	miUTF8       = 16
)

var numberTypes = map[uint32]array.Type{
	1: {Kind: 'i', Bytes: 1}, 2: {Kind: 'u', Bytes: 1}, 3: {Kind: 'i', Bytes: 2}, 4: {Kind: 'u', Bytes: 2},
	5: {Kind: 'i', Bytes: 4}, 6: {Kind: 'u', Bytes: 4}, 7: {Kind: 'f', Bytes: 4}, 9: {Kind: 'f', Bytes: 8},
	12: {Kind: 'i', Bytes: 8}, 13: {Kind: 'u', Bytes: 8},
	miUTF8: {Kind: 'u', Bytes: 1}, 17: {Kind: 'u', Bytes: 2}, 18: {Kind: 'u', Bytes: 4},
}

// element is a tag and the reader of the bytes that follow it.
type element struct {
	io.LimitedReader
	kind    uint32
	padding int64
}

func (p *parser) open(r io.Reader) (*element, error) {
	var tag [8]byte
	if _, err := io.ReadFull(r, tag[:]); err != nil {
		return nil, err
	}
	kind, size := p.order.Uint32(tag[:]), int64(p.order.Uint32(tag[4:]))
	if small := int64(kind >> 16); small > 4 {
		return nil, errDamaged
	} else if small > 0 { // up to four bytes are packed into the tag
		return &element{LimitedReader: io.LimitedReader{R: bytes.NewReader(tag[4:]), N: small}, kind: kind & 0xffff}, nil
	}
	e := &element{LimitedReader: io.LimitedReader{R: r, N: size}, kind: kind}
	if kind != miCompressed {
		e.padding = -size & 7
	}
	return e, nil
}

// close skips what is left of the element. Some writers omit the last padding.
func (e *element) close() error {
	if _, err := io.CopyN(io.Discard, e, e.N); err != nil {
		return err
	}
	if _, err := io.CopyN(io.Discard, e.R, e.padding); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// unpacking counts what a compressed variable gives against what the file has supplied.
type unpacking struct {
	io.Reader
	parser *parser
	source *element
}

func (u unpacking) Read(b []byte) (int, error) {
	if err := limit.Unpacked(u.parser.unpacked, u.parser.packed); err != nil {
		return 0, err
	}
	before := u.source.N
	n, err := u.Reader.Read(b)
	u.parser.unpacked, u.parser.packed = u.parser.unpacked+int64(n), u.parser.packed+before-u.source.N
	return n, err
}

func (p *parser) readVariable(r *bufio.Reader) ([]array.Array, error) {
	if tag, _ := r.Peek(4); len(tag) < 4 || p.order.Uint32(tag) != miCompressed {
		return p.readNamed(r)
	}
	e, err := p.open(r)
	if err != nil {
		return nil, err
	}
	inflated, err := zlib.NewReader(e)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	content := bufio.NewReader(unpacking{inflated, p, e})
	arrays, err := p.readNamed(content)
	if err == nil {
		_, err = io.Copy(io.Discard, content) // to the checksum
	}
	if err != nil {
		return nil, err
	}
	return arrays, e.close()
}

// readNamed reads a variable. The one without a name is MATLAB's own store of objects.
func (p *parser) readNamed(r io.Reader) ([]array.Array, error) {
	arrays, err := p.readMatrix(r, 0)
	if err != nil || arrays[0].Name == "" || strings.HasPrefix(arrays[0].Name, ".") {
		return nil, err
	}
	return arrays, nil
}

// numbers reads an element of numbers.
func (p *parser) numbers(r io.Reader) (values *array.Values, kind uint32, err error) {
	e, err := p.open(r)
	if err != nil {
		return nil, 0, err
	}
	t := numberTypes[e.kind]
	t.Order = p.order
	if !t.Valid() {
		return nil, 0, errDamaged
	}
	count := int(min(e.N/int64(t.Bytes), limit.Values+1))
	if err := p.Take(count, 0); err != nil {
		return nil, 0, err
	}
	values, err = array.Read(e, t, count)
	if err != nil {
		return nil, 0, err
	}
	return values, e.kind, e.close()
}
