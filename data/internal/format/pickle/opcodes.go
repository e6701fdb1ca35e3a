package pickle

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"kronoscope/data/internal/limit"
)

// The opcodes, by what follows them. Python's pickletools documents them.
const (
	bare       = "().012NRabd}elo]st)uQ\x81\x85\x86\x87\x88\x89\x8f\x90\x91\x92\x93\x94\x97\x98"
	oneLine    = "FILPSVgp"
	twoLines   = "ci"
	numberCode = "FGIJKLM\x88\x89\x8a"
	endsMark   = "1deilotu\x90\x91"

	stop, mark, frame = '.', '(', '\x95'
)

var (
	fixedBytes  = [256]int{'G': 8, 'J': 4, 'K': 1, 'M': 2, 'h': 1, 'j': 4, 'q': 1, 'r': 4, 0x80: 1, frame: 8}
	lengthBytes = [256]int{'B': 4, 'C': 1, 'T': 4, 'U': 1, 'X': 4, 0x8a: 1, 0x8c: 1, 0x8d: 8, 0x8e: 8, 0x96: 8}

	errDamaged = errors.New("the pickle is damaged")
)

// The unpickler takes tens of bytes for each opcode.
const (
	maxNumbers = 64 << 20 // outside NumPy arrays
	maxOpcodes = 8 * limit.Items
)

// copier copies a pickle opcode by opcode. The unpickler believes any length that it is told and
// does not undo protocol 0's escapes, so it is given only such a copy, in which neither matters.
type copier struct {
	in                      *bufio.Reader
	out                     bytes.Buffer
	numbers, opcodes, marks int
}

func (c *copier) copyAll() error {
	for {
		code, err := c.in.ReadByte()
		if err == nil {
			err = c.count(code)
		}
		if err == nil {
			err = c.copy(code)
		}
		if errors.Is(err, io.EOF) {
			return io.ErrUnexpectedEOF
		}
		if err != nil || code == stop {
			return err
		}
	}
}

func among(codes string, code byte) bool { return strings.IndexByte(codes, code) >= 0 }

func (c *copier) count(code byte) error {
	switch {
	case among(numberCode, code):
		c.numbers++
	case code != 'a': // protocol 0 appends each number by itself
		c.opcodes++
	}
	if code == mark {
		c.marks++
	} else if among(endsMark, code) {
		c.marks--
	}
	switch {
	case c.marks < 0:
		return errDamaged
	case c.marks > 2*limit.Depth:
		return errTooDeep
	case c.numbers > maxNumbers || c.opcodes > maxOpcodes:
		return fmt.Errorf("it has more than the limit of %d numbers in lists or %d other opcodes: save it with numpy.savez",
			maxNumbers, maxOpcodes)
	}
	return nil
}

func (c *copier) copy(code byte) error {
	if code == frame { // frames are only a hint of how much to buffer
		_, err := c.in.Discard(fixedBytes[frame])
		return err
	}
	if code == 'S' || code == 'V' {
		return c.copyEscaped(code)
	}
	c.out.WriteByte(code)
	switch {
	case fixedBytes[code] > 0:
		_, err := c.copyField(fixedBytes[code])
		return err
	case lengthBytes[code] > 0:
		length, err := c.copyField(lengthBytes[code])
		if err == nil {
			_, err = io.CopyN(&c.out, c.in, int64(min(length, limit.UnpackedBytes)))
		}
		return err
	case among(bare, code):
		return nil
	case among(oneLine, code):
		return c.copyLine()
	case among(twoLines, code):
		return errors.Join(c.copyLine(), c.copyLine())
	}
	return errDamaged
}

// copyField also returns the field as a little-endian number.
func (c *copier) copyField(width int) (number uint64, err error) {
	field, err := c.in.Peek(width)
	c.out.Write(field)
	for i, b := range field {
		number |= uint64(b) << (8 * i)
	}
	_, _ = c.in.Discard(len(field)) // Peek has buffered it
	return number, err
}

func (c *copier) copyLine() error {
	line, err := c.in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		return errDamaged
	}
	c.out.Write(line)
	return err
}

// copyEscaped writes one of protocol 0's strings as later protocols do: 'S' has bytes in quotes, and 'V' Latin-1 with \u.
func (c *copier) copyEscaped(code byte) error {
	line, err := c.in.ReadString('\n')
	if err != nil {
		return err
	}
	line = line[:len(line)-1]
	var text []byte
	if code == 'S' {
		if len(line) < 2 || !among(`'"`, line[0]) {
			return errDamaged
		}
		line = line[1 : len(line)-1]
	}
	for line != "" {
		char, rest := rune(line[0]), line[1:]
		if char == '\\' && rest != "" && (code == 'S' || among("uU", rest[0])) {
			char, _, rest, err = strconv.UnquoteChar(line, '\'')
			if err != nil {
				return errDamaged
			}
		}
		if code == 'S' {
			text = append(text, byte(char))
		} else {
			text = utf8.AppendRune(text, char)
		}
		line = rest
	}
	c.out.Write(binary.LittleEndian.AppendUint64([]byte{0x8d}, uint64(len(text))))
	c.out.Write(text)
	return nil
}
