package train

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
)

// Fitted is a trained model, ready to apply to sets of images. Get one from [Fit] or [Load].
// Any number of goroutines may use it.
type Fitted struct {
	Run *Run // its settings and weights
	// Training holds the images that it learned from, which 1-NN searches and a likelihood's
	// baseline is fitted to. If it is nil, they are read from the run's data when first needed.
	Training *data.Set

	mu sync.Mutex // guards that reading
}

// Load opens a run file, of the window, the command line or [Fitted.Save].
func Load(path string) (*Fitted, error) {
	r, err := Open(path)
	if err != nil {
		return nil, err
	}
	return &Fitted{Run: r}, nil
}

// Save writes the model's run file. It names the training data, but does not hold it.
func (f *Fitted) Save(path string) error { return f.Run.Save(path) }

// OpenImages reads a file, a folder or a set of the catalogue, and prepares the images as the model's own were.
func (f *Fitted) OpenImages(ctx context.Context, path string) (*data.Set, error) {
	if err := f.Run.checkWhole(); err != nil {
		return nil, err
	}
	d, err := f.Run.Data.OpenImages(ctx, data.Source{Data: path}, nil)
	if err != nil {
		return nil, err
	}
	return d.All, nil
}

func (f *Fitted) training(ctx context.Context) (*data.Set, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.Training != nil {
		return f.Training, nil
	}
	const remedy = "this needs the images that the model was trained on: set Fitted.Training to them"
	if f.Run.Data.Source.Data == "" || f.Run.Data.Kind.Upscales() {
		return nil, errors.New(remedy + ", since they were made in memory")
	}
	d, err := f.Run.Data.Open(ctx, f.Run.Data.Source, nil)
	if err == nil {
		err = f.Run.Check(d)
	}
	if err != nil {
		return nil, fmt.Errorf("%s, since they cannot be read: %w", remedy, err)
	}
	f.Training = f.Run.Settings.Split(d).Train
	return f.Training, nil
}

// gallery returns the images that 1-NN searches, or nil for a model that has no use for them.
func (f *Fitted) gallery(ctx context.Context) (*data.Set, error) {
	if f.Run.Shape().Predicts() || f.Run.Data.Classes == nil {
		return nil, nil
	}
	return f.training(ctx)
}

// Features returns the means of the hidden layer, row by row, for each image.
func (f *Fitted) Features(ctx context.Context, images *data.Set) ([][]float32, error) {
	if err := f.Run.checkMeasurable(images); err != nil {
		return nil, err
	}
	return metric.Features(ctx, f.Run.Model, images, 0)
}

// Predict names the class of each image: a classifier's most probable one, or for
// any other model that of the training image with the nearest features.
func (f *Fitted) Predict(ctx context.Context, images *data.Set) ([]string, error) {
	if err := f.Run.checkMeasurable(images); err != nil {
		return nil, err
	}
	if f.Run.Data.Classes == nil {
		return nil, errors.New("the model was trained on images without labels, so it predicts none")
	}
	gallery, err := f.gallery(ctx)
	if err != nil {
		return nil, err
	}
	predicted, err := metric.Predict(ctx, f.Run.Model, gallery, images, 0)
	if err != nil {
		return nil, err
	}
	names, classes := make([]string, len(predicted)), f.Run.Data.Classes
	if gallery != nil {
		classes = gallery.Classes
	}
	for i, class := range predicted {
		names[i] = classes[class]
	}
	return names, nil
}

// Evaluate measures the model's accuracy and reconstruction error on the images.
func (f *Fitted) Evaluate(ctx context.Context, images *data.Set) (*Result, error) {
	if err := f.Run.checkMeasurable(images); err != nil {
		return nil, err
	}
	gallery, err := f.gallery(ctx)
	if err != nil {
		return nil, err
	}
	return f.Run.Evaluate(ctx, gallery, images, 0)
}

// Sample draws new images from the model. The same seed gives the same images.
func (f *Fitted) Sample(ctx context.Context, count int, seed uint64) (*data.Set, error) {
	return f.Run.Sample(ctx, model.SampleOptions{Count: count, Seed: seed})
}

// FreeEnergies returns F(X) for each image. The lower it is, the more likely the model finds the image.
func (f *Fitted) FreeEnergies(ctx context.Context, images *data.Set) ([]float64, error) {
	if err := f.Run.checkMeasurable(images); err != nil {
		return nil, err
	}
	return metric.FreeEnergies(ctx, f.Run.Model, images, 0)
}

// Likelihood measures the mean log p(X) of the images, as the command "eval --likelihood" does.
func (f *Fitted) Likelihood(ctx context.Context, images *data.Set) (*model.Likelihood, error) {
	if err := f.Run.checkMeasurable(images); err != nil {
		return nil, err
	}
	training, err := f.training(ctx)
	if err != nil {
		return nil, err
	}
	return f.Run.Likelihood(ctx, training, images, model.LikelihoodOptions{})
}
