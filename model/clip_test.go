package model

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// withSingularValues returns a random matrix that has them, and the same with them clipped at 1.
func withSingularValues(values []float64, cols int, seed uint64) (whole, clipped []float32) {
	rng, random := newRand(seed, 0), mat.NewDense(len(values), cols, nil)
	random.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, random)
	var svd mat.SVD
	var left, right mat.Dense
	svd.Factorize(random, mat.SVDThin)
	svd.UTo(&left)
	svd.VTo(&right)
	compose := func(most float64) []float32 {
		diagonal := mat.NewDiagDense(min(len(values), cols), nil)
		for i := range diagonal.SymmetricDim() {
			diagonal.SetDiag(i, min(values[i], most))
		}
		var product mat.Dense
		product.Product(&left, diagonal, right.T())
		return narrow(product.RawMatrix().Data)
	}
	return compose(math.Inf(1)), compose(1)
}

func TestClippingShortensOnlyTheDirectionsThatPassTheLimit(t *testing.T) {
	rng := newRand(3, 4)
	for name, draw := range map[string]func() float64{
		"crowded at the limit": func() float64 { return 1 + math.Pow(10, -1-5*rng.Float64())*rng.NormFloat64() },
		"either side":          func() float64 { return 1.3 * rng.Float64() },
		"some nothing":         func() float64 { return 1.01 * float64(rng.IntN(2)) },
		"far past it":          func() float64 { return math.Pow(10, 2*rng.Float64()-1) },
	} {
		for _, size := range [][2]int{{1, 1}, {2, 5}, {15, 28}, {30, 9}, {70, 130}} {
			values := make([]float64, size[0])
			for i := range values {
				values[i] = draw()
			}
			got, want := withSingularValues(values, size[1], rng.Uint64())
			clipSingularValues(func(symmetric) float64 { return 1 }, stack(got, size[1]))
			var miss mat.Dense
			miss.Sub(toDense(got, size[1]), toDense(want, size[1]))
			var svd mat.SVD
			svd.Factorize(&miss, mat.SVDNone)
			if worst := svd.Values(nil)[0]; !(worst < 2e-5*max(slices.Max(values), 1)) {
				t.Errorf("%s, %v: a direction is %v off", name, size, worst)
			}
		}
	}
}

func TestClippingSurvivesWildWeights(t *testing.T) {
	for _, largest := range []float64{1e2, 1e3, 1e4, 1e6} {
		got, _ := withSingularValues([]float64{largest, largest / 3, 5, 1.1, 0.5, 0}, 9, 1)
		clipSingularValues(func(symmetric) float64 { return 1 }, stack(got, 9))
		var svd mat.SVD
		if !svd.Factorize(toDense(got, 9), mat.SVDNone) || !(math.Abs(svd.Values(nil)[0]-1) < 1e-4) {
			t.Errorf("from %v, clipping leaves %v", largest, svd.Values(nil))
		}
	}
}

func BenchmarkClip(b *testing.B) {
	whole, _ := withSingularValues(slices.Repeat([]float64{1.01, 0.999, 0.7}, 5), 28, 1)
	for b.Loop() {
		clipSingularValues(func(symmetric) float64 { return 1 }, stack(slices.Clone(whole), 28))
	}
}
