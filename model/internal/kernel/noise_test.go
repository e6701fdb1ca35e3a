package kernel

import (
	"math"
	"slices"
	"testing"
)

func gaussians(n int, seed, step, stream uint64) []float32 {
	var noise Noise
	noise.Seed(seed, step, stream)
	x := make([]float32, n)
	noise.AddGaussian(x, slices.Repeat([]float32{1}, n))
	return x
}

// expectMean checks the mean of n terms of known mean and variance, to 4.5 standard errors.
func expectMean(t *testing.T, what string, n int, mean, variance float64, term func(i int) float64) {
	t.Helper()
	var sum float64
	for i := range n {
		sum += term(i)
	}
	if got := sum / float64(n); !(math.Abs(got-mean) <= 4.5*math.Sqrt(variance/float64(n))) {
		t.Errorf("%s: mean is %g, want %g", what, got, mean)
	}
}

// expectIndependent checks that neither the values nor their squares are correlated.
func expectIndependent(t *testing.T, what string, x, y []float32) {
	t.Helper()
	n := min(len(x), len(y))
	expectMean(t, what, n, 0, 1, func(i int) float64 { return float64(x[i] * y[i]) })
	expectMean(t, what+", squared", n, 0, 4, func(i int) float64 { return float64((x[i]*x[i] - 1) * (y[i]*y[i] - 1)) })
}

func TestGaussianMomentsAndTails(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		x := gaussians(1<<21, 1, 0, 0)
		expectMean(t, "x", len(x), 0, 1, func(i int) float64 { return float64(x[i]) })
		expectMean(t, "x²", len(x), 1, 2, func(i int) float64 { return float64(x[i] * x[i]) })
		expectMean(t, "x⁴", len(x), 3, 96, func(i int) float64 { return float64(x[i] * x[i] * x[i] * x[i]) })
		for _, edge := range []float64{-4, -3, -2, -1, 0, 0.1, 0.5, 1, 2, 3, 4} {
			p := math.Erfc(edge/math.Sqrt2) / 2
			expectMean(t, "tail", len(x), p, p*(1-p), func(i int) float64 { return float64(bit(float64(x[i]) > edge)) })
		}
	})
}

func TestLanesAndKeysAreIndependent(t *testing.T) {
	const n = 1 << 16
	eachKernel(t, func(t *testing.T) {
		x := gaussians(n, 1, 1, 1)
		for lag := 1; lag <= 64; lag++ {
			expectIndependent(t, "lanes", x, x[lag:])
		}
		expectIndependent(t, "the two of a pair", x, x[n/2:])
		for _, key := range [][3]uint64{{0, 0, 0}, {2, 1, 1}, {1, 2, 1}, {1, 1, 2}, {0, 2, 1}, {1, 0, 0}, {1 | 1<<63, 1, 1}} {
			expectIndependent(t, "keys", x, gaussians(n, key[0], key[1], key[2]))
		}
		// Training takes few numbers from each of very many streams.
		first := make([]float32, n)
		for step := range first {
			first[step] = gaussians(1, 1, uint64(step), 0)[0]
		}
		expectIndependent(t, "steps", first, first[1:])
		// Two keys may happen to cover the same counters.
		for flipped := range 32 {
			a, b, ones := make([]float32, n/8), make([]float32, n/8), slices.Repeat([]float32{1}, n/8)
			(&Noise{}).AddGaussian(a, ones)
			(&Noise{key: 1 << flipped}).AddGaussian(b, ones)
			expectIndependent(t, "shared counters", a, b)
		}
	})
}

func TestBernoulliRates(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		var noise Noise
		for _, p := range []float64{0, 0.001, 0.3, 0.5, 0.999, 1} {
			x := slices.Repeat([]float32{float32(p)}, 1<<17)
			noise.Bernoulli(x, x)
			expectMean(t, "rate", len(x), p, p*(1-p), func(i int) float64 { return float64(x[i]) })
			expectMean(t, "neighbours", len(x)/2, p*p, p*p*(1-p*p), func(i int) float64 { return float64(x[2*i] * x[2*i+1]) })
		}
	})
}

func TestLogisticRates(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		var noise Noise
		for _, input := range []float64{math.Inf(-1), -1000, -7, -1, 0, 0.3, 2.5, 7, 1000} {
			x, p := slices.Repeat([]float32{float32(input)}, 1<<17+1), 1/(1+math.Exp(-input))
			noise.Logistic(x, x)
			half := len(x) / 2
			expectMean(t, "rate", len(x), p, p*(1-p), func(i int) float64 { return float64(x[i]) })
			expectMean(t, "neighbours", half, p*p, p*p*(1-p*p), func(i int) float64 { return float64(x[2*i] * x[2*i+1]) })
			expectMean(t, "the two of a word", half, p*p, p*p*(1-p*p), func(i int) float64 { return float64(x[i] * x[half+i]) })
		}
	})
}

func TestEveryKernelDrawsThePortableNumbers(t *testing.T) {
	trials(t, 200, func(t *trial, n int) {
		start, sd, p := t.floats(n, t.normal), t.floats(n, t.normal), t.floats(n, t.Float32)
		draw := func() []float32 {
			noise := Noise{counter: math.MaxUint32 - 50, key: uint32(n)}
			x, coins, states := t.floats(n, t.normal), t.floats(n, t.normal), t.floats(n, t.normal)
			copy(x, start)
			noise.AddGaussian(x, sd)
			noise.Bernoulli(coins, p)
			noise.Logistic(states, start)
			noise.AddGaussian(x, sd)
			return slices.Concat(x, coins, states)
		}
		got, name := draw(), Name()
		_ = Use("go")
		want := draw()
		_ = Use(name)
		for i := range got {
			if !near(got[i], float64(want[i]), 4e-4) {
				t.Fatalf("number %d of twice %d is %g, want %g", i, n, got[i], want[i])
			}
		}
	})
}

func TestRowsGetTheNoiseThatEachWouldAlone(t *testing.T) {
	trials(t, 260, func(t *trial, seed int) {
		rows, size := seed%13, 1+seed/3
		sd, together := t.floats(size, t.normal), t.floats(rows*size, t.normal)
		apart := slices.Clone(together)
		once := Noise{counter: math.MaxUint32 - 50, key: uint32(seed)}
		often := once
		once.AddGaussian(together, sd)
		for row := range slices.Chunk(apart, size) {
			often.AddGaussian(row, sd)
		}
		if !slices.Equal(together, apart) || once != often {
			t.Fatalf("%d rows of %d got %v, want %v", rows, size, together, apart)
		}
	})
}
