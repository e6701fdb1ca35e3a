package kernel

import (
	"math"
	"slices"
	"testing"
)

// checkFlips compares a product with float64 arithmetic. Each state that is on may cost half a unit.
func checkFlips(t *trial, f *Flips, states, weights Matrix, words *Words) Matrix {
	got := t.matrix(states.Rows, weights.Cols, t.normal)
	if !f.Mul(got, states, words) {
		t.Fatalf("declined %d×%d states", states.Rows, states.Cols)
	}
	for i := range got.Rows {
		for j, sum := range got.Row(i) {
			var want, on float64
			for k, state := range states.Row(i) {
				want, on = want+float64(state)*float64(*weights.from(k, j)), on+float64(state)
			}
			if !near(sum, want, 0.51*on*float64(words.unit)) {
				t.Fatalf("(%d, %d) of %d×%d×%d is %g, want %g", i, j, got.Rows, states.Cols, got.Cols, sum, want)
			}
		}
	}
	return got
}

func TestFlipsFollowStatesAndWeights(t *testing.T) {
	trials(t, 60, func(t *trial, seed int) {
		weights, n := t.matrix(1+t.IntN(1+seed*4), 1+t.IntN(1+seed*8), t.normal), 1+t.IntN(3)
		var r Rounded
		r.Round(weights, Plain|Transposed, nil)
		for words, weights := range map[*Words]Matrix{&r.Plain: weights, &r.Transposed: weights.T()} {
			var f Flips
			density := t.Float32()
			states := Dense(n, weights.Rows, t.floats(n*weights.Rows, func() float32 { return float32(bit(t.Float32() < density)) }))
			for range 3 {
				followed, fresh := checkFlips(t, &f, states, weights, words), checkFlips(t, new(Flips), states, weights, words)
				if !slices.Equal(followed.Row(n-1), fresh.Row(n-1)) {
					t.Fatal("a product depends on the one before")
				}
				for range len(states.Data) / 8 {
					states.Data[t.IntN(len(states.Data))] = float32(t.IntN(2))
				}
			}
			*weights.from(0, 0)++
			if states.Data[0] = 1; words == &r.Plain {
				r.Round(weights, Plain|Transposed, nil)
			} else {
				r.Round(weights.T(), Plain|Transposed, nil)
			}
			checkFlips(t, &f, states, weights, words)
		}
	})
}

func TestNoSumOfRoundedWeightsOverflows(t *testing.T) {
	trials(t, 40, func(t *trial, seed int) {
		each := float32(1-seed%2*2) * (0.001 + t.Float32()/10)
		weights := t.matrix(1+t.IntN(900), 1+t.IntN(40), func() float32 { return each })
		ones := func(n int) Matrix { return Dense(1, n, slices.Repeat([]float32{1}, n)) }
		var r Rounded
		r.Round(weights, Plain|Transposed, nil)
		checkFlips(t, new(Flips), ones(weights.Rows), weights, &r.Plain)
		r.Round(weights, Transposed, nil)
		checkFlips(t, new(Flips), ones(weights.Cols), weights.T(), &r.Transposed)
	})
}

func TestFlipsDeclineWhatTheyWouldGetWrong(t *testing.T) {
	trials(t, 1, func(t *trial, _ int) {
		const n = 70
		takes := func(state, weight float32) bool {
			weights, states := t.matrix(n, n, t.normal), Dense(1, n, make([]float32, n))
			*weights.from(3, 5), states.Data[0], states.Data[n-1] = weight, 1, state
			var r Rounded
			r.Round(weights, Plain|Transposed, nil)
			return new(Flips).Mul(t.matrix(1, n, t.normal), states, &r.Plain)
		}
		if !takes(0, 1) || !takes(1, 1) {
			t.Error("declined binary states")
		}
		for _, state := range []float32{-1, 0.5, 254.0 / 255, 2, nan} {
			if takes(state, 1) {
				t.Errorf("took a state of %v", state)
			}
		}
		for _, weight := range []float32{nan, infinity, -infinity, 1e4, math.MaxFloat32} {
			if takes(1, weight) {
				t.Errorf("took a weight of %v", weight)
			}
		}
	})
}

func TestMendedWeightsAreThoseRoundedAnew(t *testing.T) {
	trials(t, 30, func(t *trial, seed int) {
		weights, sides := t.matrix(1+t.IntN(300), 1+t.IntN(150), t.normal), Sides(1+seed%3)
		var mended Rounded
		mended.Round(weights, sides, nil)
		for _, change := range []float32{0.001, 2, 0.001} { // the unit stays, or has to move
			mended.Drop()
			from := t.IntN(weights.Rows) / PanelCols * PanelCols
			to := from + 1 + t.IntN(weights.Rows-from)
			for i := from; i < to; i++ {
				Scale(weights.Row(i), 1+change, weights.Row(i))
			}
			mended.Mend(from, to)
			mended.Resume(nil)
			var fresh Rounded
			fresh.Round(weights, sides, nil)
			for got, want := range map[*Words]*Words{&mended.Plain: &fresh.Plain, &mended.Transposed: &fresh.Transposed} {
				if got.Ready() != want.Ready() {
					t.Fatal("the sides differ")
				}
				if !want.Ready() {
					continue
				}
				states := Dense(2, want.rows, t.floats(2*want.rows, func() float32 { return float32(t.IntN(2)) }))
				product := func(w *Words) []float32 {
					c := make([]float32, 2*w.cols)
					new(Flips).Mul(Dense(2, w.cols, c), states, w)
					return c
				}
				if !slices.Equal(product(got), product(want)) {
					t.Fatalf("%d×%d weights, of which rows %d to %d changed, give another product", weights.Rows, weights.Cols, from, to)
				}
			}
		}
	})
}
