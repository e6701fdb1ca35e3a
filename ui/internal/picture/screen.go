package picture

import "image"

// A Screen draws pictures to an image that it reuses from frame to frame.
// The zero value is ready.
type Screen struct {
	Style   Style
	Pointer *Point // nil while the pointer is elsewhere

	canvas Canvas
	raster raster
}

// Draw renders p at w×h pixels, scale of them to a point. The image is good
// until the next call.
func (s *Screen) Draw(p Picture, w, h int, scale float64) *image.RGBA {
	if size := image.Rect(0, 0, w, h); s.raster.img == nil || s.raster.img.Rect != size {
		s.raster.img = image.NewRGBA(size)
	} else if s.Style.Ground == Transparent {
		clear(s.raster.img.Pix)
	}
	s.raster.scale = scale
	c := &s.canvas
	c.Style, c.pointer, c.out, c.scale = s.Style, s.Pointer, &s.raster, scale
	c.bounds = Rect{W: float64(w) / scale, H: float64(h) / scale}
	c.render(p)
	return s.raster.img
}

// Spot is what lay under the pointer in the last picture drawn.
func (s *Screen) Spot() (Spot, bool) {
	if s.canvas.spot == nil {
		return Spot{}, false
	}
	return *s.canvas.spot, true
}
