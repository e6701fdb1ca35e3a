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

// flatten returns the image's luma, or its red, green and blue, from 0 to 1. Transparent
// parts are laid on white, unless all that shows is nearly white itself; then on black.
func flatten(img image.Image, colour bool) (planes []Plane, transparent bool) {
	bounds := img.Bounds()
	rows, cols := bounds.Dy(), bounds.Dx()
	planes = []Plane{blank(rows, cols)}
	if colour {
		planes = append(planes, blank(rows, cols), blank(rows, cols))
	}
	source := direct(img)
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

// direct returns the image in a form whose pixels can be read without taking memory for each.
func direct(img image.Image) image.RGBA64Image {
	if source, ok := img.(image.RGBA64Image); ok {
		return source
	}
	copied := image.NewRGBA64(img.Bounds())
	draw.Draw(copied, img.Bounds(), img, img.Bounds().Min, draw.Src)
	return copied
}
