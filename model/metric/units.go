package metric

import (
	"slices"

	"kronoscope/data"
	"kronoscope/model"
)

const (
	// UnitImages is how many images the units are tried on.
	UnitImages = 300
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
	s := &UnitStats{Shape: m.Shape(), Images: Sample(images, Affordable(UnitImages, images))}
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
