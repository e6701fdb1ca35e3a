package model

import "kronoscope/model/internal/kernel"

// contrastive is log p(X), or a classifier's log p(X, label), followed by contrastive divergence.
type contrastive struct{}

func (contrastive) needsLabels() bool { return false }

func (contrastive) ignorance(_ Shape, images spectrum) float64 { return images.power }

// addGradient is CD-k: the statistics at the data less those after k Gibbs steps
// (G 11, and Algorithm 1). Samples drive the chain, and hidden means go into the
// statistics. With persistent CD the chain starts from the task's chains unless
// they are fresh, and ends there.
//
// The loss estimates the squared distance that the chain's first step covers.
func (contrastive) addGradient(b *batch, t *task, w float32) (moved float64) {
	copy(b.label, t.labels)
	b.up()
	b.addStatistics(t.grad, +w, t.LearnVariances)
	t.trace.notePositive(b)
	if t.chains != nil && !t.fresh {
		b.exchange(t.chains, func(x, kept []float32) { copy(x, kept) })
		b.upFromImages()
	}
	t.trace.noteStart(b)
	for k := range t.CD {
		if t.cancelled() {
			return 0
		}
		b.sampleHidden()
		t.trace.noteDraw(b)
		b.sampleLabels(1)
		if k == 0 {
			moved = b.downAndCompare()
		} else {
			b.down()
		}
		if !t.MeanVisible {
			b.sampleVisible()
		}
		b.up()
	}
	b.addStatistics(t.grad, -w, t.LearnVariances)
	t.trace.noteNegative(b)
	if t.chains != nil {
		b.exchange(t.chains, func(x, kept []float32) { copy(kept, x) })
	}
	return moved
}

// downAndCompare is down, and returns how far that moves the batch, judging by
// its first image: enough to notice a blow-up.
func (b *batch) downAndCompare() (moved float64) {
	for i, v := range b.m.visible {
		copy(b.visible[i].room, b.visible[i].x[:v.size])
	}
	b.down()
	for i, v := range b.m.visible {
		moved += float64(kernel.Distance(b.visible[i].room[:v.size], b.visible[i].x[:v.size]))
	}
	return moved * float64(b.n)
}

// addStatistics adds w times one phase of G 12 to 17 to grad, summed over the
// batch. It follows a pass up, and leaves x and y as they are.
func (b *batch) addStatistics(grad []float32, w float32, variances bool) {
	hidden := b.m.hidden
	if variances {
		b.addVarianceStatistics(grad, w)
	}
	yBar := hidden.scaledBar(b.yRoom, b.y)
	b.addSum(hidden.bias.in(grad), w*yBar.factor, yBar.states) // G 12
	for i, v := range b.m.visible {
		s := &b.visible[i]
		x, weight := s.bar.states, w*s.bar.factor                         // w·X̄ = weight·x
		b.addSum(v.bias.in(grad), weight, x)                              // G 13
		v.correlate(grad, x, yBar.times(b.yWeighted, weight), &s.scratch) // G 14 and 15
	}
	if labels := b.m.labels; labels != nil {
		for slot, t := range b.label[:b.n] {
			kernel.AddScaled(nth(labels.P.in(grad), t, hidden.size), w, nth(b.y, slot, hidden.size))
			labels.d.in(grad)[t] += w
		}
	}
}

func (b *batch) addVarianceStatistics(grad []float32, w float32) {
	hidden := b.m.hidden
	yBar := hidden.bar(b.yRoom, b.y)
	for i, v := range b.m.visible {
		if s := &b.visible[i]; v.sd != nil {
			v.down(s.room, yBar, &s.scratch)
			v.addVarianceGradient(grad, w, s.x, s.room) // G 16
		}
	}
	if hidden.sd != nil {
		// The mean of (Y − C)² exceeds its value at the mean by Γ², in both
		// phases alike, so the means serve here too.
		input := b.yRoom
		copy(input, b.y)
		for i := range b.n {
			kernel.AddScaled(nth(input, i, hidden.size), -1, hidden.bias.values)
		}
		hidden.addVarianceGradient(grad, w, b.y, input) // G 17
	}
}

// exchange pairs each layer of each image with its place in chains.
func (b *batch) exchange(chains []float32, move func(x, kept []float32)) {
	for slot := range b.n {
		image := nth(chains, slot, b.m.shape.pixels())
		for i, v := range b.m.visible {
			move(nth(b.visible[i].x, slot, v.size), nth(image, i, v.size))
		}
	}
}
