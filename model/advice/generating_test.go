package advice

import (
	"testing"

	"kronoscope/model"
)

func (w *watched) likelihood() float64 {
	parts := w.parts
	l, err := w.input.Run.Model.Likelihood(w.t.Context(), parts.Train, parts.Test,
		model.LikelihoodOptions{Chains: 16, Temperatures: 1000, Threads: 1})
	must(w.t, err)
	return *l.Nats
}

func TestPersistentChainsTurnedOnLiveGetSettingsThatSuitThem(t *testing.T) {
	d := digits(t, 100, 1)
	begin := func() *watched {
		w := watch(t, d, parse("preset=features model=mvrbm epochs=100")...)
		w.after(100)
		must(t, w.trainer.Set("persistent", "true"))
		return w
	}
	left, mended := begin(), begin()
	a := mended.after(200)
	if a.Topic != ChainsLeftBehind {
		t.Fatalf("the advice is %+v", a)
	}
	left.after(1e4)
	if again := mended.remedied(a, nil).after(1e4); again.Topic.Warns() {
		t.Errorf("after the remedy: %s", again.Sentence)
	}
	if before, after := left.likelihood(), mended.likelihood(); after <= before {
		t.Errorf("the remedy took the likelihood from %v to %v", before, after)
	}
}

func TestGeneratingRunsAreLeftAlone(t *testing.T) {
	d := digits(t, 100, 2)
	for _, kind := range []string{"rbm", "mvrbm", "mvgrbm", "classmvrbm", "rbm preset=features hidden=4x4 persistent=true momentum=0.9"} {
		w := watch(t, d, parse("preset=generative balance=0 epochs=100 model="+kind)...)
		for range 4 {
			if a := w.after(250); a.Topic.Warns() {
				t.Errorf("%s at step %d: %s", kind, w.input.Run.Step, a.Sentence)
			}
		}
	}
}
