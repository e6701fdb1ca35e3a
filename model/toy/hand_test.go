package toy

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"kronoscope/model/train"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, and should be %v ± %v", what, got, want, tolerance)
	}
}

func randomHand(hidden int, deviation float64, seed uint64) Hand {
	h, rng := Hand{Hidden: hidden}, NewRand(seed, 0)
	for _, t := range h.Terms() {
		h = h.With(t, float64(float32(deviation*rng.NormFloat64())))
	}
	return h
}

func bitsOf(s State, from, to int) (bits []float32) {
	for unit := from; unit < to; unit++ {
		bits = append(bits, float32(s>>unit&1))
	}
	return bits
}

// The oracle is the energy of docs/models.md, worked out from the arrays that the trainer holds.
func TestHandProbabilitiesFollowFromTheTrainersArrays(t *testing.T) {
	for seed := range uint64(12) {
		h := randomHand(1+int(seed)%MostHidden, 2, seed)
		run := must(NewHandRun(h, []State{3}, 1))
		if run.Hand() != h {
			t.Fatalf("the run has %v, and was given %v", run.Hand(), h)
		}
		W, B, C := values(run.Model(), "W"), values(run.Model(), "B"), values(run.Model(), "C")
		c := Conditions{Temperature: 0.3 + float64(seed)/4, Clamped: State(seed*7) % 32, Held: 0b10110}
		want := make([]float64, 1<<h.Units())
		for s := range want {
			x, y := bitsOf(State(s), 0, Visible), bitsOf(State(s), Visible, h.Units())
			var E float64
			for i := range x {
				E -= float64(B[i] * x[i])
			}
			for j := range y {
				E -= float64(C[j] * y[j])
				for i := range x {
					E -= float64(W[j*Visible+i] * x[i] * y[j])
				}
			}
			near(t, "the energy", h.Energy(State(s)), E, 1e-9)
			if State(s)&c.Clamped == c.Held&c.Clamped {
				want[s] = math.Exp(-E / c.Temperature)
			}
		}
		got, logZ := h.Distribution(c)
		near(t, "log Z", logZ, math.Log(floats.Sum(want)), 1e-9)
		floats.Scale(1/floats.Sum(want), want)
		near(t, "the distance from the oracle", floats.Distance(got, want, 1), 0, 1e-9)
	}
}

func TestTheHandMachineIsTheModel(t *testing.T) {
	h := randomHand(3, 1.5, 1)
	m := must(NewHandRun(h, []State{3}, 1)).Model()
	p, logZ := h.Distribution(Conditions{Temperature: 1})
	for x, px := range OverVisible(p) {
		image := bitsOf(State(x), 0, Visible)
		near(t, "the free energy", -math.Log(px)-logZ, m.FreeEnergy(image)[0], 1e-3)
		for j, mean := range m.Hidden(image) {
			near(t, "a hidden unit's chance", h.Chance(Visible+j, State(x), 1), float64(mean), 1e-3)
		}
	}
}

func TestTheChainVisitsEachStateAsOftenAsItShould(t *testing.T) {
	const steps = 40_000
	h, rng := randomHand(2, 1, 2), NewRand(1, 0)
	c := Conditions{Temperature: 0.7, Clamped: 0b10, Held: 0b10}
	p, _ := h.Distribution(c)
	s, visits, stayed := c.Held, make([]float64, len(p)), 0.0
	for range steps {
		next := h.Draw(VisibleUnits, h.Draw(^VisibleUnits, s, c, rng), c, rng)
		if (next^s)&VisibleUnits == 0 {
			stayed += 1.0 / steps
		}
		s = next
		visits[s] += 1.0 / steps
	}
	near(t, "the visits' distance", floats.Distance(visits, p, 1)/2, 0, 0.02)
	near(t, "the share of steps that stay", stayed, h.Staying(c), 0.015)
}

func TestTheHandMachineLearnsItsPatterns(t *testing.T) {
	patterns := []State{0b0101, 0b1010, 0b1111}
	run := must(must(NewHandRun(randomHand(2, 0.3, 1), []State{0}, 1)).OnPatterns(patterns))
	run = must(run.Train(run.Round()))
	p, _ := run.Hand().Distribution(Conditions{Temperature: 1})
	for _, x := range patterns {
		near(t, "a pattern's probability", OverVisible(p)[x], 0.3, 0.06)
	}
	if !run.Finished() || run.Again().Finished() || run.Steps() != run.Round() {
		t.Errorf("after %d of %d steps, finished is %v", run.Steps(), run.Round(), run.Finished())
	}
}

func TestARunIsTheSameHoweverItsStepsAreGrouped(t *testing.T) {
	for _, first := range []*Run{must(NewHandRun(randomHand(2, 1, 1), []State{3, 12}, 1)), must(NewPlaneRun(drawn(), 3, 1))} {
		a, b := must(first.Train(30)).Weights(), must(must(first.Train(7)).Train(23)).Weights()
		if !slices.Equal(a.W, b.W) || slices.Equal(a.W, first.Weights().W) {
			t.Errorf("one turn gives %v, and two %v", a, b)
		}
	}
}

func TestWhatIsRefusedLeavesTheRunAsItWas(t *testing.T) {
	run := must(NewHandRun(randomHand(2, 1, 1), []State{3}, 1))
	if after, err := run.With(train.Rate.To("-1")); err == nil || after != run {
		t.Error("a negative rate was taken")
	}
	if after, err := run.OnPatterns(nil); err == nil || after != run {
		t.Error("it took no patterns")
	}
	wild := must(must(run.With(train.Rate.To("1000"))).With(train.Decay.To("1")))
	if after, err := wild.Train(100); err == nil || after != wild {
		t.Errorf("a divergence gave %v", err)
	}
}
