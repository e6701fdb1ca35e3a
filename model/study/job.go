package study

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"

	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/train"
)

// checkpointEvery bounds the work that is lost when the process is killed.
const checkpointEvery = 30 * time.Second

// A job is one run, measured at each of its stops.
type job struct {
	loaded *Loaded
	store  *store
	stops  []stop // by rising number of epochs
}

type stop struct {
	Key
	keep bool
}

func (j *job) add(s stop) {
	i, there := slices.BinarySearchFunc(j.stops, s, func(a, b stop) int { return cmp.Compare(a.Settings.Epochs, b.Settings.Epochs) })
	if !there {
		j.stops = slices.Insert(j.stops, i, s)
	}
	j.stops[i].keep = j.stops[i].keep || s.keep
}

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
	if j.last().Settings.Model == "" {
		return j.baseline(ctx)
	}
	runtime.LockOSThread() // for threadTime
	defer runtime.UnlockOSThread()
	t, err := j.trainer()
	if err != nil {
		return err
	}
	defer t.Close()

	clock, saved, unfinished := startClock(t.Snapshot()), time.Now(), j.store.path(j.last(), checkpoint)
	watch := func(r *train.Run) {
		advance(r.Epoch() / float64(r.Settings.Epochs))
		r = clock.retime(r)
		if time.Since(saved) > checkpointEvery {
			_ = r.Save(unfinished) // if the folder is at fault, the next record will say so
			saved = time.Now()
		}
	}
	r := t.Snapshot()
	for _, s := range j.stops {
		if r.Status != train.Diverged {
			if err := t.StopAt(float64(s.Settings.Epochs)); err != nil {
				return err
			}
			clock.resume()
			r = clock.retime(t.Train(ctx, watch))
		}
		if err := j.measure(ctx, s, r); err != nil {
			if r.Status != train.Diverged {
				_ = r.Save(unfinished) // without it the run only starts again
			}
			return err
		}
	}
	_ = os.Remove(unfinished) // most jobs never have one
	return nil
}

// trainer goes on from the job's checkpoint, unless that is past a stop or
// lacks the curve that is wanted.
func (j *job) trainer() (*train.Trainer, error) {
	options := train.Options{Threads: 1, NoCurve: !slices.ContainsFunc(j.stops, func(s stop) bool { return s.keep })}
	r := j.store.run(j.last(), checkpoint)
	if r != nil && r.Settings == j.last().Settings && r.Epoch() <= float64(j.stops[0].Settings.Epochs) && (options.NoCurve || len(r.Curve) > 0) {
		if t, err := train.Resume(j.loaded.Data, r, options); err == nil {
			return t, nil
		}
	}
	return train.New(j.loaded.Data, j.last().Settings, options)
}

func (j *job) measure(ctx context.Context, s stop, r *train.Run) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	measured, err := r.Measure(ctx, s.Settings.Split(j.loaded.Data), 1)
	if err != nil {
		return err
	}
	if s.keep {
		if err := measured.Save(j.store.path(s.Key, keptRun)); err != nil {
			return err
		}
	}
	return j.store.put(Record{Key: s.Key, Result: *measured.Result, Parameters: r.Model.Shape().Parameters(), TrainSeconds: r.Seconds, Trouble: r.Trouble})
}

func (j *job) baseline(ctx context.Context) error {
	began, parts := time.Now(), j.last().Settings.Split(j.loaded.Data)
	confusion, err := metric.ClassifyPixels(ctx, parts.Train, parts.Test, 1)
	if err != nil {
		return err
	}
	result := train.Result{Images: parts.Test.Len(), Accuracy: new(confusion.Accuracy()), Seconds: time.Since(began).Seconds()}
	return j.store.put(Record{Key: j.last(), Result: result})
}
