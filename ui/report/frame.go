package report

import (
	"fmt"
	"slices"
	"strings"

	"kronoscope/model/study"
	"kronoscope/model/table"
	"kronoscope/model/train"
	"kronoscope/model/words"
)

// This file holds what comes before and after the experiments' own sections.

func (w *writer) opening() {
	w.paragraph(heading)
	if w.Quick {
		w.paragraph("> **%s** It shows that everything runs; leave out `--quick` for figures to quote.", NotComparable)
	}
	if w.Status == Unfinished {
		w.paragraph("> **Some runs are unfinished.** `kronoscope reproduce` goes on with them, given this folder as `--out`.")
	}
	w.paragraph(`The *MVGRBM paper* is Liu, Sun, Hu, Gao and Yin, "Matrix Variate RBM Model with Gaussian Distributions"; its tables have
Roman numbers. The *ClassMVRBM paper* is Li, Tian, Kong, Wang, Wang and Yin, "Matrix-Variate Restricted Boltzmann Machine
Classification Model".`)
	w.paragraph(`Every model has Kronoscope's default [settings](#settings), not the papers', apart from the sizes and lengths
that a table sets.
Each figure is that of a run's last epoch on the whole test set: no epoch or size is picked by its test score.
"Ours" is the mean ± the standard deviation over the [splits](#data). Models that are not classifiers are scored by 1-NN on
their hidden means, and "raw pixels" is 1-NN with no model. Seconds are those of one thread training on one split.
[%s](%[1]s) has every row, with the figure of each split.`, tableFile)
}

func (w *writer) verdicts() {
	w.paragraph("## The papers' claims")
	if w.Quick {
		w.paragraph("**These verdicts come from the quick run, and are no evidence for or against the papers.**")
	}
	var tested []Verdict
	var untested []string
	for _, v := range w.Verdicts {
		if v.Finding == NotTested {
			untested = appendNew(untested, v.Table+" on "+v.Data)
		} else {
			tested = append(tested, v)
		}
	}
	if tested != nil {
		writeTable(w, tested,
			table.Words("", "Where", func(v Verdict) string { return v.Table }),
			table.Words("", "Data", func(v Verdict) string { return v.Data }),
			table.Words("", "Claim", func(v Verdict) string { return v.Claim }),
			styled("Verdict", table.Bold, func(v Verdict) string { return string(v.Finding) }),
			table.Words("", "Evidence", func(v Verdict) string { return v.Evidence }),
		)
		w.paragraph(`A lead comes with its 95%% interval: Student's t on the paired splits, or binomial where there is one split.
A claim holds where that interval is above zero. It does not hold where the interval is below zero, or where we find no lead
at all and the interval rules out the paper's.
Otherwise it is "%s". Of several rivals, the one that does the claim most harm is given.`, NotShown)
	}
	if untested != nil {
		w.paragraph("Not tested, for want of results: %s.", strings.Join(untested, "; "))
	}
}

// styled is a column of words in bold or as code.
func styled[R any](title string, style table.Style, text func(R) string) table.Column[R] {
	return table.Column[R]{Title: title, Words: true, Cell: func(r R) table.Cell { return table.Cell{Text: text(r), Style: style} }}
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// short reports whether our figure is below the paper's, to the digits that are printed.
func (r Row) short() bool {
	return r.measured() && *r.Mean < r.Paper && r.number(*r.Mean) != r.number(r.Paper)
}

func (w *writer) shortfalls() {
	compared := only(w.Rows, func(r Row) bool { return r.measured() && r.Paper > 0 })
	if w.Quick || len(compared) == 0 {
		return
	}
	short := only(compared, Row.short)
	w.paragraph("## Where we fall short")
	w.paragraph("Of the %d figures that we can set beside the papers', ours is the lower in %d.", len(compared), len(short))
	if len(short) > 0 {
		w.rowTable(short, "table", "data", "model", "hidden", "epochs", "paper", "ours", "difference")
	}
}

func (r Row) difference() string {
	if !r.measured() || r.Paper == 0 {
		return ""
	}
	return signed(r.number(*r.Mean - r.Paper))
}

func (w *writer) data() {
	w.paragraph("## Data")
	writeTable(w, w.study.Benchmarks,
		table.Words("", "Data", func(b *study.Loaded) string { return b.Title }),
		table.Words("", "Protocol", func(b *study.Loaded) string { return b.Protocol }),
		table.Column[*study.Loaded]{Title: "Fingerprint", Words: true, Cell: func(b *study.Loaded) table.Cell {
			if b.Data == nil {
				return table.Word(string(NotRun))
			}
			return table.Cell{Text: b.Data.Fingerprint(), Style: table.Code}
		}},
		table.Numbers("", "Splits", func(b *study.Loaded) table.Cell { return countCell(w.study.Splits(b.Benchmark)) }),
		table.Numbers("", "Training", func(b *study.Loaded) table.Cell { return countCell(b.Train) }),
		table.Numbers("", "Test", func(b *study.Loaded) table.Cell { return countCell(b.Test) }),
	)
	w.paragraph("Split N is the one that `kronoscope train --seed N` draws.")
	if len(w.Warnings) > 0 {
		w.paragraph("- %s.", strings.Join(w.Warnings, ".\n- "))
	}
}

// settings lists what the tables do not show of each run, as flags of train.
func (w *writer) settings() {
	w.paragraph("## Settings")
	sizes := map[[3]string][]string{} // the hidden sizes that share the rest of a row
	for _, r := range w.Rows {
		for _, record := range w.study.Records(r.setup) {
			row := [3]string{r.setup.Benchmark.Title, r.setup.Model.Title(), flags(record.Settings)}
			sizes[row] = appendNew(sizes[row], words.Size(r.Hidden))
		}
	}
	var rows [][]string
	for row, hidden := range sizes {
		slices.Sort(hidden)
		rows = append(rows, []string{row[0], row[1], strings.Join(hidden, ", "), row[2]})
	}
	if rows == nil {
		w.paragraph("Nothing has been trained.")
		return
	}
	slices.SortFunc(rows, slices.Compare)
	w.paragraph("These are the defaults, which follow the model, its size and the images. The tables above give epochs and shifts.")
	part := func(i int) func([]string) string { return func(row []string) string { return row[i] } }
	writeTable(w, rows, table.Words("", "Data", part(0)), table.Words("", "Model", part(1)), table.Words("", "Hidden", part(2)),
		styled("Settings", table.Code, part(3)))
}

func flags(s train.Settings) string {
	var list []string
	for _, setting := range train.Table() {
		shown := setting.Is(train.Model, train.Preset, train.Hidden, train.Epochs, train.Shift, train.Seed, train.Holdout)
		if !shown && setting.Needed(s) {
			list = append(list, fmt.Sprintf("--%s=%s", setting.Name, setting.Get(s)))
		}
	}
	return strings.Join(list, " ")
}
