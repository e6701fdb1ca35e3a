package kernel

import (
	"math"
	"slices"
	"testing"
)

// shade draws a number from 0 to 1, which is mostly 0.
func (t *trial) shade() float32 {
	return []float32{0, 0, 0, 0, 0, 0, 1, t.Float32()}[t.IntN(8)]
}

// Each term may cost half a unit in its weight and half in its product, and its shade has 15 bits.
func TestShadesMultiplyToWithinAUnitATerm(t *testing.T) {
	taken := 0
	trials(t, 80, func(t *trial, seed int) {
		a := t.left(1+t.IntN(1+2*seed), 1+t.IntN(1+3*seed), t.shade)
		weights, first, add := t.matrix(a.Cols, 1+t.IntN(1+3*seed), t.normal), t.IntN(a.Rows), seed%2 == 0
		var r Rounded
		var s Shades
		r.Round(weights, Plain, nil)
		s.Set(t.matrix(5, 70, t.shade)) // this must leave no trace
		if !s.Set(a) {
			if a.Rows*a.Cols > 100 {
				t.Fatalf("declined %d×%d shades", a.Rows, a.Cols)
			}
			return
		}
		taken++
		c := t.matrix(1+t.IntN(a.Rows-first), weights.Cols, t.normal)
		old := c
		old.Data = slices.Clone(c.Data)
		s.Mul(c, first, &r.Plain, add)
		for i := range c.Rows {
			for j, got := range c.Row(i) {
				want, tolerance := float64(bit(add))*float64(old.Row(i)[j]), 1e-5
				for k := range a.Cols {
					if shade, weight := float64(*a.from(first+i, k)), float64(*weights.from(k, j)); shade != 0 {
						want, tolerance = want+shade*weight, tolerance+float64(r.Plain.unit)+math.Abs(weight)/(1<<15)
					}
				}
				if !near(got, want, tolerance) {
					t.Fatalf("(%d, %d) of %d×%d×%d is %g, want %g", i, j, c.Rows, a.Cols, c.Cols, got, want)
				}
			}
			copy(old.Row(i), c.Row(i))
		}
		if !slices.EqualFunc(c.Data, old.Data, func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }) {
			t.Fatal("wrote between the rows")
		}
	})
	if taken < 70 {
		t.Errorf("only %d products were tried", taken)
	}
}

func TestShadesDeclineWhatCouldOverflow(t *testing.T) {
	trials(t, 1, func(t *trial, _ int) {
		for shade, want := range map[float32]bool{0: true, 1: true, 0.5: true, 1.0001: false, -0.01: false, nan: false, infinity: false} {
			a := t.matrix(70, 70, t.shade)
			*a.from(69, 69) = shade
			if new(Shades).Set(a) != want || new(Shades).Set(a.T()) != want {
				t.Errorf("a shade of %v should be taken: %v", shade, want)
			}
		}
	})
}
