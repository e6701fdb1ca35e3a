// Package compare sets runs beside each other: in a table, as curves on shared
// axes, and by their settings and scores. It knows nothing of Fyne.
package compare

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"kronoscope/model/explore"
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
	case r.inLibrary():
		return r.model() + " on " + r.Run.Data.Name
	}
	if trial := trialName.FindStringSubmatch(filepath.Base(r.Path)); trial != nil {
		return "Trial " + trial[1]
	}
	return strings.ReplaceAll(strings.TrimSuffix(filepath.Base(r.Path), ".npz"), "_", " ")
}

// heading is the title, unless that is a grid's list of the settings that have columns of their own.
func (r Row) heading() string {
	if name := filepath.Base(r.Path); r.Run == nil || r.Run.Name != "" || !gridName.MatchString(name) || trialName.MatchString(name) {
		return r.Title()
	}
	return r.model()
}

// model names the run's model and any layers below it, with their sizes.
func (r Row) model() string {
	name := func(s train.Settings) string { return s.Model.Title() + " " + train.Hidden.From(s).Shown() }
	text := name(r.Run.Settings)
	for _, l := range slices.Backward(r.Run.Data.Below) {
		text += " on " + name(l.Settings)
	}
	return text
}

// inLibrary reports whether the window has kept the run, and so named its file by the time.
func (r Row) inLibrary() bool {
	return strings.HasPrefix(filepath.Base(r.Path), r.Kept.Format(library.Stamp))
}

var trialName, gridName = regexp.MustCompile(`^trial=(\d+)_`), regexp.MustCompile(`(^|_)seed=\d+\.npz$`)

// distinction tells a row from others with the same settings.
func (r Row) distinction() string {
	if r.inLibrary() {
		return r.Kept.Format("2 Jan 15:04:05")
	}
	return r.Title()
}

// SurveyOf surveys the readable rows that are on the same images as the first.
func SurveyOf(rows []Row, by explore.Criterion) *explore.Survey {
	var runs []*train.Run
	paths := map[*train.Run]string{}
	for _, r := range rows {
		if r.Run != nil && (runs == nil || r.Run.Data.Fingerprint == runs[0].Data.Fingerprint) {
			runs, paths[r.Run] = append(runs, r.Run), r.Path
		}
	}
	return explore.SurveyOf(runs, func(r *train.Run) string { return paths[r] }, by)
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
			table.Words("name", "Run", Row.heading),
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
	}, ofRuns(table.RunColumns("weights")...))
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

// Columns lists those worth showing. The scores on validation images come first, even before they are measured, so
// that nothing moves when they arrive. Then come the main settings and any in which the rows differ, and last
// whatever else some row has.
func Columns(rows []Row) []Column {
	some := func(has func(*train.Run) bool) bool {
		return slices.ContainsFunc(rows, func(r Row) bool { return r.Run != nil && (r.Run.Validates() || r.Run.Validation != nil) && has(r.Run) })
	}
	var scores, settings, others []Column
	add := func(to *[]Column, c Column, shown bool) {
		if shown {
			*to = append(*to, c)
		}
	}
	for _, c := range allColumns[1:] {
		switch {
		case c.Name == "validation_accuracy":
			add(&scores, c, some(func(r *train.Run) bool { return r.Data.Classes != nil }))
		case c.Name == "validation_recon_error":
			add(&scores, c, some(func(r *train.Run) bool { return r.Shape().Reconstructs() }))
		case c.Name == "validation_log_likelihood": // the window measures its own runs; others have it from the first, or never
			add(&scores, c, c.Filled(rows) || slices.ContainsFunc(rows, func(r Row) bool {
				return r.Run != nil && r.Run.Validates() && r.Run.HasLikelihood() && (r.Path == "" || r.inLibrary())
			}))
		case c.Name == train.Model.Name: // one model for all is left out only where the scores need its space
			add(&settings, c, c.Varies(rows) || scores == nil)
		case c.Setting:
			add(&settings, c, c.Name == train.Hidden.Name || c.Name == train.Rate.Name || c.Varies(rows))
		default:
			add(&others, c, c.Title != "" && c.Filled(rows))
		}
	}
	return slices.Concat(allColumns[:1], scores, settings, others)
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
			labels[i] = r.Run.ModelTitle()
		case named:
			labels[i] = r.Title()
		case labels[i] == "":
			labels[i] = r.distinction()
		case uses[labels[i]] > 1:
			labels[i] = r.distinction() + " · " + labels[i]
		}
	}
	return labels
}
