package explore

import (
	"context"
	"errors"
	"os"
	"strings"

	"kronoscope/model/metric"
	"kronoscope/model/train"
)

// complete trains, measures and saves one cell. A file under the cell's name is
// always whole: an interrupted run waits under another.
func (w *sweeper) complete(ctx context.Context, c Cell, threads int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	settings, err := w.settings(w.data, c)
	if err != nil {
		return err
	}
	unfinished := strings.TrimSuffix(w.path(c), ".npz") + ".partial"
	trained, err := w.train(ctx, c, settings, unfinished, threads)
	if err != nil {
		return err
	}
	r := *trained
	if err := w.measure(ctx, &r, threads); ctx.Err() != nil {
		return errors.Join(ctx.Err(), trained.Save(unfinished))
	} else if err != nil {
		return err
	}
	if err := r.Save(w.path(c)); err != nil {
		return err
	}
	_ = os.Remove(unfinished) // there is seldom one
	return nil
}

func (w *sweeper) train(ctx context.Context, c Cell, s train.Settings, unfinished string, threads int) (*train.Run, error) {
	finish := func(t *train.Trainer) *train.Run {
		defer t.Close()
		r := t.Train(ctx, func(r *train.Run) { w.show(c, r) })
		w.show(c, r)
		return r
	}
	options := train.Options{Threads: threads}
	if earlier, err := train.Open(unfinished); err == nil && earlier.Start == s && earlier.Status != train.Diverged {
		if t, err := train.Resume(w.data, earlier, options); err == nil {
			// Where a divergence is rolled back to depends on where the trainer began.
			if r := finish(t); r.Status != train.Diverged {
				return r, nil
			}
		}
	}
	t, err := w.start(w.data, s, options)
	if err != nil {
		return nil, err
	}
	return finish(t), nil
}

// measure gives a run its figures on the test set and on validation images. A run
// that has learned from all the training images cannot be validated on any of
// them, so a twin that holds some back stands in for it.
func (w *sweeper) measure(ctx context.Context, r *train.Run, threads int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// Apart from the context's end, which the caller sees, Evaluate fails only for
	// a model that overflows. That one goes without figures.
	parts := r.Start.Split(w.data)
	r.Result, _ = r.Evaluate(ctx, parts.Train, parts.Test, threads)
	validated := r
	if r.Start.Holdout == 0 && r.Status == train.Finished {
		s := r.Start
		s.Holdout = validationShare(w.data, s)
		twin, err := w.start(w.data, s, train.Options{Threads: threads, NoCurve: true})
		if err != nil {
			return err
		}
		defer twin.Close()
		validated, parts = twin.Train(ctx, nil), s.Split(w.data)
		parts.Train = metric.Sample(parts.Train, galleryImages)
	}
	if validated.Status == train.Finished && parts.Validation != nil {
		r.Validation, _ = validated.Evaluate(ctx, parts.Train, parts.Validation, threads)
	}
	return nil
}
