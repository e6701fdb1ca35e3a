package picture

import (
	"image"
	"image/color"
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
	planes, transparent := flatten(img, false)
	return planes[0], transparent
}

// RGB returns the image's red, green and blue, on the ground that Grey lays it on.
func RGB(img image.Image) (planes []Plane, transparent bool) { return flatten(img, true) }

func flatten(img image.Image, colour bool) (planes []Plane, transparent bool) {
	bounds := img.Bounds()
	rows, cols := bounds.Dy(), bounds.Dx()
	blank := func() Plane { return Plane{rows, cols, make([]float32, rows*cols)} }
	planes = []Plane{blank()}
	if colour {
		planes = append(planes, blank(), blank())
	}
	source, direct := img.(image.RGBA64Image)
	if !direct {
		copied := image.NewRGBA64(bounds)
		draw.Draw(copied, bounds, img, bounds.Min, draw.Src)
		source = copied
	}
	premultiplied := func(i int) color.RGBA64 { return source.RGBA64At(bounds.Min.X+i%cols, bounds.Min.Y+i/cols) }
	var light, cover float64
	for i := range rows * cols {
		c := premultiplied(i)
		r, g, b := float32(c.R), float32(c.G), float32(c.B)
		luma, alpha := Luma(r, g, b)/0xffff, float32(c.A)/0xffff
		if colour {
			planes[0].Pixels[i], planes[1].Pixels[i], planes[2].Pixels[i] = r/0xffff, g/0xffff, b/0xffff
		} else {
			planes[0].Pixels[i] = luma
		}
		light, cover = light+float64(luma), cover+float64(alpha)
		transparent = transparent || alpha < 1
	}
	const nearlyWhite = 0.95
	if transparent && light <= nearlyWhite*cover {
		for i := range rows * cols {
			alpha := float32(premultiplied(i).A) / 0xffff
			for _, plane := range planes {
				plane.Pixels[i] = min(1, plane.Pixels[i]+(1-alpha))
			}
		}
	}
	return planes, transparent
}
