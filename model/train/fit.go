package train

import (
	"context"
	"errors"
	"fmt"

	"kronoscope/data"
	"kronoscope/model/metric"
)

// Fitted is a trained model, ready to apply to sets of images. Any number of
// goroutines may use it.
type Fitted struct {
	Run      *Run      // its settings and weights; see [Run.Save]
	training *data.Set // the gallery for 1-NN
}

// Fit trains a model on all the images of a set, on every core.
//
// Settings that are left zero get the defaults of [Resolve], so that
// Settings{} trains an MVGRBM. To ask for a zero, such as no momentum, start from
// the result of Resolve: complete settings are taken as they are.
//
// If training diverges or the context ends, the error says so. [New] gives a
// trainer that can go on from there, and that records curves.
func Fit(ctx context.Context, set *data.Set, settings Settings) (*Fitted, error) {
	// A data set must have a test part, or it would draw one. Nothing reads this one.
	d, err := data.NewDataset("images in memory", set, metric.Sample(set, 1))
	if err != nil {
		return nil, err
	}
	if settings.check() != nil {
		settings, err = Resolve(d, append([]Choice{{"holdout", "0"}}, settings.nonZero()...)...)
		if err != nil {
			return nil, err
		}
	}
	trainer, err := New(d, settings, Options{NoCurve: true})
	if err != nil {
		return nil, err
	}
	defer trainer.Close()
	switch r := trainer.Train(ctx, nil); r.Status {
	case Diverged:
		return nil, fmt.Errorf("training diverged in epoch %.4g. %s %s", r.Trouble.Epoch, r.Trouble.Cause, r.Trouble.Advice)
	case Interrupted:
		return nil, ctx.Err()
	default:
		return &Fitted{Run: r, training: trainer.parts.Train}, nil
	}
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
	predicted, err := metric.Predict(ctx, f.Run.Model, f.training, images, 0)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(predicted))
	for i, class := range predicted {
		names[i] = f.Run.Data.Classes[class]
	}
	return names, nil
}

// Evaluate measures the model's accuracy and reconstruction error on the images.
func (f *Fitted) Evaluate(ctx context.Context, images *data.Set) (*Result, error) {
	return f.Run.Evaluate(ctx, f.training, images, 0)
}
