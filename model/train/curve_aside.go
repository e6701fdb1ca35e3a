package train

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"
)

// aside measures a live run's curve on a snapshot while training goes on, so that the pictures do not
// stand still for it. One point is under way at most, and whatever else touches the curve collects it first.
type aside struct {
	measured func(*Run)    // is given each snapshot with its point; if nil, nothing is measured aside
	arrival  chan func()   // of the point that is under way; nil if none is
	cost     time.Duration // of the last one
}

// recordSoon is record, but in a live run the point is added by a later collect, unless the context ends first.
func (t *Trainer) recordSoon(ctx context.Context) {
	t.collect()
	if t.follow() {
		return
	}
	if t.aside.measured == nil || t.curve.fresh || t.options.NoCurve {
		t.record()
		return
	}
	r, gathered, arrival, began := t.Snapshot(), t.curve, make(chan func(), 1), time.Now()
	t.curve.restart(&t.run)
	t.aside.arrival = arrival
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				stack := debug.Stack()
				arrival <- func() { panic(fmt.Sprintf("%v\n\n%s", cause, stack)) }
			}
		}()
		r.Curve = gathered.extended(ctx, r)
		cost, whole := time.Since(began), ctx.Err() == nil
		arrival <- func() {
			if whole {
				t.run.Curve, t.aside.cost = r.Curve, cost
				t.curve.fresh = endsAt(r.Curve, t.run.Step)
				t.aside.measured(r)
			}
		}
	}()
}

// collect waits for the point that is under way, if any, and adds it to the curve.
func (t *Trainer) collect() {
	if arrival := t.aside.arrival; arrival != nil {
		t.aside.arrival = nil
		(<-arrival)()
	}
}

// pointPatience is how long a step waits for one point when the next is due. Points fall due every few steps
// at first, so a model whose points take longer gets fewer early ones, and its pictures keep moving.
const pointPatience = 30 * time.Millisecond

// collectWithin waits at most so long to collect a point, and reports whether none is left.
func (t *Trainer) collectWithin(patience time.Duration) bool {
	switch {
	case t.aside.arrival == nil || len(t.aside.arrival) > 0:
		t.collect()
	case patience > 0:
		select {
		case add := <-t.aside.arrival:
			t.aside.arrival = nil
			add()
		case <-time.After(patience):
		}
	}
	return t.aside.arrival == nil
}
