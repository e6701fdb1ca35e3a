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

// split is the cache key for one division of the data. Metrics that depend on it
// alone stay cached when the run restarts.
type split struct {
	data    *data.Dataset
	seed    uint64
	holdout float64
}

// Metrics decides when the slow measurements of the current run are made, and caches them.
type Metrics struct {
	jobs *jobs.Queue
	run  *openRun

	unitStats           jobs.Measurement[Moment, *metric.UnitStats]
	plane               jobs.Measurement[Moment, *metric.Plane]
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

// scoring caches the accuracy on one set of images, and its baselines.
type scoring struct {
	set       train.EvalSet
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

func (m *Metrics) reset() {
	m.limit.Cancel()
	m.quick.cancel()
	m.whole.cancel()
	m.final.cancel()
	m.trainLimit.Cancel()
	if m.run.parts == nil {
		return
	}
	parts := m.run.parts
	m.final.set = train.EvalSet{Gallery: parts.Train.Labelled(), Test: parts.Test, Final: true}
	m.whole.set = train.EvalSet{Gallery: m.final.set.Gallery, Test: parts.HeldOut(), Final: parts.Validation == nil}
	m.quick.set = m.whole.set.Quick(m.run.Run().Shape())
}

// measure starts the measurements that are due, and gives those that are known.
func (m *Metrics) measure() plot.Input {
	r, parts := m.run.Run(), m.run.parts
	subject := plot.Input{Run: r, Parts: parts}
	if parts == nil || m.run.Upscaling() {
		return subject
	}
	images := split{m.run.data, r.Settings.SeedOfSplit(), r.Settings.Holdout}

	key := limitKey{images, r.Shape()}
	if key.shape.Predicts() {
		key.shape = model.Shape{} // all classifiers have one baseline
	}
	if key != m.limitWanted {
		m.limitWanted = key
		m.limit.Cancel()
	}
	m.limit.Follow(m.jobs, key, func(ctx context.Context, threads int) (*float64, error) {
		return train.Limit(ctx, r.Shape(), parts.Train, parts.HeldOut(), threads)
	})
	if m.limit.Has(key) {
		subject.Limit = m.limit.Value
	}
	if parts.Validation == nil && !r.Shape().Predicts() && m.limit.Has(key) {
		m.trainLimit.Follow(m.jobs, key, func(ctx context.Context, threads int) (*float64, error) {
			return train.Limit(ctx, r.Shape(), parts.Train, parts.Train, threads)
		})
		if m.trainLimit.Has(key) {
			subject.TrainLimit = m.trainLimit.Value
		}
	}

	subject.Score, subject.Baseline = m.quick.follow(m, images)
	subject.Untrained = m.quick.followUntrained(m, images)
	thorough, idle := &m.whole, &m.final
	if r.EvalSet(parts) != m.whole.set {
		thorough, idle = idle, thorough
	}
	idle.cancel()
	quick, all := m.quick.set, thorough.set
	partial := quick.Final != all.Final || quick.Test.Len() < all.Test.Len() || quick.Gallery.Len() < all.Gallery.Len()
	if !partial || m.run.frame.Playing || r.Status != train.Finished && !m.Thorough {
		thorough.cancel()
	} else if score, baseline := thorough.follow(m, images); thorough.score.Has(m.run.Moment()) {
		subject.Score, subject.Baseline, subject.Untrained = score, baseline, thorough.followUntrained(m, images)
	}
	return subject
}

// follow gives the latest score of this run, and its baseline, as far as they are known.
func (c *scoring) follow(m *Metrics, images split) (*train.Score, *float64) {
	r, set, key := m.run.Run(), c.set, baselineKey{images, c.set.Gallery.Len()}
	c.score.Follow(m.jobs, m.run.Moment(), func(ctx context.Context, threads int) (*train.Score, error) {
		return r.Score(ctx, set, threads)
	})
	if c.score.Of.Serial != m.run.serial {
		return nil, nil
	}
	c.baseline.Follow(m.jobs, key, func(ctx context.Context, threads int) (*float64, error) {
		return accuracyOf(train.EvaluatePixels(ctx, set.Gallery, set.Test, threads))
	})
	if !c.baseline.Has(key) {
		return c.score.Value, nil
	}
	return c.score.Value, c.baseline.Value
}

// followUntrained gives the untrained model's accuracy, which is measured after that of raw pixels.
func (c *scoring) followUntrained(m *Metrics, images split) *float64 {
	r, set, training := m.run.Run(), c.set, m.run.parts.Train
	key := untrainedKey{baselineKey{images, set.Gallery.Len()}, r.Start, r.Shape()}
	if c.baseline.Has(key.baselineKey) {
		c.untrained.Follow(m.jobs, key, func(ctx context.Context, threads int) (*float64, error) {
			return accuracyOf(r.EvaluateUntrained(ctx, training, set.Gallery, set.Test, threads))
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

// inspect adds to the subject its lineage, the whole run if it is rewound, and what is known of its hidden layer.
func (m *Metrics) inspect(subject *plot.Input) {
	subject.Lineage = m.run.lineage
	if m.run.Rewound() {
		subject.Whole = m.run.Whole()
	}
	if m.run.parts == nil || m.run.Upscaling() {
		return
	}
	snapshot, images := subject.Run.Model, m.run.parts.Train
	m.unitStats.Follow(m.jobs, m.run.Moment(), func(context.Context, int) (*metric.UnitStats, error) {
		return metric.NewUnitStats(snapshot, images), nil
	})
	if m.unitStats.Of.Serial == m.run.serial {
		subject.UnitStats = m.unitStats.Value
	}
	if m.plane.Of.Serial == m.run.serial {
		subject.Plane = m.plane.Value
	}
}

// Project has the subject's Plane measured. Call it in every frame that shows it.
func (m *Metrics) Project() {
	if m.run.parts == nil {
		return
	}
	snapshot, images, last := m.run.Run().Model, m.run.parts.HeldOut(), m.plane.Value
	m.plane.Follow(m.jobs, m.run.Moment(), func(ctx context.Context, _ int) (*metric.Plane, error) {
		return metric.Project(ctx, snapshot, images, last)
	})
}
