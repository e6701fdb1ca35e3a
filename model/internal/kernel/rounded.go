package kernel

import "math"

const (
	lineWords = cacheLine / 4
	// Weights are too coarse if rounding them would move the input from half of the units by this much.
	coarse = 0.1
)

// Rounded holds a matrix and its transpose in whole multiples of one unit, for products with binary states.
// The unit is so large that no sum of rows or of columns overflows 16 bits. Such sums are exact, so a
// product can be mended where states have flipped, and does not depend on those before it.
type Rounded struct {
	Plain, Transposed Words
	plus, minus       []float32 // each column's positive and negative weights, summed
}

// Words is a matrix of 16-bit numbers. A word of a row is low + high·2¹⁶, with low from the row's first half
// and high from its second, which overlap if the width is odd. Adding words then adds both.
type Words struct {
	rows, cols, step int
	unit             float32 // 0 if the matrix is not to be used
	version          uint64
	words            []uint32
}

func (w *Words) half() int          { return (w.cols + 1) / 2 }
func (w *Words) row(i int) []uint32 { return w.words[i*w.step:][:w.half()] }

func (w *Words) reshape(rows, cols int, unit float32) {
	w.rows, w.cols, w.unit = rows, cols, unit
	w.step = (w.half() + lineWords - 1) &^ (lineWords - 1)
	w.words = resized(w.words, rows*w.step)
	w.version++
}

// resized returns n values, which are the old ones if there were as many.
func resized[T any](old []T, n int) []T {
	if n > cap(old) {
		return make([]T, n)
	}
	return old[:n]
}

// Drop makes every product decline, until the next [Rounded.Round].
func (r *Rounded) Drop() { r.Plain.unit, r.Transposed.unit = 0, 0 }

// Round takes new weights. If only the transpose is wanted, it can be finer. Weights
// that are not finite, or that would be too coarse, are dropped.
func (r *Rounded) Round(m Matrix, transposeOnly bool) {
	require(m.inRows() && m.Rows > 0 && m.Cols > 0)
	r.Drop()
	ofRows, ofColumns := r.largestSums(m)
	largest, terms := ofRows, m.Cols
	if !transposeOnly {
		largest, terms = max(ofRows, ofColumns), max(m.Rows, m.Cols)
	}
	// Rounding adds at most a half to each term, and at most doubles it.
	unit := max(largest, 1e-6) / float32(max(math.MaxInt16-terms/2, math.MaxInt16/2)-8)
	if !(float64(unit)*math.Sqrt(float64(terms)/24) < coarse) {
		return
	}
	if !transposeOnly {
		r.Plain.reshape(m.Rows, m.Cols, unit)
		for i := range m.Rows {
			words := r.Plain.row(i)
			pack(words, m.Row(i), m.Row(i)[m.Cols-len(words):], 1/unit)
		}
	}
	r.roundTranspose(m, unit)
}

// roundTranspose packs as many pairs of rows at a time as fill a cache line, and turns them into columns.
func (r *Rounded) roundTranspose(m Matrix, unit float32) {
	t := &r.Transposed
	t.reshape(m.Cols, m.Rows, unit)
	const width = 304 // the strip stays in the first-level cache
	var strip [lineWords][width]uint32
	for i := 0; i < t.half(); i += lineWords {
		for j := 0; j < m.Cols; j += width {
			cols := min(width, m.Cols-j)
			for k := range min(lineWords, t.half()-i) { // the rest are never read back
				pack(strip[k][:cols], m.Row(i + k)[j:], m.Row(m.Rows - t.half() + i + k)[j:], 1/unit)
			}
			for c := range cols {
				line := (*[lineWords]uint32)(t.words[(j+c)*t.step+i:])
				for k := 0; k < lineWords; k += 4 {
					line[k], line[k+1], line[k+2], line[k+3] = strip[k][c], strip[k+1][c], strip[k+2][c], strip[k+3][c]
				}
			}
		}
	}
}

// largestSums returns the largest magnitude that some of one row's weights add up to, and the same of a column's.
func (r *Rounded) largestSums(m Matrix) (ofRows, ofColumns float32) {
	r.plus, r.minus = resized(r.plus, m.Cols), resized(r.minus, m.Cols)
	clear(r.plus)
	clear(r.minus)
	for i := range m.Rows {
		ofRows = max(ofRows, addBySign(r.plus, r.minus, m.Row(i)))
	}
	return ofRows, max(MaxAbs(r.plus), MaxAbs(r.minus))
}

// addBySign adds x's positive part to plus and its negative part's magnitude to minus, and returns the larger of their sums.
func addBySign(plus, minus, x []float32) float32 {
	if lanes > 0 {
		return simdAddBySign(plus, minus, x)
	}
	var up, down float32
	for i, v := range x {
		p, n := max(v, 0), max(-v, 0)
		plus[i], minus[i], up, down = plus[i]+p, minus[i]+n, up+p, down+n
	}
	return max(up, down)
}

func pack(dst []uint32, low, high []float32, scale float32) {
	if lanes > 0 {
		simdPack(dst, low[:len(dst)], high[:len(dst)], scale)
		return
	}
	whole := func(x float32) uint32 { return uint32(int32(math.RoundToEven(float64(x) * float64(scale)))) }
	for i := range dst {
		dst[i] = whole(low[i]) + whole(high[i])<<16
	}
}
