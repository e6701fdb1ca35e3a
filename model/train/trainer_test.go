package train

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model"
)

// spots returns 8×9 images of a bright spot whose place depends on the class.
// The first column is always black.
func spots(t testing.TB) *data.Dataset {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 1))
	var pixels []float32
	var labels []int
	for i := range 260 {
		row, col := 3.5+rng.NormFloat64(), float64(2+2*(i%3))+0.5*rng.NormFloat64()
		for p := range 72 {
			dr, dc := float64(p/9)-row, float64(p%9)-col
			pixels = append(pixels, float32(min(p%9, 1))*float32(math.Round(255*math.Exp(-(dr*dr+dc*dc)/4))/255))
		}
		labels = append(labels, i%3)
	}
	set, err := data.NewSet(data.Size{Rows: 8, Cols: 9}, pixels, labels, []string{"left", "middle", "right"})
	if err != nil {
		t.Fatal(err)
	}
	all := make([]int, set.Len())
	for i := range all {
		all[i] = i
	}
	d, err := data.NewDataset("spots", set.Subset(all[:210]), set.Subset(all[210:]))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// choices reads "name=value name=value".
func choices(text string) []Choice {
	var all []Choice
	for field := range strings.FieldsSeq(text) {
		name, value, _ := strings.Cut(field, "=")
		all = append(all, Choice{name, value})
	}
	return all
}

func begin(t testing.TB, d *data.Dataset, settings string) *Trainer {
	t.Helper()
	s, err := Resolve(d, choices(settings)...)
	if err != nil {
		t.Fatal(err)
	}
	return opened(t)(New(d, s, Options{Threads: 2}))
}

func opened(t testing.TB) func(*Trainer, error) *Trainer {
	return func(trainer *Trainer, err error) *Trainer {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(trainer.Close)
		return trainer
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func checkSame(t *testing.T, what string, got, want *Run) {
	t.Helper()
	if got.Step != want.Step || got.Settings != want.Settings || !slices.Equal(got.Changes, want.Changes) {
		t.Fatalf("%s: at step %d with %+v after %v;\nwant step %d with %+v after %v", what, got.Step, got.Settings, got.Changes, want.Step,
			want.Settings, want.Changes)
	}
	if !reflect.DeepEqual(got.Model.Arrays(), want.Model.Arrays()) {
		var differ []string
		for _, a := range slices.Concat(got.Model.Arrays(), want.Model.Arrays()) {
			has := func(r *Run) bool {
				return slices.ContainsFunc(r.Model.Arrays(), func(b model.Array) bool { return reflect.DeepEqual(a, b) })
			}
			if has(got) != has(want) {
				differ = append(differ, a.Name)
			}
		}
		t.Fatalf("%s: the arrays %v differ", what, differ)
	}
}

func TestResumedReplayedAndRewoundRunsEqualAnUnbrokenOne(t *testing.T) {
	d := spots(t)
	for _, kind := range model.Kinds() {
		t.Run(string(kind), func(t *testing.T) {
			start := func() *Trainer {
				trainer := begin(t, d, "epochs=6 batch=32 lr=0.01 hidden=5x4 shift=1 holdout=0.1 model="+string(kind))
				for i, c := range choices("persistent=true hidden=3x6 batch=50 noise=0.5 variances=learned hidden=4x4") {
					must(t, trainer.Plan(float64(i+1), c.Name, c.Value))
				}
				for i, c := range choices("generative=0.1 terms=3 visible=binary cd=2 gain-cap=0.9 sparsity=0.2 terms=2 generative=0 generative=0.05") {
					must(t, trainer.Plan(0.6*float64(i+1), c.Name, c.Value))
				}
				must(t, trainer.Plan(2.3, "lr", "0.005"))
				return trainer
			}
			unbroken := start().Train(t.Context(), nil)
			if unbroken.Status != Finished || unbroken.Epoch() != 6 || unbroken.Settings.Hidden.String() != "4x4" {
				t.Fatalf("the run ended %s at epoch %v with %+v", unbroken.Status, unbroken.Epoch(), unbroken.Settings)
			}

			broken := start()
			var middle *Run
			for step := 0; broken.Step(); step++ {
				if step%5 == 2 {
					middle = throughFile(t, broken.Snapshot())
					broken = opened(t)(Resume(d, middle, Options{Threads: 1 + step%3, NoCurve: step%2 == 0}))
				}
			}
			checkSame(t, "resumed", broken.Snapshot(), unbroken)
			checkSame(t, "replayed", opened(t)(Replay(d, throughFile(t, unbroken), Options{})).Train(t.Context(), nil), unbroken)
			checkSame(t, "replayed part-way", opened(t)(Replay(d, middle, Options{})).Train(t.Context(), nil), middle)

			early := start()
			early.Step()
			moment := early.Snapshot()
			moment.Planned = nil // as if the later changes had been made by hand
			checkSame(t, "rewound", opened(t)(Resume(d, unbroken.Rewound(moment), Options{})).Train(t.Context(), nil), unbroken)
		})
	}
}

func TestAResizeIsTheSameStraightAfterAResume(t *testing.T) {
	d := spots(t)
	unbroken := begin(t, d, "model=rbm preset=generative hidden=9x9 epochs=20")
	resumed := opened(t)(Resume(d, unbroken.Train(t.Context(), nil), Options{}))
	must(t, errors.Join(unbroken.Set("hidden", "5x5"), resumed.Set("hidden", "5x5")))
	checkSame(t, "resized", resumed.Snapshot(), unbroken.Snapshot())
}

func TestTrainingFurtherEqualsALongerRun(t *testing.T) {
	d := spots(t)
	short := begin(t, d, "epochs=2 schedule=constant")
	short.Train(t.Context(), nil)
	must(t, short.Set("epochs", "5"))
	got, want := short.Train(t.Context(), nil), begin(t, d, "epochs=5 schedule=constant").Train(t.Context(), nil)
	if !reflect.DeepEqual(got.Model.Arrays(), want.Model.Arrays()) {
		t.Error("the arrays differ")
	}
	checkSame(t, "replayed", opened(t)(Replay(d, got, Options{})).Train(t.Context(), nil), got)
}

func TestDivergenceCostsNothing(t *testing.T) {
	d := spots(t)
	trainer := begin(t, d, "epochs=100")
	must(t, trainer.Plan(40, "lr", "1000"))
	r := trainer.Train(t.Context(), nil)
	if r.Status != Diverged || r.Epoch() != 40 || !strings.Contains(r.Trouble.Cause, "1000") {
		t.Fatalf("ended %s at epoch %v: %+v", r.Status, r.Epoch(), r.Trouble)
	}
	throughFile(t, r) // which refuses NaN
	checkSame(t, "replayed", opened(t)(Replay(d, r, Options{})).Train(t.Context(), nil), r)

	for _, c := range r.Trouble.Remedy {
		must(t, trainer.Set(c.Name, c.Value))
	}
	mended, healthy := trainer.Train(t.Context(), nil), begin(t, d, "epochs=100").Train(t.Context(), nil)
	if mended.Status != Finished || !reflect.DeepEqual(mended.Model.Arrays(), healthy.Model.Arrays()) {
		t.Errorf("after the remedy the run ended %s, unlike one that never diverged", mended.Status)
	}
}

func TestThePublishedAlgorithmDivergesAndIsExplained(t *testing.T) {
	trainer := begin(t, spots(t), "preset=paper epochs=3000")
	r := trainer.Train(t.Context(), nil)
	if r.Status != Diverged || !strings.Contains(r.Trouble.Cause, "σ") {
		t.Fatalf("ended %s: %+v", r.Status, r.Trouble)
	}
	throughFile(t, r)
	for _, c := range r.Trouble.Remedy {
		must(t, trainer.Set(c.Name, c.Value))
	}
	r = trainer.Train(t.Context(), nil)
	if r.Status != Finished {
		t.Errorf("after the remedy it ended %s: %+v", r.Status, r.Trouble)
	}
}

func TestWildSettingsLeaveOnlyFiniteNumbers(t *testing.T) {
	d := spots(t)
	for _, kind := range model.Kinds() {
		for _, wild := range []string{
			"lr=1000 momentum=0.999", "lr=1000 preset=paper", "lr=30 noise=0.05 variances=learned persistent=true",
			"lr=50 decay=1",
		} {
			r := begin(t, d, "epochs=10 hidden=4x5 model="+string(kind)+" "+wild).Train(t.Context(), nil)
			parts := r.Settings.Split(d)
			result, err := r.Evaluate(t.Context(), parts.Train, parts.Test, 1)
			r.Result = result
			if err != nil {
				t.Errorf("%s with %s: %v", kind, wild, err)
			}
			throughFile(t, r)
		}
	}
}

func TestMeasuringAltersNoRun(t *testing.T) {
	d := spots(t)
	for _, kind := range model.Kinds() {
		for _, wild := range []string{"lr=1000", "lr=3 momentum=0.99", "lr=0.3 preset=paper", "lr=30 noise=0.05 variances=learned"} {
			often := begin(t, d, "epochs=10 hidden=4x5 model="+string(kind)+" "+wild)
			never := opened(t)(New(d, often.run.Settings, Options{NoCurve: true}))
			for often.Step() {
				often.record()
			}
			checkSame(t, string(kind)+" with "+wild, never.Train(t.Context(), nil), often.Snapshot())
		}
	}
}

func TestALastStepThatRuinsTheModelIsUndone(t *testing.T) {
	d := spots(t)
	s, err := Resolve(d, choices("epochs=1 batch=210 preset=paper variances=fixed lr=100")...)
	must(t, err)
	r := opened(t)(New(d, s, Options{NoCurve: true})).Train(t.Context(), nil)
	if r.Status != Diverged || r.Step != 0 {
		t.Errorf("it ended %s at step %d", r.Status, r.Step)
	}
}

func TestCancelledTrainingIsInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r := begin(t, spots(t), "epochs=1000000").Train(ctx, func(*Run) { cancel() })
	if r.Status != Interrupted || r.Step == 0 || r.Curve[len(r.Curve)-1].Step != r.Step {
		t.Errorf("ended %s at step %d", r.Status, r.Step)
	}
}

func TestClassifierBatchesAreBalanced(t *testing.T) {
	set := spots(t).All.Subset([]int{0, 3, 6, 9, 12, 15, 18, 21, 1, 4, 7, 2})
	o := newOrder(set, Settings{Model: model.ClassMVRBM})
	for seen := int64(0); seen < 36; seen += 6 {
		var counts [3]int
		for _, i := range o.next(seen, 6) {
			counts[set.Label(i)]++
		}
		if counts != [3]int{2, 2, 2} {
			t.Errorf("after %d images a batch has %v of each class", seen, counts)
		}
	}
}

func TestEachEpochShowsEveryImageOnceInANewOrder(t *testing.T) {
	o := newOrder(spots(t).All, Settings{Model: model.MVGRBM})
	first, second := slices.Clone(o.next(0, 1000)), slices.Clone(o.next(260, 1000))
	if slices.Equal(first, second) || len(slices.Compact(slices.Sorted(slices.Values(second)))) != 260 {
		t.Errorf("the epochs are %v and %v", first, second)
	}
}

func TestCosineScheduleScalesTheRate(t *testing.T) {
	r := Run{Settings: Settings{Rate: 0.4, Schedule: "cosine", Epochs: 3}, Data: Data{Train: 10}}
	for seen, want := range map[int64]float64{0: 0.4, 10: 0.3, 15: 0.2, 30: 0} {
		r.Seen = seen
		if math.Abs(r.Rate()-want) > 1e-12 {
			t.Errorf("after %d images the rate is %v, want %v", seen, r.Rate(), want)
		}
	}
}

func TestRefusalsNameTheSettingAndItsRange(t *testing.T) {
	d := spots(t)
	resolve := func(text string) error { _, err := Resolve(d, choices(text)...); return err }
	trainer := begin(t, d, "epochs=3")
	trainer.Train(t.Context(), nil)
	for want, err := range map[string]error{
		"lr must be a number from 1e-07 to 1000":       resolve("lr=NaN"),
		"momentum must be a number from 0 to 0.999":    resolve("momentum=1"),
		"batch must be a whole number from 1 to 10000": resolve("batch=2.5"),
		"hidden must be KxL, each from 1 to 128":       resolve("hidden=0x4"),
		"write 10x10 for 100 units, or 100x100 for":    resolve("hidden=100"),
		"write 20x25 for 500 units":                    trainer.Set("hidden", "500"),
		"write 11x12 for 132 units":                    trainer.Plan(3, "hidden", "131"),
		"preset must be default, features, paper":      resolve("preset=best"),
		`no setting "speed"`:                           resolve("speed=1"),
		"seed cannot change":                           trainer.Set("seed", "2"),
		"must be at least 3":                           trainer.Set("epochs", "2"),
		"from 3 to 3, not at 4":                        trainer.Plan(4, "lr", "1"),
	} {
		if !errors.As(err, new(*SettingError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestThinningIsBoundedAndKeepsBothEnds(t *testing.T) {
	var steps []int64
	for step := range int64(1_000_000 / 7) {
		steps = append(steps, 7*step)
		if len(steps) >= maxPoints {
			steps = thin(steps, maxPoints/2, func(s int64) int64 { return s })
			if len(steps) > maxPoints/2+1 || steps[0] != 0 || steps[len(steps)-1] != 7*step {
				t.Fatalf("thinned to %d points, from %d to %d", len(steps), steps[0], steps[len(steps)-1])
			}
		}
	}
	for i := 1; i < len(steps); i++ {
		if steps[i]-steps[i-1] > 1_000_000/100 {
			t.Fatalf("there is no point between steps %d and %d", steps[i-1], steps[i])
		}
	}
}
