package kernel

import "testing"

func TestSubsetsMultiplyBinaryMatrices(t *testing.T) {
	var s Subsets // used again, at other sizes
	var b Bits
	trials(t, 200, func(t *trial, seed int) {
		rows, depth, cols, density := t.IntN(12), 1+seed%markBits, 1+t.IntN(80), t.Float32()
		states := Dense(rows, depth, t.floats(rows*depth, func() float32 { return float32(bit(t.Float32() < density)) }))
		weights, got := t.matrix(depth, cols, t.normal), t.matrix(rows, (cols+15)/16*16, t.normal)
		got.Cols = cols
		if s.Set(weights); !b.Set(states) {
			t.Fatalf("declined %d×%d states", rows, depth)
		}
		s.Mul(got, &b)
		for i := range rows {
			for j, sum := range got.Row(i) {
				var want float64
				for k, state := range states.Row(i) {
					want += float64(state) * float64(*weights.from(k, j))
				}
				if !near(sum, want, 1e-5) {
					t.Fatalf("(%d, %d) of %d×%d×%d is %g, want %g", i, j, rows, depth, cols, sum, want)
				}
			}
		}
	})
}

func TestBitsDeclineShades(t *testing.T) {
	trials(t, 20, func(t *trial, _ int) {
		for _, state := range []float32{-1, 0.5, 254.0 / 255, 2, nan, infinity} {
			states := Dense(5, 27, t.floats(5*27, func() float32 { return float32(t.IntN(2)) }))
			states.Data[t.IntN(len(states.Data))] = state
			if new(Bits).Set(states) {
				t.Errorf("took a state of %v", state)
			}
		}
	})
}
