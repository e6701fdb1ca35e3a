package model

import (
	"math"
	"slices"

	"kronoscope/model/internal/kernel"
)

// optimiser turns a batch's gradient into a step. It works a piece of a parameter
// at a time, on any thread. Its state lies in the model, which the run file stores.
type optimiser interface {
	// begin readies the model's state for a step, and drops what another optimiser has left there.
	begin(m *Model)
	// step moves the piece. The gradient is summed over the batch, and may be overwritten.
	step(l *Learner, p *piece, grad []float32)
}

func (h *Hyper) optimiser() optimiser {
	switch {
	case h.Adam && h.Precondition:
		return preconditioned{}
	case h.Adam:
		return adam{}
	case h.Plain:
		return momentum{}
	}
	return stabilised{}
}

const (
	labelDecay = 0.01 // ξ₂/ξ₁: P decays this much more slowly than U and V (C 21)
	usable     = 1e3  // a root mean square beyond this counts as overflow
	saturating = 10   // and so does such a step of binary units' biases
	collapsed  = 0.02 // a standard deviation below this counts as collapse
	pieceSize  = 4096 // values that one thread updates at a time
)

// decay returns the weight decay of a role's parameters.
func (h *Hyper) decay(r role) float64 {
	switch r {
	case weight:
		return h.Decay
	case labelWeight:
		return h.Decay * labelDecay
	}
	return 0
}

// piece is a stretch of one parameter, and what the last update did to it.
type piece struct {
	*param
	from, to         int // in theta
	layer            int // the visible layer of a weight
	squares, stepped float64
	capped           bool
	least            float32 // of a standard deviation
	unblended        bool    // see [labels.refreshPart]
	whitener         whitener
	sentUp           []float32 // see [centring.afterStep]
}

func (p *piece) in(flat []float32) []float32 { return flat[p.from:p.to] }

func cutIntoPieces(m *Model) []piece {
	layerOf := map[*param]int{}
	for i, v := range m.visible {
		for _, p := range v.weights() {
			layerOf[p] = i
		}
	}
	var pieces []piece
	for _, p := range m.params {
		n := (len(p.values) + pieceSize - 1) / pieceSize
		size := len(p.values) / n
		if p.role == weight {
			size = m.visible[layerOf[p]].cut(p)
			n = max(len(p.values)/size, 1)
		}
		for i := range n {
			pieces = append(pieces, piece{param: p, from: p.from + i*size, to: p.from + (i+1)*size, layer: layerOf[p]})
		}
		pieces[len(pieces)-1].to = p.from + len(p.values)
	}
	return pieces
}

// update takes the step that the shards' gradients call for.
func (l *Learner) update() Report {
	job := (*updateJob)(l)
	l.hyper.optimiser().begin(l.m)
	l.centring.beforeUpdate(l)
	if len(l.m.theta) > 2*pieceSize {
		l.team.Run(len(l.pieces), job)
	} else {
		for i := range l.pieces {
			job.Do(i, 0)
		}
	}
	for _, s := range l.shards[:l.parts] {
		s.stale = false
	}
	if l.hyper.GainCap > 0 && l.m.shape.Linear() {
		l.m.capLoopGain(l.hyper.GainCap)
		l.m.refreshWeights()
	}
	if l.m.labels != nil {
		l.m.labels.blended = !slices.ContainsFunc(l.pieces, func(p piece) bool { return p.unblended })
	}
	if l.hyper.LearnVariances {
		l.m.refreshPrecisions()
	}
	l.centring.afterUpdate(l)
	return l.report()
}

type updateJob Learner

func (j *updateJob) Do(i, thread int) {
	l := (*Learner)(j)
	p := &l.pieces[i]
	if p.role == deviation && !l.hyper.LearnVariances {
		return
	}
	grad := l.sumShards(p, l.workers[thread])
	l.tracer.noteGradient(p, grad)
	l.hyper.optimiser().step(l, p, grad)
	l.centring.afterStep(l, p)
	l.emptyShards(p)

	theta := p.in(l.m.theta)
	p.squares = float64(kernel.Dot(theta, theta))
	switch from, to := p.from-p.param.from, p.to-p.param.from; p.role {
	case weight:
		l.m.visible[p.layer].refreshPart(p.param, from, to)
	case labelWeight:
		p.unblended = !l.m.labels.refreshPart(from, to)
	case deviation:
		p.least = theta[0]
		for _, sd := range theta {
			p.least = min(p.least, sd)
		}
	}
}

// report sums up what the update did to the pieces.
func (l *Learner) report() Report {
	var r Report
	var squares, stepped, weights float64
	for i := range l.pieces {
		p := &l.pieces[i]
		size := float64(p.to - p.from)
		r.Overflow = r.Overflow || !(p.squares <= usable*usable*size)
		// Adam's steps never grow, so a wild rate throws binary units from on to off and back, and nothing overflows.
		if p.role == hiddenBias && l.hyper.Adam && !l.m.hidden.units.linear() {
			r.Overflow = r.Overflow || p.stepped > saturating*saturating*size
		}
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
