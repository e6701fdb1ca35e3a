package study

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"kronoscope/data"
	"kronoscope/model/explore"
)

// runs lists the runs that the experiments need. Setups with equal keys share one. So do
// runs that differ only in length, where the rate does not depend on that.
func (s *Study) runs() []*job {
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
	return all
}

// jobs lists the work that is left, cheapest first, and gives the cost of all the work, done or not.
func (s *Study) jobs() (left []explore.Job, total float64) {
	for _, j := range s.runs() {
		cost := j.estimate()
		total += cost
		if j.stops = slices.DeleteFunc(j.stops, j.reached); len(j.stops) > 0 {
			left = append(left, explore.Job{Name: j.String(), Cost: cost, Do: j.do})
		}
	}
	if j, wanted := s.dictionaryJob(); wanted {
		cost := dictionaryCost * float64(j.epochs)
		total += cost
		if s.Dictionary() == nil {
			left = append(left, explore.Job{Name: "Sparse coding on " + Train69.Title, Cost: cost, Do: j.do})
		}
	}
	slices.SortStableFunc(left, func(a, b explore.Job) int { return cmp.Compare(a.Cost, b.Cost) })
	return left, total
}

// Run measures all that is missing, on one thread a job. Threads 0 means every
// core. Progress counts thousandths of the whole study's estimated work.
func (s *Study) Run(ctx context.Context, threads int, progress data.Progress) error {
	jobs, total := s.jobs()
	earlier := total
	for _, j := range jobs {
		earlier -= j.Cost
	}
	runner := explore.Runner{Threads: threads}
	if progress != nil {
		runner.Progress = func(oldest string, left int, spent float64) {
			progress(fmt.Sprintf("%s (%d to go)", oldest, left), int64(1000*(earlier+spent)/total), 1000)
		}
	}
	return runner.Run(ctx, jobs)
}
