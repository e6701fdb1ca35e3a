package model

import (
	"math"

	"kronoscope/model/internal/kernel"
)

// The Gibbs step, which serves training, sampling and the likelihood.
//
// A batch's temperature divides the energy. Its β places it on a path of distributions, from
// independent pixels at 0 to the model at 1: β multiplies the weights, C, P, d and the difference
// between B and the bias of the independent pixels (Salakhutdinov and Murray, "On the
// Quantitative Analysis of Deep Belief Networks").
//
// With Gaussian visible units the weights and B take √β instead. They enter log p*(Y)
// squared, so that is then simply β times the model's. Under β itself, C would keep the
// hidden units off until the very end, too late for the chains to find the modes.

// up sets y to the mean of Y given X (G 6), and given a classifier's labels.
func (b *batch) up() {
	b.hiddenInput()
	b.m.hidden.units.mean(b.m.hidden, b.y, b.temperature)
}

// drawHidden is up and sampleHidden, without the means between them. The temperature must be 1.
func (b *batch) drawHidden() {
	b.hiddenInput()
	b.m.hidden.units.draw(b.m.hidden, b.y, &b.noise)
}

func (b *batch) hiddenInput() {
	b.sendUp()
	b.sendLabelsUp()
	if b.beta != 1 {
		hidden, share := b.m.hidden, b.weightShare()
		rest := b.yBuffer[:hidden.size]
		kernel.Scale(rest, b.beta-share, hidden.bias.values)
		kernel.AddToRows(b.y, share, b.y, rest)
	}
}

// down sets x to the mean of X given Y (G 7).
func (b *batch) down() {
	b.sendDown()
	b.meanFromInput()
}

// meanFromInput is the rest of down, after sendDown.
func (b *batch) meanFromInput() {
	b.temperVisible()
	for i, v := range b.m.visible {
		v.units.mean(v.layer, b.visible[i].x, b.temperature)
	}
}

// drawVisible is down and sampleVisible, likewise.
func (b *batch) drawVisible() {
	b.sendDown()
	b.drawFromInput()
}

// drawFromInput is the rest of drawVisible, after sendDown.
func (b *batch) drawFromInput() {
	b.temperVisible()
	for i, v := range b.m.visible {
		v.units.draw(v.layer, b.visible[i].x, &b.noise)
	}
}

// temperVisible takes what sendDown has left to the batch's β.
func (b *batch) temperVisible() {
	if share := b.weightShare(); share != 1 {
		for i, v := range b.m.visible {
			x, rest := b.visible[i].x, b.image[:v.size]
			kernel.Scale(rest, 1-share, b.base[i])
			kernel.AddToRows(x, share, x, rest)
		}
	}
}

// toImages draws any labels given the hidden draw, and then the images, or only finds their means.
func (b *batch) toImages(means bool) {
	b.sampleLabels()
	if means {
		b.down()
	} else {
		b.drawVisible()
	}
}

// weightShare returns what multiplies the weights at the batch's β.
func (b *batch) weightShare() float32 {
	if b.m.visible[0].units.linear() {
		return float32(math.Sqrt(float64(b.beta)))
	}
	return b.beta
}

// sampleHidden replaces the hidden means by a draw.
func (b *batch) sampleHidden() { b.m.hidden.units.sample(b.m.hidden, b.y, b.temperature, &b.noise) }

// sampleVisible replaces the visible means by a draw.
func (b *batch) sampleVisible() {
	for i, v := range b.m.visible {
		v.units.sample(v.layer, b.visible[i].x, b.temperature, &b.noise)
	}
}

// startChains draws the images from the independent pixels, and leaves β at 0.
func (b *batch) startChains() {
	b.beta = 0
	clear(b.y)
	b.toImages(false)
}
