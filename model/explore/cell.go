package explore

import (
	"context"
	"strings"

	"kronoscope/data"
	"kronoscope/model/train"
)

// complete trains, measures and saves one cell, or gives a finished one the figures that it lacks.
// A file under the cell's name is always whole: the checkpoint has another.
func (w *sweeper) complete(ctx context.Context, c Cell) error {
	d, err := w.dataOf(w.data, c)
	if err != nil {
		return err
	}
	finish := func(_ int, r *train.Run) error {
		measured, err := w.measure(ctx, d, r)
		if err != nil {
			return err
		}
		return measured.Save(w.path(c))
	}
	if c.Run != nil {
		r, err := train.Open(w.path(c)) // for its weights
		if err != nil {
			return err
		}
		return finish(0, r)
	}
	settings, err := w.settings(d, c)
	if err != nil {
		return err
	}
	return Training{
		Data: d, Settings: settings, Plan: w.Plan, Options: train.Options{Threads: w.threads()},
		Checkpoint: strings.TrimSuffix(w.path(c), ".npz") + ".partial",
		Watch:      func(r *train.Run) { w.show(c, r) },
		Finish:     finish,
	}.Run(ctx)
}

// lacksLikelihood reports whether a cell was measured before the sweep was ranked by likelihood.
func (s *Sweep) lacksLikelihood(r *train.Run) bool {
	return s.RankBy == ByLikelihood && r.Shape().Generates() && r.Validation != nil && r.Validation.Likelihood == nil
}

// measure returns a run with its figures on the test set and, if it finished, on
// validation images. A model that overflows goes without figures.
func (w *sweeper) measure(ctx context.Context, d *data.Dataset, r *train.Run) (*train.Run, error) {
	parts, measured := r.Start.Split(d), *r
	measured.Result = w.evaluate(ctx, r, parts.Train, parts.Test)
	if r.Status == train.Finished {
		measured.Validation = w.validate(ctx, d, r, parts)
	}
	return &measured, ctx.Err()
}

// evaluate is [train.Run.Evaluate], with the likelihood if the sweep is ranked by
// that. The result is nil if the model overflows, or the context ends.
func (w *sweeper) evaluate(ctx context.Context, r *train.Run, gallery, images *data.Set) *train.Result {
	result, err := r.Evaluate(ctx, gallery, images, w.threads())
	if err == nil && w.RankBy == ByLikelihood && r.Status == train.Finished && r.Shape().Generates() {
		result.Likelihood, _ = likelihood(ctx, r, gallery, images, w.threads()) // these images fit, so only the context can fail it
	}
	return result
}

// validate measures a run on its validation images, beside the untrained model.
func (w *sweeper) validate(ctx context.Context, d *data.Dataset, r *train.Run, parts train.Parts) *train.Result {
	result := w.evaluate(ctx, r, parts.Train, parts.Validation)
	if result == nil {
		return nil
	}
	result.Untrained = w.baselines.of(d, r, func() *train.Result {
		untrained, err := r.Untrained(parts.Train)
		if err != nil {
			return nil
		}
		untrained.Status = train.Finished // so that its likelihood is measured too
		return w.evaluate(ctx, untrained, parts.Train, parts.Validation)
	})
	return result
}
