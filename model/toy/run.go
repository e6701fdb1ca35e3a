// Package toy has machines that are small enough to see whole: an RBM of a few units whose every state
// is listed, one that fits points on a plane, and Hopfield's memory beside an RBM with the same task.
//
// The RBMs are models of package model, and package train trains them. Every value here is
// immutable, so a change makes a new one and any goroutine may work on the old.
package toy

import (
	"errors"
	"math/rand/v2"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
)

// A Run is a moment of a small machine's training. Unlike a stored run, it may be given other weights or data on the way.
//
// It trains in rounds, each as long as its epochs setting, over which the rate falls to zero.
type Run struct {
	run      train.Run
	data     *data.Dataset
	examples []float32 // those of the data, end to end
	leaps    bool      // see [Run.Leaping]
}

var options = train.Options{Threads: 1, NoCurve: true}

// shared are the settings that the machines have in common. With each one's own, they leave nothing to the defaults for images.
var shared = []train.Choice{
	train.Preset.To(train.PresetFeatures), train.Holdout.To("0"), train.Momentum.To("0.5"), train.Schedule.To("cosine"),
	train.Visible.To("sampled"), train.Variances.To("fixed"), train.Sparsity.To("0"), train.Restart.To("0"), train.Balance.To("0"),
}

// dataOf makes a data set of examples of so many values each. Nothing is held out: each machine measures itself.
func dataOf(examples []float32, values int) (*data.Dataset, error) {
	set, err := data.NewSet(data.Size{Rows: 1, Cols: values}, examples, nil, nil)
	if err != nil {
		return nil, err
	}
	return data.NewDataset("toy", set, set)
}

func newRun(examples []float32, values int, seed uint64, own ...train.Choice) (*Run, error) {
	d, err := dataOf(examples, values)
	if err != nil {
		return nil, err
	}
	settings, err := train.Resolve(d, slices.Concat(shared, own, []train.Choice{train.Seed.ToNumber(float64(seed))})...)
	if err != nil {
		return nil, err
	}
	return begin(d, examples, settings)
}

func begin(d *data.Dataset, examples []float32, s train.Settings) (*Run, error) {
	t, err := train.New(d, s, options)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	return &Run{run: *t.Snapshot(), data: d, examples: examples}, nil
}

// Model is the machine as it stands.
func (r *Run) Model() *model.Model { return r.run.Model }

// Settings are those in force.
func (r *Run) Settings() train.Settings { return r.run.Settings }

// Hidden counts the hidden units.
func (r *Run) Hidden() int { return r.run.Settings.Hidden.Rows * r.run.Settings.Hidden.Cols }

// Steps counts those of every round so far.
func (r *Run) Steps() int { return int(r.run.Step) }

// Round is the number of steps in a round.
func (r *Run) Round() int {
	s := r.run.Settings
	return s.Epochs * ((r.run.Data.Train + s.Batch - 1) / s.Batch)
}

// Done is the share of the round that is over.
func (r *Run) Done() float64 { return r.run.Epoch() / float64(max(r.run.Settings.Epochs, 1)) }

// Finished reports whether the round is over.
func (r *Run) Finished() bool { return r.run.Epoch() >= float64(r.run.Settings.Epochs) }

// Again begins another round, from the weights as they are.
func (r *Run) Again() *Run {
	next := *r
	next.run.Seen = 0
	return &next
}

// inTrainer returns the run as do leaves it.
func (r *Run) inTrainer(do func(*train.Trainer) error) (*Run, error) {
	t, err := train.Resume(r.data, &r.run, options)
	if err != nil {
		return r, err
	}
	defer t.Close()
	if err := do(t); err != nil {
		return r, err
	}
	next := &Run{*t.Snapshot(), r.data, r.examples, r.leaps}
	if trouble := next.run.Trouble; trouble != nil {
		return r, errors.New(trouble.Cause + " The machine is as it was before.")
	}
	next.run.Start, next.run.Changes = next.run.Settings, nil // no replay needs them
	return next, nil
}

// Train takes so many steps, or as many as the round has left. On a divergence it returns r itself, and the cause.
func (r *Run) Train(steps int) (next *Run, err error) {
	next = r
	for end := r.Steps() + steps; next.Steps() < end && !next.Finished(); {
		stretch := end - next.Steps()
		if r.Leaping() {
			stretch = min(stretch, leapEvery-next.Steps()%leapEvery)
		}
		next, err = next.inTrainer(func(t *train.Trainer) error {
			for stretch > 0 && t.Step() {
				stretch--
			}
			return nil
		})
		if err == nil && r.Leaping() && next.Steps()%leapEvery == 0 {
			next, err = next.withChainsLeapt()
		}
		if err != nil {
			return r, err
		}
	}
	return next, nil
}

// With changes a setting, as a knob does. If that is refused it returns r itself, and the reason.
func (r *Run) With(c train.Choice) (*Run, error) {
	return r.inTrainer(func(t *train.Trainer) error { return t.Set(c.Name, c.Value) })
}

// WithHidden changes the number of hidden units, and keeps what was learned.
func (r *Run) WithHidden(units int) (*Run, error) { return r.With(hiddenUnits(units)) }

func hiddenUnits(n int) train.Choice { return train.Hidden.To(data.Size{Rows: 1, Cols: n}.String()) }

// on gives the machine other examples to learn, and begins another round.
func (r *Run) on(examples []float32) (*Run, error) {
	d, err := dataOf(examples, r.run.Data.Image.Cols)
	if err != nil {
		return r, err
	}
	next, err := begin(d, examples, r.run.Settings)
	if err != nil {
		return r, err
	}
	next.run.Model, next.run.Step, next.leaps = r.run.Model, r.run.Step, r.leaps
	return next, nil
}

// values returns a copy of one of the model's arrays.
func values(m *model.Model, name string) []float32 {
	a, _ := m.Array(name)
	return a.Values
}

// withArrays replaces some of the model's arrays, which may be given flat.
func (r *Run) withArrays(arrays ...model.Array) (*Run, error) {
	all := r.Model().Arrays()
	for _, a := range arrays {
		all[slices.IndexFunc(all, func(old model.Array) bool { return old.Name == a.Name })].Values = a.Values
	}
	m, err := model.FromArrays(r.Model().Shape(), all)
	if err != nil {
		return r, err
	}
	next := *r
	next.run.Model = m
	return &next, nil
}

// Weights are what an RBM has learned. W has a row for each hidden unit, B is the visible units' biases, and C the hidden ones'.
type Weights struct{ W, B, C []float32 }

// Weights returns a copy of the machine's.
func (r *Run) Weights() Weights { return weightsOf(r.Model()) }

func weightsOf(m *model.Model) Weights {
	return Weights{values(m, "W"), values(m, "B"), values(m, "C")}
}

// WithWeights gives the machine others, with as many hidden units as they have. If they do not fit it returns r itself, and the reason.
func (r *Run) WithWeights(w Weights) (*Run, error) {
	next, err := r.WithHidden(len(w.C))
	if err == nil {
		next, err = next.withArrays(model.Array{Name: "W", Values: w.W}, model.Array{Name: "B", Values: w.B}, model.Array{Name: "C", Values: w.C})
	}
	if err != nil {
		return r, err
	}
	return next, nil
}

// spread repeats or thins examples of so many values each, evenly, until there are n.
func spread(examples []float32, values, n int) []float32 {
	have, all := len(examples)/values, make([]float32, 0, n*values)
	for i := 0; i < n && have > 0; i++ {
		all = append(all, examples[i*have/n*values:][:values]...)
	}
	return all
}

// NewRand returns one of a seed's streams of random numbers.
func NewRand(seed, stream uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, stream)) }
