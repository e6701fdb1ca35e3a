package session

import (
	"time"

	"kronoscope/data"
	"kronoscope/model/train"
)

// waiting is the user's own run and pace, while a lesson has the window.
type waiting struct {
	current
	pace time.Duration
}

// Cue makes a lesson's run the current one, and plays it at a pace up to an
// epoch, if that lies ahead. Such a run is not kept unless the user changes it.
// The user's own is kept, and waits for [Session.Uncue].
func (s *Session) Cue(r *train.Run, d *data.Dataset, until float64, pace time.Duration) error {
	next, err := s.resume(r, d, "")
	if err != nil {
		return err
	}
	next.stored.cued, next.until = true, until
	if s.own == nil {
		s.setAside()
	}
	s.pace = pace
	next.live.PauseAt(until)
	s.replace(next, until > r.Epoch())
	return nil
}

func (s *Session) setAside() {
	if s.Upscaling() {
		s.swap()
	}
	if s.frame == nil {
		s.own = &waiting{pace: s.pace}
		return
	}
	s.Pause()
	own, latest := &waiting{s.current, s.pace}, s.Latest()
	own.caveat = nil
	s.own, s.current = own, current{}
	origin := own.stored
	s.background(func() func() {
		r := latest()
		path, _ := keep(s.folder, r, origin) // on a failure it is tried again when the run is replaced
		return func() { own.stored = storedAs(path, r) }
	})
}

// Uncue brings back the run that [Session.Cue] set aside, paused.
func (s *Session) Uncue() {
	own := s.own
	if own == nil {
		return
	}
	s.own = nil
	if s.SetPace(own.pace); own.frame != nil {
		s.replace(own.current, false)
	}
}
