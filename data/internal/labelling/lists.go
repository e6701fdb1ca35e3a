// Package labelling reads labels out of arrays and tables. Which images they belong to is for package ingest to find.
package labelling

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format/table"
	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/limit"
	"kronoscope/data/internal/names"
)

// OfNumber spells a label so that 7, 7.0 and 07 are one class. NaN is no label.
func OfNumber(v float64) string {
	switch {
	case math.IsNaN(v):
		return ""
	case v == math.Trunc(v):
		return strconv.FormatFloat(v+0, 'f', -1, 64)
	}
	return strconv.FormatFloat(v, 'g', -1, 32)
}

// IsText recognises strings, or cells of them.
func IsText(a array.Array) bool {
	return a.Text != nil || len(a.Cells) > 0 && a.Cells[0].Text != nil
}

// InArray returns the labels that a vector of numbers, strings or cells, or a one-hot matrix, gives; or else nil.
func InArray(a array.Array) []string {
	if len(a.Squeezed().Dims) > 1 {
		return OneHot(a)
	}
	var labels []string
	for _, text := range a.Text {
		labels = append(labels, strings.TrimSpace(text))
	}
	for _, cell := range a.Cells {
		inner := InArray(cell)
		if len(inner) > 1 || inner == nil && cell.Values == nil && cell.Text == nil {
			return nil
		}
		labels = append(labels, strings.Join(inner, ""))
	}
	for i := 0; a.Values != nil && i < a.Values.Len() && a.Values.Len() <= limit.Items; i++ {
		switch v := a.Values.At(i); {
		case a.Names == nil:
			labels = append(labels, OfNumber(v))
		case v >= 0 && v < float64(len(a.Names)):
			labels = append(labels, a.Names[int(v)])
		default:
			labels = append(labels, "")
		}
	}
	return labels
}

// OneHot decodes a matrix with a single 1 in each row, or else in each column; or returns nil. If it is called labels, some may have none.
func OneHot(a array.Array) (labels []string) {
	a = a.Squeezed()
	if a.Values == nil || len(a.Dims) != 2 {
		return nil
	}
	strides := a.Strides()
	for axis := range 2 {
		at := func(row, col int) float64 { return a.Values.At(row*strides[axis] + col*strides[1-axis]) }
		hot := guess.HotColumns(a.Dims[axis], at, upTo(a.Dims[1-axis]))
		if hot != nil && (!slices.Contains(hot, -1) || names.OfLabels(a.Name) && a.Dims[axis] > a.Dims[1-axis]) {
			return ofHot(hot, Numbers(a.Dims[1-axis], 0))
		}
	}
	return nil
}

func ofHot(hot []int, classes []string) []string {
	labels := make([]string, len(hot))
	for i, k := range hot {
		if k >= 0 {
			labels[i] = classes[k]
		}
	}
	return labels
}

// A List is a column or a vector that may be the labels.
type List struct {
	Name   string
	Labels []string
}

// Likeliest returns the indices of the lists that are likeliest to be the labels, by their names and by repeating
// their values. It returns only one if those differ merely in what they call the classes.
func Likeliest(lists []List) []int {
	kept := upTo(len(lists))
	prefer := func(passes func(List) bool) {
		if passed := where(kept, func(i int) bool { return passes(lists[i]) }); len(passed) > 0 {
			kept = passed
		}
	}
	prefer(func(l List) bool { return names.OfLabels(l.Name) })
	prefer(func(l List) bool { return Count(l.Labels) < len(l.Labels) })
	prefer(func(l List) bool { return Count(l.Labels) > 1 })
	if slices.ContainsFunc(kept, func(i int) bool { return !SameClasses(lists[i].Labels, lists[kept[0]].Labels) }) {
		return kept[:min(len(kept), 4)]
	}
	return kept[:min(len(kept), 1)]
}

// Numbers returns count numbers from first, as text.
func Numbers(count, first int) []string {
	texts := make([]string, count)
	for i := range texts {
		texts[i] = strconv.Itoa(first + i)
	}
	return texts
}

// Count returns how many classes the labels have.
func Count(labels []string) int {
	seen := map[string]bool{}
	for _, label := range labels {
		seen[label] = true
	}
	return len(seen)
}

// Repeat reports whether a list has several values, most of which occur more than once.
func Repeat(labels []string) bool {
	distinct := Count(labels)
	return distinct > 1 && 2*distinct <= len(labels)
}

// SameClasses reports whether two lists of labels differ only in what they call the classes.
func SameClasses(a, b []string) bool {
	if len(a) != len(b) {
		return false
	}
	pairs := make([]string, len(a))
	for i := range a {
		pairs[i] = a[i] + "\x00" + b[i]
	}
	return Count(pairs) == Count(a) && Count(a) == Count(b)
}

// InRecords reads one label a line, below a heading that says so or after any index; or all in one line; or one-hot rows.
func InRecords(records [][]string) []string {
	if len(records) == 0 {
		return nil
	}
	var labels []string
	if len(records) == 1 {
		labels = slices.Clone(records[0])
	}
	oneHot := len(records) > 1 && !slices.ContainsFunc(records[1:], func(record []string) bool {
		ones := slices.DeleteFunc(slices.Clone(record), func(field string) bool { return OfText(field) == "0" })
		return len(record) < 2 || len(ones) != 1 || OfText(ones[0]) != "1"
	})
	headed := slices.IndexFunc(records[0], names.OfLabels)
	for i := 0; i < len(records) && len(records) > 1; i++ {
		switch record := records[i]; {
		case oneHot:
			labels = append(labels, strconv.Itoa(slices.IndexFunc(record, func(field string) bool { return OfText(field) == "1" })))
		case headed >= 0 && headed < len(record):
			labels = append(labels, record[headed])
		case len(record) > 2:
			return nil
		default:
			labels = append(labels, record[len(record)-1])
		}
	}
	for i, label := range labels {
		labels[i] = OfText(label)
	}
	return labels
}

// OfText is [OfNumber] for a field of a table.
func OfText(text string) string {
	if v, err := strconv.ParseFloat(text, 64); err == nil {
		return OfNumber(v)
	}
	if table.Missing(text) {
		return ""
	}
	return text
}

// Parts returns the parts of a column that says "train" or "test" in every row, or else nil.
func Parts(texts []string) []names.Part {
	known := map[string]names.Part{}
	parts := make([]names.Part, len(texts))
	for row, text := range texts {
		if _, found := known[text]; !found {
			known[text] = names.PartOf(text)
		}
		parts[row] = known[text]
		if parts[row] == names.Whole {
			return nil
		}
	}
	return parts
}

func upTo(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
