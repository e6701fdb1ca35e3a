package session

import (
	"time"

	"kronoscope/data"
	"kronoscope/model/train"
)

// beforeLesson is what the user had before a lesson took the window.
type beforeLesson struct {
	own  *parkedRun // nil if there was no run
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
	if s.lesson == nil {
		s.parkOwnRun()
	}
	s.pace = pace
	next.live.PauseAt(until)
	s.replace(next, until > r.Epoch())
	return nil
}

// parkOwnRun sets the user's run aside for a lesson, and keeps it in the library.
func (s *Session) parkOwnRun() {
	s.turnTo(false)
	own := s.park()
	s.lesson = &beforeLesson{own, s.pace}
	if own == nil {
		return
	}
	own.warning = nil
	latest, origin := own.Latest(), own.stored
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
func (s *Session) InLesson() bool { return s.lesson != nil }

// EndLesson brings the user's own run back, paused.
func (s *Session) EndLesson() {
	before := s.lesson
	if before == nil {
		return
	}
	s.lesson = nil
	s.SetPace(before.pace)
	if before.own != nil {
		s.replace(s.unpark(before.own), false)
	}
}
