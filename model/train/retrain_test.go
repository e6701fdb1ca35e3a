package train

import (
	"strings"
	"testing"
)

func TestRetrainingGivesTheRunsOwnSnapshots(t *testing.T) {
	d := spots(t)
	trainer := begin(t, d, "epochs=4")
	must(t, trainer.Plan(2, "hidden", "3x2"))
	own := []*Run{trainer.Snapshot()}
	for trainer.Step() {
		own = append(own, trainer.Snapshot())
	}
	r := throughFile(t, trainer.Snapshot())
	for _, n := range []int{0, 6} {
		history, err := r.Retrain(t.Context(), d, RetrainOptions{Snapshots: n})
		must(t, err)
		all := history.Snapshots
		if history.Mismatch != "" || len(all) < 5 || n > 0 && len(all) > n+1 || all[0].Step != 0 || all[len(all)-1] != r {
			t.Fatalf("asked for %d, got %d snapshots and the mismatch %q", n, len(all), history.Mismatch)
		}
		for _, s := range all[:len(all)-1] {
			if !sameWeights(s.Model, own[s.Step].Model) || n == 0 && !endsAt(s.Curve, s.Step) {
				t.Errorf("asked for %d, the snapshot of step %d is not the run's", n, s.Step)
			}
		}
	}
}

func TestAReplayThatDiffersSaysSoAndItsRepeatEndsOnTheStoredWeights(t *testing.T) {
	d := spots(t)
	r := begin(t, d, "epochs=2").Train(t.Context(), nil)
	r.Start.Rate *= 1.001 // stands for a release that rounds differently
	history, err := r.Retrain(t.Context(), d, RetrainOptions{})
	must(t, err)
	if !strings.Contains(history.Mismatch, "release") {
		t.Errorf("the mismatch is %q", history.Mismatch)
	}
	live, err := StartAt(d, r.Rewound(history.Snapshots[1]), nil, Options{})
	must(t, err)
	live.Repeat(r)
	for range r.Step {
		live.Step()
	}
	if end := live.Close(); end.Step != r.Step || !sameWeights(end.Model, r.Model) {
		t.Error("the repeat replaced the stored end")
	}
}
