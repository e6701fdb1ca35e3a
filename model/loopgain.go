package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/mat"

	"kronoscope/model/internal/kernel"
)

// LoopGain returns ρ, the largest singular value of Γ⁻¹(U⊗V)Σ⁻¹, or 0 unless
// both layers are Gaussian. The model has a density, and its Gibbs chain a
// stable distribution, only while ρ < 1. Healthy CD-1 runs sit close to 1.
func (m *Model) LoopGain() float64 {
	if !m.shape.Linear() {
		return 0
	}
	gain := math.Sqrt(largestEigenvalue(m.hidden.size, m.roundTrip()))
	if math.IsNaN(gain) {
		return 0
	}
	return gain
}

// roundTrip returns the product with MMᵀ, where M = Γ⁻¹WΣ⁻¹: a trip down from the hidden layer and up again, without the biases.
func (m *Model) roundTrip() func(dst, v []float64) {
	unbiased := m.copyTo(nil)
	for _, p := range unbiased.params {
		if p.role == visibleBias || p.role == hiddenBias {
			clear(p.values)
		}
	}
	b := newBatch(unbiased, 1)
	return func(dst, v []float64) {
		for unit, gamma := range m.hidden.sd.values {
			b.y[unit] = float32(v[unit]) * gamma
		}
		b.sendDown()
		b.sendUp()
		for unit, gamma := range m.hidden.sd.values {
			dst[unit] = float64(b.y[unit]) / float64(gamma)
		}
	}
}

// largestEigenvalue is that of a symmetric n×n matrix, by Lanczos's method, or NaN if its products overflow.
// A healthy model's eigenvalues crowd together, where power iteration falls short in the third decimal.
func largestEigenvalue(n int, multiply func(dst, v []float64)) float64 {
	const rounds = 80
	before, v, next := make([]float64, n), make([]float64, n), make([]float64, n)
	rng := newRand(0, 0)
	for i := range v {
		v[i] = rng.NormFloat64()
	}
	floats.Scale(1/floats.Norm(v, 2), v)
	var diagonal, beside []float64 // of the matrix in the basis of all the v's
	for beta := 0.0; len(diagonal) < rounds; before, v, next = v, next, before {
		multiply(next, v)
		floats.AddScaled(next, -beta, before)
		alpha := floats.Dot(next, v)
		floats.AddScaled(next, -alpha, v)
		beta = math.Sqrt(floats.Dot(next, next))
		if math.IsNaN(0 * beta) {
			return math.NaN()
		}
		diagonal, beside = append(diagonal, alpha), append(beside, beta)
		if beta <= 1e-6*slices.Max(diagonal) { // only rounding is left
			break
		}
		floats.Scale(1/beta, next)
	}
	if !(gonum.Implementation{}).Dsterf(len(diagonal), diagonal, beside) {
		return math.NaN()
	}
	return slices.Max(diagonal)
}

// capLoopGain clips the singular values of U and of V at √(limit·σ·γ), so that the
// loop gain is at most the limit. Only the directions that pass it are shortened.
//
// With several terms or layers it clips all the U's side by side, and each layer's V's
// one above another, and it takes the least σ and γ. That bounds the gain too, but
// may hold it lower than need be.
func (m *Model) capLoopGain(limit float64) {
	sigma := float32(math.Inf(1))
	var us []kernel.Matrix
	for _, v := range m.visible {
		c := v.coupling.(*bilinear)
		sigma = min(sigma, slices.Min(v.sd.values))
		us = append(us, stack(c.U.values, c.R*c.I))
	}
	most := limit * float64(sigma) * float64(slices.Min(m.hidden.sd.values))
	clipSingularValues(most, us...)
	for _, v := range m.visible {
		c := v.coupling.(*bilinear)
		V, Vt := stack(c.V.values, c.J), stack(make([]float32, len(c.V.values)), c.L*c.R)
		transpose(Vt, V)
		clipSingularValues(most, Vt)
		transpose(V, Vt)
	}
}

// clipSingularValues brings the squared singular values of some matrices, taken side
// by side, down to at most the limit.
func clipSingularValues(limit float64, matrices ...kernel.Matrix) {
	n := matrices[0].Rows
	gram := make([]float32, n*n)
	for _, W := range matrices {
		kernel.MulAddPairs(stack(gram, n), W, W)
	}
	if slices.ContainsFunc(gram, notFinite) {
		return // the step's report will say so
	}
	values, vectors := eigen(toDense(gram, n))
	direction, share := make([]float32, n), []float32(nil)
	for k := n - 1; k >= 0 && values[k] > limit; k-- {
		for i := range direction {
			direction[i] = float32(vectors.At(i, k))
		}
		for _, W := range matrices {
			share = slices.Grow(share[:0], W.Cols)[:W.Cols]
			kernel.Mul(stack(share, W.Cols), stack(direction, n), W)
			kernel.Scale(share, float32(math.Sqrt(limit/values[k])-1), share)
			kernel.MulAdd(W, stack(direction, 1), stack(share, W.Cols))
		}
	}
}

// eigen returns a symmetric matrix's eigenvalues in ascending order, and its
// eigenvectors as columns. If they cannot be found, it returns zeros and the identity.
func eigen(symmetric *mat.Dense) (values []float64, vectors *mat.Dense) {
	n, _ := symmetric.Dims()
	vectors = mat.NewDense(n, n, nil)
	var e mat.EigenSym
	if !e.Factorize(mat.NewSymDense(n, symmetric.RawMatrix().Data), true) {
		for k := range n {
			vectors.Set(k, k, 1)
		}
		return make([]float64, n), vectors
	}
	e.VectorsTo(vectors)
	return e.Values(nil), vectors
}
