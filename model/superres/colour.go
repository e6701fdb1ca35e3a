package superres

import (
	"image"
	"image/color"
	"slices"
)

// BT.601 luma is black + lumaRange·(0.299 R + 0.587 G + 0.114 B), for channels in [0, 1].
const (
	black     = 16
	lumaRange = 219
)

// rgba64 gives an image the accessor that does not allocate.
func rgba64(img image.Image) image.RGBA64Image {
	if direct, ok := img.(image.RGBA64Image); ok {
		return direct
	}
	return converted{img}
}

type converted struct{ image.Image }

func (c converted) RGBA64At(x, y int) color.RGBA64 {
	return color.RGBA64Model.Convert(c.At(x, y)).(color.RGBA64)
}

// lumaOf returns an image's luma, unrounded. Transparent pixels take that of
// the nearest visible one, so that an outline is not mistaken for an edge.
func lumaOf(img image.Image) plane {
	src, r := rgba64(img), img.Bounds()
	p, holes := newPlane(r.Dx(), r.Dy()), false
	for y := range p.h {
		row := p.row(y)
		for x := range row {
			c := src.RGBA64At(r.Min.X+x, r.Min.Y+y)
			if c.A == 0 {
				holes = true
				continue
			}
			weighted := 299*int(c.R) + 587*int(c.G) + 114*int(c.B)
			row[x] = float32(black + lumaRange*float64(weighted)/(1000*float64(c.A)))
		}
	}
	if holes {
		fillHoles(p)
	}
	return p
}

// fillHoles spreads the plane's values, breadth first, over its zeros.
func fillHoles(p plane) {
	var front, next []int32
	reach := func(from, x, y int) {
		if to := y*p.w + x; x >= 0 && x < p.w && y >= 0 && y < p.h && p.pix[to] == 0 {
			p.pix[to], next = p.pix[from], append(next, int32(to))
		}
	}
	for i, v := range p.pix {
		if v != 0 {
			front = append(front, int32(i))
		}
	}
	for ; len(front) > 0; front, next = next, front[:0] {
		for _, at := range front {
			i := int(at)
			x, y := i%p.w, i/p.w
			reach(i, x-1, y)
			reach(i, x+1, y)
			reach(i, x, y-1)
			reach(i, x, y+1)
		}
	}
}

// channels is part of an image as red, green, blue and alpha in [0, 1]. The
// colours are premultiplied, so those of transparent pixels spread nowhere.
type channels [4]plane

// channelsOf reads rows [from, to) of an image, mirrored beyond its edges.
func channelsOf(img image.Image, from, to int) channels {
	src, r := rgba64(img), img.Bounds()
	var c channels
	for i := range c {
		c[i] = newPlane(r.Dx(), to-from)
	}
	for y := range to - from {
		red, green, blue, alpha := c[0].row(y), c[1].row(y), c[2].row(y), c[3].row(y)
		srcY := r.Min.Y + mirror(from+y, r.Dy())
		for x := range red {
			p := src.RGBA64At(r.Min.X+x, srcY)
			red[x], green[x], blue[x], alpha[x] = float32(p.R)/0xffff, float32(p.G)/0xffff, float32(p.B)/0xffff, float32(p.A)/0xffff
		}
	}
	return c
}

func isGrey(img image.Image) bool {
	switch img := img.(type) {
	case *image.Gray, *image.Gray16:
		return true
	case *image.Paletted: // as BMP and GIF hold grey
		return !slices.ContainsFunc(img.Palette, func(c color.Color) bool {
			r, g, b, a := c.RGBA()
			return r != g || g != b || a != 0xffff
		})
	}
	return false
}

func isDeep(img image.Image) bool {
	switch img.(type) {
	case *image.Gray16, *image.RGBA64, *image.NRGBA64:
		return true
	}
	return false
}

// canvas is an image being written, as grey and as deep as the one it comes from.
type canvas struct {
	image.Image
	pix        []uint8
	stride     int
	grey, deep bool
}

func newCanvas(like image.Image, w, h int) canvas {
	c, r := canvas{grey: isGrey(like), deep: isDeep(like)}, image.Rect(0, 0, w, h)
	switch {
	case c.grey && c.deep:
		img := image.NewGray16(r)
		c.Image, c.pix, c.stride = img, img.Pix, img.Stride
	case c.grey:
		img := image.NewGray(r)
		c.Image, c.pix, c.stride = img, img.Pix, img.Stride
	case c.deep:
		img := image.NewNRGBA64(r)
		c.Image, c.pix, c.stride = img, img.Pix, img.Stride
	default:
		img := image.NewNRGBA(r)
		c.Image, c.pix, c.stride = img, img.Pix, img.Stride
	}
	return c
}

// setRow writes row y from rows of premultiplied channels, which it overwrites. It
// adds detail to the luma: the same amount to each colour, so chroma stays.
func (c canvas) setRow(y int, rows [4][]float32, detail []float32) {
	for x, alpha := range rows[3] {
		var straighten, lift float32
		if alpha > 1./0xffff {
			straighten, lift = 1/alpha, detail[x]*(1./lumaRange)
		}
		for _, row := range rows[:3] {
			row[x] = row[x]*straighten + lift
		}
	}
	n, dst := len(rows), c.pix[y*c.stride:][:c.stride]
	if c.grey {
		n = 1
	}
	for i, row := range rows[:n] {
		for x, v := range row {
			if at := x*n + i; c.deep {
				level := min(max(int32(v*0xffff+0.5), 0), 0xffff)
				dst[2*at], dst[2*at+1] = uint8(level>>8), uint8(level)
			} else {
				dst[at] = uint8(min(max(int32(v*0xff+0.5), 0), 0xff))
			}
		}
	}
}

// Halve shrinks an image to half its size, less any odd last row and column:
// the low-resolution input for which img is the truth.
func Halve(img image.Image) image.Image {
	c := channelsOf(img, 0, img.Bounds().Dy())
	w, h := c[0].w/2, c[0].h/2
	out := newCanvas(img, w, h)
	if w == 0 || h == 0 {
		return out.Image
	}
	for i := range c {
		c[i] = c[i].even().shrink()
	}
	none := make([]float32, w)
	for y := range h {
		out.setRow(y, [4][]float32{c[0].row(y), c[1].row(y), c[2].row(y), c[3].row(y)}, none)
	}
	return out.Image
}
