package model

import "kronoscope/model/internal/kernel"

// momentum is the papers' update, G 18 and C 21, to the letter:
//
//	Δθ = λ·Δθ + α·(∂θ − β·θ)      θ = θ + Δθ
type momentum struct{}

func (momentum) begin(m *Model) { m.squares, m.preconditioners = m.squares[:0], m.preconditioners[:0] }

func (momentum) step(l *Learner, p *piece, grad []float32) {
	theta := p.in(l.m.theta)
	if p.role == deviation {
		for u, sd := range theta {
			grad[u] *= 2 / sd // from log σ² to σ itself, as G 16 and 17 have it
		}
	}
	p.capped = false
	kernel.Add(theta, theta, l.accelerate(p, grad, 1))
}

// accelerate updates the piece's Δθ, with the gradient times gain, and returns it.
func (l *Learner) accelerate(p *piece, grad []float32, gain float64) []float32 {
	h, delta := &l.hyper, p.in(l.m.delta)
	rate := h.Rate * gain / float64(max(h.Batch, len(l.indices)))
	p.stepped = float64(kernel.Accelerate(delta, grad, p.in(l.m.theta), float32(h.Momentum), float32(rate), float32(h.Rate*h.decay(p.role))))
	return delta
}
