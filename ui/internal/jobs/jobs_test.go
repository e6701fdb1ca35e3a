package jobs

import (
	"context"
	"errors"
	"testing"

	"kronoscope/data"
)

// drain waits for the work in hand, and applies its results.
func drain(q *Queue) {
	q.running.Wait()
	q.Tick()
}

func TestAMeasurementRunsOneAtATimeAndCatchesUpRace(t *testing.T) {
	q := New(1)
	var m Measurement[int, int]
	release, runs := make(chan struct{}), 0
	follow := func(key int) {
		m.Follow(q, key, func(context.Context, int) (int, error) {
			<-release
			runs++
			return key * key, nil
		})
	}
	for key := range 5 {
		follow(key)
	}
	close(release)
	for range 3 {
		drain(q)
		follow(4)
	}
	if !m.Has(4) || m.Value != 16 || runs != 2 {
		t.Errorf("%d for key %d after %d runs", m.Value, m.Of, runs)
	}
}

func TestATaskDisplacesATaskButNoJob(t *testing.T) {
	q := New(1)
	q.Report = func(err error) { t.Errorf("reported %v", err) }
	release, jobErr := make(chan struct{}), errors.New("the job never ended")
	q.StartJob(func(ctx context.Context) func() {
		<-release
		err := ctx.Err()
		return func() { jobErr = err }
	})
	q.StartTask("First", func(ctx context.Context, _ data.Progress) (func(), error) {
		<-ctx.Done()
		return nil, ctx.Err()
	})
	second := q.StartTask("Second", func(_ context.Context, progress data.Progress) (func(), error) {
		progress("reading", 1, 4)
		return nil, nil
	})
	close(release)
	drain(q)
	if second.Status() != "Second: reading, 25%" || jobErr != nil || q.Task() != nil || q.Busy() {
		t.Errorf("the task says %q, and the job %v", second.Status(), jobErr)
	}
}

func TestCloseWaitsForAWriteAndReturnsItsFailure(t *testing.T) {
	q, full := New(1), errors.New("the disk is full")
	q.Write(func() error {
		<-q.ctx.Done()
		return full
	}, func(error) { t.Error("a window that has gone was told") })
	if err := q.Close(); !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
}
