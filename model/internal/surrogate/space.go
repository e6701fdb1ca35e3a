// Package surrogate models a costly function from a few of its values, with a Gaussian process. The
// model says where to look next for the maximum, and how much of the variance each input explains.
package surrogate

import (
	"math"
	"slices"
)

// A Dimension is one input of the function.
type Dimension struct {
	// Places are the values that it can take, in rising order from about 0 to about 1.
	Places []float64
	// Unordered says that no two places are more alike than any other two.
	Unordered bool
}

// Nearest gives the index of the place that is nearest to x.
func (d Dimension) Nearest(x float64) int {
	i, _ := slices.BinarySearch(d.Places, x)
	if i == len(d.Places) || i > 0 && x-d.Places[i-1] < d.Places[i]-x {
		return i - 1
	}
	return i
}

// weights gives each place the share of [0, 1] that is nearest to it.
func (d Dimension) weights() []float64 {
	weights, from := make([]float64, len(d.Places)), 0.0
	for i, place := range d.Places {
		to := 1.0
		if i+1 < len(d.Places) {
			to = (place + d.Places[i+1]) / 2
		}
		weights[i], from = to-from, to
	}
	return weights
}

func (d Dimension) distance(a, b float64) float64 {
	if d.Unordered && a != b {
		return 1
	}
	return math.Abs(a - b)
}

// A Space has a dimension for each input.
type Space []Dimension

// A Point has a coordinate for each dimension.
type Point []float64

// An Observation is the function's value at a point. Higher is better.
type Observation struct {
	At    Point
	Value float64
}

// snap moves a point to the nearest places, and returns it.
func (s Space) snap(p Point) Point {
	for j, d := range s {
		p[j] = d.Places[d.Nearest(p[j])]
	}
	return p
}
