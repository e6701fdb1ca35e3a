// Package picture draws Kronoscope's pictures from plain numbers. One
// description draws to a [Screen] for the window and, through [Write], to PNG,
// SVG and PDF.
//
// Lengths are in points, with the origin at the top left. Drawing is
// immediate: a picture keeps no state, and the pointer is one of its inputs.
package picture

import (
	"image"
	"image/color"
	"math"
)

// A Picture draws itself to fit a box.
type Picture interface {
	Draw(c *Canvas, box Rect)
}

// A Point is a place on the canvas.
type Point struct{ X, Y float64 }

// A Rect is a box by its top left corner and its size.
type Rect struct{ X, Y, W, H float64 }

// Right is the X of the right edge.
func (r Rect) Right() float64 { return r.X + r.W }

// Bottom is the Y of the bottom edge.
func (r Rect) Bottom() float64 { return r.Y + r.H }

// Centre is the middle of the box.
func (r Rect) Centre() Point { return Point{r.X + r.W/2, r.Y + r.H/2} }

// Inset moves each edge inwards, or outwards by a negative length.
func (r Rect) Inset(left, top, right, bottom float64) Rect {
	return Rect{r.X + left, r.Y + top, r.W - left - right, r.H - top - bottom}
}

// Grow moves every edge outwards by d.
func (r Rect) Grow(d float64) Rect { return r.Inset(-d, -d, -d, -d) }

// Contains reports whether p lies in the box.
func (r Rect) Contains(p Point) bool {
	return p.X >= r.X && p.X < r.Right() && p.Y >= r.Y && p.Y < r.Bottom()
}

func (r Rect) corners() []Point {
	return []Point{{r.X, r.Y}, {r.Right(), r.Y}, {r.Right(), r.Bottom()}, {r.X, r.Bottom()}}
}

// A Spot is the cell of a picture that lies under the pointer.
type Spot struct {
	Part     int // which picture of a Grid, in reading order
	Row, Col int
}

// A Pen says how a line is drawn.
type Pen struct {
	Colour color.NRGBA
	Width  float64
	Dash   float64 // the length of a dash; 0 is solid
	Gap    float64 // between dashes; 0 is as long as one
	Dots   int     // after each dash
}

// A surface is one kind of output.
type surface interface {
	fill(r Rect, col color.NRGBA)
	polygon(pts []Point, col color.NRGBA)
	stroke(pts []Point, pen Pen)
	// text starts its baseline at the given point.
	text(at Point, s string, f Font)
	// resolution is the size in pixels that an image of rows×cols values
	// needs in order to fill r sharply. image takes one of that size.
	resolution(r Rect, rows, cols int) (h, w int)
	image(r Rect, img *image.RGBA)
}

// A Canvas is what a picture draws on.
type Canvas struct {
	Style Style
	Ink   Ink

	out      surface
	scale    float64 // pixels a point; on vector surfaces, the grid that layouts snap to
	bounds   Rect
	pointer  *Point
	spot     *Spot
	part     int
	overlays []func()
	tiles    tileBuffers
	boxes    *Boxes // nil unless the picture is being measured
}

func (c *Canvas) render(p Picture) {
	c.Ink = c.Style.Ink()
	c.spot, c.part, c.overlays = nil, 0, c.overlays[:0]
	if c.Ink.Ground.A > 0 {
		c.Fill(c.bounds, c.Ink.Ground)
	}
	p.Draw(c, c.body())
	for _, draw := range c.overlays {
		draw()
	}
}

// Em is n times the height of ordinary text. Layouts measure in it, so that
// they follow the style's text scale.
func (c *Canvas) Em(n float64) float64 {
	if c.Style.TextScale > 0 {
		n *= c.Style.TextScale
	}
	return n * OrdinaryText
}

// Pointer is where the pointer is, if it is in box.
func (c *Canvas) Pointer(box Rect) (Point, bool) {
	if c.pointer == nil || !box.Contains(*c.pointer) {
		return Point{}, false
	}
	return *c.pointer, true
}

// PointedCell is the cell under the pointer when box is cut into rows×cols.
// It becomes the screen's [Spot].
func (c *Canvas) PointedCell(box Rect, rows, cols int) (row, col int, ok bool) {
	p, ok := c.Pointer(box)
	if !ok {
		return 0, 0, false
	}
	row = min(rows-1, int((p.Y-box.Y)/box.H*float64(rows)))
	col = min(cols-1, int((p.X-box.X)/box.W*float64(cols)))
	c.spot = &Spot{c.part, row, col}
	return row, col, true
}

// Fill paints a box.
func (c *Canvas) Fill(r Rect, col color.NRGBA) {
	if r.W > 0 && r.H > 0 {
		c.out.fill(r, col)
	}
}

// Frame outlines a box, just outside it.
func (c *Canvas) Frame(r Rect, col color.NRGBA, width float64) {
	c.Fill(Rect{r.X - width, r.Y - width, r.W + 2*width, width}, col)
	c.Fill(Rect{r.X - width, r.Bottom(), r.W + 2*width, width}, col)
	c.Fill(Rect{r.X - width, r.Y, width, r.H}, col)
	c.Fill(Rect{r.Right(), r.Y, width, r.H}, col)
}

// Line joins the points.
func (c *Canvas) Line(pen Pen, pts ...Point) {
	if len(pts) > 1 {
		c.out.stroke(pts, pen)
	}
}

// Polygon fills the shape with these corners.
func (c *Canvas) Polygon(col color.NRGBA, pts ...Point) {
	if len(pts) > 2 {
		c.out.polygon(pts, col)
	}
}

// Dot paints a disc.
func (c *Canvas) Dot(at Point, radius float64, col color.NRGBA) {
	var rim [16]Point
	for i := range rim {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(rim)))
		rim[i] = Point{at.X + radius*cos, at.Y + radius*sin}
	}
	c.Polygon(col, rim[:]...)
}

// snap rounds a length down to whole pixels, which keeps a grid of tiles even.
func (c *Canvas) snap(length float64) float64 { return math.Floor(length*c.scale+1e-6) / c.scale }

// centred places a block of w×h in the middle of box, on whole pixels.
func (c *Canvas) centred(box Rect, w, h float64) Rect {
	return Rect{c.snap(box.X + (box.W-w)/2), c.snap(box.Y + (box.H-h)/2), w, h}
}
