package explore

import (
	"fmt"
	"math"
	"testing"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/table"
	"kronoscope/model/train"
)

func TestASweepOverFoldsGivesMeansBesideBaselines(t *testing.T) {
	source := data.Source{Data: "fashion-sample", Size: data.Size{Rows: 6, Cols: 6}}
	some := make([]int, 150)
	for i := range some {
		some[i] = i
	}
	d := must(data.NewDataset("clothes", must(data.Open(t.Context(), source, nil))(t).All.Subset(some), nil))(t)
	f := runSweep(t, d, t.TempDir(), "hidden=6x6", "epochs=0,3 fold=1..3/3", 0)
	options := table.Options{Open: func(*train.Run) (*data.Dataset, error) { return d, nil }}
	rows := map[string]table.PaperRow{}
	for _, r := range must(f.Paper(t.Context(), options))(t).Rows {
		rows[r.Method] = r
	}

	a, b, c := *f.Cells[3].Run.Result.Accuracy, *f.Cells[4].Run.Result.Accuracy, *f.Cells[5].Run.Result.Accuracy
	mean := (a + b + c) / 3
	deviation := math.Sqrt(((a-mean)*(a-mean) + (b-mean)*(b-mean) + (c-mean)*(c-mean)) / 2)
	r := rows["MVGRBM 6×6, epochs 3"]
	if r.Runs != 3 || r.Weights != 72 || math.Abs(*r.Accuracy-mean) > 1e-12 || math.Abs(*r.AccuracySD-deviation) > 1e-12 {
		t.Errorf("got %+v, want %v ± %v", r, mean, deviation)
	}
	// PCA that keeps every component only turns the images, so it finds the neighbours that pixels do.
	for one, other := range map[string]string{
		"Untrained MVGRBM 6×6": "MVGRBM 6×6, epochs 0", "PCA, 36 components": "Raw pixels", "Two-sided PCA 6×6": "Raw pixels",
	} {
		if rows[one].Runs != 3 || *rows[one].Accuracy != *rows[other].Accuracy {
			t.Errorf("%s has %+v, and %s %+v", one, rows[one], other, rows[other])
		}
	}
}

// BenchmarkManyRuns shows that the work grows in proportion to the runs.
func BenchmarkManyRuns(b *testing.B) {
	d := barData(b)
	s := must(NewSweep(d, recipe("epochs=1"), grid(b, "lr=0.01"), 0))(b)
	one := must(s.Run(b.Context(), d, b.TempDir(), SweepOptions{}))(b)
	for _, n := range []int{1000, 10_000} {
		f, rates := &Folder{Sweep: new(*one.Sweep)}, Axis{Name: "lr"}
		var runs []*train.Run
		for i := range n {
			r := *one.Cells[0].Run
			r.Start.Rate, r.Validation = float64(i+1)/1e4, &train.Result{Images: 1, Likelihood: &model.Likelihood{Nats: new(-float64(i))}}
			runs, rates.Values = append(runs, &r), append(rates.Values, format(r.Start.Rate))
		}
		f.Sweep.Axes = []Axis{rates, one.Sweep.Axes[1]}
		f.Cells = f.Sweep.Cells()
		for i := range f.Cells {
			f.Cells[i].Run = runs[i]
		}
		options := table.Options{Open: func(*train.Run) (*data.Dataset, error) { return d, nil }}
		for name, work := range map[string]func(){
			"survey":           func() { f.Survey() },
			"table of a sweep": func() { must(f.Paper(b.Context(), options))(b) },
			"table of files":   func() { must(table.NewPaper(b.Context(), runs, options))(b) },
		} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					work()
				}
			})
		}
	}
}
