package npy

import (
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Header returns the start of a file that holds a row-major array of the given NumPy type.
func Header(descr string, dims ...int) []byte {
	const prefixBytes, alignment = len(magic) + 4, 64
	var shape strings.Builder
	for _, d := range dims {
		fmt.Fprintf(&shape, "%d,", d)
	}
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", descr, &shape)
	text += strings.Repeat(" ", alignment-1-(prefixBytes+len(text))%alignment) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(magic+"\x01\x00"), uint16(len(text))), text...)
}

// Strings returns a whole file that holds a vector of strings.
func Strings(texts []string) []byte {
	width := 1
	for _, text := range texts {
		width = max(width, utf8.RuneCountInString(text))
	}
	file := Header(fmt.Sprintf("<U%d", width), len(texts))
	for _, text := range texts {
		for _, c := range text + strings.Repeat("\x00", width-utf8.RuneCountInString(text)) {
			file = binary.LittleEndian.AppendUint32(file, uint32(c))
		}
	}
	return file
}
