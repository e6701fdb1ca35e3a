package model

import "kronoscope/model/internal/kernel"

// After a change of shape, the biases take up the mean of the difference.

// matchHiddenBias moves C so that the hidden layer's mean input is what it was.
func (m *Model) matchHiddenBias(old *Model, sample []float32) {
	input := func(m *Model) []float32 {
		return means(mapImages(m, sample, m.hidden.size, func(b *batch, out []float32) {
			b.sendUp()
			copy(out, b.y)
		}), m.hidden.size)
	}
	addDifference(m.hidden.bias.values, input(old), input(m))
}

// matchBiases does the like for B and for a classifier's d. A new B draws the mean image.
func (m *Model) matchBiases(old *Model, sample []float32) {
	if m.labels != nil {
		addDifference(m.labels.d.values, old.meanScores(sample), m.meanScores(sample))
	}
	if !m.shape.Reconstructs() {
		return
	}
	want, have := old.meanSentDown(sample), m.meanSentDown(sample)
	for i, v := range m.visible {
		layer := nth(want, i, v.size)
		if !old.shape.Reconstructs() {
			clear(layer) // the mean image, standardised
			v.units.inputFor(v.layer, layer)
		}
		addDifference(v.bias.values, layer, nth(have, i, v.size))
	}
}

// addDifference adds want − have to bias. It overwrites want.
func addDifference(bias, want, have []float32) {
	kernel.AddScaled(want, -1, have)
	kernel.Add(bias, bias, want)
}

// meanScores averages the centred scores f of a classifier's classes.
func (m *Model) meanScores(sample []float32) []float32 {
	T := m.shape.Classes
	return means(mapImages(m, sample, T, func(b *batch, out []float32) {
		b.sendUp()
		for slot := range b.n {
			b.classify(slot)
			var centre float64
			for _, f := range b.classes.f {
				centre += f / float64(T)
			}
			for t, f := range b.classes.f {
				out[slot*T+t] = float32(f - centre)
			}
		}
	}), T)
}

// meanSentDown averages what the hidden layer sends to the visible layers.
func (m *Model) meanSentDown(sample []float32) []float32 {
	b, input := newBatch(m, 1), make([]float32, m.shape.pixels())
	yBar := m.hidden.bar(b.yBuffer, means(m.Hidden(sample), m.hidden.size))
	for i, v := range m.visible {
		v.down(nth(input, i, v.size), yBar, &b.visible[i].scratch)
	}
	return input
}

// means averages the rows of a matrix.
func means(matrix []float32, cols int) []float32 {
	mean, n := make([]float32, cols), count(matrix, cols)
	for r := range n {
		kernel.AddScaled(mean, 1/float32(n), nth(matrix, r, cols))
	}
	return mean
}

// variances returns the variance of each column of a matrix.
func variances(matrix []float32, cols int) []float32 {
	mean, n := means(matrix, cols), count(matrix, cols)
	variance, off := make([]float32, cols), make([]float32, cols)
	for r := range n {
		copy(off, nth(matrix, r, cols))
		kernel.AddScaled(off, -1, mean)
		kernel.TimesAdd(variance, off, off)
	}
	kernel.Scale(variance, 1/float32(n), variance)
	return variance
}
