package train

import (
	"strings"
	"testing"
)

func TestTheDefaultsLearnWithAnyPartTurnedOff(t *testing.T) {
	d := spots(t)
	for _, kind := range []string{"mvrbm", "rbm"} {
		for _, part := range []string{"adam=false", "centred=false", "persistent=false", "preset=features adam=true"} {
			r := begin(t, d, "epochs=300 hidden=5x5 decay=0.001 balance=0 model="+kind+" "+part).Train(t.Context(), nil)
			if own, untrained := errorsOf(t, d, r); r.Status != Finished || own > 0.8*untrained {
				t.Errorf("%s with %s ended %s, with an error of %.3g, from %.3g", kind, part, r.Status, own, untrained)
			}
		}
	}
}

func TestOnlyTheLastStepIsSaidToBalance(t *testing.T) {
	trainer := begin(t, spots(t), "model=mvrbm hidden=3x3 epochs=2 batch=50 balance=10")
	var said []int64
	r := trainer.Train(t.Context(), func(r *Run) {
		if r.BalancesNext() {
			said = append(said, r.Step)
		}
	})
	if len(said) != 1 || said[0] != r.Step-1 || r.BalancesNext() {
		t.Errorf("of %d steps, it was said after %v", r.Step, said)
	}
}

func TestAnOldRunsCommandKeepsItsRecipe(t *testing.T) {
	r, err := Open("testdata/format2-mvgrbm.npz")
	must(t, err)
	r.Data.Source.Data = "spots.npz"
	command, err := r.Command()
	if err != nil || !strings.Contains(command, "--preset features") {
		t.Errorf("the command is %s (%v)", command, err)
	}
}

func TestUnderAdamAResizedRunIsRepeatedAndAWildRateIsUndone(t *testing.T) {
	d := spots(t)
	for _, kind := range []string{"mvrbm", "rbm"} {
		trainer := begin(t, d, "epochs=60 hidden=5x5 decay=0.001 lr=0.02 adam=true centred=true balance=20 model="+kind)
		must(t, trainer.Plan(20, "hidden", "3x6"))
		must(t, trainer.Plan(30, "hidden", "6x7"))
		for range 40 {
			trainer.Step()
		}
		early := throughFile(t, trainer.Snapshot())
		r := trainer.Train(t.Context(), nil)
		if own, untrained := errorsOf(t, d, r); r.Status != Finished || own > 0.8*untrained {
			t.Errorf("resized, %s ended %s, with an error of %.3g, from %.3g", kind, r.Status, own, untrained)
		}
		checkSame(t, kind+" rewound", opened(t)(Resume(d, r.Rewound(early), Options{})).Train(t.Context(), nil), r)

		must(t, trainer.Set("epochs", "120"))
		must(t, trainer.Set("lr", "300"))
		if r = trainer.Train(t.Context(), nil); r.Trouble == nil {
			t.Fatalf("at a wild rate %s ended %s", kind, r.Status)
		}
		for _, c := range r.Trouble.Remedy {
			must(t, trainer.Set(c.Name, c.Value))
		}
		r = trainer.Train(t.Context(), nil)
		if own, untrained := errorsOf(t, d, r); r.Status != Finished || own > 0.8*untrained {
			t.Errorf("after the remedy %s ended %s, with an error of %.3g, from %.3g", kind, r.Status, own, untrained)
		}
	}
}
