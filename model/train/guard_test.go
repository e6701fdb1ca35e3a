package train

import (
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model"
)

// errorsOf returns a run's error on its training images, and that of the untrained model.
func errorsOf(t *testing.T, d *data.Dataset, r *Run) (own, untrained float64) {
	t.Helper()
	images := r.Settings.Split(d).Train
	result, err := r.Evaluate(t.Context(), images, images, 1)
	must(t, err)
	result, err = r.WithBaselines(t.Context(), *result, images, images, 1)
	must(t, err)
	if r.Shape().Predicts() {
		return 1 - *result.Accuracy, 1 - *result.Untrained.Accuracy
	}
	return *result.ReconError, *result.Untrained.ReconError
}

func TestARunThatEndsFarWorseThanItBeganHasDiverged(t *testing.T) {
	d := spots(t)
	for _, kind := range model.Kinds() {
		settings := "epochs=3 batch=210 lr=300 model=" + string(kind)
		r := begin(t, d, settings).Train(t.Context(), nil)
		if own, untrained := errorsOf(t, d, r); r.Status != Diverged || own > 1.01*untrained {
			t.Errorf("%s ended %s with an error of %.3g, from %.3g", kind, r.Status, own, untrained)
		}
		checkSame(t, "replayed", opened(t)(Replay(d, r, Options{})).Train(t.Context(), nil), r)
		if _, err := Fit(t.Context(), d.All, r.Start); err == nil || !strings.Contains(err.Error(), "diverged") {
			t.Errorf("fitting %s gave %v", kind, err)
		}
	}
}

func TestShortAndHardRunsHaveNotDiverged(t *testing.T) {
	d := spots(t)
	for _, kind := range model.Kinds() {
		for _, settings := range []string{"", "preset=paper variances=fixed", "preset=generative", "shift=6 hidden=2x2", "decay=1"} {
			for _, epochs := range []string{"1", "8"} {
				r := begin(t, d, settings+" model="+string(kind)+" epochs="+epochs).Train(t.Context(), nil)
				if r.Status != Finished {
					t.Errorf("%s with %q ended %s after %s epochs", kind, settings, r.Status, epochs)
				}
			}
		}
	}
}

// Bernoulli pixels bound the loss, so no step of this run looks like a blow-up.
func TestARunThatGoesBadCalmlyKeepsWhatItLearned(t *testing.T) {
	d := spots(t)
	trainer := begin(t, d, "preset=features model=rbm epochs=200 lr=0.2")
	must(t, trainer.Plan(100, "lr", "300"))
	r := trainer.Train(t.Context(), nil)
	if own, untrained := errorsOf(t, d, r); r.Status != Diverged || r.Epoch() < 80 || own > 0.9*untrained {
		t.Errorf("it ended %s in epoch %v with an error of %.3g, from %.3g", r.Status, r.Epoch(), own, untrained)
	}
}

func TestABadMomentOfARunReplays(t *testing.T) {
	d := spots(t)
	trainer := begin(t, d, "model=rbm adam=false epochs=2 lr=300")
	must(t, trainer.Plan(2, "epochs", "100"))
	for range 10 {
		trainer.Step()
	}
	r := trainer.Snapshot()
	if own, untrained := errorsOf(t, d, r); own < 1.5*untrained {
		t.Fatalf("an error of %.3g, from %.3g, is no bad moment", own, untrained)
	}
	checkSame(t, "replayed", opened(t)(Replay(d, r, Options{})).Train(t.Context(), nil), r)
}
