package train

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Live runs a trainer in a goroutine of its own. Commands are queued and applied
// between batches, and [Live.Latest] returns what was last published, so neither
// side waits for the other. All methods are safe for concurrent use.
type Live struct {
	mu      sync.Mutex
	pending []command
	// single is for the steps that Step asks for, and played for all others.
	single, played stepContext
	wake           chan struct{}
	done           chan struct{}
	latest         atomic.Pointer[Frame]
	memory         memoryCheck

	// Only the goroutine touches these.
	t                   *Trainer
	playing, closed     bool
	pace                time.Duration
	pacer               pacer
	pauseAt             int64     // the value of Seen at which to pause; 0 for none
	due                 time.Time // of the next step, at this pace
	published, measured time.Time
	history             []*Run
	speed               rateMeter
	waiting             []chan struct{} // calls of Sync
}

// Frame is what a live trainer publishes. It is immutable.
type Frame struct {
	Run     *Run
	Playing bool
	Speed   float64 // images a second of wall time, lately; 0 when paused
	// History holds snapshots from along the run, oldest first, to look at or to
	// resume. It is thinned as it grows, to a bounded size in memory.
	History []*Run
	// Fault, unless nil, is a panic that has ended the trainer. Run is what it last published.
	Fault error
}

type command struct {
	key string // a later command with the same key replaces this one; "" for none
	do  func()
}

const (
	publishEvery = 20 * time.Millisecond
	measureEvery = 80 * time.Millisecond
	longestWait  = 500 * time.Millisecond // between steps, at the slowest pace
)

// Latest returns the newest frame. The pointer changes whenever anything has.
func (l *Live) Latest() *Frame { return l.latest.Load() }

// Play trains until the run finishes or diverges.
func (l *Live) Play() { l.send("", func() { l.playing, l.due = true, time.Now() }) }

// Pause stops playing. The batch in hand is abandoned, which leaves no trace.
func (l *Live) Pause() { l.sendNow("", func() { l.playing = false }) }

// Interrupt pauses, and also abandons the steps that [Live.Step] has asked for.
func (l *Live) Interrupt() {
	l.mu.Lock()
	l.single.abandon()
	l.single.renew()
	l.mu.Unlock()
	l.Pause()
}

// PauseAt arranges for one pause, after the batch that completes so many epochs,
// which may be a fraction.
func (l *Live) PauseAt(epoch float64) {
	l.send("", func() { l.pauseAt = int64(math.Round(epoch * float64(l.t.run.Data.Train))) })
}

// Step pauses, and learns from one batch.
func (l *Live) Step() {
	l.mu.Lock()
	ctx := l.single.ctx
	l.mu.Unlock()
	l.sendNow("", func() {
		l.playing = false
		l.t.step(ctx)
		l.t.rejoin()
	})
}

// SetPace slows training so that the whole run would take about so long. The steps
// in which most is learned get more of the time. 0 is full speed.
func (l *Live) SetPace(whole time.Duration) {
	l.send("pace", func() { l.pace, l.due = whole, time.Now() })
}

// Set checks a change of a live setting, and queues it.
func (l *Live) Set(name, value string) error {
	c := Choice{name, value}
	if err := l.memory.allows(l.Latest().Run, c); err != nil {
		return err
	}
	l.sendNow("set "+name, func() {
		l.t.curve.repeated = nil
		// Only an end that the run has passed since the check can be refused now.
		if l.t.Set(name, value) != nil {
			l.playing = false
		}
	})
	return nil
}

// Sync waits until the commands sent so far have taken effect, and returns the
// frame that shows them.
func (l *Live) Sync() *Frame {
	applied := make(chan struct{})
	l.send("", func() { l.waiting = append(l.waiting, applied) })
	select {
	case <-applied:
	case <-l.done:
	}
	return l.Latest()
}

// Remember adds to the history those of the snapshots that are older than all of
// it. They must be from this same run, oldest first.
func (l *Live) Remember(earlier []*Run) {
	l.send("", func() {
		older := slices.DeleteFunc(slices.Clone(earlier), func(r *Run) bool {
			return len(l.history) > 0 && r.Step >= l.history[0].Step
		})
		l.history = bounded(append(older, l.history...))
	})
}

// Repeat tells the trainer that it is repeating a run from one of its snapshots. It then takes the curve's points
// from that run: they fall partly by the clock, so new ones would catch an oscillation at other phases.
// It also ends on that run's weights. A change of a setting ends the repeat.
func (l *Live) Repeat(r *Run) {
	l.send("", func() {
		l.t.collect()
		l.t.curve.repeated = r
	})
}

// Close applies what is queued, ends the goroutine, and returns the run as it
// then stands.
func (l *Live) Close() *Run {
	l.sendNow("", func() { l.playing, l.closed = false, true })
	<-l.done
	return l.Latest().Run
}

func (l *Live) send(key string, do func()) { l.queue(command{key, do}, false) }

// sendNow sends a command that does not wait for the batch that is being played.
func (l *Live) sendNow(key string, do func()) { l.queue(command{key, do}, true) }

func (l *Live) queue(c command, urgent bool) {
	l.mu.Lock()
	if urgent {
		l.played.abandon()
	}
	if last := len(l.pending) - 1; c.key != "" && last >= 0 && l.pending[last].key == c.key {
		l.pending = l.pending[:last] // a dragged slider outruns a resize
	}
	l.pending = append(l.pending, c)
	l.mu.Unlock()
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

func (l *Live) loop() {
	defer l.t.Close()
	l.t.background.onPoint = l.remember
	timer := time.NewTimer(time.Hour)
	defer timer.Stop()
	for !l.closed {
		if l.wait(timer) {
			l.runCommands()
		} else {
			l.advance()
		}
	}
}

// wait returns true when commands have come, and false when a step is due.
func (l *Live) wait(timer *time.Timer) bool {
	if !l.playing {
		<-l.wake
		return true
	}
	if early := time.Until(l.due); l.pace > 0 && early > time.Millisecond {
		timer.Reset(early)
		select {
		case <-l.wake:
			return true
		case <-timer.C:
			return false
		}
	}
	select {
	case <-l.wake:
		return true
	default:
		return false
	}
}

func (l *Live) runCommands() {
	l.mu.Lock()
	commands := l.pending
	l.pending = nil
	l.played.renew()
	l.mu.Unlock()
	for _, c := range commands {
		c.do()
	}
	if l.playing && !l.closed {
		l.playing = l.t.run.Status != Finished
		if l.playing && l.t.run.Trouble != nil {
			l.t.run.Trouble = nil // it is being tried again
			l.t.settle()
		}
	} else {
		l.playing = false
		l.t.record()
	}
	l.publish()
	for _, applied := range l.waiting {
		close(applied)
	}
	l.waiting = nil
}

func (l *Live) advance() {
	before := l.t.run.Seen
	l.playing = l.t.step(l.played.ctx)
	l.t.follow()
	l.t.rejoin()
	now, r := time.Now(), &l.t.run
	if before < l.pauseAt && r.Seen >= l.pauseAt {
		l.playing, l.pauseAt = false, 0
		l.t.record()
		l.publish()
		return
	}
	if wait := l.pacer.share(r, before) * float64(l.pace); wait > 0 {
		if behind := now.Add(-50 * time.Millisecond); l.due.Before(behind) {
			l.due = behind
		}
		l.due = l.due.Add(min(time.Duration(wait), longestWait))
	}
	// Extra points keep the curve moving, for a tenth of the time at most. They give way to a knob.
	if !l.t.collectWithin(0) {
		l.measured = now
	} else if l.playing && now.Sub(l.measured) >= max(measureEvery, 10*l.t.background.cost) {
		l.t.recordSoon(l.played.ctx)
		l.measured = now
	}
	if !l.playing || now.Sub(l.published) >= publishEvery || r.BalancesNext() {
		l.publish()
	} else if l.t.curve.fresh {
		l.remember(l.t.Snapshot())
	}
}

func (l *Live) publish() {
	r, now := l.t.Snapshot(), time.Now()
	l.remember(r)
	l.latest.Store(&Frame{Run: r, Playing: l.playing, Speed: l.speed.read(now, r.Seen, l.playing), History: slices.Clip(l.history)})
	l.published = now
}

// rateMeter averages the rate of progress over half a second or so.
type rateMeter struct {
	since time.Time
	seen  int64
	speed float64
}

func (s *rateMeter) read(now time.Time, seen int64, playing bool) float64 {
	switch elapsed := now.Sub(s.since); {
	case !playing:
		*s = rateMeter{}
	case s.since.IsZero() || seen < s.seen:
		s.since, s.seen = now, seen
	case elapsed >= 500*time.Millisecond:
		*s = rateMeter{now, seen, float64(seen-s.seen) / elapsed.Seconds()}
	}
	return s.speed
}
