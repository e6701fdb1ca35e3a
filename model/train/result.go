package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"kronoscope/data"
	"kronoscope/model/metric"
)

// Result is a model's measurement on a whole set of images.
type Result struct {
	Images int `json:"images"`
	// Accuracy is that of the classifier, or of 1-NN on the hidden means. It is
	// nil for unlabelled images.
	Accuracy *float64 `json:"accuracy,omitzero"`
	// ReconError is nil for a classifier.
	ReconError *float64 `json:"recon_error,omitzero"`
	Seconds    float64  `json:"eval_seconds"`
}

// Evaluate measures the run's model on test. The training images are the gallery
// for 1-NN; where they are nil, only a classifier gets an accuracy.
// Threads 0 means every core.
func (r *Run) Evaluate(ctx context.Context, train, test *data.Set, threads int) (*Result, error) {
	began := time.Now()
	if rows := max(r.Data.Layers, 1) * r.Data.Image.Rows; test.Rows != rows || test.Cols != r.Data.Image.Cols {
		return nil, fmt.Errorf("the model takes images of %dx%d, and these are %dx%d", rows, r.Data.Image.Cols, test.Rows, test.Cols)
	}
	result, classifier := &Result{Images: test.Len()}, r.Settings.Model.Classifier()
	if !classifier {
		e, err := metric.ReconstructionError(ctx, r.Model, test, threads)
		if err != nil {
			return nil, err
		}
		if math.IsNaN(0 * e) {
			return nil, errors.New("the model's reconstructions of these images overflow")
		}
		result.ReconError = &e
	}
	if test.Classes != nil && r.Data.Classes != nil && (classifier || train != nil) {
		named, err := withClasses(test, r.Data.Classes)
		if err != nil {
			return nil, err
		}
		confusion, err := metric.Classify(ctx, r.Model, train, named, threads)
		if err != nil {
			return nil, err
		}
		result.Accuracy = new(confusion.Accuracy())
	}
	result.Seconds = time.Since(began).Seconds()
	return result, nil
}

// withClasses numbers a set's classes as the run does, matching them by name:
// a test set may lack some.
func withClasses(set *data.Set, classes []string) (*data.Set, error) {
	if slices.Equal(set.Classes, classes) {
		return set, nil
	}
	size := set.Rows * set.Cols
	pixels, labels := make([]float32, set.Len()*size), make([]int, set.Len())
	for i := range labels {
		name := set.Classes[set.Label(i)]
		if labels[i] = slices.Index(classes, name); labels[i] < 0 {
			return nil, fmt.Errorf("the test images have a class %q, which the run was not trained on; it knows %q", name, classes)
		}
		set.Image(i, pixels[i*size:])
	}
	return data.NewSet(data.Size{Rows: set.Rows, Cols: set.Cols}, pixels, labels, classes)
}
