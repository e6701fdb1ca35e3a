package session

import (
	"context"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/train"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/plot"
)

// While a run goes on, accuracy is measured on no more images than these.
const (
	quickTest    = 1000
	quickGallery = 10000
)

// split tells one division of the data from another. Figures that depend on it
// alone outlast a restart.
type split struct {
	data    *data.Dataset
	seed    uint64
	holdout float64
}

// Figures keeps the slow measurements of the current run coming.
type Figures struct {
	jobs *jobs.Queue
	run  *openRun

	inspection
	limit               jobs.Measurement[limitKey, *float64]
	limitWanted         limitKey
	trainLimit          jobs.Measurement[limitKey, *float64]
	quick, whole, final scoring // on some held-out images, on all of them, and on the test images
	// Thorough asks for accuracy on every image whenever the run is paused,
	// and not only once it has finished.
	Thorough bool
}

type limitKey struct {
	split
	shape model.Shape
}

// scoring measures accuracy on one sample.
type scoring struct {
	sample    train.EvalSet
	score     jobs.Measurement[Moment, *train.Score]
	baseline  jobs.Measurement[baselineKey, *float64]
	untrained jobs.Measurement[untrainedKey, *float64]
}

type untrainedKey struct {
	baselineKey
	start train.Settings
	shape model.Shape
}

type baselineKey struct {
	split
	gallery int
}

func (f *Figures) reset() {
	f.limit.Cancel()
	f.quick.cancel()
	f.whole.cancel()
	f.final.cancel()
	f.trainLimit.Cancel()
	if f.run.parts == nil {
		return
	}
	parts := f.run.parts
	f.final.sample = train.EvalSet{Gallery: parts.Train, Test: parts.Test, Final: true}
	f.whole.sample = train.EvalSet{Gallery: parts.Train, Test: parts.HeldOut(), Final: parts.Validation == nil}
	f.quick.sample = f.whole.sample
	f.quick.sample.Test = metric.Sample(parts.HeldOut(), quickTest)
	if !f.run.Run().Shape().Predicts() {
		f.quick.sample.Gallery = metric.Sample(f.run.parts.Train, quickGallery)
	}
}

// measure keeps the slow figures coming, and gives those that are known.
func (f *Figures) measure() plot.Input {
	r, parts := f.run.Run(), f.run.parts
	subject := plot.Input{Run: r, Parts: parts}
	if parts == nil || f.run.Upscaling() {
		return subject
	}
	images := split{f.run.data, r.Settings.Seed, r.Settings.Holdout}

	key := limitKey{images, r.Shape()}
	if key.shape.Predicts() {
		key.shape = model.Shape{} // all classifiers have one baseline
	}
	if key != f.limitWanted {
		f.limitWanted = key
		f.limit.Cancel()
	}
	f.limit.Follow(f.jobs, key, func(ctx context.Context, threads int) (*float64, error) {
		return train.Limit(ctx, r.Shape(), parts.Train, parts.HeldOut(), threads)
	})
	if f.limit.Has(key) {
		subject.Limit = f.limit.Value
	}
	if parts.Validation == nil && !r.Shape().Predicts() && f.limit.Has(key) {
		f.trainLimit.Follow(f.jobs, key, func(ctx context.Context, threads int) (*float64, error) {
			return train.Limit(ctx, r.Shape(), parts.Train, parts.Train, threads)
		})
		if f.trainLimit.Has(key) {
			subject.TrainLimit = f.trainLimit.Value
		}
	}

	subject.Score, subject.Baseline = f.quick.follow(f, images)
	subject.Untrained = f.quick.followUntrained(f, images)
	thorough, idle := &f.whole, &f.final
	if r.EvalSet(parts) != f.whole.sample {
		thorough, idle = idle, thorough
	}
	idle.cancel()
	quick, all := f.quick.sample, thorough.sample
	partial := quick.Final != all.Final || quick.Test.Len() < all.Test.Len() || quick.Gallery.Len() < all.Gallery.Len()
	if !partial || f.run.frame.Playing || r.Status != train.Finished && !f.Thorough {
		thorough.cancel()
	} else if score, baseline := thorough.follow(f, images); thorough.score.Has(f.run.Moment()) {
		subject.Score, subject.Baseline, subject.Untrained = score, baseline, thorough.followUntrained(f, images)
	}
	return subject
}

// follow gives the latest score of this run, and its baseline, as far as they are known.
func (c *scoring) follow(f *Figures, images split) (*train.Score, *float64) {
	r, sample, key := f.run.Run(), c.sample, baselineKey{images, c.sample.Gallery.Len()}
	c.score.Follow(f.jobs, f.run.Moment(), func(ctx context.Context, threads int) (*train.Score, error) {
		return r.Score(ctx, sample, threads)
	})
	if c.score.Of.Serial != f.run.serial {
		return nil, nil
	}
	c.baseline.Follow(f.jobs, key, func(ctx context.Context, threads int) (*float64, error) {
		return accuracyOf(train.EvaluatePixels(ctx, sample.Gallery, sample.Test, threads))
	})
	if !c.baseline.Has(key) {
		return c.score.Value, nil
	}
	return c.score.Value, c.baseline.Value
}

// followUntrained gives the untrained model's accuracy, which waits its turn after the other baseline.
func (c *scoring) followUntrained(f *Figures, images split) *float64 {
	r, sample, training := f.run.Run(), c.sample, f.run.parts.Train
	key := untrainedKey{baselineKey{images, sample.Gallery.Len()}, r.Start, r.Shape()}
	if c.baseline.Has(key.baselineKey) {
		c.untrained.Follow(f.jobs, key, func(ctx context.Context, threads int) (*float64, error) {
			return accuracyOf(r.EvaluateUntrained(ctx, training, sample.Gallery, sample.Test, threads))
		})
	}
	if !c.untrained.Has(key) {
		return nil
	}
	return c.untrained.Value
}

func (c *scoring) cancel() {
	c.untrained.Cancel()
	c.score.Cancel()
	c.baseline.Cancel()
}

func accuracyOf(result *train.Result, err error) (*float64, error) {
	if err != nil {
		return nil, err
	}
	return result.Accuracy, nil
}
