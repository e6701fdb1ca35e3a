package toy

import (
	"slices"
	"testing"
)

func randomPatterns(n, pixels int) (patterns []Pattern) {
	rng := NewRand(5, 0)
	for range n {
		patterns = append(patterns, RandomPattern(pixels, rng))
	}
	return patterns
}

func TestHopfieldsEnergyIsThatOfHebbsWeights(t *testing.T) {
	const pixels = 30
	all := randomPatterns(8, pixels)
	stored := all[:5]
	for _, state := range all {
		var E float64
		for i := range pixels {
			for j := range i {
				var w float64
				for _, p := range stored {
					w += float64((2*p[i]-1)*(2*p[j]-1)) / pixels
				}
				E -= w * float64((2*state[i]-1)*(2*state[j]-1))
			}
		}
		near(t, "the energy", NewHopfield(stored).Energy(state), E, 1e-9)
	}
}

func TestEveryFlipOfARecallGoesDownhillAndNoneIsLeft(t *testing.T) {
	all := randomPatterns(12, 40)
	for _, m := range []Memory{NewHopfield(all[:6]), must(NewRBM(all[:6], 1))} {
		for _, p := range all[6:] {
			flips := Recall(m, p, NewRand(1, 0))
			for _, pixel := range flips {
				if m.Energy(p.Flipped(pixel)) >= m.Energy(p) {
					t.Fatalf("%T: a flip went uphill", m)
				}
				p = p.Flipped(pixel)
			}
			for pixel := range p {
				if len(flips) == 0 || m.Energy(p.Flipped(pixel)) < m.Energy(p)-1e-9 {
					t.Fatalf("%T: it stopped on a slope, after %d flips", m, len(flips))
				}
			}
		}
	}
}

// Amit, Gutfreund and Sompolinsky found 0.138 patterns a unit, for a memory without end.
func TestHopfieldsCapacityIsNearTheory(t *testing.T) {
	c := must(MeasureCapacity(t.Context(), StoreByHopfield, 1000, 60, []float64{0.1, 0.12, 0.13, 0.14, 0.15, 0.16, 0.2}))
	near(t, "the capacity", c.Limit(), 0.138, 0.012)
	if c.Recalled[0] != 1 || slices.Min(c.Recalled) > 0.1 {
		t.Errorf("the shares recalled are %v", c.Recalled)
	}
}

func TestAnRBMWithNoMoreWeightsRecallsWhatHopfieldCannot(t *testing.T) {
	const pixels = 100
	patterns := randomPatterns(35, pixels)
	rbm := must(NewRBM(patterns, 1))
	byHopfield := Try(NewHopfield(patterns), patterns, NewRand(1, 0)).Share
	byRBM := Try(rbm, patterns, NewRand(1, 0)).Share
	if weights := rbm.Shape().Weights(); byHopfield > 0.1 || byRBM < 0.9 || weights > pixels*(pixels-1)/2 {
		t.Errorf("Hopfield recalls %v, and the RBM %v with %d weights", byHopfield, byRBM, weights)
	}
}

func TestPatternsThatRunTogetherAreNotAllRecalled(t *testing.T) {
	first := randomPatterns(1, 100)[0]
	patterns := []Pattern{first, first.Flipped(1), first.Flipped(2), first.Flipped(3)}
	if got := Try(NewHopfield(patterns), patterns, NewRand(1, 0)); !slices.Equal(got.Recalled, []bool{true, false, false, false}) {
		t.Errorf("of four patterns in one valley, it recalls %v", got.Recalled)
	}
}
