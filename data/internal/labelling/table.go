package labelling

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/names"
)

// Table is a table that has a row for each of some image files.
type Table struct {
	Header     []string // nil if there is none
	rows       [][]string
	Images     []int // of each row
	nameColumn int
	Predicted  []int // the columns that are a model's guesses
}

// MatchTable finds the column that names the most images, and reports whether the table is about them.
func MatchTable(records [][]string, index Index) (best Table, found bool) {
	const widest = 2000
	if len(records) < 2 {
		return best, false
	}
	headsLabels := func(record []string) bool { return slices.ContainsFunc(record, names.OfLabels) }
	bestCount, width := 0, len(records[len(records)/2])
	for col := range min(width, widest) {
		t, distinct := Table{nameColumn: col}, map[int]bool{}
		spelt := 0 // breaks ties in favour of names with an extension, since a row number also matches 7.png
		for _, record := range records {
			i, known := 0, false
			if col < len(record) {
				i, known = index.find(record[col])
			}
			switch {
			case known:
				t.rows, t.Images, distinct[i] = append(t.rows, record), append(t.Images, i), true
				spelt = strings.Count(record[col], ".")
			case t.rows == nil && len(record) >= width && (t.Header == nil || !headsLabels(t.Header) && headsLabels(record)):
				t.Header = record
			}
		}
		if t.Header != nil && col < len(t.Header) && (t.Header[col] == "" || names.OfLabels(t.Header[col])) {
			spelt = -1
		}
		if count := 4*len(distinct) + min(spelt, 1); count > bestCount {
			best, bestCount = t, count
		}
	}
	return best, len(best.rows) > 0 && 2*Count(best.column(best.nameColumn)) >= min(len(records)-1, index.count)
}

func (t Table) column(col int) []string {
	texts := make([]string, len(t.rows))
	for i, row := range t.rows {
		if col < len(row) {
			texts[i] = OfText(row[col])
		}
	}
	return texts
}

// Parts returns the part of each row: that of a column of parts, or else the whole table's; or nil if that is none.
func (t Table) Parts(all names.Part) []names.Part {
	for col := range t.rows[0] {
		if parts := Parts(t.column(col)); parts != nil {
			return parts
		}
	}
	if all == names.Whole {
		return nil
	}
	return slices.Repeat([]names.Part{all}, len(t.rows))
}

// Labels returns a label for each row, from the column that is wanted by heading or number, or else the likeliest; or nil.
// Where several columns are as likely, it returns their headings instead.
func (t Table) Labels(wanted string) (labels, rivals []string) {
	others := where(upTo(max(len(t.Header), len(t.rows[0]))), func(col int) bool { return col != t.nameColumn })
	heading := func(col int) string {
		if col < len(t.Header) {
			return t.Header[col]
		}
		return ""
	}
	if wanted != "" {
		named := func(col int) bool { return strings.EqualFold(heading(col), wanted) || strconv.Itoa(col+1) == wanted }
		others = where(others, named)
		if len(others) == 0 {
			return nil, nil
		}
		return t.column(others[0]), nil
	}
	others = where(others, func(col int) bool { return !slices.Contains(t.Predicted, col) })
	if labels := t.oneHot(others, heading); labels != nil {
		return labels, nil
	}
	headed := where(others, func(col int) bool { return names.OfLabels(heading(col)) && !strings.Contains(heading(col), ".") })
	plain := func(col int) bool { return slices.Contains([]string{"label", "class"}, strings.ToLower(heading(col))) }
	if slices.ContainsFunc(headed, plain) {
		headed = where(headed, plain)
	}
	var lists []List
	for _, col := range headed {
		lists = append(lists, List{heading(col), t.column(col)})
	}
	switch best := Likeliest(lists); {
	case len(best) > 1:
		for _, i := range best {
			rivals = append(rivals, lists[i].Name)
		}
		return nil, rivals
	case len(best) == 1:
		return lists[best[0]].Labels, nil
	case len(others) == 1 && !slices.Contains([]string{"text", "caption", "width", "height", "size"}, strings.ToLower(heading(others[0]))):
		return t.column(others[0]), nil
	}
	// Among boxes and sizes, the one column of words.
	worded := where(others, func(col int) bool {
		labels := t.column(col)
		_, notNumber := strconv.ParseFloat(labels[0], 64)
		return notNumber != nil && (t.Header == nil || Repeat(labels)) && Parts(labels) == nil
	})
	if len(worded) == 1 {
		return t.column(worded[0]), nil
	}
	return nil, nil
}

var bits = map[string]float64{"0": 0, "false": 0, "1": 1, "true": 1}

// oneHot decodes the columns of 0 and 1, if nearly every row has one 1 in them, or else returns nil. A row with none has no label.
func (t Table) oneHot(cols []int, heading func(col int) string) []string {
	cols = where(cols, func(col int) bool {
		return !slices.ContainsFunc(t.column(col), func(text string) bool { _, isBit := bits[strings.ToLower(text)]; return !isBit })
	})
	classes := Numbers(len(cols), 0)
	for k, col := range cols {
		classes[k] = cmp.Or(heading(col), classes[k])
	}
	hot := guess.HotColumns(len(t.rows), func(row, col int) float64 { return bits[strings.ToLower(OfText(t.rows[row][col]))] }, cols)
	if len(cols) < 2 || hot == nil || 10*len(where(hot, func(k int) bool { return k < 0 })) > len(hot) {
		return nil
	}
	return ofHot(hot, classes)
}

// Index finds an image by its name, with its folder or without, and with its extension or without.
type Index struct {
	byName map[string]int
	count  int
}

const sharedName = -1

func (n Index) find(name string) (image int, found bool) {
	name = strings.ReplaceAll(name, `\`, "/")
	for _, key := range []string{path.Base(path.Dir(name)) + "/" + path.Base(name), path.Base(name)} {
		if i, known := n.byName[key]; known && i != sharedName {
			return i, true
		}
	}
	return 0, false
}

// Add makes a file's path stand for the image of that number.
func (n *Index) Add(name string, image int) {
	if n.count++; n.byName == nil {
		n.byName = map[string]int{}
	}
	base := path.Base(name)
	for _, key := range []string{path.Base(path.Dir(name)) + "/" + base, base, strings.TrimSuffix(base, path.Ext(base))} {
		if other, taken := n.byName[key]; taken && other != image {
			n.byName[key] = sharedName
		} else {
			n.byName[key] = image
		}
	}
}

func where(cols []int, passes func(col int) bool) []int {
	return slices.DeleteFunc(slices.Clone(cols), func(col int) bool { return !passes(col) })
}
