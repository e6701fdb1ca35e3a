package train

import (
	"context"
	"errors"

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
	m, err := model.New(r.Shape(), train, r.Start.start(r.Data))
	if err != nil {
		return nil, err
	}
	return &Run{Data: r.Data, Start: r.Start, Settings: r.Settings, Model: m, Status: Interrupted}, nil
}

// WithBaselines returns a copy of a result that [Run.Evaluate] gave for these
// images, with the figures of the untrained model and of raw pixels.
func (r *Run) WithBaselines(ctx context.Context, result Result, train, test *data.Set, threads int) (*Result, error) {
	untrained, err := r.Untrained(train)
	if err != nil {
		return nil, err
	}
	result.Untrained, err = untrained.Evaluate(ctx, train, test, threads)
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
	raw, err := metric.ClassifyPixels(ctx, train, test, threads)
	if raw != nil {
		result.RawAccuracy = new(raw.Accuracy())
	}
	return &result, err
}
