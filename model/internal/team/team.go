// Package team spreads the parts of a job over the processor's cores.
package team

import (
	"runtime"
	"sync/atomic"
	"time"
)

// A goroutine spins for two steps, within these bounds, before it parks. Waking a parked thread takes
// about as long as a step, so the spin must outlast the wait for a thread that has been slowed.
const (
	shortestSpin = 200 * time.Microsecond
	longestSpin  = 2 * time.Millisecond
)

// Job is work in numbered parts, which may run in any order and at the same time. Two parts
// that overlap have different threads, from 0 to below [Team.Size], so each thread can keep working
// memory of its own in its cache.
type Job interface{ Do(part, thread int) }

// Team is a fork-join pool for jobs that take tens of microseconds.
// Only one goroutine at a time may call its methods. A nil team runs jobs on the caller alone.
type Team struct {
	job      Job
	members  []*member // the caller first
	closed   atomic.Bool
	fault    firstPanic
	governor governor
	spin     atomic.Int64 // a time.Duration

	unfinished atomic.Int64
}

// member is a thread and its share of a job: its own number, and every Size-th part from there.
// It thus meets the same memory in job after job, and takes from the others only when it has none left.
type member struct {
	sleeper
	parts int
	// Parts are claimed by counting down, so a worker that arrives late needs nothing from the
	// job it missed: a claim that succeeds is a claim on the current one.
	unclaimed atomic.Int64
	_         [128]byte // keeps other members out of its cache line
}

// New starts a team of so many threads, the caller's included; 0 means all cores.
func New(threads int) *Team {
	t := &Team{governor: newGovernor()}
	t.spin.Store(int64(shortestSpin))
	for range min(Count(threads), runtime.GOMAXPROCS(0)) {
		t.members = append(t.members, &member{sleeper: sleeper{wakeup: make(chan struct{}, 1)}})
	}
	for thread := 1; thread < t.Size(); thread++ {
		go t.serve(thread)
	}
	return t
}

// Count returns how many threads a number stands for: 0 means all cores.
func Count(threads int) int {
	if threads <= 0 {
		return runtime.GOMAXPROCS(0)
	}
	return threads
}

// Size counts the threads.
func (t *Team) Size() int {
	if t == nil {
		return 1
	}
	return len(t.members)
}

// Run does every part of job and returns when all are done. It does not allocate.
func (t *Team) Run(parts int, job Job) {
	if parts <= 1 || t.Size() == 1 || t.governor.alone || t.closed.Load() {
		for part := range parts {
			job.Do(part, 0)
		}
		return
	}
	t.job = job
	t.unfinished.Store(int64(parts))
	for thread, m := range t.members[:min(t.Size(), parts)] {
		m.parts = (parts - thread + t.Size() - 1) / t.Size()
		m.unclaimed.Store(int64(m.parts))
		m.wake()
	}
	t.work(0)
	t.members[0].await(time.Duration(t.spin.Load()), func() bool { return t.unfinished.Load() == 0 })
	t.job = nil
	t.fault.raise()
}

// Took tells the team how long the last of a series of similar steps took, with all its jobs. While
// such steps are quicker on one thread, as beside a busy program, the team leaves them to the caller.
func (t *Team) Took(step time.Duration) {
	t.governor.note(step)
	t.spin.Store(int64(min(max(2*step, shortestSpin), longestSpin)))
}

// Close ends the workers. Later jobs run on the caller alone.
func (t *Team) Close() {
	t.closed.Store(true)
	for _, m := range t.members {
		m.wake()
	}
}

func (t *Team) serve(thread int) {
	for m := t.members[thread]; !t.closed.Load(); {
		m.await(time.Duration(t.spin.Load()), func() bool { return m.unclaimed.Load() > 0 || t.closed.Load() })
		t.work(thread)
	}
}

func (t *Team) work(thread int) {
	for i := range t.members {
		owner := (thread + i) % t.Size()
		for m := t.members[owner]; m.unclaimed.Load() > 0; {
			left := m.unclaimed.Add(-1)
			if left < 0 {
				break
			}
			t.do(owner+(m.parts-1-int(left))*t.Size(), thread)
			if t.unfinished.Add(-1) == 0 {
				t.members[0].wake()
			}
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

func (s *sleeper) await(limit time.Duration, ready func() bool) {
	for !spin(limit, ready) {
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

// spin reports whether ready came true in time.
func spin(limit time.Duration, ready func() bool) bool {
	if ready() {
		return true
	}
	for start := time.Now(); time.Since(start) < limit; {
		if ready() {
			return true
		}
	}
	return false
}
