package model

import (
	"math"
	"testing"

	"kronoscope/data"
)

func TestPassesOfDrawsAreThoseOfTheFactors(t *testing.T) {
	for _, terms := range []int{1, 3} {
		shape := Shape{Kind: MVRBM, Image: data.Size{Rows: 7, Cols: 37}, Hidden: data.Size{Rows: 5, Cols: 13}, Terms: terms}
		m, rng := randomModel(shape, newRand(33, 34)), newRand(35, 36)
		chains := m.copyTo(nil)
		chains.expectDraws(bothDraws, nil)
		for _, levels := range []int{2, 3} { // three are no draws
			states := func(n int) []float32 {
				all := make([]float32, 4*n)
				for i := range all {
					all[i] = float32(rng.IntN(levels)) / float32(levels-1)
				}
				return all
			}
			x, y := states(shape.pixels()), states(m.hidden.size)
			passes := func(m *Model) []float32 {
				v, up, down, grad := m.visible[0], make([]float32, len(y)), make([]float32, len(x)), make([]float32, len(m.theta))
				s := v.newScratch(4)
				v.up(up, x, &s)
				v.down(down, y, &s)
				v.correlate(grad, x, y, &s)
				return append(append(up, down...), grad...)
			}
			got := passes(chains)
			for i, want := range passes(m) {
				if math.Abs(float64(got[i]-want)) > 1e-3 {
					t.Fatalf("%d terms, %d levels: value %d is %g, want %g", terms, levels, i, got[i], want)
				}
			}
		}
	}
}
