package explore

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"kronoscope/model/internal/team"
)

// A Job is one piece of work for a [Runner]. Most are a [Training].
type Job struct {
	Name string
	Cost float64 // an estimate, in any unit; it only weighs the job in the progress
	// Do does the work, and may tell advance what share of it is done.
	Do func(ctx context.Context, advance func(share float64)) error
}

// A Runner does jobs side by side, and starts them in order.
type Runner struct {
	Threads int // jobs at a time; 0 means one for each core
	// Progress, unless it is nil, is told of the oldest job that is running, how many jobs are
	// unfinished, and the cost of the work done so far. It is called by one goroutine at a time.
	Progress func(oldest string, left int, spent float64)
}

// Run returns once the jobs are done. The first error, or the end of the context, interrupts those
// that are running, and no more are started.
func (r Runner) Run(ctx context.Context, jobs []Job) error {
	working, cancel := context.WithCancel(ctx)
	defer cancel()
	p := &pool{Runner: r, left: len(jobs)}
	interrupted := team.Each(working, r.Threads, len(jobs), func(i int) {
		if err := p.do(working, jobs[i]); err != nil {
			p.update(func() { p.failure = cmp.Or(p.failure, fmt.Errorf("%s: %w", jobs[i].Name, err)) })
			cancel()
		}
	})
	if p.left == 0 {
		return nil
	}
	return cmp.Or(p.failure, interrupted)
}

// pool is the state of one call of [Runner.Run].
type pool struct {
	Runner
	mu      sync.Mutex
	running []*runningJob
	left    int
	spent   float64 // the cost of the finished jobs
	failure error   // the first
}

type runningJob struct {
	Job
	share float64 // how much of it is done
}

func (p *pool) do(ctx context.Context, job Job) error {
	j := &runningJob{Job: job}
	p.update(func() { p.running = append(p.running, j) })
	if err := job.Do(ctx, func(share float64) { p.update(func() { j.share = share }) }); err != nil {
		return err
	}
	p.update(func() {
		p.running = slices.DeleteFunc(p.running, func(other *runningJob) bool { return other == j })
		p.left, p.spent = p.left-1, p.spent+job.Cost
	})
	return nil
}

// update makes a change under the lock, and reports the progress.
func (p *pool) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	if p.Progress == nil || len(p.running) == 0 {
		return
	}
	spent := p.spent
	for _, j := range p.running {
		spent += j.share * j.Cost
	}
	p.Progress(p.running[0].Name, p.left, spent)
}
