package jobs

import (
	"context"
	"time"
)

// A Measurement is a slow figure that follows a changing key, such as a
// moment of a run. It runs one piece of work at a time, and while the model trains it
// rests between them, so that training keeps most of the machine. The zero value is ready.
type Measurement[K comparable, V any] struct {
	// Value is the latest result, and Of the key that it is for.
	Value V
	Of    K
	// Eager shortens the rests to the length of the work, for a figure that the user is watching.
	Eager bool

	known  bool
	rested time.Time
	cancel context.CancelFunc // of the work in hand
}

// Follow starts work for the key if that is needed and due. Call it every frame.
func (m *Measurement[K, V]) Follow(q *Queue, key K, work func(ctx context.Context, threads int) (V, error)) {
	const leastRest = 150 * time.Millisecond
	restPerWork := time.Duration(4)
	if m.Eager {
		restPerWork = 1
	}
	training := q.Training()
	if q.Opening || m.cancel != nil || m.Has(key) || training && time.Now().Before(m.rested) {
		return
	}
	threads := q.threads
	if training {
		threads = 1
	}
	ctx, cancel := context.WithCancel(q.ctx)
	m.cancel = cancel
	q.Go(func() func() {
		began := time.Now()
		value, err := work(ctx, threads)
		rested := time.Now().Add(max(leastRest, restPerWork*time.Since(began)))
		return func() {
			if ctx.Err() != nil {
				return
			}
			m.Cancel()
			m.Value, m.Of, m.known, m.rested = value, key, true, rested
			if err != nil {
				q.Report(err)
			}
		}
	})
}

// Has reports whether Value is for this key.
func (m *Measurement[K, V]) Has(key K) bool { return m.known && m.Of == key }

// Cancel abandons the work in hand, and lets the next start at once.
func (m *Measurement[K, V]) Cancel() {
	if m.cancel != nil {
		m.cancel()
	}
	m.cancel, m.rested = nil, time.Time{}
}
