package table

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"kronoscope/data"
)

// Endings lists those of the formats: LaTeX, Markdown and CSV.
func Endings() []string { return []string{".tex", ".md", ".csv"} }

// Write writes the table in the format of one of the [Endings].
func (t *Table) Write(w io.Writer, ending string) error {
	var text bytes.Buffer
	switch ending {
	case ".tex":
		t.writeLaTeX(&text)
	case ".md":
		t.writeMarkdown(&text)
	case ".csv":
		t.writeCSV(&text)
	default:
		return fmt.Errorf("a table's file must end in .tex, .md or .csv, not %q", ending)
	}
	_, err := text.WriteTo(w)
	return err
}

// column is one after that of the methods.
type column struct {
	name, title string // for programs, and for people; with no title it is in the CSV alone
	of          func(row) figure
	counts      bool // it has one whole number, and no spread
	scale       float64
	places      int
}

func count(n int) figure {
	if n == 0 {
		return nil
	}
	return figure{float64(n)}
}

var columns = []column{
	{name: "runs", title: "Runs", counts: true, scale: 1, of: func(r row) figure { return figure{float64(r.runs)} }},
	{name: "accuracy", title: "Accuracy (%)", scale: 100, places: 2, of: func(r row) figure { return r.accuracy }},
	{name: "recon_error", title: "Error", scale: 1, places: 4, of: func(r row) figure { return r.reconError }},
	{name: "log_likelihood", title: "Log-likelihood", scale: 1, places: 1, of: func(r row) figure { return r.likelihood }},
	{name: "weights", title: "Weights", counts: true, scale: 1, of: func(r row) figure { return count(r.weights) }},
	{name: "parameters", counts: true, scale: 1, of: func(r row) figure { return count(r.parameters) }},
	{name: "train_seconds", title: "Seconds", scale: 1, places: 2, of: func(r row) figure { return r.seconds }},
}

func (s section) rows() []row { return slices.Concat(s.models, s.baselines) }

// shown lists the columns that some row has a figure in.
func (t *Table) shown() []column {
	return slices.DeleteFunc(slices.Clone(columns), func(c column) bool {
		return c.title == "" || !slices.ContainsFunc(t.sections, func(s section) bool {
			return slices.ContainsFunc(s.rows(), func(r row) bool { return c.of(r) != nil })
		})
	})
}

// text writes a row's figure for people, with the given sign between its mean and its deviation.
func (c column) text(r row, plusMinus string) string {
	values := c.of(r)
	if values == nil {
		return ""
	}
	mean, deviation := values.summary()
	text := strconv.FormatFloat(c.scale*mean, 'f', c.places, 64)
	if !math.IsNaN(deviation) {
		text += plusMinus + strconv.FormatFloat(c.scale*deviation, 'f', c.places, 64)
	}
	return text
}

// method says how the figures were measured.
func (t *Table) method() string {
	sentences := map[string]string{
		"runs":           "Figures are on the test set: the mean ± one standard deviation over seeds or folds.",
		"accuracy":       "Accuracy is a classifier's own, and otherwise that of 1-NN on the features.",
		"recon_error":    "Error is that of reconstruction, relative to the image's norm.",
		"log_likelihood": "Log-likelihood is in nats for each image.",
		"weights":        "Weights couple the two layers; seconds are those of training.",
	}
	var said []string
	for _, c := range t.shown() {
		if sentence, ok := sentences[c.name]; ok {
			said = append(said, sentence)
		}
	}
	return strings.Join(said, " ")
}

// writeCSV has every column, in full precision, whether or not it has figures.
func (t *Table) writeCSV(w *bytes.Buffer) {
	records := [][]string{{"method", "data"}}
	for _, c := range columns {
		records[0] = append(records[0], c.name)
		if !c.counts {
			records[0] = append(records[0], c.name+"_sd")
		}
	}
	number := func(v float64) string { return strings.TrimPrefix(strconv.FormatFloat(v, 'f', -1, 64), "NaN") }
	for _, s := range t.sections {
		for _, r := range s.rows() {
			record := []string{data.SpreadsheetText(r.method), data.SpreadsheetText(s.title)}
			for _, c := range columns {
				mean, deviation := math.NaN(), math.NaN()
				if values := c.of(r); values != nil {
					mean, deviation = values.summary()
				}
				record = append(record, number(mean))
				if !c.counts {
					record = append(record, number(deviation))
				}
			}
			records = append(records, record)
		}
	}
	_ = csv.NewWriter(w).WriteAll(records) // a buffer takes everything
}

func (t *Table) writeMarkdown(w *bytes.Buffer) {
	shown := t.shown()
	for _, s := range t.sections {
		grid := [][]string{{"Method"}}
		for _, c := range shown {
			grid[0] = append(grid[0], c.title)
		}
		for _, r := range s.rows() {
			cells := []string{markdownText(r.method)}
			for _, c := range shown {
				cells = append(cells, c.text(r, " ± "))
			}
			grid = append(grid, cells)
		}
		fmt.Fprintf(w, "On %s:\n\n", markdownText(s.title))
		writeGrid(w, grid)
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, t.method())
	for _, note := range t.notes {
		fmt.Fprintln(w, markdownText(note))
	}
}

// writeGrid lines up a Markdown table, so that it reads well in a terminal too.
func writeGrid(w *bytes.Buffer, grid [][]string) {
	widths := make([]int, len(grid[0]))
	for _, cells := range grid {
		for i, cell := range cells {
			widths[i] = min(max(widths[i], len([]rune(cell))), 80)
		}
	}
	for line, cells := range grid {
		fmt.Fprintf(w, "| %-*s |", widths[0], cells[0])
		for i, cell := range cells[1:] {
			fmt.Fprintf(w, " %*s |", widths[i+1], cell)
		}
		if line == 0 {
			fmt.Fprintf(w, "\n|%s|", strings.Repeat("-", widths[0]+2))
			for _, width := range widths[1:] {
				fmt.Fprintf(w, "%s:|", strings.Repeat("-", width+1))
			}
		}
		fmt.Fprintln(w)
	}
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
