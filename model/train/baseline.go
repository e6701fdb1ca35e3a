package train

import (
	"context"
	"errors"
	"time"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
)

// Untrained returns the run as it would begin on these training images with the
// shape that it has now. 1-NN does well on random features, so an accuracy means
// little until it stands beside this model's.
func (r *Run) Untrained(train *data.Set) (*Run, error) {
	if r == nil || train == nil {
		return nil, errors.New("the untrained model needs a run and its training images")
	}
	m, err := model.NewOn(r.Data.Below.highest().model, r.Shape(), train, r.Start.start(r.Data))
	if err != nil {
		return nil, err
	}
	return &Run{Data: r.Data, Start: r.Start, Settings: r.Settings, Model: m, Status: Interrupted}, nil
}

// EvaluateUntrained is [Run.Evaluate] for the [Run.Untrained] model. The gallery that 1-NN
// searches is the training images, or some of them.
func (r *Run) EvaluateUntrained(ctx context.Context, train, gallery, test *data.Set, threads int) (*Result, error) {
	untrained, err := r.Untrained(train)
	if err != nil {
		return nil, err
	}
	return untrained.Evaluate(ctx, gallery, test, threads)
}

// EvaluatePixels measures 1-NN on raw pixels, with no model. Unlabelled images get no accuracy.
func EvaluatePixels(ctx context.Context, gallery, test *data.Set, threads int) (*Result, error) {
	began := time.Now()
	confusion, err := metric.ClassifyPixels(ctx, gallery, test, threads)
	if err != nil {
		return nil, err
	}
	result := &Result{Images: test.Len(), Seconds: time.Since(began).Seconds()}
	if confusion != nil {
		result.Accuracy = new(confusion.Accuracy())
	}
	return result, nil
}

// WithBaselines returns a copy of a result that [Run.Evaluate] gave for these
// images, with the figures of the untrained model and of raw pixels.
func (r *Run) WithBaselines(ctx context.Context, result Result, train, test *data.Set, threads int) (*Result, error) {
	var err error
	result.Untrained, err = r.EvaluateUntrained(ctx, train, train, test, threads)
	if err != nil {
		return nil, err
	}
	if result.Accuracy == nil {
		return &result, nil
	}
	test, err = withClasses("test", test, r.Data.Classes)
	if err != nil {
		return nil, err
	}
	raw, err := EvaluatePixels(ctx, train, test, threads)
	if err != nil {
		return nil, err
	}
	result.RawAccuracy = raw.Accuracy
	return &result, nil
}

// Limit is the level that a run's curve is compared with, on a [Probe] of the images: the error
// of PCA to this shape (two-sided for a matrix model) or, for a classifier, that of 1-NN on raw
// pixels. Both are fitted to the training images. It is nil for a classifier without labels.
func Limit(ctx context.Context, shape model.Shape, train, images *data.Set, threads int) (*float64, error) {
	probe := Probe(images, shape.Kind)
	if shape.Predicts() {
		raw, err := EvaluatePixels(ctx, train, probe, threads)
		if err != nil || raw.Accuracy == nil {
			return nil, err
		}
		return new(1 - *raw.Accuracy), nil
	}
	limit, err := metric.LinearLimit(ctx, shape, train, probe, threads)
	if limit < 1e-4 {
		limit = 0 // a projection that loses nothing; its rounding error would stretch a log scale
	}
	return &limit, err
}

// LimitName says what the [Limit] of a shape is the error of.
func LimitName(shape model.Shape) string {
	switch {
	case shape.Predicts():
		return "1-NN on raw pixels"
	case shape.Has("W") || shape.Terms > 1 || shape.Colour:
		return "PCA"
	}
	return "two-sided PCA"
}

// MeasureWithBaselines returns a copy of the run with its Result, if it lacks one, and that result's baselines.
// It fails unless d is the run's data, however that is split.
func (r *Run) MeasureWithBaselines(ctx context.Context, d *data.Dataset, threads int) (*Run, error) {
	d, err := d.Resplit(r.Data.Source)
	if err == nil {
		err = r.Check(d)
	}
	if err != nil {
		return nil, err
	}
	parts, measured := r.Settings.Split(d), new(*r)
	if r.Result == nil {
		measured, err = r.Measure(ctx, parts, threads)
		if err != nil {
			return nil, err
		}
	}
	if result, err := r.WithBaselines(ctx, *measured.Result, parts.Train, parts.Test, threads); err == nil {
		measured.Result = result
	}
	return measured, ctx.Err()
}
