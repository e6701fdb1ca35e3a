package model

import (
	"slices"

	"kronoscope/model/internal/kernel"
)

// centring takes the gradient as if the energy coupled X − M with Y − Λ, where M is the mean image
// and Λ a moving mean of the hidden units (Montavon and Müller, "Deep Boltzmann Machines and the
// Centering Trick"). The weights then learn how units vary together, and leave their means to the biases:
//
//	∂W = (Y − Λ)(X̄ − M̄)ᵀ      B = B̃ − WᵀΛ      C = C̃ − W M̄
//
// The model keeps B and C, so only the update knows of it. The methods do nothing on nil.
type centring struct {
	mean     *batch    // of one image: M, after a pass up
	up, down []float32 // W M̄ and WᵀΛ, before the update; or if byPiece, down is ΔWᵀΛ
	// byPiece is set where a dense W alone moves the offsets. Whoever steps a piece then sends them through that step.
	byPiece bool
}

// centreSlide is the share of the way to each batch's mean that Λ moves.
const centreSlide = 0.01

// prepareCentring starts Λ at the hidden units' mean over some training images.
func (l *Learner) prepareCentring() {
	m := l.m
	if !l.hyper.Centred || !m.shape.Centres() {
		l.centring, m.centre = nil, m.centre[:0]
		return
	}
	if len(m.centre) == 0 {
		m.centre = means(m.Hidden(sampleOf(l.set, resizeSample)), m.hidden.size)
	}
	if l.centring == nil {
		l.centring = &centring{mean: newBatch(m, 1), up: make([]float32, m.hidden.size), down: make([]float32, m.shape.pixels())}
		l.centring.mean.put(0, MeanImage(l.set))
	}
	c := l.centring
	if c.byPiece = l.shards[0].outer[0] != nil && !l.hyper.LearnVariances; !c.byPiece {
		c.mean.sendUp()
		return
	}
	for i, v := range m.visible {
		s := &c.mean.visible[i]
		s.bar = v.scaledBar(s.barBuffer, s.x)
	}
}

// correlate is [coupling.correlate] for each visible layer, times w, about the means. It follows a
// pass up. X stays as it is, so that black pixels still cost nothing, and M's share is one more pair.
func (c *centring) correlate(b *batch, grad []float32, w float32) {
	units := b.m.hidden.size
	y, sum := b.yWeighted[:len(b.y)], b.yBuffer[:units]
	for i, v := range b.m.visible {
		s, mean := &b.visible[i], &c.mean.visible[i]
		weight := w * s.bar.factor
		kernel.Scale(sum, -weight, b.m.centre)
		kernel.AddToRows(y, weight, b.y, sum)
		v.correlate(grad, s.bar.states, y, &s.scratch)

		clear(sum)
		b.addSum(sum, -1, y)
		v.correlate(grad, mean.bar.states, sum, &scratch{ux: mean.scratch.ux, yv: s.scratch.yv, outer: s.scratch.outer})
	}
}

// beforeUpdate notes what the offsets send through the old weights.
func (c *centring) beforeUpdate(l *Learner) {
	if c == nil || c.byPiece {
		return
	}
	copy(c.up, c.mean.y)
	kernel.AddScaled(c.up, -1, l.m.hidden.bias.values)
	for i, v := range l.m.visible {
		v.down(nth(c.down, i, v.size), l.m.centre, &c.mean.visible[i].scratch)
	}
}

// afterStep notes what the offsets send through the step of a piece.
func (c *centring) afterStep(l *Learner, p *piece) {
	if c == nil || !c.byPiece || p.role != weight {
		return
	}
	units := l.m.hidden.size
	step, first := stack(p.in(l.m.delta), units), (p.from-p.param.from)/units
	p.sentUp = slices.Grow(p.sentUp[:0], units)[:units]
	kernel.Mul(stack(p.sentUp, units), kernel.Dense(1, step.Rows, c.mean.visible[p.layer].bar.states[first:]), step)
	down := nth(c.down, p.layer, l.m.visible[p.layer].size)[first:][:step.Rows]
	clear(down)
	kernel.MulAddPairs(stack(down, step.Rows), stack(l.m.centre, units), step)
}

// afterUpdate folds the weights' step into B and C, and then moves Λ, which leaves the model as it is.
func (c *centring) afterUpdate(l *Learner) {
	if c == nil {
		return
	}
	m := l.m
	if c.byPiece {
		c.foldPieces(l)
	} else {
		c.foldDifference(m)
	}
	kernel.Scale(m.centre, 1-centreSlide, m.centre)
	for _, s := range l.shards[:l.parts] {
		kernel.AddScaled(m.centre, centreSlide/float32(len(l.indices)), s.hiddenSum)
	}
}

func (c *centring) foldPieces(l *Learner) {
	for i := range l.pieces {
		if p := &l.pieces[i]; p.role == weight {
			kernel.AddScaled(l.m.hidden.bias.values, -c.mean.visible[p.layer].bar.factor, p.sentUp)
		}
	}
	for i, v := range l.m.visible {
		kernel.AddScaled(v.bias.values, -1, nth(c.down, i, v.size))
	}
}

func (c *centring) foldDifference(m *Model) {
	b := c.mean
	b.sendUp()
	kernel.AddScaled(b.y, -1, m.hidden.bias.values)
	addDifference(m.hidden.bias.values, c.up, b.y)
	for i, v := range m.visible {
		s := &b.visible[i]
		v.down(s.buffer, m.centre, &s.scratch)
		addDifference(v.bias.values, nth(c.down, i, v.size), s.buffer)
	}
}
