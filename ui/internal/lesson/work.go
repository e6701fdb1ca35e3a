package lesson

import (
	"cmp"
	"context"
	"math/rand/v2"

	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/playground"
)

// leastOwnSeed is below every seed that an exercise draws for a student. Runs are repeatable, so
// without seeds of their own, two students who turn the same knobs would hand in the same weights.
const leastOwnSeed = 1_000_000

func drawSeed() uint64 { return leastOwnSeed + rand.Uint64N(1_000_000_000) }

// OwnSeed reports whether a run's seed is one that a student's window drew.
func (j *Judge) OwnSeed(seed uint64) bool { return seed >= leastOwnSeed && seed != j.set.Seed }

// An Attempt is a candidate, and how it stands against a goal.
type Attempt struct {
	Candidate
	Verdict
}

// attempting follows the run on show against the current step's goal.
type attempting struct {
	judge   *Judge
	first   *playground.Work // the small machine as the step set it up
	verdict jobs.Measurement[Candidate, Verdict]
}

// Work gives, by the index of each step with a goal, the latest attempt that met it, or else the latest of all.
// It lasts when the lesson is left and begun again. The caller must not change it.
func (r *Runner) Work() map[int]Attempt { return r.work[string(r.lesson.Text)] }

// Verdict is the latest on the run on show. It has no readings until the first is in.
func (r *Runner) Verdict() Verdict { return r.attempting.verdict.Value }

// candidate is the run on show, or the step's small machine as it stands.
func (r *Runner) candidate() Candidate {
	if step := r.Step(); step.Machine != "" {
		return Candidate{Work: r.pages.Playground.WorkOf(step.Script)}
	}
	return Candidate{Run: r.session.Run()}
}

// judge has what is on show measured against the step's goal, if it has one.
func (r *Runner) judge() {
	a := &r.attempting
	if a.judge == nil {
		return
	}
	judge, shown := a.judge, r.candidate()
	a.first = cmp.Or(a.first, shown.Work)
	a.verdict.Follow(r.session.Jobs, shown, func(ctx context.Context, threads int) (Verdict, error) {
		return judge.Measure(ctx, shown, threads)
	})
	latest, work := Attempt{a.verdict.Of, a.verdict.Value}, r.Work()
	// What the step has only set up is no attempt, and must not displace one when the step is visited again.
	tried := latest.Work != a.first || latest.Run != nil && latest.Run.Step > 0
	if latest.Met || latest.Readings != nil && tried && !work[r.index].Met {
		work[r.index] = latest
	}
}
