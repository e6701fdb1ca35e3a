package report

import (
	"fmt"
	"strconv"
	"strings"

	"kronoscope/data"
	"kronoscope/model/study"
	"kronoscope/model/table"
	"kronoscope/model/words"
)

// Status says where a row's figure comes from.
type Status string

// The statuses.
const (
	Finished   Status = "finished"
	Diverged   Status = "diverged"   // in some split, whose last good state was measured
	Unfinished Status = "unfinished" // it has its data, and is yet to be trained
	NotRun     Status = "not run"    // for want of its data
)

// What a row measures.
const (
	accuracy   = "accuracy"
	reconError = "recon_error"
	psnr       = "psnr"
)

// Row is one cell of a paper's table, or one of ours beside it. Zero numbers are not known.
type Row struct {
	Table      string    `json:"table"`
	Data       string    `json:"data"`
	Model      string    `json:"model"`
	Hidden     data.Size `json:"hidden,omitzero"`
	Epochs     int       `json:"epochs,omitzero"`
	Shift      int       `json:"shift,omitzero"`
	Measure    string    `json:"measure"`
	Status     Status    `json:"status"`
	Paper      float64   `json:"paper,omitzero"`
	Mean       *float64  `json:"mean,omitzero"`
	Spread     *float64  `json:"spread,omitzero"` // the standard deviation over the splits
	Splits     []float64 `json:"splits,omitzero"`
	RawPixels  float64   `json:"raw_pixels,omitzero"` // accuracy of 1-NN
	Parameters int       `json:"parameters,omitzero"`
	Seconds    float64   `json:"seconds,omitzero"` // to train one split
	Note       string    `json:"note,omitzero"`

	setup  study.Setup
	tested int // images in a split
}

func (r Row) measured() bool { return r.Mean != nil }

func (r *Row) set(splits ...float64) {
	r.Splits = splits
	r.Mean, r.Spread = table.MeanAndDeviation(splits)
}

// row gathers the results of an entry.
func (w *writer) row(where, measure string, c study.Entry) Row {
	r := Row{
		Table: where, Data: c.Benchmark.Title, Model: c.Model.Title(), Measure: measure,
		Paper: c.Paper, Shift: c.Shift, setup: c.Setup,
	}
	settings, planned := w.study.Planned(c.Setup)
	if !planned {
		r.Status, r.Note, r.Hidden, r.Epochs = NotRun, w.study.Loaded(c.Benchmark).Problem, c.Hidden, c.Epochs
		return r
	}
	r.Status, r.Hidden, r.Epochs = Unfinished, settings.Hidden, settings.Epochs
	records := w.study.Records(c.Setup)
	if records == nil {
		return r
	}
	r.Status, r.Parameters, r.tested = Finished, records[0].Parameters, records[0].Images
	var splits []float64
	for _, record := range records {
		value := record.ReconError
		if measure == accuracy {
			value = record.Accuracy
		}
		splits = append(splits, *value)
		r.Seconds += record.TrainSeconds / float64(len(records))
		if record.Trouble != nil {
			r.Status, r.Note = Diverged, record.Trouble.Cause
		}
	}
	r.set(splits...)
	if measure == accuracy && c.Model != "" {
		if pixels := w.pixels(c.Benchmark); pixels.measured() {
			r.RawPixels = *pixels.Mean
		}
	}
	return r
}

// pixels is the baseline of a benchmark.
func (w *writer) pixels(c *study.Benchmark) Row {
	r := w.row("", accuracy, study.Entry{Setup: study.Setup{Benchmark: c}})
	r.Model = "1-NN on raw pixels"
	return r
}

// number writes a figure of the row's kind, as the papers do.
func (r Row) number(v float64) string {
	if r.Measure == psnr {
		return decimals(v, 2)
	}
	return decimals(v, 4)
}

// ours is the row's result, or why it has none.
func (r Row) ours() string {
	if !r.measured() {
		return string(r.Status)
	}
	text := r.number(*r.Mean)
	if r.Spread != nil {
		text += " ± " + r.number(*r.Spread)
	}
	if r.Status == Diverged {
		text += " (diverged)"
	}
	return text
}

// title names the row's model.
func (r Row) title() string {
	if r.Shift > 0 {
		return r.Model + ", shifts of ±" + strconv.Itoa(r.Shift)
	}
	return r.Model
}

func decimals(v float64, n int) string { return strconv.FormatFloat(v, 'f', n, 64) }

func signed(number string) string {
	if size, negative := strings.CutPrefix(number, "-"); negative && strings.Trim(size, "0.") != "" {
		return "−" + size
	}
	return "+" + strings.TrimPrefix(number, "-")
}

// known is the cell of one of the row's figures. It is empty for zero.
func (r Row) known(v float64) table.Cell {
	if v == 0 {
		return table.Cell{}
	}
	return table.Number(&v, "%v").Showing(r.number(v))
}

func countCell(n int) table.Cell { return table.Count(n).Showing(words.Count(n)) }

// csvColumns are those of results.csv. The report's tables each pick their own.
var csvColumns = []string{
	"table", "data", "model", "hidden", "epochs", "shift", "measure", "status", "paper",
	"mean", "spread", "splits", "raw_pixels", "parameters", "seconds", "note",
}

var rowColumns = []table.Column[Row]{
	table.Words("table", "Where", func(r Row) string { return r.Table }),
	table.Words("data", "Data", func(r Row) string { return r.Data }),
	{Name: "model", Title: "Model", Words: true, Cell: func(r Row) table.Cell { return table.Word(r.Model).Showing(r.title()) }},
	table.Numbers("hidden", "Hidden", func(r Row) table.Cell { return table.Word(r.Hidden.String()).Showing(words.Size(r.Hidden)) }),
	table.Numbers("epochs", "Epochs", func(r Row) table.Cell { return countCell(r.Epochs) }),
	table.Numbers("shift", "", func(r Row) table.Cell { return table.Count(r.Shift) }),
	table.Words("measure", "", func(r Row) string { return r.Measure }),
	table.Words("status", "", func(r Row) string { return string(r.Status) }),
	table.Numbers("paper", "Paper", func(r Row) table.Cell { return r.known(r.Paper) }),
	table.Numbers("mean", "", func(r Row) table.Cell { return table.Number(r.Mean, "%v") }),
	table.Numbers("spread", "", func(r Row) table.Cell { return table.Number(r.Spread, "%v") }),
	table.Words("splits", "", func(r Row) string { return strings.Trim(fmt.Sprint(r.Splits), "[]") }),
	table.Numbers("ours", "Ours", func(r Row) table.Cell { return table.Word(r.ours()) }),
	table.Numbers("error", "Error", func(r Row) table.Cell { return table.Word(r.ours()) }),
	table.Numbers("difference", "Difference", func(r Row) table.Cell { return table.Word(r.difference()) }),
	table.Numbers("raw_pixels", "Raw pixels", func(r Row) table.Cell { return r.known(r.RawPixels) }),
	table.Numbers("parameters", "Parameters", func(r Row) table.Cell { return countCell(r.Parameters) }),
	table.Numbers("seconds", "Seconds", func(r Row) table.Cell { return r.known(r.Seconds).Showing(decimals(r.Seconds, 1)) }),
	table.Words("note", "", func(r Row) string { return r.Note }),
}
