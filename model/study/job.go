package study

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"kronoscope/model"
	"kronoscope/model/explore"
	"kronoscope/model/train"
)

// A job is one run, measured at each of its stops.
type job struct {
	loaded *Loaded
	store  *store
	stops  []stop // by rising number of epochs
}

type stop struct {
	Key
	keep bool // the run file is kept too, with its curve
}

func (j *job) add(s stop) {
	i, there := slices.BinarySearchFunc(j.stops, s, func(a, b stop) int { return cmp.Compare(a.Settings.Epochs, b.Settings.Epochs) })
	if !there {
		j.stops = slices.Insert(j.stops, i, s)
	}
	j.stops[i].keep = j.stops[i].keep || s.keep
}

// reached reports whether the store has all that a stop gives.
func (j *job) reached(s stop) bool {
	_, measured := j.store.get(s.Key)
	return measured && (!s.keep || j.store.run(s.Key, keptRun) != nil)
}

func (j *job) last() Key { return j.stops[len(j.stops)-1].Key }

func (j *job) String() string {
	s, what := j.last().Settings, "Raw pixels"
	if s.Model != "" {
		what = s.Model.Title()
	}
	if j.loaded.Splits == 1 {
		return what + " on " + j.loaded.Title
	}
	return fmt.Sprintf("%s on %s, split %d", what, j.loaded.Title, s.Seed)
}

// estimate is the job's work, very roughly, in multiplications.
func (j *job) estimate() float64 {
	s := j.last().Settings
	parts := s.Split(j.loaded.Data)
	images, pixels := float64(parts.Train.Len()), float64(parts.Train.Rows*parts.Train.Cols)
	search := 50 * images * float64(parts.Test.Len())
	if s.Model == "" {
		return search
	}
	const perUnit = 30 // an activation or a random number
	hidden := float64(s.Hidden.Rows * s.Hidden.Cols)
	pass := pixels*float64(s.Hidden.Rows) + hidden*float64(parts.Train.Cols) + perUnit*(pixels+hidden)
	shape := model.Shape{Kind: s.Model}
	if shape.Has("W") {
		pass = pixels * hidden * (1 + 10/float64(s.Batch))
	}
	if shape.Predicts() {
		return float64(s.Epochs) * images * (3*pass + perUnit*hidden*float64(len(parts.Train.Classes)))
	}
	return float64(s.Epochs)*images*5*pass + search
}

func (j *job) do(ctx context.Context, advance func(share float64)) error {
	last := j.last()
	if last.Settings.Model == "" {
		return j.baseline(ctx)
	}
	t := explore.Training{
		Data: j.loaded.Data, Settings: last.Settings, Options: train.Options{Threads: 1, NoCurve: true},
		Checkpoint: j.store.path(last, checkpoint), ProcessorTime: true,
		Watch:  func(r *train.Run) { advance(r.Epoch() / float64(r.Settings.Epochs)) },
		Finish: func(stop int, r *train.Run) error { return j.measure(ctx, j.stops[stop], r) },
	}
	for _, s := range j.stops {
		t.Stops, t.Options.NoCurve = append(t.Stops, s.Settings.Epochs), t.Options.NoCurve && !s.keep
	}
	return t.Run(ctx)
}

func (j *job) measure(ctx context.Context, s stop, r *train.Run) error {
	measured, err := r.Measure(ctx, s.Settings.Split(j.loaded.Data), 1)
	if err != nil {
		return err
	}
	if s.keep {
		if err := measured.Save(j.store.path(s.Key, keptRun)); err != nil {
			return err
		}
	}
	return j.store.put(Record{
		Key: s.Key, Result: *measured.Result, Parameters: r.Model.Shape().Parameters(), TrainSeconds: r.Seconds, Trouble: r.Trouble,
	})
}

func (j *job) baseline(ctx context.Context) error {
	parts := j.last().Settings.Split(j.loaded.Data)
	result, err := train.EvaluatePixels(ctx, parts.Train, parts.Test, 1)
	if err != nil {
		return err
	}
	return j.store.put(Record{Key: j.last(), Result: *result})
}
