package train

import (
	"context"
	"fmt"
	"math"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/internal/kernel"
)

// A History is the past of a run, which its file does not hold.
type History struct {
	// Snapshots go from the first step to the run itself, which is the last.
	Snapshots []*Run
	// Mismatch is what [Run.Mismatch] says of the replay. Unless it is empty,
	// the earlier snapshots are only like the run's own.
	Mismatch string
}

// RetrainOptions say how [Run.Retrain] works.
type RetrainOptions struct {
	// Snapshots is about how many to keep. They crowd at the start, where most changes.
	// With 0 there is one for each point of the curve, as far as memory allows.
	Snapshots int
	Threads   int           // 0 means every core
	Progress  data.Progress // may be nil
	// Watch, unless it is nil, is shown the snapshots so far, whenever there is another.
	Watch func([]*Run)
}

// Retrain trains the run again from its first step to gather snapshots, and checks the end against the run's weights.
func (r *Run) Retrain(ctx context.Context, d *data.Dataset, o RetrainOptions) (History, error) {
	if err := r.checkWhole(); err != nil {
		return History{}, err
	}
	t, err := Replay(d, r, Options{Threads: o.Threads, NoCurve: o.Snapshots > 0})
	if err != nil {
		return History{}, err
	}
	defer t.Close()
	t.curve.repeated = r
	t.follow()
	// stretch numbers the parts of the run that get one snapshot each.
	stretch := func(seen int64) int { return int(float64(o.Snapshots) * math.Pow(float64(seen)/float64(r.Seen), 0.4)) }
	var snapshots []*Run
	for due := true; t.run.Seen < r.Seen; {
		if due {
			snapshots = append(snapshots, t.Snapshot())
			if o.Watch != nil {
				o.Watch(slices.Clone(snapshots))
			}
		}
		if o.Snapshots == 0 {
			snapshots = bounded(snapshots)
		}
		before := t.run.Seen
		more := t.step(ctx)
		switch {
		case ctx.Err() != nil:
			return History{}, ctx.Err()
		case !more && t.run.Seen < r.Seen:
			return History{}, fmt.Errorf("the run's history cannot be rebuilt: its replay diverged in epoch %.2f", t.run.Epoch())
		case o.Progress != nil:
			o.Progress("training again", t.run.Seen, r.Seen)
		}
		t.follow()
		due = o.Snapshots == 0 && t.curve.fresh || stretch(t.run.Seen) > stretch(before)
	}
	return History{append(snapshots, r), r.Mismatch(t.Snapshot())}, nil
}

// Mismatch says that a finished [Replay] of the run has other weights, and why as far as that is known.
// It is empty if they are the same.
func (r *Run) Mismatch(replayed *Run) string {
	if sameWeights(r.Model, replayed.Model) {
		return ""
	}
	const differs = "training the run again did not end on exactly its stored weights: "
	if r.Kernel == "" || r.Kernel == replayed.Kernel {
		return differs + "it was trained by a release, or on a machine, that rounds differently"
	}
	cause := fmt.Sprintf("it was trained with the %s kernel, and this is %s, which rounds differently", r.Kernel, replayed.Kernel)
	if slices.Contains(kernel.Available(), r.Kernel) {
		cause += fmt.Sprintf("; set %s=%s to use the run's own", kernel.Variable, r.Kernel)
	}
	return differs + cause
}

func sameWeights(a, b *model.Model) bool {
	return slices.EqualFunc(a.Arrays(), b.Arrays(), func(x, y model.Array) bool { return slices.Equal(x.Values, y.Values) })
}

// rejoin gives a repeat that has come as far as the run that it repeats the weights of that run.
// They differ only if the repeat began at a snapshot from a replay with a mismatch.
func (t *Trainer) rejoin() {
	end := t.curve.repeated
	if end == nil || end.Step != t.run.Step || end.Shape() != t.run.Shape() || sameWeights(end.Model, t.learner.Snapshot(nil)) {
		return
	}
	t.learner.Restore(end.Model)
	t.run.Kernel = end.Kernel
	t.guard.reset(t)
}
