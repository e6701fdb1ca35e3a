package train

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"

	"kronoscope/data"
)

// Start hands the trainer to a new goroutine, paused and at full pace. Close the
// result after use, not the trainer.
func Start(t *Trainer) *Live {
	l := newLive(t.memory)
	l.t = t
	l.publish()
	go l.own(l.loop)
	return l
}

// StartAt is [Resume] and [Start] for a caller that must not wait: the trainer is
// made on the new goroutine. The first frame shows r, after those snapshots of
// history that are older.
func StartAt(d *data.Dataset, r *Run, history []*Run, o Options) (*Live, error) {
	if err := cmp.Or(r.Check(d), r.checkWhole()); err != nil {
		return nil, err
	}
	l := newLive(memoryCheck{d.All, o.Threads})
	l.history = slices.DeleteFunc(slices.Clone(history), func(earlier *Run) bool { return earlier.Step >= r.Step })
	l.history = bounded(append(l.history, r))
	l.latest.Store(&Frame{Run: r, History: slices.Clip(l.history)})
	go l.own(func() {
		t, err := Resume(d, r, o)
		if err != nil {
			l.fail(err)
			return
		}
		l.t = t
		l.loop()
	})
	return l, nil
}

func newLive(m memoryCheck) *Live {
	l := &Live{memory: m, wake: make(chan struct{}, 1), done: make(chan struct{})}
	l.single.renew()
	l.played.renew()
	return l
}

// own is the goroutine that owns the trainer. A panic ends it, and not the program,
// so that the last frame can still be saved.
func (l *Live) own(work func()) {
	defer close(l.done)
	defer func() {
		if cause := recover(); cause != nil {
			l.fail(fmt.Errorf("panic: %v\n\n%s", cause, debug.Stack()))
		}
	}()
	work()
}

func (l *Live) fail(err error) {
	last := l.Latest()
	l.latest.Store(&Frame{Run: last.Run, History: last.History, Fault: err})
}

// stepContext lets other goroutines abandon steps.
type stepContext struct {
	ctx     context.Context
	abandon context.CancelFunc
}

func (s *stepContext) renew() { s.ctx, s.abandon = context.WithCancel(context.Background()) }
