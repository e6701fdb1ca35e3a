package picture

import (
	"image"
	"image/draw"
)

// Plane is a row-major grey image.
type Plane struct {
	Rows, Cols int
	Pixels     []float32
}

// Luma weighs red, green and blue as Rec. 601 does, and so Pillow and MATLAB.
// It is written so that equal channels give that very value. The conversions
// forbid fused multiply-adds, which would make pixels differ between processors.
func Luma(r, g, b float32) float32 { return g + float32(0.299*(r-g)) + float32(0.114*(b-g)) }

// Grey returns the image's luma, from 0 to 1. Transparent parts are laid on
// white, unless all that shows is nearly white itself; then on black.
func Grey(img image.Image) (plane Plane, transparent bool) {
	bounds := img.Bounds()
	plane = Plane{bounds.Dy(), bounds.Dx(), make([]float32, bounds.Dx()*bounds.Dy())}
	source, direct := img.(image.RGBA64Image)
	if !direct {
		copied := image.NewRGBA64(bounds)
		draw.Draw(copied, bounds, img, bounds.Min, draw.Src)
		source = copied
	}
	at := func(i int) (premultiplied, alpha float32) {
		c := source.RGBA64At(bounds.Min.X+i%plane.Cols, bounds.Min.Y+i/plane.Cols)
		return Luma(float32(c.R), float32(c.G), float32(c.B)) / 0xffff, float32(c.A) / 0xffff
	}
	var light, cover float64
	for i := range plane.Pixels {
		value, alpha := at(i)
		plane.Pixels[i] = value
		light, cover = light+float64(value), cover+float64(alpha)
		transparent = transparent || alpha < 1
	}
	const nearlyWhite = 0.95
	if transparent && light <= nearlyWhite*cover {
		for i := range plane.Pixels {
			value, alpha := at(i)
			plane.Pixels[i] = min(1, value+(1-alpha))
		}
	}
	return plane, transparent
}
