package explore

import (
	"context"
	"math"
	"slices"
	"strconv"
	"time"

	"kronoscope/data"
	"kronoscope/model/metric"
	"kronoscope/model/train"
)

// Tune does a [Search], and then trains the winner for
// as many of its epochs as fit. Enough of the budget is left over to measure the
// run on the test set. Any shortening is among the run's changes, so it replays.
//
// If the context ends, the run is returned as it stands, with no error.
func Tune(ctx context.Context, d *data.Dataset, recipe Recipe, o TuneOptions) (Tuning, *train.Run, error) {
	end := clock(o.Now).now().Add(scale(o.Budget, 0.96) - 100*time.Millisecond)
	s, err := newSearch(d, recipe, o)
	if err != nil {
		return Tuning{}, nil, err
	}
	s.run(ctx, func() time.Time {
		// The search gets what the winner will not need, within reason.
		images := s.defaults.Split(d).Train.Len()
		steps := float64(s.defaults.Epochs) * math.Ceil(float64(images)/float64(s.defaults.Batch))
		left := s.clock.until(end).Seconds()
		spare := 0.9*left - 1.2*steps*s.pace.step.Seconds()
		return s.clock.now().Add(scale(time.Second, min(max(spare, 0.35*left), 0.6*left)))
	})
	t, err := s.start(d, s.found.Winner, train.Options{Threads: o.Threads})
	if err != nil {
		return Tuning{}, nil, err
	}
	defer t.Close()
	return s.found, s.finish(ctx, t, end), nil
}

// finish trains the winner, and leaves time before the end to measure it.
func (s *search) finish(ctx context.Context, t *train.Trainer, end time.Time) *train.Run {
	const retries = 3
	// How long 1-NN takes depends on the features, so it is timed on some that have been learned.
	warming, cancel := s.clock.withTimeout(ctx, s.clock.until(end)/10)
	defer cancel()
	r := t.Train(warming, nil)
	if r.Status != train.Finished {
		end = end.Add(-s.measuringTime(ctx, r, s.clock.until(end)/3))
	}
	timed, cancel := s.clock.withDeadline(ctx, end)
	defer cancel()
	for range retries {
		if r.Status == train.Diverged && !s.applyRemedy(t, r.Trouble) {
			break
		}
		r = epochLimiter{t, s.clock, s.clock.now(), end, r.Epoch()}.train(timed)
	}
	if r.Status == train.Interrupted && ctx.Err() == nil {
		r.Status = train.Finished // as a replay of it would be
	}
	return r
}

// applyRemedy applies the remedy for a divergence, unless that would undo a choice of the user's.
func (s *search) applyRemedy(t *train.Trainer, trouble *train.Trouble) bool {
	if slices.ContainsFunc(trouble.Remedy, func(c train.Choice) bool { return s.gives(c.Name) }) {
		return false
	}
	return !slices.ContainsFunc(trouble.Remedy, func(c train.Choice) bool { return t.Set(c.Name, c.Value) != nil })
}

// measuringTime estimates, generously, how long the run's final measurement will
// take. It times a part of one, with validation images in place of test images.
func (s *search) measuringTime(ctx context.Context, r *train.Run, limit time.Duration) time.Duration {
	const margin = 1.5
	parts := r.Settings.Split(s.data)
	ctx, cancel := s.clock.withTimeout(ctx, limit)
	defer cancel()
	timed := func(queries *data.Set) time.Duration {
		began := s.clock.now()
		_, _ = r.Evaluate(ctx, parts.Train, queries, s.options.Threads)
		return s.clock.since(began)
	}
	some := metric.Sample(s.validation, max(parts.Test.Len()/8, 1))
	fixed, part := timed(metric.Sample(some, 1)), timed(some)
	if ctx.Err() != nil {
		return 2 * limit
	}
	each := max(part-fixed, part/4) / time.Duration(some.Len())
	total := fixed + each*time.Duration(parts.Test.Len())
	if parts.Validation != nil {
		total += fixed + each*time.Duration(parts.Validation.Len())
	}
	return scale(total, margin)
}

// epochLimiter lowers a run's number of epochs to what there is time for.
type epochLimiter struct {
	t          *train.Trainer
	clock      clock
	began, end time.Time
	first      float64 // the epoch when it began
}

// train is [train.Trainer.Train], with a look at the time ten times a second.
func (f epochLimiter) train(ctx context.Context) *train.Run {
	looked := f.began
	for ctx.Err() == nil && f.t.Step() {
		if f.clock.since(looked) > 100*time.Millisecond {
			f.limit(f.t.Snapshot())
			looked = f.clock.now()
		}
	}
	// With a context that has ended, Train only completes the curve.
	ended, cancel := context.WithCancel(ctx)
	cancel()
	return f.t.Train(ended, nil)
}

func (f epochLimiter) limit(r *train.Run) {
	const lastMoment = 300 * time.Millisecond
	spent, left := f.clock.since(f.began), f.clock.until(f.end)
	perSecond := (r.Epoch() - f.first) / spent.Seconds()
	reach := r.Epoch() + perSecond*left.Seconds()
	// Balancing takes about half as long as the run, and cannot be cut short, so it is the first to go.
	if r.Settings.Balance > 0 && reach < 1.5*float64(r.Settings.Epochs) && spent >= left/5 {
		_ = f.t.Set(train.Balance.Name, "0") // it is always accepted
	}
	if reach >= float64(r.Settings.Epochs) {
		return
	}
	// A constant rate can stop at any epoch. A falling one must be told well ahead,
	// so as to reach zero.
	epochs := math.Ceil(r.Epoch())
	if r.Rate() != r.Settings.Rate {
		if spent < left/5 {
			return
		}
		epochs = max(epochs, math.Floor(r.Epoch()+0.9*(reach-r.Epoch())))
	} else if reach-perSecond*lastMoment.Seconds() >= epochs+1 {
		return
	}
	_ = f.t.Set(train.Epochs.Name, strconv.Itoa(int(epochs))) // it is no earlier than now, so it is accepted
}
