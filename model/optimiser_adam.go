package model

import (
	"math"

	"kronoscope/model/internal/kernel"
)

// adam divides each parameter's gradient by its own root mean square (Kingma and Ba, "Adam: A
// Method for Stochastic Optimization"), so that weights that are seldom used keep up with the rest:
//
//	g = ∂θ − β·θ      s = β₂·s + (1 − β₂)·g²      Δθ = λ·Δθ + α·g/(√ŝ + ε)
//
// ŝ is s corrected for its start at zero. Momentum follows the division, and adds up as in the
// papers' update, so the knobs mean the same under both. The steps are capped as [stabilised] ones are.
type adam struct{}

const (
	squaresKept = 0.995 // β₂
	adamFloor   = 1e-3  // ε: a gradient far below this is not blown up
	adamSettled = 1e4   // steps after which the correction is 1
)

func (adam) begin(m *Model) {
	if len(m.preconditioners) > 0 { // U and V have no squares
		m.preconditioners, m.squares = m.preconditioners[:0], m.squares[:0]
	}
	m.beginAdam()
}

func (m *Model) beginAdam() {
	if len(m.squares) == 0 {
		m.squares, m.adamSteps[0] = make([]float32, len(m.theta)), 0
	}
	m.adamSteps[0] = min(m.adamSteps[0]+1, adamSettled)
}

func (adam) step(l *Learner, p *piece, grad []float32) {
	h, delta := &l.hyper, p.in(l.m.delta)
	p.stepped = float64(kernel.Adam{
		Share: 1 / float32(max(h.Batch, len(l.indices))), Decay: float32(h.decay(p.role)),
		Keep: squaresKept, Correction: float32(1 / (1 - math.Pow(squaresKept, float64(l.m.adamSteps[0])))), Floor: adamFloor,
		Momentum: float32(h.Momentum), Rate: float32(h.Rate),
	}.Accelerate(delta, p.in(l.m.squares), grad, p.in(l.m.theta)))
	l.takeStabilised(p, delta)
}
