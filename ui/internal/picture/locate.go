package picture

import (
	"image"
	"image/color"
)

// Locate gives the spot at a point of a picture that is w×h points on a screen.
// It paints nothing, so it is quick enough for every move of a drag.
func Locate(p Picture, style Style, w, h, scale float64, at Point) (Spot, bool) {
	s := Screen{canvas: Canvas{Style: style, out: nowhere{}, scale: scale, bounds: Rect{W: w, H: h}, pointer: &at}}
	s.canvas.render(p)
	return s.Spot()
}

// nowhere is a surface that keeps nothing.
type nowhere struct{}

func (nowhere) fill(Rect, color.NRGBA)                       {}
func (nowhere) polygon([]Point, color.NRGBA)                 {}
func (nowhere) stroke([]Point, Pen)                          {}
func (nowhere) text(Point, string, Font)                     {}
func (nowhere) image(Rect, *image.RGBA)                      {}
func (nowhere) resolution(_ Rect, rows, cols int) (h, w int) { return rows, cols }
