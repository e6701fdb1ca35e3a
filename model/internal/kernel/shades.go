package kernel

import "math"

// Shades holds a matrix of numbers from 0 to 1, mostly 0, for products with rounded weights. Each term of
// those is rounded to the weights' unit.
type Shades struct {
	cols    int
	marks   []uint64
	lists   lists
	starts  []int      // of each row's list
	shades  []float32  // one for each term
	factors []panelRow // each shade times −2¹⁵, twice over: 2¹⁵ itself would not fit
}

// Set takes a and reports true, unless it holds other numbers, or so few zeros that floats are quicker.
func (s *Shades) Set(a Matrix) bool {
	require(a.inBounds() && a.Rows > 0 && a.Cols > 0)
	terms := s.mark(&a)
	if 100*terms > densePercent*a.Rows*a.Cols {
		return false
	}
	s.lists.set(s.marks, a.Rows, terms)
	room := cap(s.lists.offsets)/panelWords + 1
	s.cols, s.starts = a.Cols, resized(s.starts, a.Rows+1)
	s.shades, s.factors = resized(s.shades, room*panelWords), resized(s.factors, room)
	var highest uint32
	for i, count := range s.lists.counts {
		first := s.starts[i]
		highest = max(highest, gather(s.shades[first:][:count], a.Data[i*a.RowStep:], s.lists.offsets[first:], a.ColStep))
		s.starts[i+1] = first + count
	}
	if highest > math.Float32bits(1) { // as are the bits of negative numbers and NaN
		return false
	}
	pack(s.factors[:terms/panelWords+1], s.shades, s.shades, panelWords, panelWords, math.MinInt16)
	return true
}

// gather takes the listed numbers from a row, and returns the highest of their bits.
//
//go:noinline
func gather(dst, row []float32, offsets []int, step int) (highest uint32) {
	for k, offset := range offsets[:len(dst)] {
		shade := math.Float32bits(row[int(uint(offset)/rowBytes)*step])
		dst[k], highest = math.Float32frombits(shade), max(highest, shade)
	}
	return highest
}

// mark marks and counts the non-zeros.
func (s *Shades) mark(a *Matrix) (count int) {
	s.marks = resized(s.marks, a.Rows*((a.Cols+markBits-1)/markBits))
	for k := 0; k < a.Cols; k += markBits {
		marks, depth := s.marks[k/markBits*a.Rows:][:a.Rows], min(markBits, a.Cols-k)
		if a.markable() {
			for i := 0; i < a.Rows; i += sparseRows {
				count += markNonZeros(marks[i:min(i+sparseRows, a.Rows)], a, i, k, depth)
			}
			continue
		}
		clear(marks)
		for i := range marks {
			for j := range depth {
				set := bit(*a.from(i, k+j) != 0)
				marks[i], count = marks[i]|uint64(set)<<j, count+set
			}
		}
	}
	return count
}

// Mul sets c to the product of b with some rows of the shades, from the given one on, or adds it to c.
// It changes only c, so any number of threads may call it.
func (s *Shades) Mul(c Matrix, first int, b *Words, add bool) {
	require(b.Ready() && c.inRows() && first >= 0 && first+c.Rows < len(s.starts) && s.cols == b.rows && c.Cols == b.cols)
	countTerms((s.starts[first+c.Rows] - s.starts[first]) * c.Cols)
	var sums [32]panelRow
	for i := range b.panels() {
		p := b.panel(i)
		for from := 0; from < c.Rows; from += len(sums) {
			part := c.Slice(from, min(from+len(sums), c.Rows))
			s.sum(sums[:part.Rows], first+from, &p)
			p.unpack(&part, sums[:part.Rows], b.unit, add)
		}
	}
}

func (s *Shades) factor(term int) *word { return &s.factors[term/panelWords][term%panelWords] }

func (s *Shades) sum(sums []panelRow, first int, p *panel) {
	term, counts := s.starts[first], s.lists.counts[first:][:len(sums)]
	if lanes > 0 {
		simdSumShaded(&sums[0][0], &p.rows[0][0], s.factor(term), &s.lists.offsets[term], &counts[0], len(sums), p.half)
		return
	}
	clear(sums)
	for i, count := range counts {
		for end := term + count; term < end; term++ {
			times := func(w int16) int16 { return int16((int32(w)*int32(s.factor(term)[0]) + 1<<14) >> 15) }
			for k, w := range p.rows[s.lists.offsets[term]/rowBytes][:p.half] {
				sums[i][k] = word{sums[i][k][0] - times(w[0]), sums[i][k][1] - times(w[1])}
			}
		}
	}
}
