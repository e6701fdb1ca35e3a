package model

import (
	"math/rand/v2"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
)

// Start says how a model begins.
type Start struct {
	Seed     uint64
	Noise    float64 // σ, for Gaussian visible units
	Sparsity float64 // the mean that Bernoulli hidden units start at; 0 for a half
	// Plain follows the papers to the letter: raw pixels, small random weights
	// and zero biases.
	Plain bool
}

// New returns an untrained model of the given shape, fitted to the mean and
// scale of the training images.
func New(shape Shape, train *data.Set, start Start) (*Model, error) {
	return NewOn(nil, shape, train, start)
}

func untrained(shape Shape, train *data.Set, start Start) *Model {
	m := allocate(shape)
	rng := newRand(start.Seed, 0)
	means := MeanImage(train)
	for i, v := range m.visible {
		pixels := pixelStats{mean: nth(means, i, v.size), signed: shape.signed()}
		v.moments, pixels.sd = measureMoments(shape, i, train, pixels.mean)
		v.startVisible(pixels, start)
		v.start(start, shape.Linear(), rng)
	}
	if m.hidden.sd != nil {
		fill(m.hidden.sd.values, 1)
	}
	if start.Sparsity > 0 && shape.HiddenUnits().Bounded() {
		fill(m.hidden.bias.values, logit(float32(start.Sparsity)))
	}
	if m.labels != nil {
		fillNormal(m.labels.P.values, 0.1, rng)
	}
	m.refresh()
	return m
}

// startVisible chooses how the layer sees pixels, and sets B and Σ.
func (v *visible) startVisible(pixels pixelStats, start Start) {
	if v.sd != nil {
		fill(v.sd.values, float32(start.Noise))
	}
	if start.Plain && !pixels.signed {
		v.standardise(make([]float32, v.size), 1)
		return
	}
	v.units.startVisible(v.layer, pixels)
}

func newRand(seed, stream uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, stream)) }

func fillNormal(dst []float32, sd float64, rng *rand.Rand) {
	for i := range dst {
		dst[i] = float32(sd * rng.NormFloat64())
	}
}

// fillOrthogonal draws the rows of a matrix from row first on. Each has the given
// length and is orthogonal to those above, until cols rows have used the space
// up and a new basis begins.
func fillOrthogonal(matrix []float32, cols, first int, length float64, rng *rand.Rand) {
	var basis [][]float32
	for r := range count(matrix, cols) {
		if r%cols == 0 {
			basis = basis[:0]
		}
		axis := make([]float32, cols)
		if r < first {
			copy(axis, nth(matrix, r, cols))
		} else {
			fillNormal(axis, 1, rng)
		}
		before := kernel.Norm(axis)
		for _, earlier := range basis {
			kernel.AddScaled(axis, -kernel.Dot(axis, earlier), earlier)
		}
		after := kernel.Norm(axis)
		if after <= 1e-6*before {
			continue // an old row that the others span
		}
		kernel.Scale(axis, 1/after, axis)
		basis = append(basis, axis)
		if r >= first {
			kernel.Scale(nth(matrix, r, cols), float32(length), axis)
		}
	}
}
