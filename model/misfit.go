package model

import (
	"math"
	"slices"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
)

// Measured on short runs of every kind and preset, healthy ones stay within 1.1 times the
// untrained model's distance, and Bernoulli pixels that are ruined get no further than 1.4 to 2.
const (
	fartherBy  = 1.3
	faintShade = 0.01 // a distance for each pixel that is too small to matter
	lossierBy  = 3
	nearChance = 0.75 // of the untrained model's mistakes
)

// FarWorseThan reports whether m does far worse than an untrained model of its shape, on
// images that are moved by up to shift pixels as in training. A classifier must be both
// wrong nearly as often and much surer of it. Other models are judged by their reconstructions.
func (m *Model) FarWorseThan(untrained *Model, images *data.Set, shift int) bool {
	own, first := m.misfit(images, shift), untrained.misfit(images, shift)
	if m.labels != nil {
		return !(own.loss <= lossierBy*first.loss || own.mistakes < nearChance*first.mistakes)
	}
	return !(own.loss <= fartherBy*first.loss+faintShade)
}

// misfit holds means over some images.
type misfit struct {
	loss     float64 // a classifier's −log p(label | X), or else the root mean square of X − X′
	mistakes float64
}

func (m *Model) misfit(images *data.Set, shift int) misfit {
	if m.below != nil {
		return m.misfitOfStack(images)
	}
	var sum misfit
	if m.labels != nil {
		images = images.Labelled()
	}
	b, rng := newBatch(m, 1), newRand(0, 0)
	image, again := make([]float32, m.shape.pixels()), make([]float32, m.shape.pixels())
	for i := range images.Len() {
		b.load(0, images, i, rng.IntN(2*shift+1)-shift, rng.IntN(2*shift+1)-shift)
		if m.labels != nil {
			b.sendUp()
			sum.loss += b.classify(0) - b.classes.f[images.Label(i)]
			if b.classes.p[images.Label(i)] != slices.Max(b.classes.p) {
				sum.mistakes++
			}
			continue
		}
		b.get(image, 0)
		b.features()
		b.down()
		b.get(again, 0)
		sum.loss += math.Sqrt(float64(kernel.Distance(image, again)) / float64(len(image)))
	}
	n := float64(images.Len())
	return misfit{sum.loss / n, sum.mistakes / n}
}

// overflows reports whether weights that are each finite take a black, a white or the mean image to infinity.
func (m *Model) overflows() bool {
	size := m.shape.pixels()
	images := slices.Concat(make([]float32, size), slices.Repeat([]float32{1}, size))
	for _, v := range m.visible {
		images = append(images, v.mean...)
	}
	results := slices.Concat(m.Hidden(images), m.Classify(images))
	for _, energy := range m.FreeEnergy(images) {
		results = append(results, float32(energy))
	}
	if again := m.Reconstruct(images); again != nil {
		results = append(results, kernel.Distance(images, again))
	}
	return slices.ContainsFunc(results, notFinite)
}
