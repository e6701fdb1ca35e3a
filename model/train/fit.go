package train

import (
	"context"
	"fmt"

	"kronoscope/data"
	"kronoscope/model/metric"
)

// Fit trains a model on all the images of a set, on every core.
//
// Settings that are left zero get the defaults of [Resolve], so that
// Settings{} trains an MVGRBM. To ask for a zero, such as no momentum, start from
// the result of Resolve: complete settings are taken as they are.
//
// If training diverges or the context ends, the error says so. [New] gives a
// trainer that can go on from there, and that records curves.
func Fit(ctx context.Context, set *data.Set, settings Settings) (*Fitted, error) {
	labelled := set
	if set != nil {
		labelled = set.Labelled()
	}
	// A data set must have a test part, or it would draw one. Nothing reads this one.
	d, err := data.NewDataset("images in memory", set, metric.Sample(labelled, 1))
	if err != nil {
		return nil, err
	}
	if settings.check() != nil {
		settings, err = Resolve(d, append([]Choice{Holdout.To("0")}, settings.nonZero()...)...)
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
		return &Fitted{Run: r, Training: trainer.parts.Train}, nil
	}
}
