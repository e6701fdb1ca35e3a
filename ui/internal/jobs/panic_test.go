package jobs

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"kronoscope/data"
)

func TestAPanicInAnyWorkIsReportedWithItsStack(t *testing.T) {
	q, reports := New(1), 0
	q.Report = func(err error) {
		if p, ok := errors.AsType[*Panic](err); ok && p.Error() == "panic: broken" && strings.Contains(p.Text, "panic_test.go") {
			reports++
		}
	}
	var m Measurement[int, int]
	m.Follow(q, 1, func(context.Context, int) (int, error) { panic("broken") })
	q.Go(func() func() { return func() { panic("broken") } })
	q.Write(func() error { panic("broken") }, q.Report)
	q.StartJob(func(context.Context) func() { panic("broken") })
	q.StartTask("", func(context.Context, data.Progress) (func(), error) { panic("broken") })
	drain(q)
	if reports != 5 || q.Task() != nil {
		t.Errorf("%d were reported, and the task is %v", reports, q.Task())
	}
}

func TestNoTaskDisplacesASave(t *testing.T) {
	q, proceed, saved := New(1), make(chan struct{}), false
	save := q.StartSave("Exporting", func(ctx context.Context, _ data.Progress) (func(), error) {
		<-proceed
		return func() { saved = true }, ctx.Err()
	})
	q.StartTask("Starting", func(context.Context, data.Progress) (func(), error) { return nil, nil })
	for q.Task() != save {
		q.Tick()
		time.Sleep(time.Millisecond)
	}
	close(proceed)
	drain(q)
	if !saved || q.Task() != nil {
		t.Error("the save was cut short")
	}
}
