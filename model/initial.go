package model

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
)

// Start says how a model begins.
type Start struct {
	Seed  uint64
	Noise float64 // σ, for Gaussian visible units
	// Plain follows the papers to the letter: raw pixels, small random weights
	// and zero biases.
	Plain bool
}

// New returns an untrained model of the given shape, fitted to the mean and
// scale of the training images.
func New(shape Shape, train *data.Set, start Start) (*Model, error) {
	if err := shape.Check(); err != nil {
		return nil, err
	}
	if err := shape.fits(train); err != nil {
		return nil, err
	}
	m := allocate(shape)
	rng := newRand(start.Seed, 0)
	sample, means := sampleOf(train, momentSample), meanImage(train)
	for i, v := range m.visible {
		mean := nth(means, i, v.size)
		var sd float32
		v.moments, sd = measure(shape, i, sample, mean)
		m.startVisible(v, mean, sd, start)
		m.startWeights(v, start, rng)
	}
	if m.hidden.gaussian() {
		fill(m.hidden.sd.values, 1)
	}
	if m.labels != nil {
		fillNormal(m.labels.P.values, 0.1, rng)
	}
	m.refresh()
	return m, nil
}

func (s Shape) fits(set *data.Set) error {
	switch {
	case set.Len() == 0:
		return errors.New("there are no images to train on")
	case set.Rows != s.layers()*s.Image.Rows || set.Cols != s.Image.Cols:
		return fmt.Errorf("the model takes images of %dx%d, and these are %dx%d", s.layers()*s.Image.Rows, s.Image.Cols, set.Rows, set.Cols)
	case s.Kind.Classifier() && len(set.Classes) != s.Classes:
		return fmt.Errorf("the model knows %d classes, and these images have %d", s.Classes, len(set.Classes))
	}
	return nil
}

// startVisible chooses how the layer sees pixels, and sets B and Σ.
func (m *Model) startVisible(v *visible, mean []float32, sd float32, start Start) {
	if v.gaussian() {
		fill(v.sd.values, float32(start.Noise))
	}
	origin := make([]float32, v.size)
	switch {
	case start.Plain && len(m.visible) == 1:
		v.standardise(origin, 1)
	case v.gaussian() || m.labels != nil:
		v.standardise(mean, sd)
	case len(m.visible) > 1:
		// Signed features: two standard deviations either way span [0, 1].
		for u := range origin {
			origin[u] = mean[u] - 2*sd
		}
		v.standardise(origin, 4*sd)
	default:
		// Pixels are probabilities already. B starts out drawing the mean image.
		v.standardise(origin, 1)
		for u, p := range mean {
			p := min(max(float64(p), 0.001), 0.999)
			v.bias.values[u] = float32(math.Log(p / (1 - p)))
		}
	}
}

func (m *Model) startWeights(v *visible, start Start, rng *rand.Rand) {
	switch c := v.coupling.(type) {
	case *dense:
		fillNormal(c.W.values, 0.01, rng)
	case *bilinear:
		if start.Plain {
			fillNormal(c.U.values, 0.1, rng)
			fillNormal(c.V.values, 0.1, rng)
			return
		}
		lengthU, lengthV := 1.0, 1.0
		if m.hidden.gaussian() {
			// Rows of length √σ reconstruct at full strength. Starting well
			// below that keeps the loop gain under 1, however many rows there are.
			length := 0.3 * math.Sqrt(start.Noise)
			lengthU = length * math.Sqrt(min(1, float64(c.I)/float64(c.K)))
			lengthV = length * math.Sqrt(min(1, float64(c.J)/float64(c.L)))
		}
		fillOrthogonal(c.U.values, c.I, 0, lengthU, rng)
		fillOrthogonal(c.V.values, c.J, 0, lengthV, rng)
	}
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
		before := norm(axis)
		for _, earlier := range basis {
			kernel.AddScaled(axis, -kernel.Dot(axis, earlier), earlier)
		}
		after := norm(axis)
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
