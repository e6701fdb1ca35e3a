package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"kronoscope/model/internal/kernel"
)

// Exact runs no chain. A linear model is one Gaussian, so its statistics follow from its mean and covariance.
const Exact Sampler = "exact"

const (
	mostExact    = 1024   // hidden units, where G must be factorised whole at every step
	exactGainCap = 0.9999 // holds unless a lower one is set: without a density there is no gradient
)

func checkExact(s Shape, learnVariances bool) error {
	switch units := area(s.Hidden); {
	case !s.Linear():
		return errors.New("the exact sampler is for mvgrbm alone: only its statistics have a closed form")
	case units > mostExact && (s.terms() > 1 || s.channels() > 1 || learnVariances):
		return fmt.Errorf("with several terms or channels, or learned variances, the exact sampler takes at most %d hidden units, "+
			"and %v is %d: make hidden smaller, or use the gibbs sampler", mostExact, s.Hidden, units)
	}
	return nil
}

// exact works out the model's statistics once a step: those at its mean image, plus what its spread about that adds.
type exact struct {
	statistics []float32 // of one image, laid out like theta; nil if they could not be had
}

func newExactSampler(*Hyper) sampler { return &exact{} }

func (e *exact) begin(l *Learner) {
	m, variances := l.m, l.hyper.LearnVariances
	l.hyper.GainCap = min(cmp.Or(l.hyper.GainCap, 1), exactGainCap)
	m.chains = m.chains[:0]
	statistics := make([]float32, len(m.theta))
	var mean []float32
	switch c := m.kronecker(); {
	case c != nil && !variances:
		mean = m.addKroneckerSpread(statistics, c)
	case m.hidden.size <= mostExact:
		mean = m.addDenseSpread(statistics, variances)
	}
	if mean == nil {
		return
	}
	b := newBatch(m, 1)
	kernel.Times(b.y, mean, m.hidden.sd.values)
	b.down()
	b.up()
	b.addStatistics(statistics, 1, variances)
	e.statistics = statistics
}

// addStatistics falls back on a chain for a model that other settings have left with no density, which the
// step's cap then gives it, or with uneven variances past the limit.
func (e *exact) addStatistics(b *batch, t *task, w float32) (loss float64) {
	if e.statistics == nil {
		return fromData{}.addStatistics(b, t, w)
	}
	kernel.AddScaled(t.grad, w*float32(b.n), e.statistics)
	n := b.n
	defer b.use(n)
	b.use(1)
	b.noteFirstImage()
	b.sampleHidden()
	b.down()
	return float64(n) * b.distanceMoved()
}

// addKroneckerSpread adds the derivatives of −½ log det G, and returns the mean of Y/Γ, or nil if there is no density.
// Along the k-th axis of UUᵀ, ∂U is U times Σₗ bₗ/((σγ)² − aₖbₗ), and ∂V is alike.
func (m *Model) addKroneckerSpread(statistics []float32, c *bilinear) (mean []float32) {
	g, err := m.kroneckerPrecision(c)
	if err != nil {
		return nil
	}
	add := func(factor *param, own, other gramAxes) {
		lengths := make([]float64, len(own.values))
		for k, a := range own.values {
			for _, b := range other.values {
				lengths[k] += b / (g.variance - a*b)
			}
		}
		var stretch mat.Dense
		stretch.Product(own.vectors, mat.NewDiagDense(len(lengths), lengths), own.vectors.T())
		narrow, cols := make([]float32, len(lengths)*len(lengths)), factor.shape[1]
		fromDense(narrow, &stretch)
		kernel.MulAdd(stack(factor.in(statistics), cols), stack(narrow, len(lengths)), stack(factor.values, cols))
	}
	add(c.U, g.left, g.right)
	add(c.V, g.right, g.left)
	mean = make([]float32, m.hidden.size)
	fromDense(mean, mat.NewDense(1, len(mean), g.power(-1)(m.drive())))
	return mean
}

// addDenseSpread is addKroneckerSpread for any linear model. The outer products of the rows of R, where RᵀR = G⁻¹, sum to
// the covariance of Y/Γ. So each row stands for a state of the hidden layer, less its mean, and is sent down for its image.
func (m *Model) addDenseSpread(statistics []float32, variances bool) (mean []float32) {
	hidden := m.hidden
	R := m.precisionMatrix()
	if !kernel.InvertCholesky(R) {
		return nil
	}
	b := newBatch(m, min(hidden.size, unitsAtOnce))
	for rows := range slices.Chunk(R.Data, b.capacity*hidden.size) {
		b.use(len(rows) / hidden.size)
		yBar := b.yWeighted[:len(rows)]
		copy(yBar, rows)
		hidden.divideByDeviation(yBar)
		for i, v := range m.visible {
			s := &b.visible[i]
			v.down(s.x, yBar, &s.scratch)
			xBar := v.bar(s.barBuffer, s.x)
			v.up(b.y, xBar, &s.scratch)
			v.correlate(statistics, xBar, yBar, &s.scratch)
			if variances {
				kernel.Times(s.buffer, s.x, xBar)
				b.addSum(v.sd.in(statistics), -0.5, s.buffer)
			}
		}
		if variances {
			kernel.Times(b.y, rows, rows)
			b.addSum(hidden.sd.in(statistics), -0.5, b.y)
		}
	}
	for _, p := range m.params {
		if variances && p.role == deviation { // each unit's own noise adds a half
			for u := p.from; u < p.to; u++ {
				statistics[u] += 0.5
			}
		}
	}
	mean, half := make([]float32, hidden.size), make([]float32, hidden.size)
	fromDense(mean, mat.NewDense(1, len(mean), m.drive()))
	for unit := range half {
		half[unit] = kernel.Dot(R.Row(unit), mean)
	}
	kernel.Mul(stack(mean, hidden.size), stack(half, hidden.size), R)
	return mean
}
