package train_test

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"testing"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/runtest"
	"kronoscope/model/train"
)

func ok[T any](value T, err error) T {
	check(err)
	return value
}

func trainerOn(t *testing.T, base *train.Run, d *data.Dataset, threads int, choices ...train.Choice) *train.Trainer {
	origin := ok(base.AsBase())
	settings := ok(origin.Resolve(d, append([]train.Choice{train.Epochs.To("4"), train.Batch.To("20")}, choices...)...))
	trainer := ok(train.NewFrom(origin, d, settings, train.Options{Threads: threads, NoCurve: true}))
	t.Cleanup(trainer.Close)
	return trainer
}

func reopened(r *train.Run) *train.Run {
	var file bytes.Buffer
	check(r.Encode(&file))
	return ok(train.Decode("stack", file.Bytes()))
}

func TestEveryStackResumesAndReplaysExactly(t *testing.T) {
	d := runtest.Bars(t, true)
	for _, lowest := range []string{"mvrbm", "mvgrbm"} {
		first := runtest.Trained(t, d, "model="+lowest, "hidden=5x4")
		second := trainerOn(t, first, d, 1, train.Hidden.To("4x3")).Train(t.Context(), nil)
		for _, kind := range model.Kinds() {
			for _, base := range []*train.Run{first, second} {
				start := func(threads int) *train.Trainer {
					trainer := trainerOn(t, base, d, threads, train.Model.To(string(kind)), train.Hidden.To("3x3"), train.Shift.To("1"))
					check(trainer.Plan(1, "hidden", "2x4"))
					check(trainer.Plan(3, "lr", "0.001"))
					return trainer
				}
				whole, halted := start(1).Train(t.Context(), nil), start(3)
				check(halted.StopAt(2))
				resumed := ok(train.Resume(d, reopened(halted.Train(t.Context(), nil)), train.Options{NoCurve: true}))
				replayed := ok(train.Replay(d, reopened(whole), train.Options{NoCurve: true}))
				for _, again := range []*train.Trainer{resumed, replayed} {
					if r := again.Train(t.Context(), nil); whole.Status != train.Finished || !r.SameModel(whole) {
						t.Errorf("%s is %s, and ends otherwise the second time", whole.ModelTitle(), whole.Status)
					}
					again.Close()
				}
				if !reflect.DeepEqual(reopened(whole).Model.Below().Weights(), base.Model.Weights()) {
					t.Errorf("%s has changed the layer below", whole.ModelTitle())
				}
			}
		}
	}
}

func TestALayerKeepsTheSplitWhateverItsSeed(t *testing.T) {
	d := runtest.Bars(t, true)
	base := runtest.Trained(t, d, "model=mvrbm", "seed=7", "holdout=0.2")
	own := base.Settings.Split(d)
	var runs []*train.Run
	for _, seed := range []string{"7", "8"} {
		r := reopened(trainerOn(t, base, d, 1, train.Seed.To(seed)).Train(t.Context(), nil))
		if parts := r.Settings.Split(d); !slices.Equal(parts.Marks(parts.Train), own.Marks(own.Train)) {
			t.Errorf("with seed %s the layer trains on other images than its base did", seed)
		}
		runs = append(runs, r)
	}
	if runs[0].SameModel(runs[1]) {
		t.Error("the seed makes no difference to the layer")
	}
}

func TestALayerOfTheSameModelStartsAtTheLikelihoodBelow(t *testing.T) {
	d := runtest.Bars(t, true)
	for _, choice := range []string{"model=rbm", "terms=2"} {
		base := runtest.Trained(t, d, "model=mvrbm", "hidden=3x4", "epochs=30", choice)
		start := trainerOn(t, base, d, 1).Snapshot()
		own := ok(base.Likelihood(t.Context(), d.All, d.All, model.LikelihoodOptions{}))
		bound := ok(start.Likelihood(t.Context(), d.All, d.All, model.LikelihoodOptions{}))
		if math.Abs(*own.Nats-*bound.Nats) > 1e-3 {
			t.Errorf("%s starts at %v nats, from %v", start.ModelTitle(), *bound.Nats, *own.Nats)
		}
	}
}
