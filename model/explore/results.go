package explore

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"path/filepath"
	"slices"
	"strconv"

	"kronoscope/model/train"
)

const resultsName = "results.csv"

// resultColumns follow those of the axes.
var resultColumns = []string{
	"status", "accuracy", "recon_error", "validation_accuracy", "validation_recon_error", "epochs_done", "train_seconds", "file",
}

// CSV returns the text of results.csv: a row for each cell that has been trained.
func (f *Folder) CSV() []byte {
	var header []string
	for _, a := range f.Sweep.Axes {
		header = append(header, a.Name)
	}
	header = append(header, resultColumns...)
	later := f.laterColumns()
	for _, column := range later {
		header = append(header, column.name)
	}
	rows := [][]string{header}
	for _, c := range f.Cells {
		if c.Run == nil {
			continue
		}
		var row []string
		for _, choice := range c.Choices {
			row = append(row, choice.Value)
		}
		test, validation := cmp.Or(c.Run.Result, &train.Result{}), cmp.Or(c.Run.Validation, &train.Result{})
		row = append(row, string(c.Run.Status),
			figure(test.Accuracy), figure(test.ReconError), figure(validation.Accuracy), figure(validation.ReconError),
			figure(new(c.Run.Epoch())), strconv.FormatFloat(c.Run.Seconds, 'f', 3, 64), c.File())
		for _, column := range later {
			row = append(row, column.of(c.Run))
		}
		rows = append(rows, row)
	}
	var text bytes.Buffer
	_ = csv.NewWriter(&text).WriteAll(rows) // a buffer takes everything
	return text.Bytes()
}

// column is one that only some sweeps have. Those come last, so that the others keep their places.
type column struct {
	name string
	of   func(*train.Run) string
}

// laterColumns are the likelihoods, if any were measured, and the derived settings.
func (f *Folder) laterColumns() []column {
	var columns []column
	if slices.ContainsFunc(f.Cells, func(c Cell) bool { return c.Run != nil && scoreOf(c.Run.Validation).trust() > 0 }) || f.Sweep.RankBy == ByLikelihood {
		columns = []column{
			{"log_likelihood", func(r *train.Run) string { return figure(scoreOf(r.Result).Likelihood) }},
			{"validation_log_likelihood", func(r *train.Run) string { return figure(scoreOf(r.Validation).Likelihood) }},
			{"likelihood_warning", func(r *train.Run) string { return cmp.Or(scoreOf(r.Validation).Doubt, scoreOf(r.Result).Doubt) }},
		}
	}
	for _, s := range f.Derived() {
		columns = append(columns, column{s.Name, func(r *train.Run) string { return Group{Cells: []Cell{{Run: r}}}.Value(s) }})
	}
	return columns
}

func figure(v *float64) string {
	if v == nil {
		return ""
	}
	return strconv.FormatFloat(*v, 'g', -1, 64)
}

// publish brings results.csv up to date, and returns what the folder holds.
//
// Shards need no lock for this. Each looks at the cells again after it has
// written, and writes again if they have changed. So the last to write has seen
// every cell, or the owner of one that it missed would write after it.
func (f *Folder) publish() (*Folder, error) {
	var written []byte
	for {
		var err error
		f, err = f.Refresh()
		if err != nil {
			return nil, err
		}
		text := f.CSV()
		if bytes.Equal(text, written) {
			return f, nil
		}
		if err := replace(filepath.Join(f.Dir, resultsName), text); err != nil {
			return f, err
		}
		written = text
	}
}
