// Package team spreads the parts of a job over the processor's cores.
package team

import (
	"runtime"
	"sync/atomic"
	"time"
)

// spinTime is how long a goroutine spins before it parks. Waking a parked thread takes about as
// long as a training step, so it must outlast the serial stretch between two steps.
const spinTime = 200 * time.Microsecond

// Job is work in numbered parts, which may run in any order and at the same time. Two parts
// that overlap have different threads, from 0 to below [Team.Size], so each thread can keep working
// memory of its own in its cache.
type Job interface{ Do(part, thread int) }

// Team is a fork-join pool for jobs that take tens of microseconds.
// Only one goroutine at a time may call its methods.
type Team struct {
	job     Job
	parts   int
	caller  *sleeper
	workers []*sleeper
	closed  atomic.Bool
	fault   firstPanic

	// Parts are claimed by counting down, so a worker that arrives late needs nothing from the
	// job it missed: a claim that succeeds is a claim on the current one.
	unclaimed  atomic.Int64
	unfinished atomic.Int64
}

// New starts a team of so many threads, the caller's included; 0 means all cores.
func New(threads int) *Team {
	t := &Team{caller: newSleeper()}
	for i := range min(count(threads), runtime.GOMAXPROCS(0)) - 1 {
		worker := newSleeper()
		t.workers = append(t.workers, worker)
		go t.serve(worker, 1+i)
	}
	return t
}

func count(threads int) int {
	if threads <= 0 {
		return runtime.GOMAXPROCS(0)
	}
	return threads
}

// Size counts the threads.
func (t *Team) Size() int { return 1 + len(t.workers) }

// Run does every part of job and returns when all are done. It does not allocate.
func (t *Team) Run(parts int, job Job) {
	if parts <= 1 || len(t.workers) == 0 {
		for part := range parts {
			job.Do(part, 0)
		}
		return
	}
	t.job, t.parts = job, parts
	t.unfinished.Store(int64(parts))
	t.unclaimed.Store(int64(parts))
	for _, worker := range t.workers[:min(len(t.workers), parts-1)] {
		worker.wake()
	}
	t.work(0)
	t.caller.await(func() bool { return t.unfinished.Load() == 0 })
	t.job = nil
	t.fault.raise()
}

// Close ends the workers. Later jobs run on the caller alone.
func (t *Team) Close() {
	t.closed.Store(true)
	for _, worker := range t.workers {
		worker.wake()
	}
	t.workers = nil
}

func (t *Team) serve(worker *sleeper, thread int) {
	for !t.closed.Load() {
		worker.await(func() bool { return t.unclaimed.Load() > 0 || t.closed.Load() })
		t.work(thread)
	}
}

func (t *Team) work(thread int) {
	for {
		left := t.unclaimed.Add(-1)
		if left < 0 {
			return
		}
		t.do(t.parts-1-int(left), thread)
		if t.unfinished.Add(-1) == 0 {
			t.caller.wake()
		}
	}
}

func (t *Team) do(part, thread int) {
	defer t.fault.catch()
	t.job.Do(part, thread)
}

// sleeper lets one goroutine wait for a condition that others bring about.
type sleeper struct {
	parked atomic.Bool
	wakeup chan struct{}
}

func newSleeper() *sleeper { return &sleeper{wakeup: make(chan struct{}, 1)} }

func (s *sleeper) await(ready func() bool) {
	for !spin(ready) {
		s.parked.Store(true)
		if ready() && s.parked.CompareAndSwap(true, false) {
			return
		}
		<-s.wakeup
	}
}

func (s *sleeper) wake() {
	if s.parked.Load() && s.parked.CompareAndSwap(true, false) {
		s.wakeup <- struct{}{}
	}
}

// spin reports whether ready came true within spinTime.
func spin(ready func() bool) bool {
	if ready() {
		return true
	}
	for start := time.Now(); time.Since(start) < spinTime; {
		if ready() {
			return true
		}
	}
	return false
}
