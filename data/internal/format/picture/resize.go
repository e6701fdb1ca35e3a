package picture

import "math"

// Resize returns the plane at another size, clipped to [0, 1]. The filter is
// Pillow's bicubic: Catmull–Rom, widened when shrinking so that nothing aliases.
// The imaging libraries that we have would round every pixel to 8 or 16 bits.
func (p Plane) Resize(rows, cols int) Plane {
	if p.Rows == rows && p.Cols == cols {
		return p
	}
	return p.resampleRowsAndTranspose(cols).resampleRowsAndTranspose(rows).clipped()
}

func blank(rows, cols int) Plane { return Plane{rows, cols, make([]float32, rows*cols)} }

func (p Plane) clipped() Plane {
	for i, v := range p.Pixels {
		p.Pixels[i] = min(max(v, 0), 1)
	}
	return p
}

func (p Plane) resampleRowsAndTranspose(length int) Plane {
	out, f, b := blank(length, p.Rows), newFilter(p.Cols, length), newBand(p.Cols)
	for top := 0; top < p.Rows; top += bandRows {
		for y := range min(bandRows, p.Rows-top) {
			for x, v := range p.Pixels[(top+y)*p.Cols:][:p.Cols] {
				b[x][y] = float64(v)
			}
		}
		f.apply(b, out, top)
	}
	return out
}

// band is a few rows, column by column. Resampling them together is faster, since
// the processor can add up their sums side by side.
type band [][bandRows]float64

const bandRows = 4

func newBand(cols int) band { return make(band, cols) }

// filter has, for each pixel of a resampled row, the weights of the pixels that it is made of.
type filter []struct {
	from    int
	weights []float64
	total   float64
}

func newFilter(cols, length int) filter {
	f := make(filter, length)
	step := float64(cols) / float64(length)
	width := max(step, 1)
	all := make([]float64, 0, length*int(4*width+1))
	for x := range f {
		centre := float64((float64(x) + 0.5) * step)
		from, to := max(0, int(centre-2*width+0.5)), min(cols, int(centre+2*width+0.5))
		for k := from; k < to; k++ {
			weight := catmullRom((float64(k) + 0.5 - centre) / width)
			all, f[x].total = append(all, weight), f[x].total+weight
		}
		f[x].from, f[x].weights = from, all[len(all)-(to-from):]
	}
	return f
}

// apply resamples the rows of a band, and writes them as the columns of out from top on.
func (f filter) apply(b band, out Plane, top int) {
	for x, taps := range f {
		var s0, s1, s2, s3 float64
		source := b[taps.from:][:len(taps.weights)]
		for k, w := range taps.weights {
			v := &source[k]
			s0, s1, s2, s3 = s0+float64(w*v[0]), s1+float64(w*v[1]), s2+float64(w*v[2]), s3+float64(w*v[3])
		}
		sums := [bandRows]float32{float32(s0 / taps.total), float32(s1 / taps.total), float32(s2 / taps.total), float32(s3 / taps.total)}
		copy(out.Pixels[x*out.Cols+top:(x+1)*out.Cols], sums[:])
	}
}

func catmullRom(t float64) float64 {
	t = math.Abs(t)
	switch {
	case t < 1:
		return math.FMA(math.FMA(1.5, t, -2.5), t*t, 1)
	case t < 2:
		return math.FMA(math.FMA(math.FMA(-0.5, t, 2.5), t, -4), t, 2)
	}
	return 0
}
