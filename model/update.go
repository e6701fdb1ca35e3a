package model

import (
	"math"

	"kronoscope/model/internal/kernel"
)

// The stabilisers, all of which Hyper.Plain turns off.
const (
	stepCap      = 0.05  // the longest step of a weight matrix, as a share of its norm
	biasGain     = 0.1   // a Gaussian layer's bias learns at this share of the rate
	varianceGain = 0.002 // and its log-variance at this share
	noiseFloor   = 0.15  // learned σ and γ stay above this, or half of σ's setting if that is lower
)

const (
	labelDecay = 0.01 // ξ₂/ξ₁: P decays this much more slowly than U and V (C 21)
	usable     = 1e3  // a root mean square beyond this counts as overflow
	collapsed  = 0.02 // a standard deviation below this counts as collapse
	pieceSize  = 4096 // values that one thread updates at a time
	pieceRows  = 56   // or rows, of a dense Wᵀ
)

// piece is a stretch of one parameter, and what the last update did to it.
type piece struct {
	*param
	from, to         int // in theta
	layer            int // of a dense W
	squares, stepped float64
	capped           bool
	least            float32 // of a standard deviation
}

func cutIntoPieces(m *Model) []piece {
	var pieces []piece
	layer := 0
	for _, p := range m.params {
		unit, n := 1, (len(p.values)+pieceSize-1)/pieceSize
		switch {
		case p.role == weight && m.shape.Kind.Dense():
			unit = m.hidden.size
			n = (len(p.values)/unit + pieceRows - 1) / pieceRows
		case p.role == weight:
			n = 1 // U and V are capped whole
		}
		edge := func(i int) int { return p.from + i*(len(p.values)/unit)/n*unit }
		for i := range n {
			pieces = append(pieces, piece{param: p, from: edge(i), to: edge(i + 1), layer: layer})
		}
		if p.role == weight {
			layer++
		}
	}
	return pieces
}

// gain scales a parameter's gradient so that one learning rate means the same
// for every data set and noise level.
func (l *Learner) gain(r role) float64 {
	kind, variance := l.m.shape.Kind, l.hyper.Noise*l.hyper.Noise
	switch {
	case l.hyper.Plain || kind.Classifier():
		return 1
	case r == deviation:
		return varianceGain
	case r == weight && kind.GaussianHidden():
		return variance * variance / l.spectrum.top
	case r == weight && kind.GaussianVisible():
		return biasGain * variance
	case r == visibleBias && kind.GaussianVisible():
		return biasGain * variance
	case r == hiddenBias && kind.GaussianHidden():
		return biasGain
	}
	return 1
}

// update takes the step that the shards' gradients call for.
func (l *Learner) update() Report {
	job := (*updateJob)(l)
	if len(l.m.theta) > 2*pieceSize {
		l.team.Run(len(l.pieces), job)
	} else {
		for i := range l.pieces {
			job.Do(i, 0)
		}
	}
	for _, v := range l.m.visible {
		v.refreshWeights()
	}
	if l.hyper.LearnVariances {
		l.m.refresh()
	}

	var r Report
	var squares, stepped, weights float64
	for i := range l.pieces {
		p := &l.pieces[i]
		size := float64(p.to - p.from)
		r.Overflow = r.Overflow || !(p.squares <= usable*usable*size)
		if p.role == deviation && l.hyper.LearnVariances {
			r.Overflow = r.Overflow || !(p.least > 0)
			r.Collapse = r.Collapse || !(p.least > collapsed)
		}
		if p.role == weight {
			squares, stepped, weights = squares+p.squares, stepped+p.stepped, weights+size
			if p.capped {
				r.Capped += size
			}
		}
	}
	r.Capped /= weights
	if squares > 0 {
		r.UpdateRatio = math.Sqrt(stepped / squares)
	}
	return r
}

// sumShards returns the batch's gradient for one piece.
func (l *Learner) sumShards(p *piece) []float32 {
	grad := l.shards[0].grad[p.from:p.to]
	if p.role == weight && l.m.shape.Kind.Dense() {
		clear(grad)
		for _, s := range l.shards[:l.parts] {
			s.ledgers[p.layer].addTo(grad, p.from-p.param.from)
		}
		return grad
	}
	for _, s := range l.shards[1:l.parts] {
		kernel.Add(grad, grad, s.grad[p.from:p.to])
	}
	return grad
}

type updateJob Learner

// Do applies G 18, or C 21, to one piece: Δθ = λ·Δθ + α·(∂θ − β·θ), then θ += Δθ.
func (j *updateJob) Do(i, _ int) {
	l := (*Learner)(j)
	p, h := &l.pieces[i], &l.hyper
	if p.role == deviation && !h.LearnVariances {
		return
	}
	theta, delta, grad := l.m.theta[p.from:p.to], l.m.delta[p.from:p.to], l.sumShards(p)

	var decay float64
	switch {
	case p.role == weight:
		decay = h.Decay
	case p.role == labelWeight:
		decay = h.Decay * labelDecay
	case p.role == deviation && h.Plain:
		for u, sd := range theta {
			grad[u] *= 2 / sd // from log σ² to σ itself, as G 16 and 17 have it
		}
	}
	rate := h.Rate * l.gain(p.role) / float64(max(h.Batch, len(l.indices)))
	kernel.Accelerate(delta, grad, theta, float32(h.Momentum), float32(rate), float32(h.Rate*decay))

	if p.role == weight {
		p.stepped = float64(kernel.Dot(delta, delta))
		limit := stepCap * stepCap * float64(kernel.Dot(theta, theta))
		if p.capped = !h.Plain && p.stepped > limit; p.capped {
			kernel.Scale(delta, float32(math.Sqrt(limit/p.stepped)), delta)
			p.stepped = limit
		}
	}
	if p.role == deviation && !h.Plain {
		floor := float32(min(noiseFloor, h.Noise/2))
		for u, step := range delta { // a step in log σ²
			theta[u] = max(theta[u]*float32(math.Exp(float64(step)/2)), floor)
		}
	} else {
		kernel.Add(theta, theta, delta)
	}

	p.squares = float64(kernel.Dot(theta, theta))
	if p.role == deviation {
		p.least = theta[0]
		for _, sd := range theta {
			p.least = min(p.least, sd)
		}
	}
}

// ScaleNoise multiplies Σ by ratio. Where both layers are Gaussian, U, V and C
// are rescaled with it, so that reconstructions stay as they were.
func (l *Learner) ScaleNoise(ratio float64) {
	m := l.m
	if !m.shape.Kind.GaussianVisible() {
		return
	}
	scale := func(p *param, by float64) {
		kernel.Scale(p.values, float32(by), p.values)
		clear(p.in(m.delta))
	}
	for _, v := range m.visible {
		scale(v.sd, ratio)
		if c, ok := v.coupling.(*bilinear); ok {
			scale(c.U, math.Sqrt(ratio))
			scale(c.V, math.Sqrt(ratio))
		}
	}
	if m.hidden.gaussian() {
		scale(m.hidden.bias, 1/ratio)
	}
	m.refresh()
}
