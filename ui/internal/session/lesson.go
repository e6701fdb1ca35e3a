package session

import (
	"time"

	"kronoscope/data"
	"kronoscope/model/train"
)

// ownRun is the user's own run and pace, while a lesson has the window.
type ownRun struct {
	openRun
	pace time.Duration
}

// PlayLesson makes a lesson's run the current one, and plays it at a pace up to an
// epoch, if that lies ahead. Such a run is not kept unless the user changes it.
// The user's own is kept, and waits for [Session.EndLesson].
func (s *Session) PlayLesson(r *train.Run, d *data.Dataset, until float64, pace time.Duration) error {
	live, err := train.StartAt(d, r, nil, s.trainer)
	if err != nil {
		return err
	}
	next := openRun{data: d, parts: new(r.Settings.Split(d)), live: live, frame: live.Latest(), stored: storedAs("", r)}
	next.stored.ofLesson, next.until = true, until
	if s.own == nil {
		s.holdOwnRun()
	}
	s.pace = pace
	next.live.PauseAt(until)
	s.replace(next, until > r.Epoch())
	return nil
}

func (s *Session) holdOwnRun() {
	if s.Upscaling() {
		s.swap()
	}
	if s.frame == nil {
		s.own = &ownRun{pace: s.pace}
		return
	}
	s.Pause()
	own, latest := &ownRun{s.openRun, s.pace}, s.Latest()
	own.caveat = nil
	s.own, s.openRun = own, openRun{}
	origin := own.stored
	s.Jobs.Go(func() func() {
		r := latest()
		path, _ := keep(s.folder, r, origin) // on a failure it is tried again when the run is replaced
		return func() {
			if !origin.untouched {
				own.stored = storedAs(path, r)
			}
		}
	})
}

// InLesson reports whether a lesson has the window.
func (s *Session) InLesson() bool { return s.own != nil }

// EndLesson brings the user's own run back, paused.
func (s *Session) EndLesson() {
	own := s.own
	if own == nil {
		return
	}
	s.own = nil
	s.SetPace(own.pace)
	if own.frame != nil {
		s.replace(own.openRun, false)
	}
}
