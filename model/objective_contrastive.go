package model

import "kronoscope/model/internal/kernel"

// contrastive is log p(X), or a classifier's log p(X, label).
type contrastive struct{}

func (contrastive) needsLabels() bool { return false }

func (contrastive) baselineLoss(_ Shape, images spectrum) float64 { return images.power }

// addGradient is the statistics at the data less the model's own (G 11), which the sampler gives.
func (contrastive) addGradient(b *batch, t *task, w float32) (loss float64) {
	copy(b.label, t.labels)
	b.drawMissingLabels()
	b.upForStatistics()
	b.addStatistics(t.grad, +w, t.LearnVariances)
	if b.centring != nil {
		clear(t.hiddenSum)
		b.addSum(t.hiddenSum, 1, b.y)
	}
	t.trace.notePositive(b)
	return t.sampler.addStatistics(b, t, -w)
}

// upForStatistics is up, by the way that leaves addStatistics least to do.
func (b *batch) upForStatistics() {
	for i := range b.visible {
		b.visible[i].scratch.wantsUX = true
	}
	b.up()
}

// addStatistics adds w times one phase of G 12 to 17 to grad, summed over the
// batch. It follows a pass up, and leaves x and y as they are.
func (b *batch) addStatistics(grad []float32, w float32, variances bool) {
	hidden := b.m.hidden
	if variances {
		b.addVarianceStatistics(grad, w)
	}
	yBar := hidden.scaledBar(b.yBuffer, b.y)
	b.addSum(hidden.bias.in(grad), w*yBar.factor, yBar.states) // G 12
	for i, v := range b.m.visible {
		s := &b.visible[i]
		x, weight := s.bar.states, w*s.bar.factor // w·X̄ = weight·x
		b.addSum(v.bias.in(grad), weight, x)      // G 13
		if b.centring == nil {
			v.correlate(grad, x, yBar.times(b.yWeighted, weight), &s.scratch) // G 14 and 15
		}
	}
	if b.centring != nil {
		b.centring.correlate(b, grad, w)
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
	yBar := hidden.bar(b.yBuffer, b.y)
	for i, v := range b.m.visible {
		if s := &b.visible[i]; v.sd != nil {
			v.down(s.buffer, yBar, &s.scratch)
			v.addVarianceGradient(grad, w, s.x, s.buffer) // G 16
		}
	}
	if hidden.sd != nil {
		// The mean of (Y − C)² exceeds its value at the mean by Γ², in both
		// phases alike, so the means serve here too.
		input := b.yBuffer
		copy(input, b.y)
		for i := range b.n {
			kernel.AddScaled(nth(input, i, hidden.size), -1, hidden.bias.values)
		}
		hidden.addVarianceGradient(grad, w, b.y, input) // G 17
	}
}
