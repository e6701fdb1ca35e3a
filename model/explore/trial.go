package explore

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/stat"

	"kronoscope/data"
	"kronoscope/model/internal/surrogate"
	"kronoscope/model/train"
)

// trialJobs returns a job for each of the shard's trials that is not yet complete.
func (w *sweeper) trialJobs() (jobs []Job, err error) {
	for i, in := range w.slots() {
		if !w.options.takes(i) {
			continue
		}
		w.total += len(in.repeats)
		t := w.folder.seen[in.file()].trial
		var pending []Cell
		if t.Choices != nil {
			if pending, err = w.pending(w.cellsOf(in, t)); err != nil {
				return nil, err
			} else if pending == nil {
				continue
			}
		}
		jobs = append(jobs, Job{Name: in.String(), Do: func(ctx context.Context, _ func(float64)) error { return w.try(ctx, in, t, pending) }})
	}
	return jobs, nil
}

// try chooses a trial's settings, unless it has them, and completes its cells.
func (w *sweeper) try(ctx context.Context, in slot, t trial, pending []Cell) (err error) {
	if t.Choices == nil {
		if until := w.options.Until; !until.IsZero() && time.Now().After(until) && in.number > w.fewestTrials() {
			return nil
		}
		if t, pending, err = w.propose(in); err != nil {
			return err
		}
	}
	for _, c := range pending {
		if err := w.complete(ctx, c, &earlyStop{w, in, &t}); err != nil {
			return err
		}
		if err := w.publish(1); err != nil {
			return err
		}
	}
	return nil
}

// fewestTrials is the least that can show anything: the opening, and a few that a model chose.
func (s Search) fewestTrials() int { return s.opening() + 3 }

// opening is how many trials come before those that a model chooses: the defaults, and those that fill the space.
func (s Search) opening() int { return 1 + make(surrogate.Space, len(s.Ranges)).Opening() }

// history returns the trials of a slot's combination, as the folder has them now. Other shards may have added some.
func (w *sweeper) history(in slot) (groups []Group, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	f, err := w.folder.Refresh()
	if err != nil {
		return nil, err
	}
	w.folder = f
	combination := in.combination()
	for _, g := range f.Groups() {
		if slices.Equal(g.Cells[0].Choices[:len(combination)], combination) {
			groups = append(groups, g)
		}
	}
	return groups, nil
}

// propose chooses and records a trial, and returns its cells that are to be trained.
func (w *sweeper) propose(in slot) (t trial, pending []Cell, err error) {
	const retries = 20
	w.proposing.Lock()
	defer w.proposing.Unlock()
	groups, err := w.history(in)
	if err != nil {
		return t, nil, err
	}
	observed, avoided := observe(w.Ranges, w.RankBy, groups)
	s, values := space(w.Ranges)
	seed, _ := strconv.ParseUint(valueOf(in.repeats[0].Choices, seedAxis), 10, 64)
	t.Choices = w.firstChoices(in)
	if first, _ := pointOf(w.Ranges, t.Choices); len(groups) == 0 || groups[0].Cells[0].Trial > 1 {
		avoided = append(avoided, first) // another thread or shard is about to try it
	}
	for retry := range retries {
		if in.number > 1 || retry > 0 {
			for j, place := range s.Propose(seed, max(in.number-2, 0), observed, avoided) {
				t.Choices[j].Value = values[j][s[j].Nearest(place)]
			}
		}
		if _, err = w.settings(w.data, w.cellsOf(in, t)[0]); err == nil {
			break
		}
		x, _ := pointOf(w.Ranges, t.Choices)
		avoided = append(avoided, x) // values that are sound alone make no model together
	}
	if err != nil {
		return t, nil, err
	}
	if err := writeJSON(filepath.Join(w.dir, in.file()), t); err != nil {
		return t, nil, err
	}
	if _, err := w.history(in); err != nil { // for any files that have the cells' names
		return t, nil, err
	}
	pending, err = w.pending(w.cellsOf(in, t))
	return t, pending, err
}

// firstChoices are those of a search's first trial: each setting's default, or the value in its range that is nearest to it.
func (w *sweeper) firstChoices(in slot) (choices []train.Choice) {
	defaults, _ := w.settings(w.data, in.repeats[0]) // NewSweep has checked it
	for _, r := range w.Ranges {
		c := r.setting().From(defaults)
		if place := r.Place(c.Value); !(place >= 0 && place <= 1) {
			distance := func(v string) float64 { return math.Abs(magnitude(v) - magnitude(c.Value)) }
			c.Value = slices.MinFunc(r.Steps(max(len(r.Values), 2)), func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
		}
		choices = append(choices, c)
	}
	return choices
}

// observe turns groups into what a surrogate learns from, and the points of those that are unfinished.
// One that diverged, or has no figure, counts as the worst of the others.
func observe(ranges []Range, by Criterion, groups []Group) (observed []surrogate.Observation, pending []surrogate.Point) {
	var failed []surrogate.Point
	worst := math.Inf(1)
	for _, g := range groups {
		x, placed := pointOf(ranges, g.Cells[0].Choices)
		switch merit, scored := g.expected(by); {
		case !placed:
		case g.Done < len(g.Cells):
			pending = append(pending, x)
		case scored:
			observed, worst = append(observed, surrogate.Observation{At: x, Value: merit}), min(worst, merit)
		default:
			failed = append(failed, x)
		}
	}
	if observed == nil {
		return nil, append(pending, failed...)
	}
	for _, x := range failed {
		observed = append(observed, surrogate.Observation{At: x, Value: worst})
	}
	return observed, pending
}

// An earlyStop ends a hopeless trial after half of its epochs. The first of its cells decides for all.
type earlyStop struct {
	w     *sweeper
	in    slot
	trial *trial
}

// stops gives the [Training.Stops] of one of the trial's cells: two while the trial has yet to be judged.
func (e *earlyStop) stops(s train.Settings) []int {
	const fewestEpochs = 6
	switch {
	case e == nil || s.Epochs < fewestEpochs || e.w.rangeOf(train.Epochs.Name) >= 0:
		return nil
	case e.trial.Stopped:
		return []int{s.Epochs / 2}
	case e.trial.Early != nil:
		return nil
	}
	return []int{s.Epochs / 2, int(train.Epochs.Max)}
}

// judge scores the run briefly, and records whether the trial ends here.
func (e *earlyStop) judge(ctx context.Context, d *data.Dataset, r *train.Run) error {
	parts := sampled(r.Start.Split(d))
	gallery := parts.Train
	if by := e.w.RankBy; by == ByLikelihood || by == ByError {
		gallery = nil // which leaves 1-NN out
	}
	result, err := r.Evaluate(ctx, gallery, parts.Validation, 1)
	if err == nil && e.w.RankBy == ByLikelihood && r.Shape().Generates() {
		if all, err := likelihoods(ctx, r, parts.Train, []*data.Set{parts.Validation}, 1, train.Efforts[0]); err == nil {
			result.Likelihood = all[0]
		}
	}
	groups, err := e.w.history(e.in)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	e.trial.Early = new(scoreOf(result))
	if hopeless, gain := forecast(e.w.Ranges, e.w.RankBy, *e.trial, groups); hopeless && e.in.number > 1 { // the defaults are the yardstick
		e.trial.Stopped, e.trial.Forgone, e.trial.By = true, gain, e.w.RankBy
	}
	return writeJSON(filepath.Join(e.w.dir, e.in.file()), *e.trial)
}

// forecast gives what a trial is expected to gain from the rest of its epochs, and reports whether it is hopeless: even three
// standard deviations more would leave it short of the best quarter of the others. An early score alone misleads, since the
// best runs often lag until their high rate has fallen. So the gain is modelled from those of trials with like settings.
func forecast(ranges []Range, by Criterion, t trial, groups []Group) (hopeless bool, gain float64) {
	const fewest, deviations, quantile = 5, 3, 0.75
	var gains []surrogate.Observation
	var finals []float64
	for _, g := range groups {
		other := g.Cells[0].record
		x, placed := pointOf(ranges, other.Choices)
		first, judged := by.merit(*cmp.Or(other.Early, &Score{}))
		if last, finished := by.merit(g.Score); placed && judged && finished && !other.Stopped {
			gains, finals = append(gains, surrogate.Observation{At: x, Value: last - first}), append(finals, last)
		}
	}
	own, scored := by.merit(*t.Early)
	x, placed := pointOf(ranges, t.Choices)
	if !scored || !placed || len(gains) < fewest {
		return false, 0
	}
	s, _ := space(ranges)
	gain, deviation := s.Predict(gains, x)
	slices.Sort(finals)
	return own+gain+deviations*deviation < stat.Quantile(quantile, stat.Empirical, finals, nil), gain
}

// expected is a group's merit or, if it was stopped early, what that would likely have become. It reports whether there is one.
func (g Group) expected(by Criterion) (float64, bool) {
	merit, scored := by.merit(g.Score)
	if t := g.Cells[0].record; t.By == by {
		merit += t.Forgone
	}
	return merit, scored
}
