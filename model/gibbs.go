package model

import (
	"math"
	"slices"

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

// gibbsStep takes the chains from one set of hidden means to the next. Half-way, when y holds
// the hidden draw and x the visible means, it calls halfway, which says whether to draw from those.
func (b *batch) gibbsStep(halfway func() (drawVisible bool)) {
	b.sampleHidden()
	b.sampleLabels()
	b.down()
	if halfway() {
		b.sampleVisible()
	}
	b.up()
}

// up sets y to the mean of Y given X (G 6), and given a classifier's labels.
func (b *batch) up() {
	b.sendUp()
	b.sendLabelsUp()
	hidden := b.m.hidden
	if b.beta != 1 {
		share := b.weightShare()
		kernel.Scale(b.y, share, b.y)
		if share != b.beta {
			for y := range slices.Chunk(b.y, hidden.size) {
				kernel.AddScaled(y, b.beta-share, hidden.bias.values)
			}
		}
	}
	hidden.units.mean(hidden, b.y, b.temperature)
}

// down sets x to the mean of X given Y (G 7).
func (b *batch) down() {
	b.sendDown()
	b.activateVisible()
}

// activateVisible is the rest of down, after sendDown.
func (b *batch) activateVisible() {
	share := b.weightShare()
	for i, v := range b.m.visible {
		x := b.visible[i].x
		if share != 1 {
			kernel.Scale(x, share, x)
			for image := range slices.Chunk(x, v.size) {
				kernel.AddScaled(image, 1-share, b.base[i])
			}
		}
		v.units.mean(v.layer, x, b.temperature)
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
	b.sampleLabels()
	b.down()
	b.sampleVisible()
}

// followFlips says whether the batch is about to take Gibbs steps under weights that stay the same.
// Its products then build on one another where the units are binary.
func (b *batch) followFlips(follow bool) {
	for i, v := range b.m.visible {
		_, binary := v.units.(bernoulli)
		b.visible[i].scratch.lastUp.restart(follow && binary)
		b.visible[i].scratch.lastDown.restart(follow && b.m.shape.HiddenUnits().Bounded())
	}
}
