package picture

import (
	"image/color"
	"math"
)

// Claim makes a spot the screen's, for a picture that finds out by itself what lies under the pointer.
func (c *Canvas) Claim(s Spot) { c.spot = &s }

// Locating reports whether only the spot is wanted, so that a costly picture may leave the rest out.
func (c *Canvas) Locating() bool { return c.out == nowhere{} }

// Arc gives points along a circle, clockwise from one angle to another. Angles are in turns from the top.
func Arc(centre Point, radius, from, to float64) []Point {
	pieces := 2 + int(math.Abs(to-from)*12*math.Sqrt(max(radius, 0)))
	points := make([]Point, pieces+1)
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * (from + (to-from)*float64(i)/float64(pieces)))
		points[i] = Point{centre.X + radius*sin, centre.Y - radius*cos}
	}
	return points
}

// Pill paints a box with round ends. It must be no higher than it is wide, and a square one is a disc.
func (c *Canvas) Pill(r Rect, col color.NRGBA) {
	radius, y := r.H/2, r.Centre().Y
	c.Polygon(col, append(Arc(Point{r.Right() - radius, y}, radius, 0, 0.5), Arc(Point{r.X + radius, y}, radius, 0.5, 1)...)...)
}

// Around is the box of w×h whose middle is p.
func (p Point) Around(w, h float64) Rect { return Rect{p.X - w/2, p.Y - h/2, w, h} }

// Towards is the point a share of the way from p to q.
func (p Point) Towards(q Point, share float64) Point {
	return Point{p.X + share*(q.X-p.X), p.Y + share*(q.Y-p.Y)}
}

// DistanceTo is from p to the nearest point of the line from a to b.
func (p Point) DistanceTo(a, b Point) float64 {
	dx, dy := b.X-a.X, b.Y-a.Y
	nearest := a.Towards(b, min(1, max(0, ((p.X-a.X)*dx+(p.Y-a.Y)*dy)/max(dx*dx+dy*dy, 1e-9))))
	return math.Hypot(p.X-nearest.X, p.Y-nearest.Y)
}

// LongLine is [Canvas.Line] for one of many straight, solid lines that cross a large picture. A
// shape costs as much as the box around it, so this draws short pieces.
func (c *Canvas) LongLine(pen Pen, from, to Point) {
	const piece = 24
	pieces := math.Ceil(math.Hypot(to.X-from.X, to.Y-from.Y) / piece)
	for i := 0.0; i < pieces; i++ {
		c.Line(pen, from.Towards(to, i/pieces), from.Towards(to, (i+1)/pieces))
	}
}
