package table

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"
)

// grid returns a line of headings, and then one for each row.
func (t Table[R]) grid(heading func(Column[R]) string, text func(Cell) string) [][]string {
	lines := make([][]string, 1+len(t.Rows))
	for _, c := range t.Columns {
		lines[0] = append(lines[0], heading(c))
		for i, r := range t.Rows {
			lines[1+i] = append(lines[1+i], text(c.Cell(r)))
		}
	}
	return lines
}

// titled returns the table without the columns that are only for programs.
func (t Table[R]) titled() Table[R] {
	t.Columns = slices.DeleteFunc(slices.Clone(t.Columns), func(c Column[R]) bool { return c.Title == "" })
	return t
}

// Records gives every cell in full precision, under the names of the columns.
func (t Table[R]) Records() [][]string {
	return t.grid(func(c Column[R]) string { return c.Name }, func(c Cell) string { return c.Exact })
}

// CSV writes the [Table.Records].
func (t Table[R]) CSV() []byte {
	var text bytes.Buffer
	_ = csv.NewWriter(&text).WriteAll(t.Records()) // a buffer takes everything
	return text.Bytes()
}

// Text lines the table up for a terminal, with a dash for an empty cell.
func (t Table[R]) Text() string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, line := range t.titled().grid(func(c Column[R]) string { return c.Title }, func(c Cell) string { return cmp.Or(c.Text, "-") }) {
		fmt.Fprintln(w, strings.Join(line, "\t"))
	}
	_ = w.Flush() // a builder takes everything
	return text.String()
}

// Markdown writes the table with its columns lined up, so that it reads well unrendered too.
func (t Table[R]) Markdown() string {
	const widest = 80
	t = t.titled()
	lines := t.grid(func(c Column[R]) string { return markdownText(c.Title) }, Cell.markdown)
	var rule []string
	for i, c := range t.Columns {
		width := 1
		for _, line := range lines {
			width = min(max(width, utf8.RuneCountInString(line[i])), widest)
		}
		format, end := " %*s ", ":"
		if c.Words {
			format, end = " %-*s ", "-"
		}
		for _, line := range lines {
			line[i] = fmt.Sprintf(format, width, line[i])
		}
		rule = append(rule, strings.Repeat("-", width+1)+end)
	}
	var text strings.Builder
	for _, line := range slices.Insert(lines, 1, rule) {
		text.WriteString("|" + strings.Join(line, "|") + "|\n")
	}
	return text.String()
}

func (c Cell) markdown() string {
	switch c.Style {
	case Bold:
		return "**" + markdownText(c.Text) + "**"
	case Code:
		return "`" + c.Text + "`"
	}
	return markdownText(c.Text)
}

// markdownText keeps a name on its line, and its signs from being read as markup.
func markdownText(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) {
			r = ' '
		}
		if strings.ContainsRune("\\`*_[]<>|~&#$", r) {
			safe.WriteByte('\\')
		}
		safe.WriteRune(r)
	}
	return safe.String()
}
