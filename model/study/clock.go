package study

import (
	"time"

	"kronoscope/model/train"
)

// A clock turns a trainer's seconds, which go by the wall, into those that its
// thread had the processor for. A long study shares the machine with other
// work, and may sleep with it. The goroutine must be locked to its thread.
type clock struct {
	seconds float64 // of the processor, so far
	trainer float64 // the trainer's own count at the last reading
	wall    time.Time
	thread  time.Duration
}

func startClock(r *train.Run) *clock { return &clock{seconds: r.Seconds, trainer: r.Seconds} }

// resume leaves out whatever was done since the last reading.
func (c *clock) resume() { c.wall, c.thread = time.Now(), threadTime() }

// retime returns a copy of the trainer's latest snapshot, with the processor's seconds.
func (c *clock) retime(r *train.Run) *train.Run {
	wall, thread := c.wall, c.thread
	c.resume()
	share := 1.0
	if had, passed := c.thread-thread, c.wall.Sub(wall); had > 0 && had < passed {
		share = had.Seconds() / passed.Seconds()
	}
	c.seconds += share * max(r.Seconds-c.trainer, 0)
	c.trainer = r.Seconds
	timed := *r
	timed.Seconds = c.seconds
	return &timed
}
