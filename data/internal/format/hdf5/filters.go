package hdf5

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"
)

// The filters that can be undone.
const (
	deflateFilter  = 1
	shuffleFilter  = 2
	fletcherFilter = 3

	checksumBytes = 4
)

var otherFilters = map[int]string{
	4: "SZIP", 5: "N-bit", 6: "scale-offset", 307: "bzip2", 32000: "LZF", 32001: "Blosc", 32004: "LZ4", 32015: "Zstandard",
}

// filters returns what was done to each chunk, in order.
func (o *Object) filters() ([]int, error) {
	if !o.has(filtersMessage) {
		return nil, nil
	}
	const firstNamed = 256
	c := o.message(filtersMessage)
	version, count := c.number(1), c.number(1)
	if version == 1 {
		c.skip(6)
	}
	var filters []int
	for range count {
		id, nameBytes := c.number(2), 0
		if version == 1 || id >= firstNamed {
			nameBytes = c.number(2)
		}
		c.skip(2)
		parameters := c.number(2)
		if version == 1 {
			parameters += parameters % 2
		}
		c.skip(nameBytes + 4*parameters)
		c.require(!slices.Contains(filters, id))
		if c.err == nil && (id < deflateFilter || id > fletcherFilter) {
			return nil, unsupported("packed with the filter " + cmp.Or(otherFilters[id], fmt.Sprint(id)))
		}
		filters = append(filters, id)
	}
	return filters, c.err
}

// unpack returns the size bytes of a chunk.
func (r *chunkReader) unpack(c chunk, size int) ([]byte, error) {
	stored := r.file.at(c.at, c.bytes)
	content, err := stored.rest, stored.err
	for i, filter := range slices.Backward(r.filters) {
		switch {
		case err != nil || c.skipped>>i&1 != 0:
		case filter == deflateFilter:
			content, err = inflate(content, size+checksumBytes)
		case filter == shuffleFilter:
			content = unshuffle(content, r.shape[len(r.shape)-1])
		default:
			content, err = checkFletcher(content)
		}
	}
	if err == nil && len(content) != size {
		err = fmt.Errorf("it has %d bytes, not %d", len(content), size)
	}
	return content, err
}

func inflate(packed []byte, most int) ([]byte, error) {
	inflated, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(inflated, int64(most)+1))
}

// unshuffle puts back together elements whose first bytes were all stored before their second bytes.
func unshuffle(shuffled []byte, width int) []byte {
	content := bytes.Clone(shuffled)
	count := len(content) / width
	for k := range width {
		for i, b := range shuffled[k*count : (k+1)*count] {
			content[i*width+k] = b
		}
	}
	return content
}

// checkFletcher takes the checksum off the end.
func checkFletcher(content []byte) ([]byte, error) {
	const modulus = 0xffff
	end := len(content) - checksumBytes
	if end < 0 {
		return nil, errors.New("it has no checksum")
	}
	var low, high uint32
	for pair := range slices.Chunk(content[:end], 2) {
		low += uint32(pair[0]) << 8
		if len(pair) == 2 {
			low += uint32(pair[1])
		}
		low %= modulus
		high = (high + low) % modulus
	}
	if sum := binary.LittleEndian.Uint32(content[end:]); sum&0xffff%modulus != low || sum>>16%modulus != high {
		return nil, errors.New("its checksum is wrong")
	}
	return content[:end], nil
}
