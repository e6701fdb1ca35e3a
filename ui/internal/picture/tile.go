package picture

import (
	"image"
	"math"
	"slices"
)

// A Matrix is values in row-major order. If there are three times Rows×Cols of them,
// they are the layers Y, Cb and Cr of a colour image: see [Matrix.InColour].
type Matrix struct {
	Rows, Cols int
	Data       []float32
}

// Row is row i, not a copy of it.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Cols : (i+1)*m.Cols] }

func (m Matrix) hasWhiteCorner() bool {
	const white = 0.9
	last := m.Row(m.Rows - 1)
	return max(m.Data[0], m.Data[m.Cols-1], last[0], last[m.Cols-1]) > white
}

// Difference is a − b, value by value.
func Difference(a, b []float32) []float32 {
	d := slices.Clone(a)
	for i := range d {
		d[i] -= b[i]
	}
	return d
}

// Norm is the Euclidean length of some values.
func Norm(values []float32) float64 {
	var sum float64
	for _, v := range values {
		sum += float64(v) * float64(v)
	}
	return math.Sqrt(sum)
}

// tileBuffers is scratch space that lasts from tile to tile.
type tileBuffers struct {
	wide, row, values []float32
	layers            []float32 // of a colour tile
	img               image.RGBA
	overlapped        map[[2]int][]overlap
}

// Tile fills r with a matrix, each value a sharp block of colour.
func (c *Canvas) Tile(r Rect, m Matrix, s Scale) {
	if r.W <= 0 || r.H <= 0 || len(m.Data) == 0 {
		return
	}
	if c.boxes != nil {
		c.MarkData(r)
		return
	}
	if c.Style.Print && s == Pixels && !c.Style.dark() && m.hasWhiteCorner() { // or it would melt into the page
		defer c.Frame(r, Fade(c.Ink.Muted, 0.6), c.hairline())
	}
	h, w := c.out.resolution(r, m.Rows, m.Cols)
	if m.InColour() {
		c.paintColour(r, m, h, w, s)
		return
	}
	c.paint(r, m, h, w, s)
}

// TileThinned is [Canvas.Tile] for a matrix whose neighbouring values are unrelated. Their means
// would all be alike, so where there are more values than pixels it shows some of them.
func (c *Canvas) TileThinned(r Rect, m Matrix, s Scale) {
	if h, w := c.out.resolution(r, m.Rows, m.Cols); len(m.Data) > 0 && h > 0 && w > 0 && (h < m.Rows || w < m.Cols) {
		some := Matrix{Rows: min(h, m.Rows), Cols: min(w, m.Cols)}
		some.Data = make([]float32, some.Rows*some.Cols)
		for i := range some.Rows {
			from, to := m.Row(i*m.Rows/some.Rows), some.Row(i)
			for j := range to {
				to[j] = from[j*m.Cols/some.Cols]
			}
		}
		m = some
	}
	c.Tile(r, m, s)
}

// paint fills r with a matrix, at h×w pixels. An enlarged one repeats many rows, which are copied.
func (c *Canvas) paint(r Rect, m Matrix, h, w int, s Scale) {
	t := &c.tiles
	img := &t.img
	*img = image.RGBA{Pix: resize(img.Pix, 4*h*w), Stride: 4 * w, Rect: image.Rect(0, 0, w, h)}
	colours, last := c.ramp(s.Palette), -1
	t.eachRow(m, h, w, func(y int, values []float32, only int) {
		row := img.Pix[y*img.Stride:][:img.Stride]
		if only >= 0 && only == last {
			copy(row, img.Pix[(y-1)*img.Stride:])
		} else {
			colours.paint(row, values, s)
		}
		last = only
	})
	c.out.image(r, img)
}

// resample gives m at h×w. The result is good until the next call.
func (c *Canvas) resample(m Matrix, h, w int) Matrix {
	t := &c.tiles
	t.values = resize(t.values, h*w)
	t.eachRow(m, h, w, func(y int, values []float32, _ int) { copy(t.values[y*w:], values) })
	return Matrix{h, w, t.values}
}

// eachRow visits the rows of m at h×w, each with the only row of m that it covers, or −1. A pixel is the
// mean of the area that it covers, so blocks keep their edges when enlarged and do not shimmer when reduced.
func (t *tileBuffers) eachRow(m Matrix, h, w int, visit func(y int, values []float32, only int)) {
	if m.Cols != w {
		t.wide = resize(t.wide, m.Rows*w)
		t.stretchRows(Matrix{m.Rows, w, t.wide}, m)
		m = Matrix{m.Rows, w, t.wide}
	}
	t.row = resize(t.row, w)
	parts := t.overlaps(m.Rows, h)
	for y := range h {
		if first := parts[0]; first.share == 1 {
			visit(y, m.Row(first.from), first.from)
			parts = parts[1:]
			continue
		}
		row := t.row
		clear(row)
		for ; len(parts) > 0 && parts[0].to == y; parts = parts[1:] {
			share := parts[0].share
			for x, v := range m.Row(parts[0].from)[:len(row)] {
				row[x] += share * v
			}
		}
		visit(y, row, -1)
	}
}

// stretchRows resamples each row of src to the width of dst.
func (t *tileBuffers) stretchRows(dst, src Matrix) {
	clear(dst.Data)
	parts := t.overlaps(src.Cols, dst.Cols)
	for i := range src.Rows {
		from, to := src.Row(i), dst.Row(i)
		for _, o := range parts {
			to[o.to] += o.share * from[o.from]
		}
	}
}

// An overlap says what share of a pixel (to) is covered by a value (from).
type overlap struct {
	from, to int
	share    float32
}

// overlaps stretches n values over a row of pixels.
func (t *tileBuffers) overlaps(n, pixels int) []overlap {
	const maxKept = 64
	parts, ok := t.overlapped[[2]int{n, pixels}]
	if ok {
		return parts
	}
	for at := 0; at < n*pixels; {
		from, to := at/pixels, at/n
		end := min((from+1)*pixels, (to+1)*n)
		parts = append(parts, overlap{from, to, float32(end-at) / float32(n)})
		at = end
	}
	if t.overlapped == nil || len(t.overlapped) == maxKept {
		t.overlapped = map[[2]int][]overlap{}
	}
	t.overlapped[[2]int{n, pixels}] = parts
	return parts
}

// fitTile is the size of the largest tile of rows×cols square values within
// w×h. It takes a whole number of pixels a value where that costs little.
func (c *Canvas) fitTile(w, h float64, rows, cols int) (tileW, tileH float64) {
	zoom := min(w/float64(cols), h/float64(rows))
	if whole := c.snap(zoom); whole > 0.93*zoom {
		zoom = whole
	}
	pixel := 1 / c.scale
	return math.Max(pixel, c.snap(zoom*float64(cols))), math.Max(pixel, c.snap(zoom*float64(rows)))
}
