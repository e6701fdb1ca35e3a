package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/gonum"

	"kronoscope/model/internal/kernel"
)

// LoopGain returns ρ, the largest singular value of Γ⁻¹(U⊗V)Σ⁻¹, or 0 unless
// both layers are Gaussian. The model has a density, and its Gibbs chain a
// stable distribution, only while ρ < 1. Healthy CD-1 runs sit close to 1.
func (m *Model) LoopGain() float64 {
	if !m.shape.Linear() {
		return 0
	}
	b := newBatch(m, 1)
	gain := math.Sqrt(largestEigenvalue(m.hidden.size, func(dst, v []float64) {
		for unit := range v {
			b.y[unit] = float32(v[unit])
		}
		b.roundTrip()
		for unit := range dst {
			dst[unit] = float64(b.y[unit])
		}
	}))
	if math.IsNaN(gain) {
		return 0
	}
	return gain
}

// roundTrip multiplies each y by MMᵀ, where M = Γ⁻¹WΣ⁻¹: a trip down from the hidden layer and up again, without the biases.
func (b *batch) roundTrip() {
	hidden := b.m.hidden
	hidden.divideByDeviation(b.y)
	for i, v := range b.m.visible {
		v.down(b.visible[i].x, b.y, &b.visible[i].scratch)
	}
	clear(b.y)
	for i, v := range b.m.visible {
		s := &b.visible[i]
		xBar := v.scaledBar(s.barBuffer, s.x)
		v.up(b.yBuffer, xBar.states, &s.scratch)
		kernel.AddScaled(b.y, xBar.factor, b.yBuffer)
	}
	hidden.divideByDeviation(b.y)
}

func (l *layer) divideByDeviation(states []float32) {
	for state := range slices.Chunk(states, l.size) {
		kernel.Times(state, state, l.precision)
		kernel.Times(state, state, l.sd.values)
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
// With several terms or layers that bounds the gain too, but may hold it lower than need be.
func (m *Model) capLoopGain(limit float64) {
	m.refreshPrecisions()
	if !m.hidden.uniform || slices.ContainsFunc(m.visible, func(v *visible) bool { return !v.uniform }) {
		m.capUnevenLoopGain(limit)
		return
	}
	sigma := float32(math.Inf(1))
	for _, v := range m.visible {
		sigma = min(sigma, v.sd.values[0])
	}
	m.clipFactors(func(symmetric) float64 { return limit * float64(sigma) * float64(m.hidden.sd.values[0]) })
}

// capUnevenLoopGain is for learned variances, under which no bound is of use. It measures the gain, and
// takes the excess off the longest directions of U and V, as they are once divided by the deviations.
// Scaling the whole map would shrink the other directions too, step after step, so that comes last.
func (m *Model) capUnevenLoopGain(limit float64) {
	const rounds = 3
	for round := 0; ; round++ {
		m.refreshWeights()
		gain := m.LoopGain()
		switch {
		case gain <= limit:
			return
		case round == rounds || gain <= limit+(1-limit)/10:
			for _, v := range m.visible {
				v.rescale(limit / gain)
			}
			return
		}
		m.scaleFactorsByDeviations(-1)
		m.clipFactors(func(gram symmetric) float64 {
			values, _ := eigen(toDense(gram.Data, gram.Cols))
			return slices.Max(values) * limit / gain
		})
		m.scaleFactorsByDeviations(+1)
	}
}

// scaleFactorsByDeviations multiplies U and V by a power of the parts of Σ and Γ that go with their rows and columns.
func (m *Model) scaleFactorsByDeviations(power float64) {
	scale := func(factor []float32, hidden, visible []float32) {
		for i, row := range slices.Collect(slices.Chunk(factor, len(visible))) {
			kernel.Times(row, row, visible)
			kernel.Scale(row, hidden[i*len(visible)*len(hidden)/len(factor)], row)
		}
	}
	hiddenRows, hiddenCols := separate(m.hidden.sd, power)
	for _, v := range m.visible {
		c := v.coupling.(*bilinear)
		rows, cols := separate(v.sd, power)
		scale(c.U.values, hiddenRows, rows)
		scale(c.V.values, hiddenCols, cols)
	}
}

// separate returns a number for each row and column, whose products are nearest in ratio to a power of the deviations.
func separate(sd *param, power float64) (rows, cols []float32) {
	rows, cols = make([]float32, sd.shape[0]), make([]float32, sd.shape[1])
	var mean float32
	for u, value := range sd.values {
		log := float32(power * math.Log(float64(value)))
		rows[u/len(cols)] += log / float32(len(cols))
		cols[u%len(cols)] += log / float32(len(rows))
		mean += log / float32(len(sd.values))
	}
	for _, logs := range [][]float32{rows, cols} {
		for i, log := range logs {
			logs[i] = float32(math.Exp(float64(log - mean/2)))
		}
	}
	return rows, cols
}

// clipFactors clips all the U's side by side, and each layer's V's one above another.
func (m *Model) clipFactors(most func(gram symmetric) float64) {
	var us []kernel.Matrix
	for _, v := range m.visible {
		c := v.coupling.(*bilinear)
		us = append(us, stack(c.U.values, c.R*c.I))
	}
	clipSingularValues(most, us...)
	for _, v := range m.visible {
		c := v.coupling.(*bilinear)
		V, Vt := stack(c.V.values, c.J), stack(make([]float32, len(c.V.values)), c.L*c.R)
		transpose(Vt, V)
		clipSingularValues(most, Vt)
		transpose(V, Vt)
	}
}
