package kernel

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func random(rows, cols int, density float64) Matrix {
	m := Dense(rows, cols, make([]float32, rows*cols))
	for i := range m.Data {
		m.Data[i] = rand.Float32() * float32(bit(rand.Float64() < density))
	}
	return m
}

func measure(b *testing.B, name string, flops int, operation func()) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			operation()
		}
		if flops > 0 {
			b.ReportMetric(float64(flops)*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
		}
	})
}

func BenchmarkPeak(b *testing.B) {
	measure(b, Name(), Saturate(1000), func() { Saturate(1000) })
}

func BenchmarkMatrixCoupling(b *testing.B) {
	const n = 20
	for _, size := range [][2]int{{28, 15}, {28, 28}, {32, 10}, {28, 5}, {8, 8}, {64, 64}} {
		I, K := size[0], size[1]
		X, UX, Y := random(n*I, I, 1), random(n*K, I, 1), random(n*K, K, 1)
		U, Vt, gradient := random(K, I, 1), random(I, K, 1), random(K, I, 1)
		input, YV, image := random(n*K, K, 1), random(n*K, I, 1), random(n*I, I, 1)
		shape := fmt.Sprintf("%d-%d/", I, K)
		measure(b, shape+"UX", 2*n*K*I*I, func() { MulEach(UX, U, X) })
		measure(b, shape+"UXVt", 2*n*K*I*K, func() { Mul(input, UX, Vt) })
		measure(b, shape+"YV", 2*n*K*I*K, func() { Mul(YV, Y, U) })
		measure(b, shape+"UtYV", 2*n*K*I*I, func() { MulEach(image, U.T(), YV) })
		measure(b, shape+"dU", 2*n*K*I*I, func() { MulAddPairs(gradient, YV, X) })
		measure(b, shape+"dV", 2*n*K*I*K, func() { MulAdd(gradient, Y.T(), UX) })
	}
}

// The sparse products count their zeros as work done, to compare with the dense ones.
func BenchmarkDenseCoupling(b *testing.B) {
	const n, D, H = 50, 784, 225
	W, dW, hidden, out, visible := random(D, H, 1), random(D, H, 1), random(n, H, 1), random(n, H, 1), random(n, D, 1)
	for _, density := range []float64{0.17, 0.4, 1} {
		X := random(n, D, density)
		measure(b, fmt.Sprint("up/", density), 2*n*D*H, func() { MulAddSparse(out, X, W) })
		measure(b, fmt.Sprint("dW/", density), 2*n*D*H, func() { MulAddSparse(dW, X.T(), hidden) })
	}
	measure(b, "down", 2*n*D*H, func() { MulAddPairs(visible, hidden, W) })
}

func BenchmarkVectors(b *testing.B) {
	var noise Noise
	for _, n := range []int{225, 784} {
		dst, x, y, pixels := random(1, n, 1).Data, random(1, n, 1).Data, random(1, n, 1).Data, make([]uint8, n)
		size := fmt.Sprint(n, "/")
		measure(b, size+"Widen", 0, func() { Widen(dst, pixels, 1, x) })
		measure(b, size+"Add", 0, func() { Add(dst, x, y) })
		measure(b, size+"AddScaled", 0, func() { AddScaled(dst, 1e-3, x) })
		measure(b, size+"Distance", 0, func() { Distance(x, y) })
		measure(b, size+"Exp", 0, func() { Exp(dst, x) })
		measure(b, size+"Sigmoid", 0, func() { Sigmoid(dst, x) })
		measure(b, size+"Softplus", 0, func() { Softplus(dst, x) })
		rows, batch := random(10, n, 1).Data, random(25, n, 1).Data
		measure(b, size+"LogBlends×10", 0, func() { LogBlends(dst[:10], x, y, rows) })
		shares := make([]Share, 10)
		for i := range shares {
			shares[i] = Share{i, 1e-3}
		}
		measure(b, size+"BlendShares×10", 0, func() { BlendShares(dst, Dense(10, n, batch), shares, x, y, Dense(10, n, rows)) })
		measure(b, size+"AddGaussian×25", 0, func() { noise.AddGaussian(batch, x) })
		measure(b, size+"Bernoulli", 0, func() { noise.Bernoulli(dst, x) })
	}
}

func BenchmarkSelfCheck(b *testing.B) {
	k, _ := find(Name())
	measure(b, k.name, 0, func() { agreesWithPortable(k) })
}

func BenchmarkSieve(b *testing.B) {
	var points Points
	points.Resize(SieveRows, StageAxes)
	for i, z := 0, random(SieveRows, StageAxes, 1); i < z.Rows; i++ {
		points.Set(i, z.Row(i), 1000)
	}
	eachKernel(b, func(b *testing.B) {
		var sieve Sieve
		var strip Strip
		strip.Set(&points, make([]int, SieveWidth()))
		for b.Loop() {
			sieve.sift(&points, 0, SieveRows, &strip)
		}
		b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*SieveRows*SieveWidth()), "ns/distance")
	})
}

// BenchmarkFlips times what a dense RBM of MNIST asks: new weights, and a pass down from 32 chains of which a sixth flip.
func BenchmarkFlips(b *testing.B) {
	const pixels, units, chains = 784, 576, 32
	var noise Noise
	weights := Dense(pixels, units, make([]float32, pixels*units))
	noise.AddGaussian(weights.Data, slices.Repeat([]float32{0.1}, units))
	eachKernel(b, func(b *testing.B) {
		var r Rounded
		r.Round(weights, Plain|Transposed, nil)
		b.Run("round", func(b *testing.B) {
			for b.Loop() {
				r.Round(weights, Plain|Transposed, nil)
			}
		})
		b.Run("multiply", func(b *testing.B) {
			var f Flips
			odds, c := make([]float32, chains*units), Dense(chains, pixels, make([]float32, chains*pixels))
			noise.AddGaussian(odds, slices.Repeat([]float32{4}, units))
			states := Dense(chains, units, make([]float32, chains*units))
			for b.Loop() {
				noise.Logistic(states.Data, odds)
				f.Mul(c, states, &r.Transposed)
			}
		})
	})
}
