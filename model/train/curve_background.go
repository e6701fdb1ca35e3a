package train

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"
)

// background measures a point of a live run's curve on a snapshot while training goes on, so that the window's
// pictures do not stand still. At most one point is pending, and whatever else touches the curve collects it first.
type background struct {
	onPoint func(*Run)    // is given each snapshot with its point; if nil, points are measured between steps
	pending chan func()   // delivers the function that adds the point; nil if none is pending
	cost    time.Duration // of the last point
}

// recordSoon is record, but in a live run the point is added by a later collect, unless the context ends first.
func (t *Trainer) recordSoon(ctx context.Context) {
	t.collect()
	if t.follow() {
		return
	}
	if t.background.onPoint == nil || t.curve.fresh || t.options.NoCurve {
		t.record()
		return
	}
	r, gathered, pending, began := t.Snapshot(), t.curve, make(chan func(), 1), time.Now()
	t.curve.restart(&t.run)
	t.background.pending = pending
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				stack := debug.Stack()
				pending <- func() { panic(fmt.Sprintf("%v\n\n%s", cause, stack)) }
			}
		}()
		r.Curve = gathered.extended(ctx, r)
		cost, whole := time.Since(began), ctx.Err() == nil
		pending <- func() {
			if whole {
				t.run.Curve, t.background.cost = r.Curve, cost
				t.curve.fresh = endsAt(r.Curve, t.run.Step)
				t.background.onPoint(r)
			}
		}
	}()
}

// collect waits for the point that is under way, if any, and adds it to the curve.
func (t *Trainer) collect() {
	if pending := t.background.pending; pending != nil {
		t.background.pending = nil
		(<-pending)()
	}
}

// pointPatience is how long a step waits for one point when the next is due. Points fall due every few steps
// at first, so a model whose points take longer gets fewer early ones, and its pictures keep moving.
const pointPatience = 30 * time.Millisecond

// collectWithin waits at most so long to collect a point, and reports whether none is left.
func (t *Trainer) collectWithin(patience time.Duration) bool {
	switch {
	case t.background.pending == nil || len(t.background.pending) > 0:
		t.collect()
	case patience > 0:
		select {
		case add := <-t.background.pending:
			t.background.pending = nil
			add()
		case <-time.After(patience):
		}
	}
	return t.background.pending == nil
}
