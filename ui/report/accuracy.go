package report

import (
	"fmt"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/study"
	"kronoscope/model/table"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// accuracies writes a table of accuracy, and returns its rows for each benchmark.
func (w *writer) accuracies(where, topic string, entries []study.Entry) [][]Row {
	w.paragraph("### %s: %s", where, topic)
	var rows []Row
	for _, entry := range entries {
		rows = append(rows, w.row(where, accuracy, entry))
	}
	w.rowTable(rows, "data", "model", "hidden", "epochs", "paper", "ours", "difference", "raw_pixels", "parameters", "seconds")
	w.Rows = append(w.Rows, rows...)
	benchmarks := table.GroupBy(rows, dataOf)
	for _, benchmark := range benchmarks {
		if r := benchmark[0]; r.Status == NotRun {
			w.paragraph("%s was not run: %s.", r.Data, r.Note)
		}
	}
	return benchmarks
}

// pick returns the first row whose setup is as wanted, and the others.
func pick(rows []Row, wanted func(study.Setup) bool) (Row, []Row) {
	i := slices.IndexFunc(rows, func(r Row) bool { return wanted(r.setup) })
	return rows[i], slices.Concat(rows[:i], rows[i+1:])
}

func is(k model.Kind) func(study.Setup) bool { return func(t study.Setup) bool { return t.Model == k } }

func bySize(r Row) string { return words.Size(r.Hidden) }

func byEpochs(r Row) string { return words.Count(r.Epochs) + " epochs" }

func (w *writer) recognition() {
	w.paragraph(`The paper gives no hidden size; ours were chosen on validation data. We read its "iteration times" as epochs.
Our IGBRBM learns its variances by contrastive divergence, without parallel tempering or an adaptive rate.`)
	w.overTime("Table I", "ETH-80", "table-i", study.TableI)
	w.overTime("Table II", "Ballet", "table-ii", study.TableII)
}

func (w *writer) overTime(where, topic, figure string, entries []study.Entry) {
	rows := w.accuracies(where, topic, entries)[0]
	w.trends(figure, where+": accuracy on "+topic, "epochs", epochsOf, table.GroupBy(rows, Row.title), Row.title)

	lengths := table.GroupBy(rows, func(r Row) int { return r.setup.Epochs })
	for _, length := range lengths {
		ours, rivals := pick(length, is(model.MVGRBM))
		w.judge(beats("MVGRBM is the most accurate after "+byEpochs(ours), Row.title, ours, rivals...))
	}
	last := lengths[len(lengths)-1]
	for _, pair := range [][2]model.Kind{{model.MVGRBM, model.MVRBM}, {model.IGBRBM, model.RBM}} {
		gaussian, _ := pick(last, is(pair[0]))
		binary, _ := pick(last, is(pair[1]))
		w.judge(beats("Gaussian units beat binary ones after "+byEpochs(binary), Row.title, gaussian, binary))
	}
	before, _ := pick(lengths[len(lengths)-2], is(model.MVGRBM))
	if after, _ := pick(last, is(model.MVGRBM)); after.Paper < before.Paper {
		w.judge(beats("MVGRBM's accuracy peaks, and then falls", byEpochs, before, after))
	}
}

func (w *writer) classification() {
	w.paragraph("Rows with no figure of the paper's are our additions. It tunes each model's length and size; we use the defaults.")
	for _, rows := range w.accuracies("Table 1", "ClassMVRBM and the unsupervised models", study.Table1) {
		if printed := only(rows, func(r Row) bool { return r.Paper > 0 }); len(printed) > 0 {
			ours, rivals := pick(printed, is(model.ClassMVRBM))
			w.judge(beats("ClassMVRBM beats the unsupervised models", Row.title, ours, rivals...))
		}
	}
	for _, rows := range w.accuracies("Table 2", "ClassMVRBM and ClassRBM", study.Table2) {
		matrix, dense := pick(rows, is(model.ClassMVRBM))
		v := beats("The matrix classifier beats the dense one", Row.title, matrix, dense...)
		if v.Finding != NotTested {
			v.Evidence += fmt.Sprintf(", from 1/%.0f of the parameters", float64(dense[0].Parameters)/float64(matrix.Parameters))
		}
		w.judge(v)
	}
	w.paragraph("The paper gives the two classifiers equally many hidden units. " +
		"Here each has its default size and length; Table 3 has ClassMVRBM at others.")
}

func (w *writer) hiddenSize() {
	benchmarks := w.accuracies("Table 3", "ClassMVRBM by hidden size", study.Table3)
	side := func(r Row) float64 { return float64(r.Hidden.Rows) }
	w.trends("table-3", "Table 3: accuracy of ClassMVRBM by hidden size", "side of the hidden layer", side, benchmarks, dataOf)
	for _, rows := range benchmarks {
		best, rivals := pick(rows, func(t study.Setup) bool { return t.Hidden == data.Size{Rows: 28, Cols: 28} })
		w.judge(beats("28×28 is the best hidden size", bySize, best, rivals...))
	}
}

func (w *writer) epochs() {
	benchmarks := w.accuracies("Table 4", "ClassMVRBM by length of training", study.Table4)
	w.paragraph("A cosine schedule lowers the rate to zero by the last epoch, so with it each length is a run of its own.")
	w.trends("table-4", "Table 4: accuracy of ClassMVRBM by length of training", "epochs", epochsOf, benchmarks, dataOf)
	for _, rows := range benchmarks {
		peak, later := pick(only(rows, func(r Row) bool { return r.setup.Epochs >= 100 }),
			func(t study.Setup) bool { return t.Epochs == 100 })
		w.judge(beats("Accuracy falls after 100 epochs", byEpochs, peak, later...))
	}
}

func epochsOf(r Row) float64 { return float64(r.Epochs) }

func dataOf(r Row) string { return r.Data }

// trends draws our accuracy and the paper's along x, for each line that is complete.
func (w *writer) trends(figure, title, xLabel string, x func(Row) float64, lines [][]Row, name func(Row) string) {
	chart := picture.Chart{XLabel: xLabel, YLabel: "accuracy"}
	for colour, rows := range lines {
		if len(only(rows, Row.measured)) < len(rows) {
			continue
		}
		ours, paper := picture.Series{Name: name(rows[0]), Colour: colour}, picture.Series{Colour: colour, Dashed: true}
		for _, r := range rows {
			ours.X, ours.Y, paper.Y = append(ours.X, x(r)), append(ours.Y, *r.Mean), append(paper.Y, r.Paper)
			if r.Spread != nil {
				ours.Spread = append(ours.Spread, *r.Spread)
			}
		}
		paper.X = ours.X
		chart.Series = append(chart.Series, ours, paper)
	}
	if chart.Series != nil {
		w.figure(figure, inches(7, 4), picture.Titled{
			Title: title, Picture: chart,
			Caption: "Solid: ours, with a band of one standard deviation. Dashed: the paper's.",
		})
	}
}
