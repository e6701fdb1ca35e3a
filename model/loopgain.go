package model

import (
	"math"
	"slices"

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
	// Power iteration on the trip up and down, whose largest eigenvalue is ρ².
	// Healthy singular values crowd together, so it takes many rounds.
	const rounds = 100
	b := newBatch(m, 1)
	for i, v := range m.visible {
		v.sample(b.visible[i].x, b.seeded(uint64(i)))
	}
	var gain float64
	up := func() bool {
		b.sendUp()
		kernel.AddScaled(b.y, -1, m.hidden.bias.values)
		var below float64
		for _, s := range b.visible {
			below += float64(s.bar.factor * kernel.Dot(s.x, s.bar.states))
		}
		gain = math.Sqrt(float64(kernel.Dot(b.y, m.hidden.bar(b.yRoom, b.y))) / below)
		return gain > 0
	}
	up()
	kernel.PowerIteration(rounds-1, func() bool {
		yBar := m.hidden.bar(b.yRoom, b.y)
		for i, v := range m.visible {
			v.down(b.visible[i].x, yBar, &b.visible[i].scratch)
		}
		return up()
	}, stack(b.y, len(b.y)))
	if math.IsNaN(gain) {
		return 0
	}
	return gain
}

func (b *batch) seeded(stream uint64) *kernel.Noise {
	b.noise.Seed(0, 0, stream)
	return &b.noise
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
