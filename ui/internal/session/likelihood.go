package session

import (
	"context"
	"time"

	"kronoscope/model/train"
	"kronoscope/ui/internal/jobs"
)

// likelihoodWork is the measuring of the current run's likelihood curve.
type likelihoodWork struct {
	measuring jobs.Measurement[likelihoodKey, timedPoint]
	wanted    likelihoodKey
	taken     likelihoodKey // of the last point that went into a curve
	asked     bool          // since the last tick
	serial    int           // of the run that it was last asked for
}

type likelihoodKey struct {
	serial, changes int
	step            int64
	effort          int // an index into [train.Efforts]
	earlier         bool
}

type timedPoint struct {
	train.LikelihoodPoint
	took time.Duration
}

// FollowLikelihood has the subject's Likelihoods measured. Call it in every frame that shows them.
//
// The snapshot on show comes first, and then earlier ones that fill gaps in the curve. Once
// the run is paused and there are none, the snapshot on show is measured with more care.
func (s *Session) FollowLikelihood() {
	w := &s.likelihoodWork
	w.asked, w.measuring.Eager = true, true
	if s.parts == nil || s.Upscaling() {
		return
	}
	r, effort := s.nextLikelihood()
	var key likelihoodKey
	if r != nil {
		key = likelihoodKey{s.serial, len(r.Changes), r.Step, effort, r != s.Run()}
	}
	if key != w.wanted && (w.wanted.effort > 0 || w.serial != s.serial) {
		w.measuring.Cancel()
	}
	w.wanted, w.serial = key, s.serial
	s.rebuildForLikelihood()
	if r == nil {
		return
	}
	parts := s.parts
	w.measuring.Follow(s.Jobs, key, func(ctx context.Context, threads int) (timedPoint, error) {
		began := time.Now()
		p, err := r.MeasureLikelihood(ctx, parts, train.Efforts[effort], threads)
		return timedPoint{p, time.Since(began)}, err
	})
}

// nextLikelihood chooses the snapshot to measure, or nil, and the effort.
func (s *Session) nextLikelihood() (*train.Run, int) {
	// Each effort takes about ten times as long as the last, so a slow one ends the series.
	const slow = 8 * time.Second
	// A run in training gets a point when it has grown by this share, so that long runs have few.
	const growth = 1.0 / 40
	r, curve, w := s.Run(), s.likelihoods, &s.likelihoodWork
	earlier := curve.Wanted(s.snapshotsSoFar())
	p, known := curve.Of(r)
	switch {
	case !r.Shape().Generates():
		return nil, 0
	case s.frame.Playing:
		last, begun := curve.Latest(r)
		due := !begun || float64(r.Step-last.Step) > growth*float64(r.Step)
		if !due || earlier != nil && begun && curve.Sparse() && !w.taken.earlier {
			return earlier, 0
		}
		return r, 0
	case !known:
		return r, 0
	case earlier != nil:
		return earlier, 0
	case p.Chains == 0 || w.taken.serial == s.serial && w.measuring.Value.took > slow:
		return nil, 0
	}
	for effort, o := range train.Efforts {
		if o.Chains > p.Chains {
			return r, effort
		}
	}
	return nil, 0
}

// rebuildForLikelihood replays, once, a short run from a file that has too few likelihoods for a curve.
func (s *Session) rebuildForLikelihood() {
	const mostSeconds = 60
	if s.rebuilding.serial != s.serial && s.Whole().Seconds <= mostSeconds && s.LikelihoodLacksHistory() {
		_ = s.RebuildHistory() // it fails only without data
	}
}

// LikelihoodLacksHistory reports whether the run came from a file with too few likelihoods for a curve, and could be replayed now.
func (s *Session) LikelihoodLacksHistory() bool {
	idle := s.live != nil && !s.frame.Playing && s.Jobs.Task() == nil
	return idle && s.likelihoods.Sparse() && s.Whole().Shape().Generates() && s.Snapshots()[0].Step > 0
}

// RebuildHistory replays the run for the snapshots that its file lacks.
func (s *Session) RebuildHistory() error { return s.rebuild(s.Snapshots()[0], nil) }

// takeLikelihood puts a new point in the run's curve.
func (s *Session) takeLikelihood() {
	w := &s.likelihoodWork
	if s.likelihoods == nil {
		s.likelihoods = train.NewLikelihoodCurve(s.Whole())
	}
	if done := w.measuring.Of; done != w.taken && done.serial == s.serial {
		w.taken, s.likelihoods = done, s.likelihoods.With(w.measuring.Value.LikelihoodPoint)
	}
	s.likelihoods = s.likelihoods.Along(s.Whole())
	s.subject.Likelihoods = s.likelihoods
}

// stopUnlessAsked stops the measuring if nothing has shown it since the last tick.
func (w *likelihoodWork) stopUnlessAsked() {
	if !w.asked {
		w.measuring.Cancel()
	}
	w.asked = false
}

// WithLikelihoods gives a snapshot of this run the likelihoods that have been measured up to it.
func (o *openRun) WithLikelihoods(r *train.Run) *train.Run {
	if o.likelihoods == nil {
		return r
	}
	measured := *r
	measured.Likelihoods = o.likelihoods.Along(r).Points()
	return &measured
}
