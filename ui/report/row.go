package report

import (
	"bytes"
	"encoding/csv"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"kronoscope/data"
	"kronoscope/model/study"
	"kronoscope/ui/internal/plot"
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
	mean, spread := stat.MeanStdDev(splits, nil)
	r.Splits, r.Mean = splits, &mean
	if len(splits) > 1 {
		r.Spread = &spread
	}
}

// row gathers the results of an entry.
func (w *writer) row(table, measure string, c study.Entry) Row {
	r := Row{Table: table, Data: c.Benchmark.Title, Model: c.Model.Title(), Measure: measure, Paper: c.Paper, Shift: c.Shift, setup: c.Setup}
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

// known writes a number, or nothing for zero.
func known[T int | float64](v T, write func(T) string) string {
	if v == 0 {
		return ""
	}
	return write(v)
}

func seconds(v float64) string { return decimals(v, 1) }

var columns = []string{
	"table", "data", "model", "hidden", "epochs", "shift", "measure", "status", "paper",
	"mean", "spread", "splits", "raw_pixels", "parameters", "seconds", "note",
}

func csvOf(rows []Row) *bytes.Buffer {
	number := func(v float64) string { return strconv.FormatFloat(v, 'g', 6, 64) }
	optional := func(v *float64) string {
		if v == nil {
			return ""
		}
		return number(*v)
	}
	records := [][]string{columns}
	for _, r := range rows {
		var splits []string
		for _, v := range r.Splits {
			splits = append(splits, number(v))
		}
		records = append(records, []string{
			r.Table, plot.SpreadsheetText(r.Data), r.Model, r.Hidden.String(), known(r.Epochs, strconv.Itoa), known(r.Shift, strconv.Itoa),
			r.Measure, string(r.Status), known(r.Paper, number), optional(r.Mean), optional(r.Spread), strings.Join(splits, " "),
			known(r.RawPixels, number), known(r.Parameters, strconv.Itoa), known(r.Seconds, number), plot.SpreadsheetText(r.Note),
		})
	}
	var file bytes.Buffer
	_ = csv.NewWriter(&file).WriteAll(records) // a buffer takes all that it is given
	return &file
}
