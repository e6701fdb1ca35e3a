// Package table reads delimited text that is mostly numbers, as programs and spreadsheets save it.
package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/limit"
)

// Table is the rows of a file that have the usual number of fields.
type Table struct {
	Header   []string // nil if there is none
	Empty    []string // the headings past the last column that has values
	Width    int
	Values   *array.Values  // row by row, with 0 for a word
	Words    map[int][]Word // by column: the fields that are not numbers, empty ones too
	Lines    []int          // the line of each row
	Rejected []Rejection
	Preamble int // how many lines of text come before the header or the first row
}

// Word is a field that is not a number.
type Word struct {
	Row  int
	Text string
}

// Rejection is a line that is no row of the table.
type Rejection struct {
	Line   int
	Reason string
}

const (
	maxWords = 8 // in one row: labels, file names and the like
	// A narrower table cannot hold images of 2×2.
	minNumbers = 4
)

// survey finds the dialect and the width of the table that the sample starts.
func survey(sample []line) (d dialect, width int, err error) {
	if len(sample) == 0 {
		return d, 0, errors.New("the file is empty")
	}
	d = sniff(sample)
	counts := map[int]int{}
	var fields [][]byte
	for _, l := range sample {
		fields = d.split(fields[:0], l.text)
		if numeric(fields) {
			counts[len(fields)]++
			if counts[len(fields)] > counts[width] || counts[len(fields)] == counts[width] && len(fields) > width {
				width = len(fields)
			}
		}
	}
	if width > 0 {
		return d, width, nil
	}
	return d, 0, fmt.Errorf("it is text with no rows of pixel values below any header; line %d reads %q",
		sample[0].number, shorten(decode(sample[0].text)))
}

func numeric(fields [][]byte) bool {
	count := countNumbers(fields)
	return count >= minNumbers && 2*count > len(fields)
}

func shorten(text string) string {
	if runes := []rune(text); len(runes) > 40 {
		return string(runes[:40]) + "..."
	}
	return text
}

// Width returns the number of columns, from the first lines alone; 0 if r is no table of numbers.
func Width(r io.Reader) int {
	_, width, _ := survey(newLines(r).peek())
	return width
}

// Read reads a whole table.
func Read(r io.Reader) (*Table, error) {
	in := newLines(r)
	sample := in.peek()
	if err := in.err(); err != nil {
		return nil, err
	}
	d, width, err := survey(sample)
	if err != nil {
		return nil, err
	}
	t := &Table{Width: width, Values: &array.Values{}, Words: map[int][]Word{}}
	var heading []byte
	heading, in.ahead = t.readHeader(d, sample)
	var fields [][]byte
	row := make([]float64, width)
	for l, more := in.next(); more; l, more = in.next() {
		var reason string
		switch {
		case bytes.Equal(l.text, heading):
			continue
		case d.parseIntegers(row, l.text):
			t.Values.Append(row)
		case l.text[0] == '#' && len(d.split(fields[:0], l.text)) != width:
			continue
		default:
			fields = d.split(fields[:0], l.text)
			reason = t.add(fields, row, d)
		}
		if reason != "" {
			t.Rejected = append(t.Rejected, Rejection{l.number, reason})
		} else {
			t.Lines = append(t.Lines, l.number)
		}
		if len(t.Lines)+len(t.Rejected) > limit.Items || t.Values.Len() > limit.Values {
			return nil, fmt.Errorf("it has more than the limit of %d rows or %d values", limit.Items, limit.Values)
		}
	}
	if err := in.err(); err != nil {
		return nil, err
	}
	if len(t.Rejected) > len(t.Lines) {
		first := t.Rejected[0]
		return nil, fmt.Errorf("most of its lines do not fit one table; line %d is the first: %s", first.Line, first.Reason)
	}
	if len(t.Lines) == 0 {
		return nil, errors.New("it has a header but no rows")
	}
	return t, nil
}

// add appends a row, or returns why it cannot.
func (t *Table) add(fields [][]byte, row []float64, d dialect) (reason string) {
	if len(fields) != t.Width {
		return fmt.Sprintf("it has %d fields, not %d", len(fields), t.Width)
	}
	words := make([]int, 0, maxWords)
	for col, field := range fields {
		var isNumber bool
		row[col], isNumber = parseNumber(field)
		if isNumber {
			continue
		}
		if len(words) == maxWords && !d.packed {
			return fmt.Sprintf("many fields are not numbers, such as %q in column %d", shorten(decode(field)), col+1)
		}
		row[col], words = 0, append(words, col)
	}
	for _, col := range words {
		t.Words[col] = append(t.Words[col], Word{len(t.Lines), decode(fields[col])})
	}
	t.Values.Append(row)
	return ""
}

// readHeader takes the title and the header off the sample. It returns the
// header's line, which files that were joined repeat, and the lines left.
func (t *Table) readHeader(d dialect, sample []line) (heading []byte, rest []line) {
	for i, l := range sample {
		// numpy.savetxt writes the header as a comment.
		fields := d.split(nil, bytes.TrimPrefix(l.text, []byte("# ")))
		// R gives the row names no heading.
		fits := len(fields) >= t.Width-1 && len(fields) <= t.Width+maxWords && len(fields) >= minNumbers
		switch {
		case fits && t.Header == nil && numbered(fields) && (i+1 == len(sample) || !numbered(d.split(nil, sample[i+1].text))):
		case numeric(fields) && (l.text[0] != '#' || fits) && 2*len(fields) > t.Width, mostlyMissing(fields):
			return heading, sample[i:]
		case !fits || t.Header != nil && (len(fields) != t.Width || variety(fields) < variety(d.split(nil, heading))):
			t.Preamble++
			continue
		}
		heading, t.Header = l.text, make([]string, max(0, t.Width-len(fields)))
		for _, field := range fields {
			t.Header = append(t.Header, decode(field))
		}
		t.Header, t.Empty = t.Header[:t.Width], t.Header[t.Width:]
	}
	return heading, nil
}

// variety counts different fields. A header has more than a row of units below it.
func variety(fields [][]byte) int {
	sorted := slices.SortedFunc(slices.Values(fields), bytes.Compare)
	return len(slices.CompactFunc(sorted, bytes.Equal))
}

// mostlyMissing recognises a row of NaNs, which is no header.
func mostlyMissing(fields [][]byte) bool {
	missing := 0
	for _, field := range fields {
		if text := string(bytes.TrimSpace(field)); text != "" && Missing(text) {
			missing++
		}
	}
	return len(fields) >= minNumbers && 2*missing > len(fields)
}

// Missing recognises the ways of writing that there is no value.
func Missing(text string) bool {
	return slices.Contains([]string{"", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "null", "NULL"}, text)
}

// numbered recognises pandas' default header, 0,1,2,..., and what it makes of a header of zeros: 0,0.1,0.2,...
func numbered(fields [][]byte) bool {
	const exceptions = 3 // an index and labels
	fromZero, fromOne, repeats := 0, 0, 0
	for _, field := range fields {
		text := string(bytes.TrimSpace(field))
		switch text {
		case "0." + strconv.Itoa(repeats+1):
			repeats++
		case strconv.Itoa(fromZero):
			fromZero++
		}
		if text == strconv.Itoa(fromOne+1) {
			fromOne++
		}
	}
	longest := max(fromZero, fromOne)
	// One-hot columns after the pixels are numbered afresh, or named.
	return longest >= minNumbers && (longest >= len(fields)-exceptions || longest >= 36 && 4*longest >= 3*len(fields)) || repeats >= 20
}
