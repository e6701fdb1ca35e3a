package team

import "time"

// stalls decides when the caller had better work alone. Beside a busy program, a worker
// loses its core for milliseconds in the middle of a part, and the caller can only wait
// for it. Alone, the caller moves to the core that is free. Results are the same either way.
type stalls struct {
	since     time.Time     // when the present count began
	lost      time.Duration // waiting, since then
	aloneTill time.Time
	aloneFor  time.Duration // the last spell's length
	ignored   bool          // by tests whose parts wait for one another
}

const (
	// A second thread saves under half the time, so it is not worth losing a third.
	countFor = 24 * time.Millisecond
	mostLost = countFor / 3
	// Each try at sharing again costs about mostLost, so spells alone double while they recur.
	shortestAlone = 50 * time.Millisecond
	longestAlone  = 800 * time.Millisecond
)

func (s *stalls) alone(now time.Time) bool { return now.Before(s.aloneTill) }

// note takes in a job that has just ended: how long the caller then waited, and how long
// a part of its own took. A worker may fairly be a part or two behind.
func (s *stalls) note(now time.Time, waited, part time.Duration) {
	lost := waited - 2*part - spinTime
	if lost <= 0 || s.ignored {
		return
	}
	if began := now.Add(-waited); began.Sub(s.since) > countFor {
		s.since, s.lost = began, 0
	}
	s.lost += lost
	if s.lost < mostLost {
		return
	}
	if now.Sub(s.aloneTill) > 8*countFor {
		s.aloneFor = 0
	}
	s.aloneFor = min(max(2*s.aloneFor, shortestAlone), longestAlone)
	s.aloneTill = now.Add(s.aloneFor)
}
