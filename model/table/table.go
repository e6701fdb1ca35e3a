// Package table makes every table of runs.
//
// A [Table] is rows of any type under columns, and writes itself as text, CSV, Markdown or
// LaTeX. [RunColumns] are the columns that any run has, under the names that all our CSV files use.
//
// A [Paper] is the table for a paper: each model's figures on the test set, as mean and
// standard deviation over seeds or folds, above the baselines that they must beat.
package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"kronoscope/data"
)

// A Table is some rows under some columns.
type Table[R any] struct {
	Title   string // may be empty; it heads a part of a LaTeX table
	Columns []Column[R]
	Rows    []R
}

// A Column gives each row a cell.
type Column[R any] struct {
	Name  string // for programs
	Title string // for people; a column without one is only in CSV
	Cell  func(R) Cell

	Words     bool // it holds words, which are set to the left
	Setting   bool // it tells what was tried, and not how that went
	HighFirst bool // it is first sorted from high to low
}

// A Cell is one value. The zero Cell is an empty one.
type Cell struct {
	Text  string  // for people
	Exact string  // for programs
	Order float64 // cells sort by this, and then by their text
	Style Style
}

// Style is how Markdown sets a cell's text.
type Style int

// The styles.
const (
	Plain Style = iota
	Bold
	Code // for text of our own, since nothing in it is escaped
)

// Word is a cell of any text, which a spreadsheet will not take for a formula.
func Word(text string) Cell { return Cell{Text: text, Exact: data.SpreadsheetText(text)} }

// Number is a cell that shows a number with a format of package fmt. It is empty for nil.
func Number(v *float64, format string) Cell {
	if v == nil {
		return Cell{}
	}
	notation := byte('f') // as JSON has it
	if size := math.Abs(*v); size != 0 && size < 1e-6 || size >= 1e21 {
		notation = 'e'
	}
	return Cell{Text: fmt.Sprintf(format, *v), Exact: strconv.FormatFloat(*v, notation, -1, 64), Order: *v}
}

// Count is a cell of a whole number. It is empty for 0.
func Count(n int) Cell {
	if n == 0 {
		return Cell{}
	}
	return Number(new(float64(n)), "%.0f")
}

// Showing returns the cell with another text for people, unless it is empty.
func (c Cell) Showing(text string) Cell {
	if c != (Cell{}) {
		c.Text = text
	}
	return c
}

// Words is a column of text.
func Words[R any](name, title string, text func(R) string) Column[R] {
	return Column[R]{Name: name, Title: title, Words: true, Cell: func(r R) Cell { return Word(text(r)) }}
}

// Numbers is a column of numbers.
func Numbers[R any](name, title string, cell func(R) Cell) Column[R] {
	return Column[R]{Name: name, Title: title, Cell: cell}
}

// Via makes columns for rows that hold a part, from the columns of that part.
func Via[R, Part any](part func(R) Part, columns ...Column[Part]) []Column[R] {
	all := make([]Column[R], len(columns))
	for i, c := range columns {
		all[i] = Column[R]{c.Name, c.Title, func(r R) Cell { return c.Cell(part(r)) }, c.Words, c.Setting, c.HighFirst}
	}
	return all
}

// Pick returns the columns of those names, in that order. A name that none has is a mistake in the program.
func Pick[R any](columns []Column[R], names ...string) []Column[R] {
	picked := make([]Column[R], len(names))
	for i, name := range names {
		picked[i] = columns[slices.IndexFunc(columns, func(c Column[R]) bool { return c.Name == name })]
	}
	return picked
}

// Filled reports whether any of the rows shows something in the column.
func (c Column[R]) Filled(rows []R) bool {
	return slices.ContainsFunc(rows, func(r R) bool { return c.Cell(r).Text != "" })
}

// Varies reports whether the rows that show something in the column show more than one thing.
func (c Column[R]) Varies(rows []R) bool {
	first := ""
	return slices.ContainsFunc(rows, func(r R) bool {
		text := c.Cell(r).Text
		first = cmp.Or(first, text)
		return text != "" && text != first
	})
}

// Sort orders the rows by the column, and keeps the order of ties. Empty cells come last either way.
func (c Column[R]) Sort(rows []R, falling bool) {
	type entry struct {
		Cell
		row R
	}
	entries := make([]entry, len(rows))
	for i, r := range rows {
		entries[i] = entry{c.Cell(r), r}
	}
	slices.SortStableFunc(entries, func(a, b entry) int {
		if a.Text == "" || b.Text == "" {
			return cmp.Compare(b.Text, a.Text)
		}
		if falling {
			a, b = b, a
		}
		return cmp.Or(cmp.Compare(a.Order, b.Order), cmp.Compare(a.Text, b.Text))
	})
	for i, e := range entries {
		rows[i] = e.row
	}
}

// GroupBy gathers the items that share a key, in the order that the keys first appear.
func GroupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	places := map[K]int{}
	for _, item := range items {
		k := key(item)
		i, seen := places[k]
		if !seen {
			i, groups = len(groups), append(groups, nil)
			places[k] = i
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}
