package ingest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data/internal/names"
)

// nameTable is a table that has a row for each of some image files.
type nameTable struct {
	header     []string // nil if there is none
	rows       [][]string
	images     []int // of each row
	nameColumn int
	predicted  []int // the columns that are a model's guesses
}

// matchTable finds the column that names the most images, and reports whether the table is about them.
func matchTable(records [][]string, index nameIndex) (best nameTable, found bool) {
	const widest = 2000
	if len(records) < 2 {
		return best, false
	}
	headsLabels := func(record []string) bool { return slices.ContainsFunc(record, names.OfLabels) }
	bestCount, width := 0, len(records[len(records)/2])
	for col := range min(width, widest) {
		t, distinct := nameTable{nameColumn: col}, map[int]bool{}
		spelt := 0 // breaks ties in favour of names with an extension, since a row number also matches 7.png
		for _, record := range records {
			i, known := 0, false
			if col < len(record) {
				i, known = index.find(record[col])
			}
			switch {
			case known:
				t.rows, t.images, distinct[i] = append(t.rows, record), append(t.images, i), true
				spelt = strings.Count(record[col], ".")
			case t.rows == nil && len(record) >= width && (t.header == nil || !headsLabels(t.header) && headsLabels(record)):
				t.header = record
			}
		}
		if t.header != nil && col < len(t.header) && (t.header[col] == "" || names.OfLabels(t.header[col])) {
			spelt = -1
		}
		if count := 4*len(distinct) + min(spelt, 1); count > bestCount {
			best, bestCount = t, count
		}
	}
	return best, len(best.rows) > 0 && 2*countDistinct(best.column(best.nameColumn)) >= min(len(records)-1, index.count)
}

func (t nameTable) column(col int) []string {
	texts := make([]string, len(t.rows))
	for i, row := range t.rows {
		if col < len(row) {
			texts[i] = textLabel(row[col])
		}
	}
	return texts
}

// labels returns a label for each row, from the column that is wanted by heading or number, or else the likeliest; or nil.
func (t nameTable) labels(wanted string) ([]string, error) {
	others := filter(steps(max(len(t.header), len(t.rows[0])), 1), func(col int) bool { return col != t.nameColumn })
	heading := func(col int) string {
		if col < len(t.header) {
			return t.header[col]
		}
		return ""
	}
	if wanted != "" {
		others = filter(others, func(col int) bool { return strings.EqualFold(heading(col), wanted) || strconv.Itoa(col+1) == wanted })
		if others == nil {
			return nil, nil
		}
		return t.column(others[0]), nil
	}
	others = filter(others, func(col int) bool { return !slices.Contains(t.predicted, col) })
	if labels := t.oneHot(others, heading); labels != nil {
		return labels, nil
	}
	headed := filter(others, func(col int) bool { return names.OfLabels(heading(col)) && !strings.Contains(heading(col), ".") })
	headed = prefer(headed, func(col int) bool { return slices.Contains([]string{"label", "class"}, strings.ToLower(heading(col))) })
	switch {
	case slices.ContainsFunc(headed, func(col int) bool { return !sameClasses(t.column(col), t.column(headed[0])) }):
		choices := pick(t.header, headed[:min(len(headed), 4)])
		return nil, &AmbiguousError{"the labels could be in " + strings.Join(choices, " or in "), "labels", choices}
	case headed != nil:
		return t.column(headed[0]), nil
	case len(others) == 1 && !slices.Contains([]string{"text", "caption", "width", "height", "size"}, strings.ToLower(heading(others[0]))):
		return t.column(others[0]), nil
	}
	// Among boxes and sizes, the one column of words.
	worded := filter(others, func(col int) bool {
		labels := t.column(col)
		_, notNumber := strconv.ParseFloat(labels[0], 64)
		return notNumber != nil && (t.header == nil || repeats(labels)) && partsNamed(labels) == nil
	})
	if len(worded) == 1 {
		return t.column(worded[0]), nil
	}
	return nil, nil
}

var truthAsNumber = strings.NewReplacer("true", "1", "false", "0")

// oneHot decodes the columns of 0 and 1, if each row has one 1 in them, or else returns nil. A row with none has no label.
func (t nameTable) oneHot(cols []int, heading func(col int) string) []string {
	labels, classes, marked := make([]string, len(t.rows)), 0, 0
	for _, col := range cols {
		values := t.column(col)
		for i, v := range values {
			values[i] = truthAsNumber.Replace(strings.ToLower(v))
		}
		if slices.ContainsFunc(values, func(v string) bool { return v != "0" && v != "1" }) {
			continue
		}
		for row, v := range values {
			if v == "1" && labels[row] != "" {
				return nil
			}
			if v == "1" {
				labels[row], marked = cmp.Or(heading(col), strconv.Itoa(classes)), marked+1
			}
		}
		classes++
	}
	if classes < 2 || 10*marked < 9*len(labels) {
		return nil
	}
	return labels
}
