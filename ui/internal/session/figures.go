package session

import (
	"context"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/train"
	"kronoscope/ui/internal/plot/runplot"
)

// While a run goes on, accuracy is measured on no more images than these.
const (
	quickTest    = 1000
	quickGallery = 10000
)

// A Moment tells one state of the model on show from another.
type Moment struct {
	Serial int // of the run
	Step   int64
	hidden data.Size
	noise  float64
}

// Moment is that of the snapshot on show.
func (s *Session) Moment() Moment {
	r := s.Run()
	return Moment{s.runs, r.Step, r.Settings.Hidden, r.Settings.Noise}
}

// split tells one division of the data from another. Figures that depend on it
// alone outlast a restart.
type split struct {
	data    *data.Dataset
	seed    uint64
	holdout float64
}

// figures is the slow measurements of the Train tab.
type figures struct {
	limit        Measurement[limitKey, *float64]
	limitWanted  limitKey
	quick, whole scoring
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
	sample   runplot.Sample
	score    Measurement[Moment, *runplot.Score]
	baseline Measurement[baselineKey, *float64]
}

type baselineKey struct {
	split
	gallery int
}

func (s *Session) resetFigures() {
	s.limit.Cancel()
	s.quick.cancel()
	s.whole.cancel()
	if s.parts == nil {
		return
	}
	s.whole.sample = runplot.Sample{Gallery: s.parts.Train, Test: s.parts.Test}
	s.quick.sample = runplot.Sample{Gallery: s.parts.Train, Test: metric.Sample(s.parts.Test, quickTest)}
	if !s.Run().Settings.Model.Classifier() {
		s.quick.sample.Gallery = metric.Sample(s.parts.Train, quickGallery)
	}
}

// measure keeps the slow figures coming, and gives those that are known.
func (s *Session) measure() runplot.Input {
	r, parts := s.Run(), s.parts
	subject := runplot.Input{Run: r, Parts: parts}
	if parts == nil || s.Upscaling() {
		return subject
	}
	images := split{s.data, r.Settings.Seed, r.Settings.Holdout}

	key := limitKey{images, r.Model.Shape()}
	if key.shape.Kind.Classifier() {
		key.shape = model.Shape{Kind: model.ClassMVRBM} // all classifiers have one baseline
	}
	if key != s.limitWanted {
		s.limitWanted = key
		s.limit.Cancel()
	}
	s.limit.Follow(s, key, func(ctx context.Context, threads int) (*float64, error) {
		return runplot.Limit(ctx, key.shape, parts, threads)
	})
	if s.limit.Has(key) {
		subject.Limit = s.limit.Value
	}

	subject.Score, subject.Baseline = s.quick.follow(s, images)
	partial := s.quick.sample.Test.Len() < parts.Test.Len() || s.quick.sample.Gallery.Len() < parts.Train.Len()
	if !partial || s.frame.Playing || r.Status != train.Finished && !s.Thorough {
		s.whole.cancel()
	} else if score, baseline := s.whole.follow(s, images); s.whole.score.Has(s.Moment()) {
		subject.Score, subject.Baseline = score, baseline
	}
	return subject
}

// follow gives the latest score of this run, and its baseline, as far as they are known.
func (c *scoring) follow(s *Session, images split) (*runplot.Score, *float64) {
	r, sample, key := s.Run(), c.sample, baselineKey{images, c.sample.Gallery.Len()}
	c.score.Follow(s, s.Moment(), func(ctx context.Context, threads int) (*runplot.Score, error) {
		return sample.Score(ctx, r, threads)
	})
	if c.score.Of.Serial != s.runs {
		return nil, nil
	}
	c.baseline.Follow(s, key, sample.Baseline)
	if !c.baseline.Has(key) {
		return c.score.Value, nil
	}
	return c.score.Value, c.baseline.Value
}

func (c *scoring) cancel() {
	c.score.Cancel()
	c.baseline.Cancel()
}
