package picture

import "math"

// Resize returns the plane at another size, clipped to [0, 1]. The filter is
// Pillow's bicubic: Catmull–Rom, widened when shrinking so that nothing aliases.
// The imaging libraries that we have would round every pixel to 8 or 16 bits.
func (p Plane) Resize(rows, cols int) Plane {
	if p.Rows == rows && p.Cols == cols {
		return p
	}
	resized := p.resampleRowsAndTranspose(cols).resampleRowsAndTranspose(rows)
	for i, v := range resized.Pixels {
		resized.Pixels[i] = min(max(v, 0), 1)
	}
	return resized
}

func (p Plane) resampleRowsAndTranspose(length int) Plane {
	out := Plane{length, p.Rows, make([]float32, length*p.Rows)}
	step := float64(p.Cols) / float64(length)
	width := max(step, 1)
	var weights []float64
	for x := range length {
		centre := float64((float64(x) + 0.5) * step)
		from, to := max(0, int(centre-2*width+0.5)), min(p.Cols, int(centre+2*width+0.5))
		weights = weights[:0]
		total := 0.0
		for k := from; k < to; k++ {
			weight := catmullRom((float64(k) + 0.5 - centre) / width)
			weights, total = append(weights, weight), total+weight
		}
		for y := range p.Rows {
			sum := 0.0
			for k, v := range p.Pixels[y*p.Cols+from : y*p.Cols+to] {
				sum += float64(weights[k] * float64(v))
			}
			out.Pixels[x*p.Rows+y] = float32(sum / total)
		}
	}
	return out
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
