package picture

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/vector"
)

// A raster is the surface of pixels.
type raster struct {
	img    *image.RGBA
	scale  float64
	path   vector.Rasterizer
	mask   image.Alpha
	glyphs map[glyphKey]*image.Alpha
}

func (r *raster) pixel(length float64) int { return int(math.Floor(length*r.scale + 0.5)) }

// pixels rounds a box to at least one whole pixel.
func (r *raster) pixels(b Rect) image.Rectangle {
	x, y := r.pixel(b.X), r.pixel(b.Y)
	return image.Rect(x, y, max(x+1, r.pixel(b.Right())), max(y+1, r.pixel(b.Bottom())))
}

func (r *raster) fill(b Rect, col color.NRGBA) {
	op := draw.Over
	if col.A == 0xff {
		op = draw.Src
	}
	draw.Draw(r.img, r.pixels(b), image.NewUniform(col), image.Point{}, op)
}

func (r *raster) resolution(b Rect, _, _ int) (h, w int) {
	size := r.pixels(b).Size()
	return size.Y, size.X
}

func (r *raster) image(b Rect, img *image.RGBA) {
	draw.Draw(r.img, r.pixels(b), img, image.Point{}, draw.Src)
}

func (r *raster) polygon(pts []Point, col color.NRGBA) {
	area := r.begin(pts, 0)
	r.outline(area, pts...)
	r.paint(area, col)
}

func (r *raster) stroke(pts []Point, pen Pen) {
	if a, b := pts[0], pts[1]; len(pts) == 2 && (a.X == b.X || a.Y == b.Y) {
		r.rule(a, b, pen)
		return
	}
	area := r.begin(pts, pen.Width)
	half := pen.Width / 2
	var before Point // the offset of the last piece's edge
	eachDash(pts, pen.pattern(), func(a, b Point) {
		length := math.Hypot(b.X-a.X, b.Y-a.Y)
		if length == 0 {
			return
		}
		n := Point{(a.Y - b.Y) / length * half, (b.X - a.X) / length * half}
		r.outline(area, Point{a.X + n.X, a.Y + n.Y}, Point{b.X + n.X, b.Y + n.Y}, Point{b.X - n.X, b.Y - n.Y}, Point{a.X - n.X, a.Y - n.Y})
		// A bevel closes the joint. It winds the same way as the pieces, or the overlap would cancel out.
		if turn := before.X*n.Y - before.Y*n.X; turn > 0 {
			r.outline(area, a, Point{a.X - n.X, a.Y - n.Y}, Point{a.X - before.X, a.Y - before.Y})
		} else if turn < 0 {
			r.outline(area, a, Point{a.X + before.X, a.Y + before.Y}, Point{a.X + n.X, a.Y + n.Y})
		}
		before = n
	})
	r.paint(area, pen.Colour)
}

// rule draws a level or upright line on whole pixels, where it is crisp.
func (r *raster) rule(from, to Point, pen Pen) {
	width := float64(max(1, r.pixel(pen.Width))) / r.scale
	eachDash([]Point{from, to}, pen.pattern(), func(a, b Point) {
		if from.Y == to.Y {
			r.fill(Rect{min(a.X, b.X), a.Y - width/2, math.Abs(b.X - a.X), width}, pen.Colour)
		} else {
			r.fill(Rect{a.X - width/2, min(a.Y, b.Y), width, math.Abs(b.Y - a.Y)}, pen.Colour)
		}
	})
}

// eachDash visits the straight, inked pieces of a line.
func eachDash(pts []Point, pattern []float64, visit func(a, b Point)) {
	inked, piece, left := true, 0, 0.0
	if pattern != nil {
		left = pattern[0]
	}
	for i, b := range pts[1:] {
		a := pts[i]
		if pattern != nil {
			length := math.Hypot(b.X-a.X, b.Y-a.Y)
			for length > left {
				cut := Point{a.X + (b.X-a.X)*left/length, a.Y + (b.Y-a.Y)*left/length}
				if inked {
					visit(a, cut)
				}
				piece++
				a, length, left, inked = cut, length-left, pattern[piece%len(pattern)], !inked
			}
			left -= length
		}
		if inked {
			visit(a, b)
		}
	}
}

// begin starts a shape that stays within margin of the points, and returns the pixels that it may touch.
func (r *raster) begin(pts []Point, margin float64) image.Rectangle {
	lo, hi := pts[0], pts[0]
	for _, p := range pts {
		lo, hi = Point{min(lo.X, p.X), min(lo.Y, p.Y)}, Point{max(hi.X, p.X), max(hi.Y, p.Y)}
	}
	area := r.pixels(Rect{lo.X, lo.Y, hi.X - lo.X, hi.Y - lo.Y}.Grow(margin)).Inset(-1).Intersect(r.img.Rect)
	r.path.Reset(area.Dx(), area.Dy())
	return area
}

func (r *raster) outline(area image.Rectangle, pts ...Point) {
	for i, p := range pts {
		x, y := float32(p.X*r.scale)-float32(area.Min.X), float32(p.Y*r.scale)-float32(area.Min.Y)
		if i == 0 {
			r.path.MoveTo(x, y)
		} else {
			r.path.LineTo(x, y)
		}
	}
	r.path.ClosePath()
}

func (r *raster) paint(area image.Rectangle, col color.NRGBA) {
	if area.Empty() {
		return
	}
	w, h := area.Dx(), area.Dy()
	r.mask = image.Alpha{Pix: resize(r.mask.Pix, w*h), Stride: w, Rect: image.Rect(0, 0, w, h)}
	r.path.DrawOp = draw.Src
	r.path.Draw(&r.mask, r.mask.Rect, image.Opaque, image.Point{})
	r.stamp(&r.mask, area.Min, col)
}

// stamp paints a colour through a mask that is moved by offset.
func (r *raster) stamp(mask *image.Alpha, offset image.Point, col color.NRGBA) {
	draw.DrawMask(r.img, mask.Rect.Add(offset), image.NewUniform(col), image.Point{}, mask, mask.Rect.Min, draw.Over)
}

// resize gives a slice of n elements, reusing s where it is large enough.
func resize[T uint8 | float32](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
