package explore

import (
	"context"
	"strings"

	"kronoscope/data"
	"kronoscope/model/metric"
	"kronoscope/model/train"
)

// complete trains, measures and saves one cell, or gives a finished one the figures that it lacks. The cells of a
// grid have no early stop. A file under the cell's name is always whole: the checkpoint has another.
func (w *sweeper) complete(ctx context.Context, c Cell, early *earlyStop) error {
	d, err := w.dataOf(w.data, c)
	if err != nil {
		return err
	}
	save := func(r *train.Run) error {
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
		return save(r)
	}
	settings, err := w.settings(d, c)
	if err != nil {
		return err
	}
	stops := early.stops(settings)
	return Training{
		Data: d, Settings: settings, Plan: w.Plan, Options: train.Options{Threads: w.threads()}, Stops: stops,
		Checkpoint: strings.TrimSuffix(w.path(c), ".npz") + ".partial",
		Watch:      func(r *train.Run) { w.show(c, r) },
		Finish: func(stop int, r *train.Run) error {
			if stop < len(stops)-1 && r.Status != train.Diverged {
				if err := early.judge(ctx, d, r); err != nil || !early.trial.Stopped {
					return err
				}
			}
			if err := save(r); err != nil {
				return err
			}
			return errEnough
		},
	}.Run(ctx)
}

// lacksLikelihood reports whether a cell was measured before the sweep was ranked by likelihood.
func (s *Sweep) lacksLikelihood(r *train.Run) bool {
	return s.RankBy == ByLikelihood && r.Shape().Generates() && r.Validation != nil && r.Validation.Likelihood == nil
}

// sampled returns as many training and validation images as a brief measurement takes.
func sampled(parts train.Parts) train.Parts {
	const gallery, validation = 5000, 1000
	parts.Train, parts.Validation = metric.Sample(parts.Train.Labelled(), gallery), metric.Sample(parts.Validation, validation)
	return parts
}

// measure returns a run with its figures on the test set and, if it finished, on
// validation images. A model that overflows goes without figures.
func (w *sweeper) measure(ctx context.Context, d *data.Dataset, r *train.Run) (*train.Run, error) {
	parts, measured, efforts := r.Start.Split(d), *r, train.Efforts[1:]
	if w.Brief {
		parts, efforts = sampled(parts), briefEfforts
	} else {
		measured.Result = w.evaluate(ctx, r, parts.Train, parts.Test, efforts)
	}
	if r.Status == train.Finished {
		measured.Validation = w.validate(ctx, d, r, parts, efforts)
	}
	return &measured, ctx.Err()
}

// evaluate is [train.Run.Evaluate], with the likelihood if the sweep is ranked by
// that. The result is nil if the model overflows, or the context ends.
func (w *sweeper) evaluate(ctx context.Context, r *train.Run, gallery, images *data.Set, efforts []effort) *train.Result {
	result, err := r.Evaluate(ctx, gallery, images, w.threads())
	if err == nil && w.RankBy == ByLikelihood && r.Status == train.Finished && r.Shape().Generates() {
		result.Likelihood, _ = likelihood(ctx, r, gallery, images, w.threads(), efforts...) // only the context can fail it
	}
	return result
}

// validate measures a run on its validation images, beside the untrained model.
func (w *sweeper) validate(ctx context.Context, d *data.Dataset, r *train.Run, parts train.Parts, efforts []effort) *train.Result {
	result := w.evaluate(ctx, r, parts.Train, parts.Validation, efforts)
	if result == nil {
		return nil
	}
	result.Untrained = w.baselines.of(d, r, func() *train.Result {
		untrained, err := r.Untrained(r.Start.Split(d).Train)
		if err != nil {
			return nil
		}
		untrained.Status = train.Finished // so that its likelihood is measured too
		return w.evaluate(ctx, untrained, parts.Train, parts.Validation, briefEfforts)
	})
	return result
}
