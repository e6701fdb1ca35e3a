package explore

import (
	"context"
	"errors"
	"os"
	"strings"

	"kronoscope/data"
	"kronoscope/model/train"
)

// complete trains, measures and saves one cell. A file under the cell's name is
// always whole: an interrupted run waits under another.
func (w *sweeper) complete(ctx context.Context, c Cell) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	d, err := w.dataOf(w.data, c)
	if err != nil {
		return err
	}
	if c.Run != nil {
		return w.measureAgain(ctx, d, c)
	}
	settings, err := w.settings(d, c)
	if err != nil {
		return err
	}
	unfinished := strings.TrimSuffix(w.path(c), ".npz") + ".partial"
	trained, err := w.train(ctx, d, c, settings, unfinished)
	if err != nil {
		return err
	}
	r, err := w.measure(ctx, d, trained)
	if ctx.Err() != nil {
		return errors.Join(ctx.Err(), trained.Save(unfinished))
	}
	if err != nil {
		return err
	}
	if err := r.Save(w.path(c)); err != nil {
		return err
	}
	_ = os.Remove(unfinished) // there is seldom one
	return nil
}

func (w *sweeper) train(ctx context.Context, d *data.Dataset, c Cell, s train.Settings, unfinished string) (*train.Run, error) {
	finish := func(t *train.Trainer) *train.Run {
		defer t.Close()
		r := t.Train(ctx, func(r *train.Run) { w.show(c, r) })
		w.show(c, r)
		return r
	}
	options := train.Options{Threads: w.threads()}
	if earlier, err := train.Open(unfinished); err == nil && earlier.Start == s && earlier.Status != train.Diverged {
		if t, err := train.Resume(d, earlier, options); err == nil {
			// Where a divergence is rolled back to depends on where the trainer began.
			if r := finish(t); r.Status != train.Diverged {
				return r, nil
			}
		}
	}
	t, err := w.start(d, s, options)
	if err != nil {
		return nil, err
	}
	return finish(t), nil
}

// lacksLikelihood tells a cell that was measured before the sweep was ranked by likelihood.
func (s *Sweep) lacksLikelihood(r *train.Run) bool {
	return s.RankBy == ByLikelihood && r.Shape().Generates() && r.Validation != nil && r.Validation.Likelihood == nil
}

// measureAgain gives a finished cell the figures that it lacks, and keeps its weights.
func (w *sweeper) measureAgain(ctx context.Context, d *data.Dataset, c Cell) error {
	r, err := train.Open(w.path(c))
	if err != nil {
		return err
	}
	r, err = w.measure(ctx, d, r)
	if err != nil {
		return err
	}
	return r.Save(w.path(c))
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
		return w.evaluate(ctx, untrained, parts.Train, parts.Validation)
	})
	return result
}
