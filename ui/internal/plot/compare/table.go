// Package compare sets runs beside each other: in a table, as curves on shared
// axes, as a sweep's heat map and as a search's trials. It knows nothing of Fyne.
package compare

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/library"
	"kronoscope/ui/internal/plot"
)

// A Row is a run in the table. The run in the window has no path unless a file holds it.
type Row struct {
	*library.Entry
	Open   bool   // it is the run in the window
	Parent string // the title of the row that it branched from: see [FindParents]
}

// Title is what the row is called.
func (r Row) Title() string {
	switch {
	case r.Run == nil:
		return filepath.Base(r.Path)
	case r.Run.Name != "":
		return r.Run.Name
	case r.Path == "":
		return "This run"
	case strings.HasPrefix(filepath.Base(r.Path), r.Kept.Format(library.Stamp)):
		return r.Kept.Format("2 Jan 15:04:05")
	}
	return strings.ReplaceAll(strings.TrimSuffix(filepath.Base(r.Path), ".npz"), "_", " ")
}

// A Value is one value of the table.
type Value struct {
	Text   string  // for people; "" where there is no value
	Exact  string  // for programs
	number float64 // to sort by, before the text
}

// A Column gives each row a cell.
type Column struct {
	Name, Title string
	Setting     bool // it tells what was tried, and not how that went
	HighFirst   bool // the order that a first click sorts in
	of          func(Row) Value
	anyFile     bool // it has a value for a damaged file too
}

// Value is the row's value.
func (c Column) Value(r Row) Value {
	if r.Run == nil && !c.anyFile {
		return Value{}
	}
	return c.of(r)
}

func word(text string) Value { return Value{Text: text, Exact: plot.SpreadsheetText(text)} }

func figure(v *float64, write func(float64) string) Value {
	if v == nil {
		return Value{}
	}
	return Value{write(*v), strconv.FormatFloat(*v, 'g', -1, 64), *v}
}

func fourPlaces(v float64) string { return fmt.Sprintf("%.4f", v) }
func short(v float64) string      { return words.Number(v, max(3, int(math.Log10(v+1))+1)) }

func result(r *train.Result) *train.Result { return cmp.Or(r, &train.Result{}) }

var leading = []Column{
	{Name: "name", Title: "Run", anyFile: true, of: func(r Row) Value { return word(r.Title()) }},
	{Name: "branched_from", Title: "Branch of", of: branchedFrom},
	{Name: "status", Title: "State", anyFile: true, of: status},
	{Name: "accuracy", Title: "Test acc.", HighFirst: true, of: func(r Row) Value { return figure(result(r.Run.Result).Accuracy, plot.Percent) }},
	{Name: "untrained_accuracy", Title: "Untrained", HighFirst: true, of: func(r Row) Value { return figure(result(result(r.Run.Result).Untrained).Accuracy, plot.Percent) }},
	{Name: "raw_accuracy", Title: "Raw pixels", HighFirst: true, of: func(r Row) Value { return figure(result(r.Run.Result).RawAccuracy, plot.Percent) }},
	{Name: "recon_error", Title: "Test error", of: func(r Row) Value { return figure(result(r.Run.Result).ReconError, fourPlaces) }},
	{Name: "validation_accuracy", Title: "Val. acc.", HighFirst: true, of: func(r Row) Value { return figure(result(r.Run.Validation).Accuracy, plot.Percent) }},
	{Name: "validation_untrained_accuracy", Title: "Val. untrained", HighFirst: true, of: func(r Row) Value { return figure(result(result(r.Run.Validation).Untrained).Accuracy, plot.Percent) }},
	{Name: "validation_recon_error", Title: "Val. error", of: func(r Row) Value { return figure(result(r.Run.Validation).ReconError, fourPlaces) }},
	{Name: "data", Title: "Data", Setting: true, of: func(r Row) Value { return word(r.Run.Data.Name) }},
	{Name: "split", Title: "Split", Setting: true, of: split},
}

var trailing = []Column{
	{Name: "changes", Title: "Changes", Setting: true, of: changes},
	{Name: "epochs_done", Title: "Epoch", HighFirst: true, of: func(r Row) Value { return figure(new(r.Run.Epoch()), short) }},
	{Name: "train_seconds", Title: "Seconds", of: func(r Row) Value {
		return figure(&r.Run.Seconds, func(v float64) string { return fmt.Sprintf("%.1f", v) })
	}},
	{Name: "kept", Title: "Kept", HighFirst: true, anyFile: true, of: func(r Row) Value {
		if r.Path == "" {
			return Value{Text: "now", number: math.Inf(1)}
		}
		return Value{r.Kept.Format("2006-01-02 15:04"), r.Kept.Format(time.RFC3339), float64(r.Kept.Unix())}
	}},
	{Name: "bytes", Title: "Disk", HighFirst: true, anyFile: true, of: func(r Row) Value {
		if r.Path == "" {
			return Value{}
		}
		return Value{library.Bytes(r.Size), strconv.FormatInt(r.Size, 10), float64(r.Size)}
	}},
}

func status(r Row) Value {
	switch {
	case r.Run == nil:
		return word("unreadable")
	case r.Run.Status == train.Interrupted:
		return Value{Text: "part way", Exact: string(train.Interrupted)}
	}
	return word(string(r.Run.Status))
}

func changes(r Row) Value {
	var all []string
	for _, c := range r.Run.Changes {
		all = append(all, fmt.Sprintf("%.6g:%s=%s", c.Epoch, c.Name, c.Value))
	}
	return Value{strconv.Itoa(len(all)), strings.Join(all, " "), float64(len(all))}
}

func settingColumn(s train.Setting) Column {
	return Column{Name: s.Name, Title: s.Name, Setting: true, of: func(r Row) Value {
		settings := r.Run.Settings
		if !s.Affects(settings) {
			return Value{}
		}
		value := s.Get(settings)
		c := Value{Text: plot.Value(train.Choice{Name: s.Name, Value: value}), Exact: value}
		switch s.Name {
		case "model":
			c.Text = settings.Model.Title()
		case "hidden":
			c.number = float64(settings.Hidden.Rows * settings.Hidden.Cols)
		default:
			c.number, _ = strconv.ParseFloat(value, 64) // words are all 0
		}
		return c
	}}
}

var allColumns = func() []Column {
	results := slices.IndexFunc(leading, func(c Column) bool { return c.Setting })
	columns := slices.Concat(leading[:results], likelihoodColumns, leading[results:])
	for _, s := range train.Table() {
		columns = append(columns, settingColumn(s))
	}
	return append(columns, trailing...)
}()

// varies reports whether the rows that have a value in the column have more than one.
func (c Column) varies(rows []Row) bool {
	first := ""
	return slices.ContainsFunc(rows, func(r Row) bool {
		text := c.Value(r).Text
		first = cmp.Or(first, text)
		return text != "" && text != first
	})
}

// Columns lists those worth showing: results that some row has, the main
// settings, and any other in which the rows differ.
func Columns(rows []Row) []Column {
	return slices.DeleteFunc(slices.Clone(allColumns), func(c Column) bool {
		switch {
		case c.Name == "hidden", c.Name == "lr":
			return false
		case c.Name == "model": // one model for all goes without saying only where there is no room
			return !c.varies(rows) && slices.ContainsFunc(rows, func(r Row) bool { return r.Run != nil && r.Run.Validation != nil })
		case c.Setting:
			return !c.varies(rows)
		}
		return !slices.ContainsFunc(rows, func(r Row) bool { return c.Value(r).Text != "" })
	})
}

// Sort orders rows by the column of that name. Rows without a value come last either way.
func Sort(rows []Row, name string, falling bool) {
	if prefix, ok := strings.CutSuffix(name, "accuracy"); ok && (prefix == "" || prefix == "validation_") {
		Sort(rows, prefix+"recon_error", !falling) // to settle ties
	}
	column := allColumns[slices.IndexFunc(allColumns, func(c Column) bool { return c.Name == name })]
	cells := make(map[Row]Value, len(rows))
	for _, r := range rows {
		cells[r] = column.Value(r)
	}
	slices.SortStableFunc(rows, func(p, q Row) int {
		a, b := cells[p], cells[q]
		if a.Text == "" || b.Text == "" {
			return cmp.Compare(min(len(b.Text), 1), min(len(a.Text), 1))
		}
		if falling {
			a, b = b, a
		}
		return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(a.Text, b.Text))
	})
}

// Records gives every column of the rows, in full, under a header.
func Records(rows []Row) [][]string {
	records := make([][]string, len(rows)+1)
	for _, c := range allColumns {
		records[0] = append(records[0], c.Name)
		for i, r := range rows {
			records[i+1] = append(records[i+1], c.Value(r).Exact)
		}
	}
	records[0] = append(records[0], "file")
	for i, r := range rows {
		records[i+1] = append(records[i+1], r.Path)
	}
	return records
}

// Labels names each of some readable rows by what sets it apart from the others,
// unless the user has named it. The settings in ignore do not count.
func Labels(rows []Row, ignore ...string) []string {
	const most = 3
	parts := make([][]string, len(rows))
	for _, c := range allColumns {
		if !c.Setting || c.Name == "changes" || slices.Contains(ignore, c.Name) || !c.varies(rows) {
			continue
		}
		for i, r := range rows {
			text := c.Value(r).Text
			if text == "" || len(parts[i]) == most {
				continue
			}
			if c.Name != "model" && c.Name != "data" && c.Name != "split" {
				text = c.Name + " " + text
			}
			parts[i] = append(parts[i], text)
		}
	}
	labels, uses := make([]string, len(rows)), map[string]int{}
	for i := range rows {
		labels[i] = strings.Join(parts[i], " · ")
		uses[labels[i]]++
	}
	for i, r := range rows {
		switch named := r.Run.Name != ""; {
		case labels[i] == "" && len(ignore) > 0 && len(rows) == 1 && !named:
			labels[i] = r.Run.Settings.Model.Title()
		case named || labels[i] == "":
			labels[i] = r.Title()
		case uses[labels[i]] > 1:
			labels[i] = r.Title() + " · " + labels[i]
		}
	}
	return labels
}
