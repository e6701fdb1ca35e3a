package train_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
)

// tracedRun gives a run a few steps in, on random images of 5×4.
func tracedRun(t *testing.T, choices string) (*data.Dataset, *train.Run) {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 2))
	pixels, labels := make([]float32, 200*20), make([]int, 200)
	for i := range pixels {
		pixels[i], labels[i/20] = rng.Float32(), i/20%2
	}
	set, err := data.NewSet(data.Size{Rows: 5, Cols: 4}, pixels, labels, []string{"a", "b"})
	if err != nil {
		t.Fatal(err)
	}
	d, err := data.NewDataset("random", set, nil)
	if err != nil {
		t.Fatal(err)
	}
	var all []train.Choice
	for choice := range strings.FieldsSeq("hidden=3x2 batch=60 " + choices) {
		name, value, _ := strings.Cut(choice, "=")
		all = append(all, train.Choice{Name: name, Value: value})
	}
	settings, err := train.Resolve(d, all...)
	if err != nil {
		t.Fatal(err)
	}
	trainer, err := train.New(d, settings, train.Options{NoCurve: true})
	if err != nil {
		t.Fatal(err)
	}
	defer trainer.Close()
	trainer.Step()
	return d, trainer.Snapshot()
}

func resumed(t *testing.T, d *data.Dataset, r *train.Run) *train.Trainer {
	t.Helper()
	trainer, err := train.Resume(d, r, train.Options{NoCurve: true, Threads: 2})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(trainer.Close)
	return trainer
}

func sameArrays(a, b *model.Model) bool {
	return slices.EqualFunc(a.Arrays(), b.Arrays(), func(a, b model.Array) bool { return slices.Equal(a.Values, b.Values) })
}

func TestATracedStepIsTheTrainersOwn(t *testing.T) {
	all := []string{
		"terms=3", "model=rbm persistent=true cd=3 visible=binary", "model=classmvrbm generative=0.2",
		"model=classrbm generative=0.2 shift=1", "variances=learned sampler=gibbs",
	}
	for _, kind := range model.Kinds() {
		all = append(all, "model="+string(kind))
	}
	for _, choices := range all {
		d, r := tracedRun(t, choices)
		plain, traced := resumed(t, d, r), resumed(t, d, r)
		plain.Step()
		trace := traced.TraceStep()
		if !sameArrays(trace.Before, r.Model) || !sameArrays(trace.After, plain.Snapshot().Model) || len(trace.Images) != 60*20 {
			t.Errorf("%s: the traced step is another", choices)
		}
		plain.Step()
		traced.Step()
		if !sameArrays(traced.Snapshot().Model, plain.Snapshot().Model) {
			t.Errorf("%s: the step after the traced one differs", choices)
		}
		if (trace.End != nil) != r.Shape().Generates() {
			t.Errorf("%s: the trace has a chain: %v", choices, trace.End != nil)
		}
		for i := 0; i < len(trace.Positive) && !r.Shape().Predicts(); i++ {
			for at, want := range trace.Gradient[i].Values {
				positive := float64(trace.Positive[i].Values[at])
				if got := positive - float64(trace.Negative[i].Values[at]); math.Abs(got-float64(want)) > 1e-4*(1+math.Abs(positive)) {
					t.Fatalf("%s: the statistics of %s differ by %g, and the gradient is %g", choices, trace.Positive[i].Name, got, want)
				}
			}
		}
	}
}

// A plain RBM's step can be done by hand from the states that the trace shows.
func TestATracesStatesGiveItsUpdate(t *testing.T) {
	const batch, pixels, units, rate, momentum, decay = 60, 20, 6, 0.1, 0.5, 0.01
	d, r := tracedRun(t, "model=rbm preset=paper batch=60 lr=0.1 momentum=0.5 decay=0.01")
	trace := resumed(t, d, r).TraceStep()
	values := func(m *model.Model, name string) []float32 {
		a, _ := m.Array(name)
		return a.Values
	}
	if slices.ContainsFunc(slices.Concat(trace.HiddenDraw, trace.End), func(v float32) bool { return v != 0 && v != 1 }) {
		t.Error("the draws are not binary")
	}
	endMeans, last, after := trace.Before.Hidden(trace.End), values(trace.Before, "delta_W"), values(trace.After, "W")
	for at, w := range values(trace.Before, "W") {
		var gradient float32
		for i := range batch {
			unit, pixel := i*units+at/pixels, i*pixels+at%pixels
			gradient += (trace.HiddenMeans[unit]*trace.Images[pixel] - endMeans[unit]*trace.End[pixel]) / batch
		}
		if want := w + momentum*last[at] + rate*(gradient-decay*w); math.Abs(float64(after[at]-want)) > 1e-5 {
			t.Fatalf("weight %d became %g, and by hand %g", at, after[at], want)
		}
	}
}
