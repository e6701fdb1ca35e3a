package superres

import (
	"image"
	"math"

	"kronoscope/model/internal/kernel"
)

// plane is one channel of an image, row-major.
type plane struct {
	w, h int
	pix  []float32
}

func newPlane(w, h int) plane { return plane{w, h, make([]float32, w*h)} }

func (p plane) row(y int) []float32 { return p.pix[y*p.w:][:p.w] }

func (p plane) bounds() image.Rectangle { return image.Rect(0, 0, p.w, p.h) }

// mirror folds any index into [0, n), repeating the edge: … 1 0 | 0 1 … n−1 | n−1 ….
func mirror(i, n int) int {
	if i >= 0 && i < n {
		return i
	}
	i = (i%(2*n) + 2*n) % (2 * n)
	return min(i, 2*n-1-i)
}

// crop copies a rectangle, which may reach beyond the edges.
func (p plane) crop(r image.Rectangle) plane {
	out := newPlane(r.Dx(), r.Dy())
	for y := range out.h {
		src, dst := p.row(mirror(r.Min.Y+y, p.h)), out.row(y)
		for x := range dst {
			dst[x] = src[mirror(r.Min.X+x, p.w)]
		}
	}
	return out
}

// even returns the plane less any odd last row and column.
func (p plane) even() plane { return p.crop(image.Rect(0, 0, p.w&^1, p.h&^1)) }

// quantise rounds the plane, in place, to the levels of an 8-bit file.
func (p plane) quantise() plane {
	for i, v := range p.pix {
		p.pix[i] = float32(math.Round(float64(min(max(v, 0), 255))))
	}
	return p
}

// The cubic kernel, sampled for a factor of two.
var (
	evenTaps   = []float32{-3. / 128, 29. / 128, 111. / 128, -9. / 128} // pixel 2i, from i−2 on
	oddTaps    = []float32{-9. / 128, 111. / 128, 29. / 128, -3. / 128} // pixel 2i+1, from i−1 on
	shrinkTaps = []float32{-3. / 256, -9. / 256, 29. / 256, 111. / 256, 111. / 256, 29. / 256, -9. / 256, -3. / 256}
)

// overhang is how far beyond a row's ends a filter may read.
const overhang = 5

// line is a buffer for one row of a plane and its overhang.
func (p plane) line() []float32 { return make([]float32, p.w+2*overhang) }

// mixRows fills line with a weighted sum of the rows from first on.
func (p plane) mixRows(line []float32, first int, taps []float32) {
	sum := line[overhang:][:p.w]
	clear(sum)
	for k, tap := range taps {
		kernel.AddScaled(sum, tap, p.row(mirror(first+k, p.h)))
	}
	for k := range overhang {
		line[overhang-1-k], line[overhang+p.w+k] = sum[mirror(-1-k, p.w)], sum[mirror(p.w+k, p.w)]
	}
}

// enlargeRow writes row y of the bicubic enlargement to dst.
func (p plane) enlargeRow(dst, line []float32, y int) {
	if y%2 == 0 {
		p.mixRows(line, y/2-2, evenTaps)
	} else {
		p.mixRows(line, y/2-1, oddTaps)
	}
	a, b, c, d := evenTaps[0], evenTaps[1], evenTaps[2], evenTaps[3]
	for x := range p.w {
		s := line[overhang+x-2:][:5]
		dst[2*x] = a*s[0] + b*s[1] + c*s[2] + d*s[3]
		dst[2*x+1] = d*s[1] + c*s[2] + b*s[3] + a*s[4]
	}
}

func (p plane) enlarge() plane {
	out, line := newPlane(2*p.w, 2*p.h), p.line()
	for y := range out.h {
		p.enlargeRow(out.row(y), line, y)
	}
	return out
}

// shrink halves a plane whose sides are even.
func (p plane) shrink() plane {
	out, line := newPlane(p.w/2, p.h/2), p.line()
	a, b, c, d := shrinkTaps[0], shrinkTaps[1], shrinkTaps[2], shrinkTaps[3]
	for y := range out.h {
		p.mixRows(line, 2*y-3, shrinkTaps)
		dst := out.row(y)
		for x := range dst {
			s := line[overhang+2*x-3:][:8]
			dst[x] = a*(s[0]+s[7]) + b*(s[1]+s[6]) + c*(s[2]+s[5]) + d*(s[3]+s[4])
		}
	}
	return out
}

// blurInto filters the plane down and across with an odd number of taps.
func (p plane) blurInto(out plane, taps []float32) {
	line, radius := p.line(), len(taps)/2
	for y := range p.h {
		p.mixRows(line, y-radius, taps)
		dst := out.row(y)
		clear(dst)
		for k, tap := range taps {
			kernel.AddScaled(dst, tap, line[overhang+k-radius:][:p.w])
		}
	}
}
