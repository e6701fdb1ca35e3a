package toy

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Points lie on a plane, about within ±1. Each is its x and then its y.
type Points struct{ Train, HeldOut []float32 }

// A Shape is a ready-made cloud of points.
type Shape struct {
	Name string
	// at gives the place that a share from 0 to 1 of the way along the shape leads to.
	at      func(along float64) (x, y float64)
	scatter float64
}

// penScatter is the standard deviation of points about a line, drawn or ready-made.
const penScatter = 0.045

// Shapes lists them.
var Shapes = []Shape{
	{"ring", func(along float64) (x, y float64) { return polar(0.68, along) }, penScatter},
	{"moons", func(along float64) (x, y float64) {
		x, y = polar(0.56, along)
		side := math.Copysign(1, 0.5-along)
		return x - 0.28*side, y - 0.12*side
	}, penScatter},
	{"spiral", func(along float64) (x, y float64) {
		const inner = 0.18
		out := math.Sqrt(inner*inner + along*(1-inner*inner)) // which spreads the points evenly along it
		x, y = polar(0.9*out, 1.75*out)
		return x + 0.06, y + 0.06
	}, penScatter},
	clusters("clusters", [][2]float64{{-0.6, 0.55}, {0.2, 0.62}, {0.66, -0.08}, {-0.12, -0.05}, {-0.5, -0.62}}),
	// Some units lead up from the lower left, and others to the right. With all of them on, the machine is in the empty corner.
	clusters("corners", [][2]float64{{-0.46, 0.46}, {-0.46, -0.46}, {0.46, -0.46}}),
}

func clusters(name string, centres [][2]float64) Shape {
	return Shape{name, func(along float64) (x, y float64) {
		centre := centres[int(float64(len(centres))*along)]
		return centre[0], centre[1]
	}, 0.08}
}

func polar(radius, turns float64) (x, y float64) {
	sin, cos := math.Sincos(2 * math.Pi * turns)
	return radius * cos, radius * sin
}

// Points draws some, which are always the same.
func (s Shape) Points() (p Points) {
	const count = 1000
	rng := NewRand(1, 1)
	for i := range count {
		x, y := s.at((float64(i) + rng.Float64()) / count)
		p.add(x, y, s.scatter, rng)
	}
	return p
}

// add puts one point of each part near a place.
func (p *Points) add(x, y, scatter float64, rng *rand.Rand) {
	for _, part := range []*[]float32{&p.Train, &p.HeldOut} {
		*part = append(*part, float32(x+scatter*rng.NormFloat64()), float32(y+scatter*rng.NormFloat64()))
	}
}

// Len counts the points to train on. As many are held out.
func (p Points) Len() int { return len(p.Train) / 2 }

// MostPoints is how many may be drawn.
const MostPoints = 4000

// Stroke returns the points with more along a line, as thick as those of the shapes, until there are [MostPoints].
func (p Points) Stroke(x0, y0, x1, y1 float64) Points {
	const perLength, perDot = 200, 30
	n := int(math.Ceil(perLength * math.Hypot(x1-x0, y1-y0)))
	if n == 0 {
		n = perDot
	}
	rng := NewRand(uint64(p.Len()), 2)
	p.Train, p.HeldOut = slices.Clip(p.Train), slices.Clip(p.HeldOut)
	for range min(n, MostPoints-p.Len()) {
		along := rng.Float64()
		p.add(x0+along*(x1-x0), y0+along*(y1-y0), penScatter, rng)
	}
	return p
}

// Without returns the points but for the training points at places that are to go, and their held-out twins.
func (p Points) Without(goes func(x, y float64) bool) (left Points) {
	for i := 0; i < len(p.Train); i += 2 {
		if !goes(float64(p.Train[i]), float64(p.Train[i+1])) {
			left.Train, left.HeldOut = append(left.Train, p.Train[i:i+2]...), append(left.HeldOut, p.HeldOut[i:i+2]...)
		}
	}
	return left
}
