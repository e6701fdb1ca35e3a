package table

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// unpack splits a field that lists numbers: 70 80 82, or [70, 80, 82].
func unpack(field []byte) [][]byte {
	return bytes.FieldsFunc(field, func(c rune) bool { return strings.ContainsRune(" ,[]\r\n", c) })
}

// findPacked looks in lines of several fields for one that lists the pixels. It returns the dialect, and how many there are.
func findPacked(sample []line) (best dialect, count int) {
	const fewest = 9
	for _, l := range sample {
		for _, separator := range []byte("\t;,|") {
			fields := dialect{separator: separator}.cut(nil, l.text)
			for col, field := range fields {
				values := unpack(field)
				if len(fields) > 1 && len(values) >= max(fewest, count+1) && countNumbers(values) == len(values) {
					best, count = dialect{separator: separator, packed: true, packedColumn: col, packedCount: len(values)}, len(values)
				}
			}
		}
	}
	return best, count
}

// spread puts the values of the packed field in its place. Its heading becomes one for each of them.
func (d dialect) spread(fields [][]byte) [][]byte {
	if !d.packed || d.packedColumn >= len(fields) {
		return fields
	}
	values := unpack(fields[d.packedColumn])
	if len(fields) > 1 && len(values) > 0 && countNumbers(values) == 0 {
		values = values[:0]
		for i := range d.packedCount {
			values = append(values, []byte("packed pixel "+strconv.Itoa(i+1)))
		}
	}
	return slices.Replace(fields, d.packedColumn, d.packedColumn+1, values...)
}
