package hdf5

import (
	"bytes"
	"io"
	"math"
	"strings"

	"kronoscope/data/internal/limit"
)

// cursor reads little-endian fields in turn. After the first error, which it keeps, every field is zero.
type cursor struct {
	file *File
	rest []byte
	err  error
}

func (f *File) over(b []byte) *cursor { return &cursor{file: f, rest: b} }

// spend counts bytes that are read or unpacked. It also ends any walk that goes in a circle.
func (f *File) spend(count int) error {
	f.given += int64(count)
	return limit.Unpacked(f.given, f.content.Size())
}

// holds reports whether the file has count bytes at an address.
func (f *File) holds(at Address, count int) bool {
	size := f.content.Size()
	return at <= Address(size) && int64(count) <= size-int64(at)
}

// at returns a cursor over count bytes of the file.
func (f *File) at(address Address, count int) *cursor {
	c := &cursor{file: f, err: errDamaged}
	if count >= 0 && f.holds(address, count) {
		const leastCost = 256 // of a read, however short
		c.err = f.spend(max(count, leastCost))
	}
	if c.err == nil {
		c.rest = make([]byte, count)
		_, c.err = io.ReadFull(io.NewSectionReader(f.content, int64(address), int64(count)), c.rest)
	}
	return c
}

func (c *cursor) require(sound bool) {
	if !sound && c.err == nil {
		c.err = errDamaged
	}
}

func (c *cursor) take(count int) []byte {
	c.require(count >= 0 && count <= len(c.rest))
	if c.err != nil {
		c.rest = nil
		return nil
	}
	taken := c.rest[:count]
	c.rest = c.rest[count:]
	return taken
}

func (c *cursor) skip(count int) { c.take(count) }

func (c *cursor) signature(want string) { c.require(string(c.take(len(want))) == want) }

func (c *cursor) bits(width int) uint64 {
	var bits uint64
	for i, b := range c.take(width) {
		bits |= uint64(b) << (8 * i)
	}
	return bits
}

// number reads a count or a size. A value above every limit is capped, so that sums cannot overflow.
func (c *cursor) number(width int) int { return int(min(c.bits(width), math.MaxInt>>8)) }

func (c *cursor) length() int { return c.number(c.file.lengthBytes) }

func (c *cursor) address() Address {
	width := c.file.addressBytes
	at := Address(c.bits(width))
	if at == nowhere>>(64-8*width) {
		return nowhere
	}
	return at
}

func padded(size int) int { return (size + 7) &^ 7 }

// text returns the string that ends at the first zero.
func text(b []byte) string {
	const longest = 4096
	b, _, _ = bytes.Cut(b[:min(len(b), longest)], []byte{0})
	return strings.ToValidUTF8(string(b), "?")
}
