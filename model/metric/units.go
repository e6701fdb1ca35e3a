package metric

import (
	"cmp"
	"context"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
)

const (
	// unitImages is how many images the units are tried on.
	unitImages = 300
	// A unit is idle if its mean varies by less than this over the images. A
	// Bernoulli unit can vary by 1, and a Gaussian one has noise of about 1.
	idleRange = 0.02
	fullyOn   = 0.95 // of the most that a unit can be
)

// A UnitStats says which hidden units answer every image alike.
type UnitStats struct {
	Shape  model.Shape
	Images *data.Set   // those that were tried
	Means  [][]float32 // of the units, for each image
	// Saturated units are always on. Dead ones are stuck at any other level.
	Dead, Saturated []int
}

// NewUnitStats tries the model's units on a sample of the training images.
func NewUnitStats(m *model.Model, images *data.Set) *UnitStats {
	s := &UnitStats{Shape: m.Shape(), Images: Sample(images, Affordable(unitImages, images))}
	s.Means = slices.Collect(slices.Chunk(m.Hidden(pixels(nil, s.Images, 0, s.Images.Len())), s.Units()))
	lo, hi := slices.Clone(s.Means[0]), slices.Clone(s.Means[0])
	for _, row := range s.Means {
		for unit, v := range row {
			if v < lo[unit] {
				lo[unit] = v
			} else if v > hi[unit] {
				hi[unit] = v
			}
		}
	}
	for unit := range s.Units() {
		switch {
		case hi[unit]-lo[unit] >= idleRange:
		case float64(lo[unit]) > fullyOn*s.Shape.HiddenUnits().Max:
			s.Saturated = append(s.Saturated, unit)
		default:
			s.Dead = append(s.Dead, unit)
		}
	}
	return s
}

// Units counts all the hidden units.
func (s *UnitStats) Units() int { return s.Shape.Hidden.Rows * s.Shape.Hidden.Cols }

// Idle counts the units that are dead or saturated.
func (s *UnitStats) Idle() int { return len(s.Dead) + len(s.Saturated) }

// Affordable returns n, or less if so many of the set's images would take much memory as floats.
func Affordable(n int, set *data.Set) int {
	const mostPixels, fewest = 1 << 25, 8
	return min(n, max(mostPixels/(set.Rows*set.Cols), fewest))
}

// UnitUse is the variance of each unit's mean over a sample of the training images: as trained, and on
// principal axes.
type UnitUse struct{ Raw, OnAxes []float64 }

// NewUnitUse tries the model's units.
func NewUnitUse(m *model.Model, images *data.Set) *UnitUse {
	sample := Sample(images, unitImages)
	pixels, n := Pixels(sample), float64(sample.Len())
	variances := func(m *model.Model) []float64 {
		means := m.Hidden(pixels)
		sums, squares := make([]float64, len(means)/sample.Len()), make([]float64, len(means)/sample.Len())
		for i, mean := range means {
			sums[i%len(sums)] += float64(mean)
			squares[i%len(sums)] += float64(mean) * float64(mean)
		}
		for unit, sum := range sums {
			squares[unit] = squares[unit]/n - sum*sum/(n*n)
		}
		return squares
	}
	return &UnitUse{variances(m), variances(m.OnPrincipalAxes())}
}

// A Response is a hidden unit's mean for one image.
type Response struct {
	Image int // its index in the set
	Mean  float32
	input float64 // tells apart the images that saturate the unit
}

// Responses ranks a set's images by how much they excite one unit, which has this filter. The unit is k·L + l.
func Responses(ctx context.Context, m *model.Model, set *data.Set, unit int, filter []float32) ([]Response, error) {
	responses := make([]Response, set.Len())
	size, units := set.Rows*set.Cols, m.Shape().Hidden.Rows*m.Shape().Hidden.Cols
	err := eachChunk(ctx, set, 1, func(from int, images []float32) {
		means := m.Hidden(images)
		for i := range len(images) / size {
			r := Response{Image: from + i, Mean: means[i*units+unit]}
			for p, weight := range filter {
				r.input += float64(images[i*size+p] * weight)
			}
			responses[from+i] = r
		}
	})
	slices.SortStableFunc(responses, func(a, b Response) int { return cmp.Or(cmp.Compare(b.Mean, a.Mean), cmp.Compare(b.input, a.input)) })
	return responses, err
}
