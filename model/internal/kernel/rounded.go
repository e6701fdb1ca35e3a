package kernel

import (
	"iter"
	"math"

	"kronoscope/model/internal/team"
)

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

	// While it rounds.
	m      Matrix
	bands  []band
	strips []strip // one for each thread
}

// A band is the pairs of rows, one from each half of the matrix, that fill a cache line in each row of the transpose.
type band struct {
	plus, minus []float32 // each column's positive and negative weights, summed
	largest     float32   // of such sums along a row
}

// A strip holds some columns of a band, and stays in the first-level cache.
type strip [lineWords][304]uint32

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

// Round takes new weights, with the help of a team unless that is nil. If only the transpose is
// wanted, it can be finer. Weights that are not finite, or that would be too coarse, are dropped.
func (r *Rounded) Round(m Matrix, transposeOnly bool, helpers *team.Team) {
	require(m.inRows() && m.Rows > 0 && m.Cols > 0)
	r.Drop()
	r.m, r.strips = m, resized(r.strips, helpers.Size())
	r.bands = resized(r.bands, (m.Rows+2*lineWords-1)/(2*lineWords))
	helpers.Run(len(r.bands), (*summing)(r))
	all := &r.bands[0]
	for _, b := range r.bands[1:] {
		Add(all.plus, all.plus, b.plus)
		Add(all.minus, all.minus, b.minus)
		all.largest = max(all.largest, b.largest)
	}
	// This is the largest magnitude that some of one row's weights add up to, or of a column's.
	largest, terms := all.largest, m.Cols
	if !transposeOnly {
		largest, terms = max(largest, MaxAbs(all.plus), MaxAbs(all.minus)), max(m.Rows, m.Cols)
	}
	// Rounding adds at most a half to each term, and at most doubles it.
	unit := max(largest, 1e-6) / float32(max(math.MaxInt16-terms/2, math.MaxInt16/2)-8)
	if !(float64(unit)*math.Sqrt(float64(terms)/24) < coarse) {
		return
	}
	if !transposeOnly {
		r.Plain.reshape(m.Rows, m.Cols, unit)
	}
	r.Transposed.reshape(m.Cols, m.Rows, unit)
	helpers.Run(len(r.bands), (*packing)(r))
}

// rowsOf yields the rows of a band. The middle one of an odd number belongs to the first half.
func (r *Rounded) rowsOf(band int) iter.Seq[int] {
	return func(yield func(int) bool) {
		half := (r.m.Rows + 1) / 2
		for _, offset := range [...]int{0, half} {
			for i := offset + band*lineWords; i < min(offset+(band+1)*lineWords, offset+half, r.m.Rows); i++ {
				if !yield(i) {
					return
				}
			}
		}
	}
}

type summing Rounded

func (r *summing) Do(part, _ int) {
	b := &r.bands[part]
	b.plus, b.minus = resized(b.plus, r.m.Cols), resized(b.minus, r.m.Cols)
	clear(b.plus)
	clear(b.minus)
	var largest float32
	for i := range (*Rounded)(r).rowsOf(part) {
		largest = max(largest, addBySign(b.plus, b.minus, r.m.Row(i)))
	}
	b.largest = largest
}

type packing Rounded

// Do packs a band's rows, and then its pairs of rows, which it turns into columns.
func (r *packing) Do(part, thread int) {
	m, t, strip := &r.m, &r.Transposed, &r.strips[thread]
	scale := 1 / t.unit
	if r.Plain.unit != 0 {
		for i := range (*Rounded)(r).rowsOf(part) {
			words, row := r.Plain.row(i), m.Row(i)
			pack(words, row, row[m.Cols-len(words):], scale)
		}
	}
	first := part * lineWords
	for j := 0; j < m.Cols; j += len(strip[0]) {
		cols := min(len(strip[0]), m.Cols-j)
		for k := range min(lineWords, t.half()-first) { // the rest are never read back
			pack(strip[k][:cols], m.Row(first + k)[j:], m.Row(m.Rows - t.half() + first + k)[j:], scale)
		}
		words, step := t.words[j*t.step+first:], t.step
		for c := range strip[0][:cols] {
			line := (*[lineWords]uint32)(words[c*step:])
			line[0], line[1], line[2], line[3] = strip[0][c], strip[1][c], strip[2][c], strip[3][c]
			line[4], line[5], line[6], line[7] = strip[4][c], strip[5][c], strip[6][c], strip[7][c]
			line[8], line[9], line[10], line[11] = strip[8][c], strip[9][c], strip[10][c], strip[11][c]
			line[12], line[13], line[14], line[15] = strip[12][c], strip[13][c], strip[14][c], strip[15][c]
		}
	}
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
