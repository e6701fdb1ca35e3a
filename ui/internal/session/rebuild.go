package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"kronoscope/data"
	"kronoscope/model/train"
	"kronoscope/ui/internal/jobs"
)

// ErrNoHistory refuses to rewind a run that was opened without its data.
var ErrNoHistory = errors.New("this run was opened without its data, so its earlier moments cannot be rebuilt")

// rebuilding is the last replay that was started for the sake of a run's history.
type rebuilding struct {
	task   *jobs.Task
	serial int    // of the run
	arrive func() // shows the moment that the user asked for; nil if they have moved on
	// mismatch says that it did not end on the run's weights, and told that the user has heard so.
	mismatch error
	told     bool
	// soFar holds the snapshots that the replay has made, until it ends.
	soFar *atomic.Pointer[[]*train.Run]
}

// snapshotsSoFar is [Session.Snapshots], after those of any replay in hand.
func (s *Session) snapshotsSoFar() []*train.Run {
	if r := s.rebuilding; r.serial == s.serial && r.soFar != nil {
		if replayed := r.soFar.Load(); replayed != nil {
			return slices.Concat(*replayed, s.Snapshots())
		}
	}
	return s.Snapshots()
}

// rebuild replays the run as far as its oldest moment at hand, and then calls
// arrive, unless the user has turned to something else.
func (s *Session) rebuild(oldest *train.Run, arrive func()) error {
	if s.live == nil {
		return ErrNoHistory
	}
	s.rebuilding.arrive = arrive
	if task := s.Jobs.Task(); task != nil && s.rebuilding.task == task && s.rebuilding.serial == s.serial {
		return nil
	}
	d, serial, threads := s.data, s.serial, s.Jobs.Threads()
	soFar := new(atomic.Pointer[[]*train.Run])
	s.Jobs.StartTask("Rebuilding the run's history", func(ctx context.Context, progress data.Progress) (func(), error) {
		defer soFar.Store(nil)
		watch := func(snapshots []*train.Run) { soFar.Store(&snapshots) }
		history, err := oldest.Retrain(ctx, d, train.RetrainOptions{Threads: threads, Progress: progress, Watch: watch})
		if err != nil {
			return nil, err
		}
		return func() {
			if serial != s.serial || ctx.Err() != nil {
				return
			}
			if history.Mismatch != "" {
				s.rebuilding.mismatch = fmt.Errorf("the earlier moments are only like the run's own, since %s", history.Mismatch)
			}
			s.remember(history.Snapshots)
		}, nil
	})
	s.rebuilding = rebuilding{task: s.Jobs.Task(), serial: serial, arrive: arrive, soFar: soFar}
	return nil
}

// HistoryDiffers reports whether the run's earlier moments come from a replay that was only like it.
func (s *Session) HistoryDiffers() bool {
	return s.rebuilding.serial == s.serial && s.rebuilding.mismatch != nil
}

// remember gives the trainer the run's earlier snapshots, and then shows the one that was asked for.
func (s *Session) remember(history []*train.Run) {
	live := s.live
	live.Remember(history)
	s.Jobs.Go(func() func() {
		live.Sync()
		return func() {
			if live == s.live && s.rebuilding.arrive != nil {
				s.frame = live.Latest()
				s.rebuilding.arrive()
			}
		}
	})
}
