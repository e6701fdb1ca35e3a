package format

import (
	"encoding/binary"
	"errors"
	"io"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/limit"
)

var idxTypes = map[byte]array.Type{
	0x08: {Kind: 'u', Bytes: 1}, 0x09: {Kind: 'i', Bytes: 1}, 0x0b: {Kind: 'i', Bytes: 2},
	0x0c: {Kind: 'i', Bytes: 4}, 0x0d: {Kind: 'f', Bytes: 4}, 0x0e: {Kind: 'f', Bytes: 8},
}

// isIDX recognises an IDX file, MNIST's format, by its first bytes: two zeros, the type and the number of dimensions.
func isIDX(head []byte) bool {
	return len(head) >= 4 && head[0] == 0 && head[1] == 0 && idxTypes[head[2]].Valid() && head[3] >= 1 && head[3] <= 4
}

// readIDX returns the file's one array, which has no name.
func readIDX(r io.Reader) ([]array.Array, error) {
	var magic [4]byte
	if _, err := io.ReadFull(r, magic[:]); err != nil || !isIDX(magic[:]) {
		return nil, errors.New("it is not an IDX file")
	}
	var a array.Array
	for range magic[3] {
		var length int32
		if err := binary.Read(r, binary.BigEndian, &length); err != nil {
			return nil, io.ErrUnexpectedEOF
		}
		a.Dims = append(a.Dims, int(length))
	}
	count, err := limit.Count(a.Dims)
	if err != nil {
		return nil, err
	}
	t := idxTypes[magic[2]]
	t.Order = binary.BigEndian
	a.Values, err = array.Read(r, t, count)
	if err != nil {
		return nil, err
	}
	return []array.Array{a}, array.End(r)
}
