package explore

import (
	"time"

	"kronoscope/model/train"
)

// A stopwatch turns a trainer's seconds of wall time into seconds of its thread's processor time, since
// a long study shares the machine with other work, and may sleep with it. The goroutine must be
// locked to its thread. A nil stopwatch leaves the seconds as they are.
type stopwatch struct {
	seconds float64 // of the processor, so far
	trainer float64 // the trainer's own count at the last reading
	wall    time.Time
	thread  time.Duration
}

// restart leaves out whatever was done since the last reading.
func (s *stopwatch) restart() {
	if s != nil {
		s.wall, s.thread = time.Now(), threadTime()
	}
}

// retime returns the trainer's latest snapshot with the processor's seconds.
func (s *stopwatch) retime(r *train.Run) *train.Run {
	if s == nil {
		return r
	}
	wall, thread := s.wall, s.thread
	s.restart()
	share := 1.0
	if had, passed := s.thread-thread, s.wall.Sub(wall); had > 0 && had < passed {
		share = had.Seconds() / passed.Seconds()
	}
	s.seconds += share * max(r.Seconds-s.trainer, 0)
	s.trainer = r.Seconds
	timed := *r
	timed.Seconds = s.seconds
	return &timed
}
