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
	r, err := w.measure(ctx, trained, threads)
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

// measure returns a run with its figures on the test set and, if it finished, on
// validation images. A model that overflows goes without figures.
func (w *sweeper) measure(ctx context.Context, r *train.Run, threads int) (*train.Run, error) {
	parts := r.Start.Split(w.data)
	if r.Status != train.Finished {
		parts.Validation = nil
	}
	measured, err := r.Measure(ctx, parts, threads)
	if err != nil {
		measured = new(*r)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if r.Start.Holdout == 0 && r.Status == train.Finished {
		measured.Validation, err = w.validate(ctx, r.Start, threads)
		return measured, err
	}
	return measured, nil
}

// validate scores settings that hold no images back, by a second run that does.
// The result is nil if that run diverges or overflows.
func (w *sweeper) validate(ctx context.Context, s train.Settings, threads int) (*train.Result, error) {
	s.Holdout = validationShare(w.data, s)
	t, err := w.start(w.data, s, train.Options{Threads: threads, NoCurve: true})
	if err != nil {
		return nil, err
	}
	defer t.Close()
	r, parts := t.Train(ctx, nil), s.Split(w.data)
	if r.Status != train.Finished || parts.Validation == nil {
		return nil, ctx.Err()
	}
	result, _ := r.Evaluate(ctx, metric.Sample(parts.Train, galleryImages), parts.Validation, threads)
	return result, ctx.Err()
}
