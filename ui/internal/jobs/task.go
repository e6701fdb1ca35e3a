package jobs

import (
	"context"
	"fmt"
	"sync/atomic"

	"kronoscope/data"
)

// A Task is work that the user waits for, and can cancel.
type Task struct {
	Cancel context.CancelFunc
	status atomic.Pointer[string]
}

// Status says what the task is doing.
func (t *Task) Status() string { return *t.status.Load() }

// Task is the task in hand, or nil.
func (q *Queue) Task() *Task { return q.task }

// StartTask starts a task, in place of any other. Unless work fails, which is
// reported, what it returns is called during Tick, even if the context has ended by then.
func (q *Queue) StartTask(label string, work func(context.Context, data.Progress) (apply func(), err error)) *Task {
	if q.task != nil {
		q.task.Cancel()
	}
	ctx, cancel := context.WithCancel(q.ctx)
	task := &Task{Cancel: cancel}
	task.status.Store(new(label + "…"))
	q.task = task
	q.Go(func() func() {
		apply, err := work(ctx, func(stage string, done, total int64) {
			if total > 0 {
				stage = fmt.Sprintf("%s, %d%%", stage, 100*done/total)
			}
			task.status.Store(new(label + ": " + stage))
		})
		return func() {
			defer cancel()
			if q.task == task {
				q.task = nil
			}
			if err != nil && ctx.Err() == nil {
				q.Report(err)
			} else if err == nil && apply != nil {
				apply()
			}
		}
	})
	return task
}
