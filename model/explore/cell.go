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
		Base: w.Base, Data: d, Settings: settings, Plan: w.Plan, Stops: stops,
		Options:    train.Options{Threads: w.threads(), FewPoints: true},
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
// validation images, beside the untrained model's. A model that overflows goes without figures.
func (w *sweeper) measure(ctx context.Context, d *data.Dataset, r *train.Run) (*train.Run, error) {
	parts, measured, finished := r.Start.Split(d), *r, r.Status == train.Finished
	switch {
	case w.Brief && finished:
		parts = sampled(parts)
		measured.Validation = w.evaluate(ctx, r, briefEfforts, parts.Train, parts.Validation)[0]
	case finished:
		results := w.evaluate(ctx, r, train.Efforts[1:], parts.Train, parts.Validation, parts.Test)
		measured.Validation, measured.Result = results[0], results[1]
	case !w.Brief:
		measured.Result = w.evaluate(ctx, r, nil, parts.Train, parts.Test)[0]
	}
	if finished && measured.Validation != nil {
		measured.Validation.Untrained = w.baselines.of(d, r, func() *train.Result {
			untrained, err := r.Untrained(r.Start.Split(d).Train)
			if err != nil {
				return nil
			}
			return w.evaluate(ctx, untrained, briefEfforts, parts.Train, parts.Validation)[0]
		})
	}
	return &measured, ctx.Err()
}

// evaluate is [train.Run.Evaluate] on each set, with the likelihood if there are efforts and the sweep is
// ranked by that. The results are nil if the model overflows, or the context ends.
func (w *sweeper) evaluate(ctx context.Context, r *train.Run, efforts []effort, gallery *data.Set, sets ...*data.Set) []*train.Result {
	results, err := r.EvaluateEach(ctx, gallery, sets, w.threads())
	if err != nil {
		return make([]*train.Result, len(sets))
	}
	if efforts != nil && w.RankBy == ByLikelihood && r.Shape().Generates() {
		all, _ := likelihoods(ctx, r, gallery, sets, w.threads(), efforts...) // only the context can fail it
		for i, l := range all {
			results[i].Likelihood = l
		}
	}
	return results
}
