// Package jobs does the window's work in the background. It knows nothing of Fyne.
//
// Work runs on a goroutine of its own, and returns a function that applies its
// result. [Queue.Tick] calls that function on the goroutine that owns the queue,
// so widgets and shared state need no locks. A panic in either is reported as a [Panic].
// There are five sorts of work:
//
//   - a [Task] shows its progress, can be cancelled, and gives way to the next task;
//   - a save ([Queue.StartSave]) is a task that gives way to none;
//   - a job ([Queue.StartJob]) is long, and runs beside any task;
//   - a write ([Queue.Write]) is never cut short;
//   - a [Measurement] is made again whenever its key changes.
package jobs

import (
	"context"
	"errors"
	"sync"
	"time"
)

// A Queue belongs to one goroutine, which calls [Queue.Tick] every frame.
type Queue struct {
	// Report is told of failures and warnings, during Tick.
	Report func(error)
	// Training tells measurements whether to leave most of the machine to a trainer.
	Training func() bool
	// Opening holds measurements back, which would delay the window's first picture.
	Opening bool
	// Lag, if set, says how long each task waits before it begins. Tests make loads slow with it.
	Lag func() time.Duration

	threads int
	task    *Task
	saves   []*Task
	pending int             // pieces of work whose results Tick has yet to apply
	ctx     context.Context // ends when the queue closes
	end     context.CancelFunc

	running sync.WaitGroup
	mu      sync.Mutex
	results []func()
}

// New makes a queue whose work may use so many threads.
func New(threads int) *Queue {
	q := &Queue{Report: func(error) {}, Training: func() bool { return false }, threads: threads}
	q.ctx, q.end = context.WithCancel(context.Background())
	return q
}

// Threads is how many threads work may use.
func (q *Queue) Threads() int { return q.threads }

// Go runs work in the background; every other sort of work starts here. What it
// returns, unless nil, is called during a later Tick, or by Close.
func (q *Queue) Go(work func() (apply func())) {
	q.pending++
	q.running.Go(func() {
		var apply func()
		fault := Try(func() error {
			apply = work()
			return nil
		})
		if fault != nil {
			apply = func() { q.Report(fault) }
		}
		q.mu.Lock()
		defer q.mu.Unlock()
		q.results = append(q.results, apply)
	})
}

// Tick applies the results of the work that has ended.
func (q *Queue) Tick() {
	q.mu.Lock()
	results := q.results
	q.results = nil
	q.mu.Unlock()
	for _, apply := range results {
		q.pending--
		if apply != nil {
			q.Guard(apply)
		}
	}
}

// Busy reports whether any work has yet to show its result.
func (q *Queue) Busy() bool { return q.pending > 0 }

// Write runs work that must not be cut short, such as saving a file. Then done
// is told how it went, during Tick. Close waits for it.
func (q *Queue) Write(work func() error, done func(error)) {
	q.Go(func() func() {
		err := Try(work)
		if err != nil && q.ctx.Err() != nil {
			return func() { q.Report(err) } // the window has gone
		}
		return func() { done(err) }
	})
}

// StartJob runs long work that no [Task] displaces, such as a sweep, until it ends,
// is cancelled, or the queue closes. What it returns is called during Tick.
func (q *Queue) StartJob(work func(context.Context) (apply func())) context.CancelFunc {
	ctx, cancel := context.WithCancel(q.ctx)
	q.Go(func() func() {
		defer cancel()
		apply := work(ctx)
		if q.ctx.Err() != nil {
			return nil // the window has gone
		}
		return apply
	})
	return cancel
}

// Close cancels all work but writes, and waits for it. It returns the failures
// that there is no longer a window to report.
func (q *Queue) Close() (err error) {
	q.end()
	q.running.Wait()
	q.Report = func(late error) { err = errors.Join(err, late) }
	q.Tick()
	return err
}
