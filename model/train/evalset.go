package train

import (
	"context"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
)

// An EvalSet is the images that an accuracy is measured on.
type EvalSet struct {
	Gallery *data.Set // the training images that 1-NN searches
	Test    *data.Set // those that are classified
	Final   bool      // they are from the test part, and not the validation part
}

// EvalSet is all the test images for a finished run, and otherwise all those of [data.Parts.HeldOut].
func (r *Run) EvalSet(parts *Parts) EvalSet {
	if r.Status == Finished || parts.Validation == nil {
		return EvalSet{parts.Train.Labelled(), parts.Test, true}
	}
	return EvalSet{parts.Train.Labelled(), parts.Validation, false}
}

// A Score is how a model classified a set.
type Score struct {
	EvalSet
	*metric.Confusion
	Copies int // of training images, among those classified
}

// Score classifies the set with the run's model. It gives nil for unlabelled images.
func (r *Run) Score(ctx context.Context, set EvalSet, threads int) (*Score, error) {
	c, err := metric.Classify(ctx, r.Model, set.Gallery, set.Test, threads)
	if c == nil {
		return nil, err
	}
	return &Score{set, c, set.Test.CopiesOf(set.Gallery)}, nil
}

// Quick returns as much of the set as can be measured again and again while a model of this shape trains.
func (s EvalSet) Quick(shape model.Shape) EvalSet {
	const mostTest, mostGallery = 1000, 10_000
	s.Test = metric.Sample(s.Test, mostTest)
	if !shape.Predicts() {
		s.Gallery = metric.Sample(s.Gallery, mostGallery)
	}
	return s
}
