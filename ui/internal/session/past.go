package session

import (
	"context"
	"errors"
	"slices"

	"kronoscope/model/train"
	"kronoscope/ui/internal/jobs"
)

// pastSnapshots is how many snapshots [Session.WithPast] adds.
const pastSnapshots = 40

// past is the run before the oldest snapshot that the trainer holds.
type past struct {
	jobs.Measurement[int, train.History]     // by the run's serial
	reported                             int // the serial of the last run whose mismatch was reported
}

// WithPast is [Session.Snapshots], after some from before the run was opened. To make those it
// trains the run again in the background, and it reports false until they have come.
func (s *Session) WithPast() ([]*train.Run, bool) {
	held := s.Snapshots()
	oldest, d := held[0], s.data
	if oldest.Step == 0 || d == nil {
		return held, true
	}
	s.past.Follow(s.Jobs, s.serial, func(ctx context.Context, threads int) (train.History, error) {
		return oldest.Retrain(ctx, d, train.RetrainOptions{Snapshots: pastSnapshots, Threads: threads})
	})
	if !s.past.Has(s.serial) {
		return held, false
	}
	history := s.past.Value
	if history.Mismatch != "" && s.past.reported != s.serial {
		s.past.reported = s.serial
		s.Jobs.Report(errors.New(history.Mismatch))
	}
	return slices.Concat(history.Snapshots[:max(len(history.Snapshots)-1, 0)], held), true
}

// CancelPast abandons the training that [Session.WithPast] has begun.
func (s *Session) CancelPast() { s.past.Cancel() }

// HasPast reports whether [Session.WithPast] has finished training this run again.
func (s *Session) HasPast() bool { return s.past.Has(s.serial) }
