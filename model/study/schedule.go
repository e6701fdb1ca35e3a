package study

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"kronoscope/data"
)

// A task is work for one thread: a run to train, or a dictionary to learn.
type task struct {
	work
	cost, share float64 // very roughly in multiplications; how much of it is done
}

type work interface {
	fmt.Stringer
	do(ctx context.Context, advance func(share float64)) error
}

// jobs lists the work that is left, cheapest first. Setups with equal keys are
// measured once. So are the first epochs of runs that differ only in length,
// where the rate does not depend on that.
func (s *Study) jobs() (left []*task, spent float64) {
	var all []*job
	byKey := map[Key]*job{}
	for _, t := range s.order {
		for _, key := range s.keys[t] {
			shared := key
			if key.Settings.Schedule == "constant" {
				shared.Settings.Epochs = 0
			}
			if byKey[shared] == nil {
				byKey[shared] = &job{loaded: s.Loaded(t.Benchmark), store: s.store}
				all = append(all, byKey[shared])
			}
			byKey[shared].add(stop{key, t.Keep})
		}
	}
	for _, j := range all {
		cost := j.estimate()
		j.stops = slices.DeleteFunc(j.stops, j.reached)
		if len(j.stops) == 0 {
			spent += cost
		} else {
			left = append(left, &task{work: j, cost: cost})
		}
	}
	if j, wanted := s.dictionaryJob(); wanted {
		if cost := dictionaryCost * float64(j.epochs); s.Dictionary() != nil {
			spent += cost
		} else {
			left = append(left, &task{work: j, cost: cost})
		}
	}
	slices.SortStableFunc(left, func(a, b *task) int { return cmp.Compare(a.cost, b.cost) })
	return left, spent
}

// Run measures all that is missing, on one thread a job. Threads 0 means every
// core. Progress counts thousandths of the whole study's estimated work.
func (s *Study) Run(ctx context.Context, threads int, progress data.Progress) error {
	jobs, spent := s.jobs()
	m := &meter{progress: progress, left: len(jobs), spent: spent, total: spent}
	for _, j := range jobs {
		m.total += j.cost
	}
	workers, working := errgroup.WithContext(ctx)
	workers.SetLimit(cmp.Or(threads, runtime.GOMAXPROCS(0)))
	for _, j := range jobs {
		workers.Go(func() error {
			if working.Err() != nil {
				return working.Err()
			}
			m.begin(j)
			if err := j.do(working, func(share float64) { m.advance(j, share) }); err != nil {
				return fmt.Errorf("%v: %w", j, err)
			}
			m.finish(j)
			return nil
		})
	}
	return workers.Wait()
}

// meter adds up the progress of jobs that run side by side.
type meter struct {
	progress     data.Progress
	mu           sync.Mutex
	running      []*task
	left         int
	spent, total float64
}

func (m *meter) begin(j *task) {
	m.update(func() { m.running = append(m.running, j) })
}

func (m *meter) advance(j *task, share float64) {
	m.update(func() { j.share = share })
}

func (m *meter) finish(j *task) {
	m.update(func() {
		m.running = slices.DeleteFunc(m.running, func(other *task) bool { return other == j })
		m.left--
		m.spent += j.cost
	})
}

func (m *meter) update(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
	if m.progress == nil || len(m.running) == 0 {
		return
	}
	done := m.spent
	for _, j := range m.running {
		done += j.share * j.cost
	}
	m.progress(fmt.Sprintf("%v (%d to go)", m.running[0], m.left), int64(1000*done/m.total), 1000)
}
