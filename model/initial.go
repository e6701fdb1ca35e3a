package model

import (
	"cmp"
	"math"
	"math/rand/v2"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
)

// Start says how a model begins.
type Start struct {
	Seed     uint64
	Noise    float64 // σ, for Gaussian visible units
	Sparsity float64 // the mean that Bernoulli hidden units start at; 0 for a half
	// Spots gives each unit of a dense binary model a small spot of the image to begin with.
	Spots bool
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
	if start.Spots {
		m.addSpots(m.pixelMomentsOf(train), cmp.Or(start.Sparsity, 0.5))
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

// addSpots ties each hidden unit to the few pixels that lie where it does, and has it look for the shade that is rarer
// there. That neighbours agree is most of what there is to know of images, and from noise a dense model takes thousands
// of steps to find it. The biases make up for the spots, so that both layers' means stay near where they were.
func (m *Model) addSpots(pixels []pixelMoments, activity float64) {
	const peak, deviation, reach, usualCover = 3, 0.7, 2, 0.75
	image, hidden := m.shape.Image, m.shape.Hidden
	// Spots that lie upon one another share their strength.
	height := peak * math.Sqrt(min(usualCover*float64(area(image))/float64(area(hidden)), 1)/float64(len(m.visible)))
	place := func(unit, units, length int) float64 { return (float64(unit)+0.5)*float64(length)/float64(units) - 0.5 }
	for i, v := range m.visible {
		d, isDense := v.coupling.(*dense)
		for unit := 0; isDense && unit < area(hidden); unit++ {
			mean := pixels[i].mean
			y, x := place(unit/hidden.Cols, hidden.Rows, image.Rows), place(unit%hidden.Cols, hidden.Cols, image.Cols)
			row, col := int(y+0.5), int(x+0.5)
			// A pixel that hardly varies, or only among greys, says little of its neighbours.
			shade := mean[row*image.Cols+col]
			telling := min(pixels[i].variance[row*image.Cols+col]/(0.6*max(shade*(1-shade), 0.02)), 1)
			signed := math.Copysign(height*telling, 0.5-shade)
			for r := max(row-reach, 0); r <= min(row+reach, image.Rows-1); r++ {
				for c := max(col-reach, 0); c <= min(col+reach, image.Cols-1); c++ {
					distance := math.Hypot(float64(r)-y, float64(c)-x) / deviation
					pixel, w := r*image.Cols+c, float32(signed*math.Exp(-distance*distance/2))
					d.W.values[pixel*d.units+unit] += w
					m.hidden.bias.values[unit] -= w * float32(mean[pixel])
					v.bias.values[pixel] -= w * float32(activity)
				}
			}
		}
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
