package jobs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"kronoscope/data"
)

// A Task is work that the user waits for, and can cancel.
type Task struct {
	Cancel context.CancelFunc
	Saving bool // it came from [Queue.StartSave]
	ended  <-chan struct{}
	status atomic.Pointer[string]
}

// Cancelled reports whether the task has been told to stop, or has shown its result.
func (t *Task) Cancelled() bool {
	select {
	case <-t.ended:
		return true
	default:
		return false
	}
}

// Status says what the task is doing.
func (t *Task) Status() string { return *t.status.Load() }

// Task is the task in hand, or else the oldest save, or nil.
func (q *Queue) Task() *Task {
	if q.task == nil && len(q.saves) > 0 {
		return q.saves[0]
	}
	return q.task
}

// StartTask starts a task, in place of any other. Unless work fails, which is
// reported, what it returns is called during Tick, even if the context has ended by then.
func (q *Queue) StartTask(label string, work func(context.Context, data.Progress) (apply func(), err error)) *Task {
	if q.task != nil {
		q.task.Cancel()
	}
	q.task = q.start(label, work)
	return q.task
}

// StartSave starts a task that writes files. It displaces no other, and only the
// user or the queue's closing cuts it short.
func (q *Queue) StartSave(label string, work func(context.Context, data.Progress) (apply func(), err error)) *Task {
	save := q.start(label, work)
	save.Saving = true
	q.saves = append(q.saves, save)
	return save
}

func (q *Queue) start(label string, work func(context.Context, data.Progress) (apply func(), err error)) *Task {
	ctx, cancel := context.WithCancel(q.ctx)
	task := &Task{Cancel: cancel, ended: ctx.Done()}
	task.status.Store(new(label + "…"))
	progress := func(stage string, done, total int64) {
		if total > 0 {
			stage = fmt.Sprintf("%s, %d%%", stage, 100*done/total)
		}
		task.status.Store(new(label + ": " + stage))
	}
	var lag time.Duration
	if q.Lag != nil {
		lag = q.Lag()
	}
	q.Go(func() func() {
		time.Sleep(lag)
		var apply func()
		err := Try(func() (err error) {
			apply, err = work(ctx, progress)
			return err
		})
		return func() {
			defer cancel()
			if q.task == task {
				q.task = nil
			}
			q.saves = slices.DeleteFunc(q.saves, func(save *Task) bool { return save == task })
			if err != nil && ctx.Err() == nil || errors.As(err, new(*Panic)) {
				q.Report(err)
			} else if err == nil && apply != nil {
				apply()
			}
		}
	})
	return task
}
