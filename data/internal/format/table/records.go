package table

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"kronoscope/data/internal/limit"
)

// Records reads a small table of any text, such as a list of labels.
func Records(r io.Reader) ([][]string, error) {
	in := newLines(r)
	sample := in.peek()
	d := dialect('\n') // one field a line, which may have spaces in it
	for _, candidate := range []dialect{'\t', ';', ',', spaces} {
		if len(sample) == 0 || slices.ContainsFunc(sample, func(l line) bool { return !bytes.ContainsRune(l.text, rune(candidate)) }) {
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
		if total > 16*limit.Items {
			return nil, fmt.Errorf("it has more than the limit of %d fields", 16*limit.Items)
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
