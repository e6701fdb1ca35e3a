package kernel

import "math"

const (
	panelWords = 32 // two cache lines
	// PanelCols columns of [Words] lie together. A product goes a panel at a time, which stays in the first-level cache.
	PanelCols = 2 * panelWords
)

// A word holds a number from the first half of a panel's row, and one from the second. The halves
// overlap if the panel's width is odd.
type word = [2]int16

// A panelRow is one row of a panel. In a narrow panel, the words left over never reach a result.
type panelRow = [panelWords]word

// Words is a matrix in whole multiples of one unit, which is so large that no sum of rows overflows 16 bits.
type Words struct {
	rows, cols int
	unit       float32 // 0 if the matrix is not to be used
	version    uint64
	step       int // rows from one panel to the next
	words      []panelRow
}

// Ready reports whether the matrix holds anything.
func (w *Words) Ready() bool { return w.unit != 0 }

func (w *Words) reshape(rows, cols int) {
	w.rows, w.cols, w.step = rows, cols, (rows+panelWords-1)&-panelWords // whole squares can be transposed into it
	w.words = resized(w.words, w.panels()*w.step)
}

func (w *Words) renew(unit float32) { w.unit, w.version = unit, w.version+1 }

func (w *Words) panels() int { return (w.cols + PanelCols - 1) / PanelCols }

// panel is a stretch of columns.
type panel struct {
	rows               []panelRow
	first, width, half int // half counts the words of a row
}

func (w *Words) panel(p int) panel {
	width := min(PanelCols, w.cols-p*PanelCols)
	return panel{w.words[p*w.step:][:w.step], p * PanelCols, width, (width + 1) / 2}
}

// second is the column at which the second half begins.
func (p *panel) second() int { return p.first + p.width - p.half }

// unpack sets the panel's columns of c to the sums times the unit, or adds those to them.
func (p *panel) unpack(c *Matrix, sums []panelRow, unit float32, add bool) {
	overlap := 2*p.half - p.width
	unpackHalf(c, p.first, sums, 0, 0, p.half, unit, add)
	if p.width > 1 {
		unpackHalf(c, p.first+p.half, sums, overlap, 1, p.half-overlap, unit, add)
	}
}

// unpackHalf takes one side of n words of each row, from the given word on, to c's columns from j on.
func unpackHalf(c *Matrix, j int, sums []panelRow, from, side, n int, unit float32, add bool) {
	require(len(sums) == c.Rows)
	if lanes > 0 {
		simdUnpack(c.from(0, j), &sums[0][from], c.Rows, n, c.RowStep, side, bit(add), unit/(1<<16))
		return
	}
	for i := range sums {
		row := c.Row(i)[j:]
		if !add {
			clear(row[:n])
		}
		for k, w := range sums[i][from:][:n] {
			row[k] += unit * float32(w[side])
		}
	}
}

// pack rounds n numbers times scale from low and from high into each row of dst. Their rows are step apart.
func pack(dst []panelRow, low, high []float32, n, step int, scale float32) {
	reach := (len(dst)-1)*step + n
	require(len(dst) > 0 && 0 < n && n <= panelWords && len(low) >= reach && len(high) >= reach)
	if lanes > 0 {
		simdPack(&dst[0][0], &low[0], &high[0], len(dst), n, step, scale)
		return
	}
	whole := func(x float32) int16 { return int16(math.RoundToEven(float64(x) * float64(scale))) }
	for i := range dst {
		for k := range n {
			dst[i][k] = word{whole(low[i*step+k]), whole(high[i*step+k])}
		}
	}
}

// A square has as many rows as words in a row.
type square = [panelWords]panelRow

func transpose(dst, src *square) {
	if lanes > 0 {
		simdTranspose(&dst[0][0], &src[0][0])
		return
	}
	for i := range src {
		for k, w := range src[i] {
			dst[k][i] = w
		}
	}
}

// resized returns n values, which are the old ones if there were as many.
func resized[T any](old []T, n int) []T {
	if n > cap(old) {
		return make([]T, n)
	}
	return old[:n]
}
