package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
)

// Result is a model's measurement on a whole set of images.
type Result struct {
	Images int `json:"images"`
	// Copies counts those that are training images too, as in a user's own split they may be.
	Copies int `json:"copies,omitzero"`
	// Unlabelled counts those that the accuracy leaves out, since they have no label.
	Unlabelled int `json:"unlabelled,omitzero"`
	// Accuracy is that of the classifier, or of 1-NN on the hidden means. It is
	// nil for unlabelled images.
	Accuracy *float64 `json:"accuracy,omitzero"`
	// ReconError is nil for a classifier.
	ReconError *float64 `json:"recon_error,omitzero"`
	Seconds    float64  `json:"eval_seconds"`
	// Likelihood is the best that has been measured, if any: see [Run.Likelihood].
	Likelihood *model.Likelihood `json:"likelihood,omitzero"`

	// The baselines, on the same images, are nil unless they were asked for: see [Run.WithBaselines].
	Untrained   *Result  `json:"untrained,omitzero"`
	RawAccuracy *float64 `json:"raw_accuracy,omitzero"` // of 1-NN on raw pixels
}

// Measure returns a copy of the run with its Result on parts.Test and, if there
// are validation images, its Validation on those. See [Run.Evaluate].
func (r *Run) Measure(ctx context.Context, parts Parts, threads int) (*Run, error) {
	sets := []*data.Set{parts.Test}
	if parts.Validation != nil {
		sets = append(sets, parts.Validation)
	}
	results, err := r.EvaluateEach(ctx, parts.Train, sets, threads)
	if err != nil {
		return nil, err
	}
	measured := *r
	if measured.Result = results[0]; parts.Validation != nil {
		measured.Validation = results[1]
	}
	return &measured, nil
}

// Evaluate measures the run's model on test. The training images are the gallery
// for 1-NN; where they are nil, only a classifier gets an accuracy. Classes are
// matched by name. Threads 0 means every core.
func (r *Run) Evaluate(ctx context.Context, train, test *data.Set, threads int) (*Result, error) {
	results, err := r.EvaluateEach(ctx, train, []*data.Set{test}, threads)
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

// EvaluateEach is [Run.Evaluate] on several sets, and quicker than one by one. They share its seconds by their sizes.
func (r *Run) EvaluateEach(ctx context.Context, train *data.Set, tests []*data.Set, threads int) (results []*Result, err error) {
	began, images := time.Now(), 0
	for _, test := range tests {
		if err := r.checkMeasurable(test); err != nil {
			return nil, err
		}
		result := &Result{Images: test.Len(), Copies: test.CopiesOf(train)}
		if r.Model.Shape().Reconstructs() {
			e, err := metric.ReconstructionError(ctx, r.Model, test, threads)
			if err != nil {
				return nil, err
			}
			if math.IsNaN(0 * e) {
				return nil, errors.New("the model's reconstructions of these images overflow")
			}
			result.ReconError = &e
		}
		results, images = append(results, result), images+test.Len()
	}
	confusions, err := r.confusions(ctx, train, tests, threads)
	if err != nil {
		return nil, err
	}
	for i, result := range results {
		if confusion := confusions[i]; confusion != nil {
			result.Accuracy, result.Unlabelled = new(confusion.Accuracy()), result.Images-confusion.Labelled
		}
		result.Seconds = time.Since(began).Seconds() * float64(result.Images) / float64(images)
	}
	return results, nil
}

func (r *Run) checkMeasurable(test *data.Set) error {
	if err := r.checkWhole(); err != nil {
		return err
	}
	if test == nil || test.Len() == 0 {
		return errors.New("there are no images to measure the run on")
	}
	if rows := max(r.Data.Channels, 1) * r.Data.Image.Rows; test.Rows != rows || test.Cols != r.Data.Image.Cols {
		return fmt.Errorf("the model takes images of %dx%d, and these are %dx%d", rows, r.Data.Image.Cols, test.Rows, test.Cols)
	}
	return nil
}

// confusions classifies each set. One is nil where labels or a gallery are lacking.
func (r *Run) confusions(ctx context.Context, train *data.Set, tests []*data.Set, threads int) (_ []*metric.Confusion, err error) {
	needsGallery := !r.Model.Shape().Predicts()
	labelled := slices.ContainsFunc(tests, func(test *data.Set) bool { return test.Classes != nil })
	if !labelled || r.Data.Classes == nil || needsGallery && (train == nil || train.Classes == nil) {
		return make([]*metric.Confusion, len(tests)), nil
	}
	tests = slices.Clone(tests)
	for i, test := range tests {
		if test.Classes == nil {
			continue
		}
		if tests[i], err = withClasses("test", test, r.Data.Classes); err != nil {
			return nil, err
		}
	}
	if needsGallery {
		if train, err = withClasses("training", train, r.Data.Classes); err != nil {
			return nil, err
		}
	}
	return metric.ClassifyEach(ctx, r.Model, train, tests, threads)
}

// withClasses numbers a set's classes as the run does, matching them by name:
// a test set may lack some.
func withClasses(role string, set *data.Set, classes []string) (*data.Set, error) {
	for i := 0; !slices.Equal(set.Classes, classes) && i < set.Len(); i++ {
		if name := set.Class(i); name != "" && !slices.Contains(classes, name) {
			return nil, fmt.Errorf("the %s images have a class %q, which the run was not trained on; it knows %q", role, name, classes)
		}
	}
	return set.WithClasses(classes), nil
}
