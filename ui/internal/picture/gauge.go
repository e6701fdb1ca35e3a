package picture

import (
	"cmp"
	"math"
	"slices"
)

// A Gauge is an upright scale, with ranges to compare with and values that point at it.
type Gauge struct {
	Ranges  []Range
	Needles []Needle
}

// A Range is a named stretch of a gauge.
type Range struct {
	Name   string
	Lo, Hi float64
}

// A Needle is a named value on a gauge.
type Needle struct {
	Label string
	Value float64
}

// Draw implements [Picture].
func (g Gauge) Draw(c *Canvas, box Rect) {
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, r := range g.Ranges {
		lo, hi = min(lo, r.Lo), max(hi, r.Hi)
	}
	for _, n := range g.Needles {
		lo, hi = min(lo, n.Value), max(hi, n.Value)
	}
	if math.IsNaN(0 * (hi - lo)) {
		return
	}
	f, box := c.Small(), box.Inset(0, c.Em(0.6), 0, c.Em(0.6))
	y := func(v float64) float64 { return box.Bottom() - box.H*(v-lo)/max(hi-lo, 1e-9) }
	x := box.X + c.Em(0.5)
	if g.Ranges != nil {
		x = box.Centre().X
	}
	c.Line(Pen{Colour: c.Ink.Muted, Width: 1}, Point{x, box.Y}, Point{x, box.Bottom()})
	// Labels that would overlap move apart.
	var taken []float64
	free := func(at float64) float64 {
		step := math.Copysign(1, box.Centre().Y-at)
		for slices.ContainsFunc(taken, func(t float64) bool { return math.Abs(t-at) < 1.2*f.Size }) {
			at += step
		}
		taken = append(taken, at)
		return at
	}
	for i, r := range g.Ranges {
		name := f
		name.Colour = c.Ink.Series(i)
		c.Fill(Rect{x - c.Em(0.4), y(r.Hi), c.Em(0.8), max(y(r.Lo)-y(r.Hi), 1)}, Fade(name.Colour, 0.55))
		c.Text(Point{x - c.Em(0.8), free(y((r.Lo + r.Hi) / 2))}, Right, name, r.Name)
	}
	taken, f = nil, c.Plain()
	// Labels that collide are pushed towards the middle. Placing the outermost first keeps them in order.
	outwards := func(n Needle) float64 { return math.Abs(n.Value - (lo+hi)/2) }
	for _, n := range slices.SortedFunc(slices.Values(g.Needles), func(a, b Needle) int { return cmp.Compare(outwards(b), outwards(a)) }) {
		at := y(n.Value)
		c.Polygon(c.Ink.Text, Point{x, at}, Point{x + c.Em(0.9), at - c.Em(0.4)}, Point{x + c.Em(0.9), at + c.Em(0.4)})
		c.Text(Point{x + c.Em(1.2), free(at)}, Left, f, f.Shorten(n.Label, box.Right()-x-c.Em(0.4)))
	}
}
