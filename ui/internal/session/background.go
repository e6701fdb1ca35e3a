package session

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"kronoscope/data"
)

// background runs work beside the window. What it returns, unless nil, is called during a later Tick.
func (s *Session) background(work func() (apply func())) {
	s.working++
	s.work.Go(func() {
		apply := work()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.results = append(s.results, apply)
	})
}

func (s *Session) applyResults() {
	s.mu.Lock()
	results := s.results
	s.results = nil
	s.mu.Unlock()
	for _, apply := range results {
		if s.working--; apply != nil {
			apply()
		}
	}
}

// Busy reports whether any work in the background has yet to show.
func (s *Session) Busy() bool { return s.working > 0 }

// Write runs work that must not be cut short, such as saving a file, in the
// background. Then done is told how it went, during Tick. Close waits for it.
func (s *Session) Write(work func() error, done func(error)) {
	s.background(func() func() {
		err := work()
		if err != nil && s.ctx.Err() != nil {
			return func() { s.Report(err) } // the window has gone
		}
		return func() { done(err) }
	})
}

// A Task is work that the user waits for, and can cancel.
type Task struct {
	Cancel context.CancelFunc
	status atomic.Pointer[string]
}

// Status says what the task is doing.
func (t *Task) Status() string { return *t.status.Load() }

// Task is the task in hand, or nil.
func (s *Session) Task() *Task { return s.task }

// Do starts a task, in place of any other. Unless work fails, which is
// reported, what it returns is called during Tick, even if the context has ended by then.
func (s *Session) Do(label string, work func(context.Context, data.Progress) (apply func(), err error)) {
	if s.task != nil {
		s.task.Cancel()
	}
	ctx, cancel := context.WithCancel(s.ctx)
	task := &Task{Cancel: cancel}
	task.status.Store(new(label + "…"))
	s.task = task
	s.background(func() func() {
		apply, err := work(ctx, func(stage string, done, total int64) {
			if total > 0 {
				stage = fmt.Sprintf("%s, %d%%", stage, 100*done/total)
			}
			task.status.Store(new(label + ": " + stage))
		})
		return func() {
			defer cancel()
			if s.task == task {
				s.task = nil
			}
			if err != nil && ctx.Err() == nil {
				s.Report(err)
			} else if err == nil && apply != nil {
				apply()
			}
		}
	})
}

// A Measurement is a slow figure that follows a changing key, such as a
// [Moment]. It runs one piece of work at a time, and while the model trains it
// rests between them, so that training keeps most of the machine. The zero value is ready.
type Measurement[K comparable, V any] struct {
	// Value is the latest result, and Of the key that it is for.
	Value V
	Of    K

	known  bool
	rested time.Time
	cancel context.CancelFunc // of the work in hand
}

// Follow starts work for the key if that is needed and due. Call it every frame.
func (m *Measurement[K, V]) Follow(s *Session, key K, work func(ctx context.Context, threads int) (V, error)) {
	const restPerWork, leastRest = 4, 150 * time.Millisecond
	playing := s.frame.Playing
	if m.cancel != nil || m.Has(key) || playing && time.Now().Before(m.rested) {
		return
	}
	threads := s.threads
	if playing {
		threads = 1
	}
	ctx, cancel := context.WithCancel(s.ctx)
	m.cancel = cancel
	s.background(func() func() {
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
				s.Report(err)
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
