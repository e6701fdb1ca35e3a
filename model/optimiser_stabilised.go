package model

import (
	"math"

	"kronoscope/model/internal/kernel"
)

// stabilised is momentum with a gain for each role, a cap on the weights' steps,
// and standard deviations that move as log-variances, above a floor.
type stabilised struct{ momentum }

const (
	stepCap = 0.05 // the longest step of a weight matrix, as a share of its norm
	// A label gain comes in over so many steps. The first errors are large, and a long
	// step could turn all of a class's units off, and its gradient with them.
	labelWarmUp  = 1000
	varianceGain = 0.002 // log-variances learn at this share of the rate
	noiseFloor   = 0.15  // learned σ and γ stay above this, or half of σ's setting if that is lower, unless the gradient is centred
)

func (stabilised) step(l *Learner, p *piece, grad []float32) {
	l.takeStabilised(p, l.accelerate(p, grad, l.gain(p.role)))
}

// takeStabilised moves the piece by delta, which it first shortens if need be.
func (l *Learner) takeStabilised(p *piece, delta []float32) {
	theta := p.in(l.m.theta)
	switch p.role {
	case deviation:
		floor := float32(min(noiseFloor, l.hyper.Noise/2))
		if l.centring != nil { // its persistent chains stop mixing if σ falls far
			floor = float32(l.hyper.Noise)
		}
		for u, step := range delta { // a step in log σ²
			theta[u] = max(theta[u]*float32(math.Exp(float64(step)/2)), floor)
		}
		return
	case weight:
		limit := stepCap * stepCap * float64(kernel.Dot(theta, theta))
		p.capped = p.stepped > limit
		if p.capped {
			kernel.Scale(delta, float32(math.Sqrt(limit/p.stepped)), delta)
			p.stepped = limit
		}
	}
	kernel.Add(theta, theta, delta)
}

// gain scales a parameter's gradient so that one learning rate means the same
// for every data set and noise level.
func (l *Learner) gain(r role) float64 {
	visible, hidden := l.m.visible[0].units, l.m.hidden.units
	variance := l.hyper.Noise * l.hyper.Noise
	switch {
	case r == labelWeight:
		return max(l.hyper.LabelGain*min(float64(l.step)/labelWarmUp, 1), 1)
	case r == deviation:
		return varianceGain
	case r == weight && hidden.linear():
		return variance * variance / l.spectrum.top
	case r == weight || r == visibleBias:
		return visible.gain(variance)
	case r == hiddenBias:
		return hidden.gain(1)
	}
	return 1
}
