// Package compare sets runs beside each other: in a table, as curves on shared
// axes, as a sweep's heat map and as a search's trials. It knows nothing of Fyne.
package compare

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kronoscope/model/table"
	"kronoscope/model/train"
	"kronoscope/ui/internal/library"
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

// A Column is one of the table's.
type Column = table.Column[Row]

// ofRuns makes columns for rows from those for runs. The row of a damaged file is empty in them.
func ofRuns(columns ...table.Column[*train.Run]) []Column {
	all := table.Via(func(r Row) *train.Run { return r.Run }, columns...)
	for i, c := range all {
		all[i].Cell = ifReadable(c.Cell)
	}
	return all
}

func ifReadable(cell func(Row) table.Cell) func(Row) table.Cell {
	return func(r Row) table.Cell {
		if r.Run == nil {
			return table.Cell{}
		}
		return cell(r)
	}
}

var allColumns = func() []Column {
	columns := slices.Concat(
		[]Column{
			table.Words("name", "Run", Row.Title),
			{Name: "branched_from", Title: "Branch of", Cell: ifReadable(branchedFrom)},
			statusColumn(),
		},
		ofRuns(table.RunColumns(
			"accuracy", "untrained_accuracy", "raw_accuracy", "recon_error",
			"validation_accuracy", "validation_untrained_accuracy", "validation_recon_error",
		)...),
		likelihoodColumns("", func(r *train.Run) *train.Result { return r.Result }),
		likelihoodColumns("validation_", func(r *train.Run) *train.Result { return r.Validation }),
		ofRuns(table.RunColumns("data")...),
		[]Column{{Name: "split", Title: "Split", Setting: true, Cell: ifReadable(split)}},
	)
	for _, s := range train.Table() {
		columns = append(columns, ofRuns(table.Via(func(r *train.Run) train.Settings { return r.Settings }, table.SettingColumn(s))...)...)
	}
	return slices.Concat(columns, ofRuns(table.RunColumns("changes", "epochs_done", "train_seconds")...), []Column{
		{Name: "kept", Title: "Kept", HighFirst: true, Cell: kept},
		{Name: "bytes", Title: "Disk", HighFirst: true, Cell: func(r Row) table.Cell {
			return table.Count(int(r.Size)).Showing(library.Bytes(r.Size))
		}},
		{Name: "file", Cell: func(r Row) table.Cell { return table.Word(r.Path) }},
	})
}()

func statusColumn() Column {
	c := ofRuns(table.RunColumns("status")...)[0]
	ofRun := c.Cell
	c.Cell = func(r Row) table.Cell { return cmp.Or(ofRun(r), table.Word("unreadable")) }
	return c
}

func kept(r Row) table.Cell {
	if r.Path == "" {
		return table.Cell{Text: "now", Order: math.Inf(1)}
	}
	return table.Cell{Text: r.Kept.Format("2006-01-02 15:04"), Exact: r.Kept.Format(time.RFC3339), Order: float64(r.Kept.Unix())}
}

// Columns lists those worth showing: results that some row has, the main
// settings, and any other in which the rows differ.
func Columns(rows []Row) []Column {
	return slices.DeleteFunc(slices.Clone(allColumns), func(c Column) bool {
		switch {
		case c.Name == train.Hidden.Name, c.Name == train.Rate.Name:
			return false
		case c.Name == train.Model.Name: // one model for all is left out only where the validation columns need its space
			return !c.Varies(rows) && slices.ContainsFunc(rows, func(r Row) bool { return r.Run != nil && r.Run.Validation != nil })
		case c.Setting:
			return !c.Varies(rows)
		}
		return c.Title == "" || !c.Filled(rows)
	})
}

// Sort orders rows by the column of that name. Equal accuracies go by their error.
func Sort(rows []Row, name string, falling bool) {
	if prefix, ok := strings.CutSuffix(name, "accuracy"); ok && (prefix == "" || prefix == "validation_") {
		Sort(rows, prefix+"recon_error", !falling)
	}
	table.Pick(allColumns, name)[0].Sort(rows, falling)
}

// Records gives every column of the rows, in full, under a header.
func Records(rows []Row) [][]string {
	return table.Table[Row]{Columns: allColumns, Rows: rows}.Records()
}

func fourPlaces(v float64) string { return fmt.Sprintf("%.4f", v) }

// Labels names each of some readable rows by what sets it apart from the others,
// unless the user has named it. The settings in ignore do not count.
func Labels(rows []Row, ignore ...string) []string {
	const most = 3
	parts := make([][]string, len(rows))
	for _, c := range allColumns {
		if !c.Setting || c.Name == "changes" || slices.Contains(ignore, c.Name) || !c.Varies(rows) {
			continue
		}
		for i, r := range rows {
			text := c.Cell(r).Text
			if text == "" || len(parts[i]) == most {
				continue
			}
			if c.Name != train.Model.Name && c.Name != "data" && c.Name != "split" {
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
