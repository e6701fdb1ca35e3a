package table

import (
	"bytes"
	"encoding/csv"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// dialect is how a line is cut into fields.
type dialect struct {
	separator byte // a space stands for runs of spaces and tabs

	// One field may list the pixels: 3,"70 80 82",Training.
	packed                    bool
	packedColumn, packedCount int
}

var (
	spaces = dialect{separator: ' '}
	// mixed cuts at every separator, for lists in brackets that no quotes set apart: 3,[70, 80, 82].
	mixed = dialect{}
)

// split returns the fields of text, in the memory of fields. Empty fields at the end do not count.
func (d dialect) split(fields [][]byte, text []byte) [][]byte {
	fields = d.spread(d.cut(fields[:0], text))
	for len(fields) > 0 && len(bytes.TrimSpace(fields[len(fields)-1])) == 0 {
		fields = fields[:len(fields)-1]
	}
	return fields
}

func (d dialect) cut(fields [][]byte, text []byte) [][]byte {
	switch {
	case d == mixed:
		return append(fields, bytes.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(" \t\r\n,;\"[]", c) })...)
	case bytes.IndexByte(text, '"') >= 0:
		return d.cutQuoted(fields, text)
	case d == spaces:
		return append(fields, bytes.FieldsFunc(text, func(c rune) bool { return c == ' ' || c == '\t' })...)
	}
	return slices.AppendSeq(fields, bytes.SplitSeq(text, []byte{d.separator}))
}

func (d dialect) cutQuoted(fields [][]byte, text []byte) [][]byte {
	if d == spaces {
		text = bytes.ReplaceAll(text, []byte("\t"), []byte(" "))
	}
	in := csv.NewReader(bytes.NewReader(bytes.TrimRight(text, " ")))
	in.Comma, in.LazyQuotes, in.TrimLeadingSpace = rune(d.separator), true, d.separator != '\t'
	record, _ := in.Read() // with lazy quotes, any line is a record
	for _, field := range record {
		fields = append(fields, []byte(field))
	}
	return fields
}

// parseIntegers fills row in one pass, if text is just that many short integers, as most lines are.
func (d dialect) parseIntegers(row []float64, text []byte) bool {
	col, n, digits := 0, 0, 0
	for _, c := range text {
		switch {
		case c-'0' <= 9 && digits < 9:
			n, digits = n*10+int(c-'0'), digits+1
		case c == d.separator && d != mixed && !d.packed && digits > 0 && col < len(row)-1:
			row[col] = float64(n)
			col, n, digits = col+1, 0, 0
		default:
			return false
		}
	}
	row[col] = float64(n)
	return digits > 0 && col == len(row)-1
}

// sniff chooses the dialect that finds the most numbers in the last of the lines.
func sniff(sample []line) dialect {
	sample = sample[max(0, len(sample)-15):]
	score := func(d dialect) int {
		counts := make([]int, len(sample))
		for i, l := range sample {
			counts[i] = countNumbers(d.split(nil, l.text))
		}
		slices.Sort(counts)
		return counts[len(counts)*3/4]
	}
	best, bestScore := dialect{separator: ','}, 0
	for _, separator := range []byte("\t;,| ") {
		d := dialect{separator: separator}
		// Spaces also find the number in a label such as "class 3".
		if s := score(d); s > bestScore && (d != spaces || s > 2*bestScore) {
			best, bestScore = d, s
		}
	}
	// Spaces find a packed field's numbers too, but lose its ends.
	if d, count := findPacked(sample[len(sample)/2:]); count >= bestScore/2 && count > 0 {
		return d
	}
	// Splitting at everything would also split decimal commas, but that would find far more.
	if s := score(mixed); s > bestScore &&
		(s <= bestScore+4 && best == spaces || bytes.ContainsRune(sample[len(sample)-1].text, '[') || bestScore <= 4) {
		return mixed
	}
	return best
}

func countNumbers(fields [][]byte) int {
	count := 0
	for _, field := range fields {
		if _, isNumber := parseNumber(field); isNumber {
			count++
		}
	}
	return count
}

// parseNumber reads a field as people write numbers. Short integers, which most pixels are, take the quick way.
func parseNumber(field []byte) (value float64, isNumber bool) {
	if len(field) == 0 || len(field) > 9 {
		return parseAnyNumber(field)
	}
	n := 0
	for _, c := range field {
		if c-'0' > 9 {
			return parseAnyNumber(field)
		}
		n = n*10 + int(c-'0')
	}
	return float64(n), true
}

var spellings = strings.NewReplacer(
	",", ".", "\u2212", "-", "\u2013", "-", "\u00a0", "", "\u202f", "", "'", "", "\u2019", "", "=", "", `"`, "",
)

func parseAnyNumber(field []byte) (float64, bool) {
	const longest = 64
	field = bytes.TrimSpace(field)
	if len(field) == 0 || len(field) > longest {
		return 0, false
	}
	value, err := strconv.ParseFloat(string(field), 64)
	if err != nil {
		text := norm.NFKC.String(spellings.Replace(string(field)))
		switch {
		case strings.EqualFold(text, "true"):
			return 1, true
		case strings.EqualFold(text, "false"):
			return 0, true
		}
		value, err = strconv.ParseFloat(text, 64)
	}
	// Go would also take "nan", "inf" and 1_0.
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0) && bytes.IndexByte(field, '_') < 0
}
