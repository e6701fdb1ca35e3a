package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"kronoscope/data/internal/limit"
)

const byteOrderMark = "\ufeff"

// asUTF8 converts text that has a byte-order mark, and leaves any other to decode.
func asUTF8() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// Is recognises text by its first bytes.
func Is(head []byte) bool {
	head, _, _ = transform.Bytes(asUTF8(), head)
	return len(head) > 0 && !bytes.ContainsFunc(head, isControl)
}

// isControl reports whether a byte is one that text does not have. 0x1a ends a DOS text file.
func isControl(c rune) bool { return c < '\t' || c > '\r' && c < ' ' && c != 0x1a }

// StrayControl returns where the first control character is in what is otherwise text, or else -1.
func StrayControl(head []byte) int {
	const rare = 25
	controls := 0
	for _, b := range head {
		if isControl(rune(b)) {
			controls++
		}
	}
	if controls*rare > len(head) {
		return -1
	}
	return bytes.IndexFunc(head, isControl)
}

// line is a line that is not blank, with its number from 1.
type line struct {
	text   []byte
	number int
}

// lines reads text in any usual encoding, with any line ends.
type lines struct {
	scanner *bufio.Scanner
	number  int
	ahead   []line // read by peek and not yet by next
}

func newLines(r io.Reader) *lines {
	l := &lines{scanner: bufio.NewScanner(transform.NewReader(r, asUTF8()))}
	l.scanner.Buffer(make([]byte, 1<<16), limit.LineBytes)
	l.scanner.Split(splitLine)
	return l
}

func lineEnd(data []byte) int {
	end := bytes.IndexByte(data, '\n')
	if end < 0 {
		end = len(data)
	}
	if cr := bytes.IndexByte(data[:end], '\r'); cr >= 0 {
		return cr
	}
	return end
}

var (
	opensField  = regexp.MustCompile(`(^|[,;|\t ])"([^"]|"")*$`)
	closesField = regexp.MustCompile(`^([^"]|"")*"([,;|\t \r\n]|$)`)
)

// recordEnd is lineEnd past any line breaks in quoted fields. A quote that is not closed soon and properly is a stray one.
func recordEnd(data []byte, atEOF bool) int {
	const longestField = 1 << 20
	start, end := 0, lineEnd(data)
	for quotes := bytes.Count(data[:end], []byte(`"`)); quotes%2 == 1 && opensField.Match(data[start:end]); {
		rest := data[end:min(len(data), end+longestField)]
		closing := closesField.FindSubmatchIndex(rest)
		if closing == nil && !atEOF && len(rest) < longestField {
			return len(data) // which asks for more
		}
		if closing == nil {
			break
		}
		start = end + closing[4]
		end = start + lineEnd(data[start:])
		quotes = bytes.Count(data[start:end], []byte(`"`))
	}
	return end
}

// splitLine gives one record, which is a line unless a quoted field spans several.
func splitLine(data []byte, atEOF bool) (advance int, token []byte, err error) {
	end := recordEnd(data, atEOF)
	switch rest := data[end:]; {
	case len(data) == 0, len(rest) < 2 && !atEOF:
		return 0, nil, nil
	case bytes.HasPrefix(rest, []byte("\r\n")):
		return end + 2, data[:end], nil
	}
	return min(end+1, len(data)), data[:end], nil
}

func (l *lines) scan() (line, bool) {
	for l.scanner.Scan() {
		l.number++
		// Files that were joined have a byte-order mark in the middle too.
		text := bytes.TrimPrefix(l.scanner.Bytes(), []byte(byteOrderMark))
		first := l.number
		l.number += bytes.Count(text, []byte("\n"))
		if len(bytes.TrimLeft(text, " \t,;|\"\x1a`")) > 0 {
			return line{text, first}, true
		}
	}
	return line{}, false
}

// next returns a line whose text is valid until the next call.
func (l *lines) next() (line, bool) {
	if len(l.ahead) == 0 {
		return l.scan()
	}
	first := l.ahead[0]
	l.ahead = l.ahead[1:]
	return first, true
}

// peek returns enough of the first lines to get past any preamble, such as ARFF's line for each column.
func (l *lines) peek() []line {
	const enoughBytes, enoughLines, fewestLines = 1 << 19, 20_000, 5
	for size := 0; size < enoughBytes && len(l.ahead) < enoughLines || len(l.ahead) < fewestLines; {
		next, more := l.scan()
		if !more {
			break
		}
		l.ahead, size = append(l.ahead, line{bytes.Clone(next.text), next.number}), size+len(next.text)
	}
	return l.ahead
}

func (l *lines) err() error {
	if errors.Is(l.scanner.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than the limit of %d MiB", l.number+1, limit.LineBytes>>20)
	}
	return l.scanner.Err()
}

// decode returns a word as a string, in UTF-8 or in the Windows-1252 that Excel saves.
func decode(field []byte) string {
	encoding, _, _ := charset.DetermineEncoding(append(slices.Clip(field), '\n'), "") // which passes over a last letter beyond ASCII
	text, _ := encoding.NewDecoder().Bytes(field)
	return string(bytes.TrimSpace(text))
}

// EachLine calls do with every line that is not blank, and its number from 1, until that returns an error.
func EachLine(r io.Reader, do func(number int, text []byte) error) error {
	in := newLines(r)
	for l, more := in.next(); more; l, more = in.next() {
		if err := do(l.number, l.text); err != nil {
			return err
		}
	}
	return in.err()
}

// EveryLine is [EachLine] for text in which blank lines count too.
func EveryLine(r io.Reader, do func(number int, text []byte) error) error {
	in := newLines(r)
	for in.scanner.Scan() {
		in.number++
		if err := do(in.number, bytes.Trim(in.scanner.Bytes(), byteOrderMark+"\x1a")); err != nil {
			return err
		}
	}
	return in.err()
}
