package team

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// tally has no synchronisation of its own, so the race detector sees any that a team lacks.
type tally []int

func (t *tally) Do(part, _ int) { (*t)[part]++ }

type jobFunc func(part, thread int)

func (f jobFunc) Do(part, thread int) { f(part, thread) }

func withCores(t *testing.T, cores int) {
	before := runtime.GOMAXPROCS(cores)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

func TestEveryPartRunsOnce(t *testing.T) {
	for _, cores := range []int{1, 2, 5} {
		withCores(t, cores)
		team := New(0)
		for round := range 3000 {
			if round%300 == 0 {
				time.Sleep(2 * shortestSpin) // the workers park
			}
			done := make(tally, round%9)
			team.Run(len(done), &done)
			if !slices.Equal(done, slices.Repeat(tally{1}, len(done))) {
				t.Fatalf("%d cores, round %d: parts ran %v times", cores, round, done)
			}
		}
		team.Close()
	}
}

// Each part waits for all the others, so the job ends only if every thread wakes and takes one.
// The parts then outlast the spinning, so the caller parks too.
func TestParkedThreadsWake(t *testing.T) {
	withCores(t, 3)
	team := New(3)
	defer team.Close()
	for range 20 {
		time.Sleep(2 * shortestSpin)
		var meeting sync.WaitGroup
		ended := make(tally, team.Size())
		meeting.Add(3)
		team.Run(3, jobFunc(func(part, thread int) {
			meeting.Done()
			meeting.Wait()
			time.Sleep(time.Duration(part) * 2 * shortestSpin)
			ended[thread]++
		}))
		if !slices.Equal(ended, tally{1, 1, 1}) {
			t.Fatalf("when Run returned, its threads had ended %v parts", ended)
		}
	}
}

func TestCloseEndsTheWorkers(t *testing.T) {
	withCores(t, 4)
	before := runtime.NumGoroutine()
	team := New(4)
	team.Close()
	team.Close()
	for deadline := time.Now().Add(time.Minute); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("workers are still running")
		}
	}
	done := make(tally, 2)
	team.Run(2, &done)
	if !slices.Equal(done, tally{1, 1}) {
		t.Errorf("after Close, parts ran %v times", done)
	}
}

func TestRunDoesNotAllocate(t *testing.T) {
	withCores(t, 2)
	team, done := New(2), make(tally, 4)
	defer team.Close()
	if allocations := testing.AllocsPerRun(200, func() { team.Run(4, &done) }); allocations > 0 {
		t.Errorf("%g allocations", allocations)
	}
}

func TestEach(t *testing.T) {
	done := make(tally, 100)
	err := Each(t.Context(), 3, len(done), func(part int) { done[part]++ })
	if err != nil || !slices.Equal(done, slices.Repeat(tally{1}, 100)) {
		t.Errorf("parts ran %v times, error %v", done, err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var started atomic.Int64
	err = Each(ctx, 3, 100, func(int) {
		started.Add(1)
		cancel()
	})
	if !errors.Is(err, context.Canceled) || started.Load() > 3 {
		t.Errorf("%d parts started, error %v", started.Load(), err)
	}
}

func BenchmarkRun(b *testing.B) {
	team := New(0)
	defer team.Close()
	for b.Loop() {
		team.Run(4, jobFunc(func(int, int) {}))
	}
}
