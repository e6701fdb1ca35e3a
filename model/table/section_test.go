package table

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/train"
)

// trained makes a run of two epochs. A choice of "until" stops it early.
func trained(t *testing.T, d *data.Dataset, settings string) *train.Run {
	var choices []train.Choice
	until := 2.0
	for pair := range strings.FieldsSeq("hidden=3x3 epochs=2 batch=10 holdout=0 " + settings) {
		if name, value, _ := strings.Cut(pair, "="); name == "until" {
			until = must(strconv.ParseFloat(value, 64))(t)
		} else {
			choices = append(choices, train.Choice{Name: name, Value: value})
		}
	}
	trainer := must(train.New(d, must(train.Resolve(d, choices...))(t), train.Options{NoCurve: true}))(t)
	defer trainer.Close()
	if err := trainer.StopAt(until); err != nil {
		t.Fatal(err)
	}
	return trainer.Train(t.Context(), nil)
}

func tableOf(t *testing.T, d *data.Dataset, runs ...*train.Run) *Paper {
	return must(NewPaper(t.Context(), runs, Options{Open: func(*train.Run) (*data.Dataset, error) { return d, nil }}))(t)
}

func rowOf(t *testing.T, table *Paper, data, method string) PaperRow {
	t.Helper()
	rows := table.Rows
	i := slices.IndexFunc(rows, func(r PaperRow) bool { return strings.HasSuffix(r.Data, data) && r.Method == method })
	if i < 0 {
		t.Fatalf("no row %q under %q:\n%s", method, data, written(t, table, ".md"))
	}
	return rows[i]
}

func TestTwoSidedPCAIsTwoSidedWhateverTheTerms(t *testing.T) {
	d := clothes(t)
	r := trained(t, d, "terms=4")
	parts, table := r.Settings.Split(d), tableOf(t, d, r)
	for method, kind := range map[string]model.Kind{"Two-sided PCA 3×3": model.MVGRBM, "PCA, 9 components": model.RBM} {
		want := must(metric.LinearLimit(t.Context(), model.Shape{Kind: kind, Hidden: r.Settings.Hidden}, parts.Train, parts.Test, 1))(t)
		if got := *rowOf(t, table, "", method).ReconError; got != want {
			t.Errorf("%s has an error of %v, want %v", method, got, want)
		}
	}
}

func TestNoFigureDependsOnTheOrderOfTheRuns(t *testing.T) {
	d := clothes(t)
	var runs []*train.Run
	for _, settings := range []string{
		"terms=4", "", "seed=2", "seed=3", "holdout=0.5", "until=0.5", "model=classmvrbm", "model=classmvrbm label-gain=9", "model=rbm",
	} {
		runs = append(runs, trained(t, d, settings))
	}
	lines := func() []string { return slices.Sorted(strings.Lines(written(t, tableOf(t, d, runs...), ".csv"))) }
	forwards := lines()
	slices.Reverse(runs)
	if backwards := lines(); !slices.Equal(forwards, backwards) {
		t.Errorf("forwards:\n%sbackwards:\n%s", forwards, backwards)
	}
}

func TestAStoppedRunIsNotAveragedWithWholeOnes(t *testing.T) {
	d := clothes(t)
	runs := []*train.Run{trained(t, d, ""), trained(t, d, "seed=2 until=0.5"), trained(t, d, "seed=3"), trained(t, d, "seed=4 until=1")}
	for _, name := range []string{"MVGRBM 3×3", "mine"} {
		table := tableOf(t, d, runs...)
		for ending, want := range map[string]int{"": 2, ", stopped at epoch 0.5": 1, ", stopped at epoch 1": 1} {
			if got := rowOf(t, table, "", name+ending).Runs; got != want {
				t.Errorf("%s has %d runs, want %d", name+ending, got, want)
			}
		}
		for _, r := range runs {
			r.Name = "mine"
		}
	}
}

func TestUnlikeRunsOfOneNameAreToldApart(t *testing.T) {
	d := clothes(t)
	slow, quick := trained(t, d, "lr=0.01"), trained(t, d, "lr=0.1")
	slow.Name, quick.Name = "mine", "mine"
	if got := rowOf(t, tableOf(t, d, slow, quick), "", "mine, MVGRBM 3×3, lr 0.1").Runs; got != 1 {
		t.Errorf("the row has %d runs", got)
	}
}

func TestEachTrainingSetHasItsOwnBaselines(t *testing.T) {
	d := clothes(t)
	runs := map[string]*train.Run{"holdout 0": trained(t, d, ""), "holdout 0.5": trained(t, d, "holdout=0.5")}
	table := tableOf(t, d, runs["holdout 0"], runs["holdout 0.5"])
	for title, r := range runs {
		parts := r.Settings.Split(d)
		want := must(metric.ClassifyPixels(t.Context(), parts.Train, parts.Test, 1))(t).Accuracy()
		if got := rowOf(t, table, title, "Raw pixels"); got.Runs != 1 || *got.Accuracy != want {
			t.Errorf("under %s raw pixels score %v over %d runs, want %v", title, *got.Accuracy, got.Runs, want)
		}
	}
}

func TestUnlikeDataHaveUnlikeHeadings(t *testing.T) {
	var runs []*train.Run
	var want []string
	for ending, source := range map[string]data.Source{
		", data /a/faces":           {Data: "/a/faces"},
		", data /b/faces":           {Data: "/b/faces"},
		", whitened":                {Data: "/a/faces", Whiten: true},
		", swap rows and columns":   {Data: "/a/faces", Transpose: true},
		", test images /a/others":   {Data: "/a/faces", Test: "/a/others"},
		", train per class 5":       {Data: "/a/faces", TrainPerClass: 5},
		", 5-fold cross-validation": {Data: "/a/faces", Fold: "2/5"},
		", labels pose":             {Data: "/a/faces", Labels: "pose"},
	} {
		s := train.Settings{Model: model.MVGRBM, Hidden: data.Size{Rows: 1, Cols: 1}}
		about := train.Data{Name: "faces", Image: data.Size{Rows: 2, Cols: 3}, Source: source, Fingerprint: ending, Train: 1}
		runs = append(runs, &train.Run{Data: about, Start: s, Settings: s, Result: &train.Result{}})
		want = append(want, "faces, 2×3"+ending)
	}
	var got []string
	for _, s := range must(NewPaper(t.Context(), runs, Options{}))(t).sections() {
		got = append(got, s[0].Data)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheSummaryHasTheFiguresOfTheCSV(t *testing.T) {
	d := clothes(t)
	table := tableOf(t, d, trained(t, d, ""), trained(t, d, "seed=2"), trained(t, d, "model=rbm"))
	var summary struct{ Rows []map[string]json.RawMessage }
	if err := json.Unmarshal(must(json.Marshal(table))(t), &summary); err != nil {
		t.Fatal(err)
	}
	cells := records(t, table)
	if len(summary.Rows) != len(cells) {
		t.Fatalf("%d rows, and %d in the CSV", len(summary.Rows), len(cells))
	}
	for _, row := range summary.Rows {
		method := strings.Trim(string(row["method"]), `"`)
		for heading, want := range cells[method] {
			if got := strings.Trim(string(row[heading]), `"`); got != want {
				t.Errorf("%s of %s is %q, and %q in the CSV", heading, method, got, want)
			}
		}
	}
}
