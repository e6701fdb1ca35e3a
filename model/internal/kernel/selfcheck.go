package kernel

import (
	"math"
	"slices"
)

// agreesWithPortable tries every routine of k on a small problem. It guards against a processor
// or emulator on which a kernel was never tested. It changes the kernel in use.
func agreesWithPortable(k kernel) bool {
	kernels[0].use()
	want := exercise()
	k.use()
	return slices.EqualFunc(exercise(), want, func(got, want float32) bool {
		return math.Abs(float64(got-want)) <= 1e-3*(1+math.Abs(float64(want)))
	})
}

// exercise returns the results of every operation, on sizes that leave part of a vector over.
func exercise() []float32 {
	const n = 83
	input, sparse, pixels := make([]float32, n*n), make([]float32, n*n), make([]uint8, n)
	var noise Noise
	for i := range input {
		word := noise.word()
		input[i], pixels[i%n] = float32(word>>8)/(1<<23)-1, uint8(word)
		sparse[i] = input[i] * float32(bit(word%8 == 0))
	}
	a, b := input[:n], input[n:2*n]

	var results []float32
	try := func(operation func(dst []float32)) {
		dst := slices.Clone(input[2*n : 3*n])
		operation(dst)
		results = append(results, dst...)
	}
	try(func(dst []float32) { Widen(dst, pixels, 0.5, a) })
	try(func(dst []float32) { Add(dst, dst, a); Times(dst, dst, b); TimesAdd(dst, a, b) })
	try(func(dst []float32) {
		Scale(dst, 3, dst)
		AddScaled(dst, 2, a)
		dst[0] = Accelerate(dst, a, b, 0.9, 0.5, 0.1)
	})
	try(func(dst []float32) {
		dst[0] = Adam{2, 0.5, 0.9, 2, 0.1, 0.5, 3}.Accelerate(dst, make([]float32, n), a, b)
	})
	try(func(dst []float32) { AddToRows(dst[:80], 3, b[:80], a[:20]) })
	try(func(dst []float32) { dst[0], dst[1], dst[2] = Dot(a, b), Distance(a, b), MaxAbs(a) })
	try(func(dst []float32) { Sigmoid(dst, a); Exp(dst, dst) })
	try(func(dst []float32) {
		on, off, factor := make([]float32, n), make([]float32, n), make([]float32, n)
		Exp(factor, b)
		dst[0] = SoftplusSplit(on, off, a)
		LogBlends(dst[1:2], on, off, factor)
		shares := make([]float32, n)
		BlendShares(shares, Dense(1, n, dst), []Share{{0, 2}, {0, -1}}, on, off, Dense(1, n, factor))
		Add(dst, dst, shares)
	})
	try(func(dst []float32) { dst[0] = Softplus(dst, a) })
	try(func(dst []float32) { noise.AddGaussian(dst, a); noise.AddGaussian(dst[:77], a[:11]) })
	try(func(dst []float32) { noise.Bernoulli(dst, a) })
	try(func(dst []float32) { Scale(dst, 100, a); noise.Logistic(dst, dst) })
	try(func(dst []float32) {
		var weights Rounded
		var flips Flips
		weights.Round(Dense(n, n, input), Plain|Transposed, nil)
		noise.Bernoulli(dst, b)
		states := Dense(1, n, slices.Clone(dst))
		flips.Mul(Dense(1, n, dst), states, &weights.Transposed)
		states.Data[0], states.Data[n-1] = 1-states.Data[0], 1-states.Data[n-1]
		flips.Mul(Dense(1, n, dst), states, &weights.Transposed)
		Scale(dst, 0.1, dst) // kernels may round a weight to either side
	})
	try(func(dst []float32) {
		var weights Rounded
		var shades Shades
		weights.Round(Dense(n, n, input), Plain, nil)
		grey := make([]float32, n)
		Times(grey, sparse[:n], sparse[:n])
		shades.Set(Dense(1, n, grey))
		shades.Mul(Dense(1, n, dst), 0, &weights.Plain, true)
		Scale(dst, 0.1, dst)
	})
	try(func(dst []float32) {
		var weights Subsets
		var states Bits
		weights.Set(Dense(41, 19, input))
		noise.Bernoulli(dst, b)
		states.Set(Dense(2, 41, dst))
		clear(dst)
		weights.Mul(Matrix{2, 19, 32, 1, dst}, &states)
	})
	try(func(dst []float32) {
		var points Points
		var strip Strip
		points.Resize(n, 2*StageAxes)
		for i := range n {
			points.Set(i, input[i*n:][:2*StageAxes], 1024)
		}
		strip.Set(&points, []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
		for member := range 16 {
			strip.Limit(member, 32<<20)
		}
		for point, member := range new(Sieve).Sift(&points, 0, n, &strip) {
			dst[point] += float32(1 + member)
		}
	})

	for _, width := range []int{3, 15, 28, n} {
		c, right := Dense(18, width, make([]float32, 18*width)), Dense(n, width, input)
		MulEach(c, Dense(5, 9, input).T(), right.Slice(0, 10))
		MulAddSparse(c, Dense(18, n, sparse), right)
		MulAddSparse(c, Dense(n, 18, sparse).T(), right)
		MulAddPairs(c, Dense(36, width, input), Matrix{2 * width, width, 1, 1, input})
		results = append(results, c.Data...)
	}
	return results
}
