package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"kronoscope/data"
	"kronoscope/model"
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
	d, serial, options := s.data, s.serial, train.Options{Threads: s.Jobs.Threads()}
	s.Jobs.StartTask("Rebuilding the run's history", func(ctx context.Context, progress data.Progress) (func(), error) {
		replayed, err := replay(ctx, d, oldest, options, progress)
		if err != nil {
			return nil, err
		}
		return func() {
			if serial != s.serial || ctx.Err() != nil {
				return
			}
			if !sameWeights(replayed.Run.Model, oldest.Model) {
				s.Jobs.Report(errors.New("the replay did not end on exactly the saved weights, as happens on another kind of processor, so the earlier moments are only like the run's own"))
			}
			s.remember(replayed.History)
		}, nil
	})
	s.rebuilding.task, s.rebuilding.serial = s.Jobs.Task(), serial
	return nil
}

// remember gives the trainer the run's earlier moments, and then shows the one that was asked for.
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

func replay(ctx context.Context, d *data.Dataset, r *train.Run, o train.Options, progress data.Progress) (*train.Frame, error) {
	t, err := train.Replay(d, r, o)
	if err != nil {
		return nil, err
	}
	live := train.Start(t)
	defer live.Close()
	live.Follow(r.Curve)
	live.Play()
	frame := live.Sync()
	for ; frame.Playing; frame = live.Latest() {
		progress("replaying", frame.Run.Seen, r.Seen)
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
	if frame.Run.Seen < r.Seen {
		return nil, fmt.Errorf("the run's history cannot be rebuilt: its replay diverged in epoch %.3g", frame.Run.Epoch())
	}
	return frame, nil
}

func sameWeights(a, b *model.Model) bool {
	return slices.EqualFunc(a.Arrays(), b.Arrays(), func(x, y model.Array) bool { return slices.Equal(x.Values, y.Values) })
}
