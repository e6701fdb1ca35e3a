package table

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// dialect is what separates fields: that byte, or one of the two below.
type dialect byte

const (
	spaces dialect = ' ' // runs of spaces and tabs
	// mixed is for a few fields, of which one lists the pixels: 3,"70 80 82",Training or 3;"[70, 80, 82]".
	mixed dialect = 0
)

// split appends the fields of text to fields. Empty fields at the end do not count.
func (d dialect) split(fields [][]byte, text []byte) [][]byte {
	switch {
	case d == mixed:
		return append(fields, bytes.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(" \t,;\"[]", c) })...)
	case d == spaces || bytes.IndexByte(text, '"') >= 0:
		fields = d.splitQuoted(fields, text)
	default:
		start := 0
		for i, c := range text {
			if c == byte(d) {
				fields, start = append(fields, text[start:i]), i+1
			}
		}
		fields = append(fields, text[start:])
	}
	for len(fields) > 0 && len(bytes.TrimSpace(fields[len(fields)-1])) == 0 {
		fields = fields[:len(fields)-1]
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
		case c == byte(d) && d != mixed && digits > 0 && col < len(row)-1:
			row[col] = float64(n)
			col, n, digits = col+1, 0, 0
		default:
			return false
		}
	}
	row[col] = float64(n)
	return digits > 0 && col == len(row)-1
}

func (d dialect) splitQuoted(fields [][]byte, text []byte) [][]byte {
	separates := func(c byte) bool { return c == byte(d) || d == spaces && c == '\t' }
	for i := 0; i < len(text); i++ {
		for i < len(text) && (text[i] == ' ' || d == spaces && text[i] == '\t') {
			i++
		}
		start := i
		quoted := i < len(text) && text[i] == '"'
		for open := false; i < len(text) && (open || !separates(text[i])); i++ {
			open = open != (quoted && text[i] == '"')
		}
		field := text[start:i]
		if quoted {
			field = bytes.TrimSuffix(bytes.TrimRight(field, " ")[1:], []byte(`"`))
			if bytes.Contains(field, []byte(`""`)) {
				field = bytes.ReplaceAll(field, []byte(`""`), []byte(`"`))
			}
		}
		fields = append(fields, field)
	}
	return fields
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
	best, bestScore := dialect(','), 0
	for _, d := range []dialect{'\t', ';', ',', '|', spaces} {
		// Spaces also find the number in a label such as "class 3".
		if s := score(d); s > bestScore && (d != spaces || s > 2*bestScore) {
			best, bestScore = d, s
		}
	}
	// Splitting at everything would also split decimal commas, but that would find far more.
	if s := score(mixed); s > bestScore && (s <= bestScore+4 && best == spaces || bytes.ContainsRune(sample[len(sample)-1].text, '[') || bestScore <= 4) {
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

var spellings = strings.NewReplacer(",", ".", "\u2212", "-", "\u2013", "-", "\u00a0", "", "\u202f", "", "'", "", "\u2019", "", "=", "", `"`, "")

func parseAnyNumber(field []byte) (float64, bool) {
	const longest = 64
	field = bytes.TrimSpace(field)
	if len(field) == 0 || len(field) > longest {
		return 0, false
	}
	value, err := strconv.ParseFloat(string(field), 64)
	if err != nil {
		text := norm.NFKC.String(spellings.Replace(decode(field)))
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
