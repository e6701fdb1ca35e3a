package picture

import (
	"image"
	"image/color"
	"slices"
)

// Shrunk is part of an image at the size that is worked with.
type Shrunk struct {
	Planes      []Plane // luma; or red, green and blue
	Levels      Levels  // before shrinking
	Transparent bool
}

// Levels are the distinct values among some pixels, up to the third.
type Levels []float64

// Add takes in more pixels.
func (l *Levels) Add(values ...float64) {
	for i := 0; i < len(values) && len(*l) <= 2; i++ {
		if !slices.Contains(*l, values[i]) {
			*l = append(*l, values[i])
		}
	}
}

// Shrink gives what flatten and then Resize would give for a region of an image.
// It takes an opaque image a few rows at a time, so that a photograph is never copied.
func Shrink(img image.Image, region image.Rectangle, rows, cols int, colour bool) Shrunk {
	source := direct(img)
	channels := 1
	if colour {
		channels = 3
	}
	across := newFilter(region.Dx(), cols)
	s, bands := Shrunk{Planes: make([]Plane, channels)}, make([]band, channels)
	for k := range channels {
		s.Planes[k], bands[k] = blank(cols, region.Dy()), newBand(region.Dx())
	}
	fill := rowFiller(source, bands)
	for top := 0; top < region.Dy(); top += bandRows {
		for y := range min(bandRows, region.Dy()-top) {
			if opaque := fill(region.Min.Add(image.Pt(0, top+y)), y); !opaque {
				return shrinkTransparent(cropped{source, region}, rows, cols, colour)
			}
			for i := 0; i < channels*region.Dx() && len(s.Levels) <= 2; i++ {
				s.Levels.Add(bands[i%channels][i/channels][y])
			}
		}
		for k, b := range bands {
			across.apply(b, s.Planes[k], top)
		}
	}
	for k, plane := range s.Planes {
		s.Planes[k] = plane.resampleRowsAndTranspose(rows).clipped()
	}
	return s
}

// rowFiller returns a function that writes the pixels from a point rightwards to row y of the bands.
func rowFiller(img image.RGBA64Image, bands []band) func(from image.Point, y int) (opaque bool) {
	t, isTurned := img.(turned)
	if !isTurned {
		t = turned{stored: img, deep: true}
	}
	photo, isPhoto := t.stored.(*image.YCbCr)
	line := make([]color.RGBA64, len(bands[0]))
	return func(from image.Point, y int) bool {
		start, step := from, image.Pt(1, 0)
		if isTurned {
			start = t.source(from.X, from.Y)
			step = t.source(from.X+1, from.Y).Sub(start)
		}
		if isPhoto {
			spreadYCbCr(photo, start, step, !t.deep, bands, y)
			return true
		}
		readLine(t.stored, start, step, line)
		for x := 0; !t.deep && x < len(line); x++ {
			line[x] = t.rounded(line[x])
		}
		return spread(line, bands, y)
	}
}

// spread writes a line's luma, or its three colours, to row y of the bands.
func spread(line []color.RGBA64, bands []band, y int) (opaque bool) {
	alpha := uint16(0xffff)
	first := bands[0][:len(line)]
	for x, c := range line {
		alpha &= c.A
		r, g, b := float32(c.R), float32(c.G), float32(c.B)
		if len(bands) == 1 {
			first[x][y] = float64(Luma(r, g, b) / 0xffff)
		} else {
			first[x][y], bands[1][x][y], bands[2][x][y] = float64(r/0xffff), float64(g/0xffff), float64(b/0xffff)
		}
	}
	return alpha == 0xffff
}

func shrinkTransparent(img image.Image, rows, cols int, colour bool) Shrunk {
	var s Shrunk
	s.Planes, s.Transparent = flatten(img, colour)
	for k, plane := range s.Planes {
		for _, v := range plane.Pixels {
			s.Levels.Add(float64(v))
		}
		s.Planes[k] = plane.Resize(rows, cols)
	}
	return s
}

type cropped struct {
	image.RGBA64Image
	region image.Rectangle
}

func (c cropped) Bounds() image.Rectangle { return c.region }

// readLine has a fast path, with no call for each pixel, for the kinds of image that photographs decode to.
func readLine(img image.RGBA64Image, at, step image.Point, line []color.RGBA64) {
	switch src := img.(type) {
	case *image.Gray:
		i, stride := src.PixOffset(at.X, at.Y), step.X+src.Stride*step.Y
		for x := range line {
			v := uint16(src.Pix[i+x*stride]) * 0x101
			line[x] = color.RGBA64{R: v, G: v, B: v, A: 0xffff}
		}
	case *image.RGBA:
		i, stride := src.PixOffset(at.X, at.Y), 4*step.X+src.Stride*step.Y
		for x := range line {
			p := src.Pix[i+x*stride:][:4]
			line[x] = color.RGBA64{R: uint16(p[0]) * 0x101, G: uint16(p[1]) * 0x101, B: uint16(p[2]) * 0x101, A: uint16(p[3]) * 0x101}
		}
	default:
		for x := range line {
			line[x] = img.RGBA64At(at.X+x*step.X, at.Y+x*step.Y)
		}
	}
}

// chromaShifts says, for each ratio, by what powers of two the chroma is narrower and lower than the luma.
var chromaShifts = map[image.YCbCrSubsampleRatio][2]uint8{
	image.YCbCrSubsampleRatio422: {1, 0}, image.YCbCrSubsampleRatio420: {1, 1}, image.YCbCrSubsampleRatio440: {0, 1},
	image.YCbCrSubsampleRatio411: {2, 0}, image.YCbCrSubsampleRatio410: {2, 1},
}

// spreadYCbCr is readLine and spread in one, with the arithmetic of color.YCbCr's RGBA method.
// The image's bounds begin at zero, as decoded ones do.
func spreadYCbCr(src *image.YCbCr, at, step image.Point, eightBits bool, bands []band, row int) {
	shifts := chromaShifts[src.SubsampleRatio]
	narrower, lower := shifts[0]&3, shifts[1]&3
	first, grey := bands[0], len(bands) == 1
	row %= bandRows
	for x := range first {
		c := at.Y>>lower*src.CStride + at.X>>narrower
		y, cb, cr := int32(src.Y[at.Y*src.YStride+at.X])*0x10101, int32(src.Cb[c])-128, int32(src.Cr[c])-128
		at.X, at.Y = at.X+step.X, at.Y+step.Y
		r, g, b := (y+91881*cr)>>8, (y-22554*cb-46802*cr)>>8, (y+116130*cb)>>8
		if uint32(r|g|b) > 0xffff {
			r, g, b = min(max(r, 0), 0xffff), min(max(g, 0), 0xffff), min(max(b, 0), 0xffff)
		}
		if eightBits {
			r, g, b = r>>8*0x101, g>>8*0x101, b>>8*0x101
		}
		if grey {
			first[x][row] = float64(Luma(float32(r), float32(g), float32(b)) / 0xffff)
		} else {
			first[x][row] = float64(float32(r) / 0xffff)
			bands[1][x][row], bands[2][x][row] = float64(float32(g)/0xffff), float64(float32(b)/0xffff)
		}
	}
}
