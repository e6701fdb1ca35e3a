package table

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"kronoscope/data/internal/limit"
)

const (
	maxFields  = 16 * limit.Items
	titleLines = 4 // that may come before a small table
)

var errTooManyFields = fmt.Errorf("it has more than the limit of %d fields", maxFields)

// Records reads a small table of any text, or of JSON objects, such as a list of labels.
func Records(r io.Reader) ([][]string, error) {
	in := newLines(r)
	sample := in.peek()
	first := slices.IndexFunc(sample, func(l line) bool { return !jsonAside.Match(l.text) })
	if first >= 0 && jsonStart.Match(sample[first].text) {
		return jsonRecords(in)
	}
	const unitSeparator = 0x1f             // which text does not have
	d := dialect{separator: unitSeparator} // one field a line, which may have spaces in it
	sample = sample[min(len(sample)/2, titleLines):]
	for _, separator := range []byte("\t;,| ") {
		candidate := dialect{separator: separator}
		if len(sample) == 0 || slices.ContainsFunc(sample, func(l line) bool { return !bytes.ContainsRune(l.text, rune(separator)) }) {
			continue
		}
		if candidate != spaces || countNumbers(spaces.split(nil, sample[len(sample)-1].text)) > 0 {
			d = candidate
			break
		}
	}
	var records [][]string
	total := 0
	for l, more := in.next(); more; l, more = in.next() {
		fields := d.split(nil, l.text)
		total += len(fields)
		if total > maxFields {
			return nil, errTooManyFields
		}
		record := make([]string, len(fields))
		for i, field := range fields {
			record[i] = decode(field)
		}
		if len(record) > 0 {
			records = append(records, record)
		}
	}
	return records, in.err()
}
