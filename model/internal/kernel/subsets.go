package kernel

import "unsafe"

const (
	subsetRows  = 4  // of a matrix, whose every subset is summed
	subsetPanel = 32 // columns; the sums of one panel stay in the first-level cache
)

// SubsetsPay reports whether [Subsets] multiplies a matrix of this size more quickly than [Mul] does.
// AVX-512's products are wide enough without.
func SubsetsPay(rows, cols int) bool {
	return lanes < 16 && rows >= 12 && rows <= markBits && cols >= 12
}

// Bits is a binary matrix of up to 64 columns.
type Bits struct {
	rows []uint64 // bits past a row's end may be those of the next
	cols int
}

// Set takes a, whose rows lie end to end, and reports true, unless it holds anything but zeros and ones.
func (b *Bits) Set(a Matrix) bool {
	require(a.inRows() && a.RowStep == a.Cols && a.Cols > 0 && a.Cols <= markBits)
	b.rows, b.cols = resized(b.rows, a.Rows), a.Cols
	done := 0
	if lanes > 0 {
		done = max(a.Rows-(-a.Cols&(lanes-1)+a.Cols-1)/a.Cols, 0) // the rest cannot be read in whole vectors
	}
	if done > 0 && simdBits(b.rows[:done], &a.Data[0], a.Cols) != 0 {
		return false
	}
	for i := done; i < a.Rows; i++ {
		var row uint64
		shaded := 0
		for j, state := range a.Row(i) {
			row, shaded = row|uint64(bit(state == 1))<<j, shaded|bit(state*state-state != 0)
		}
		if b.rows[i] = row; shaded != 0 {
			return false
		}
	}
	return true
}

// Subsets holds, for every four rows of a matrix, the sums of their sixteen subsets. A product with a binary
// matrix then adds one of those in place of four rows.
type Subsets struct {
	rows, cols int
	buffer     []float32
	sums       []float32 // by panel, four rows, subset and column; they begin at a cache line
}

func (s *Subsets) groups() int { return (s.rows + subsetRows - 1) / subsetRows }

// panel returns the sums from column j on.
func (s *Subsets) panel(j int) []float32 { return s.sums[j*s.groups()<<subsetRows:] }

// Set takes a new matrix.
func (s *Subsets) Set(m Matrix) {
	require(m.inRows() && m.Rows > 0 && m.Rows <= markBits && m.Cols > 0)
	s.rows, s.cols = m.Rows, m.Cols
	s.buffer = resized(s.buffer, (m.Cols+subsetPanel-1)&-subsetPanel*s.groups()<<subsetRows+lineWords)
	s.sums = s.buffer[-uintptr(unsafe.Pointer(&s.buffer[0]))%cacheLine/4:]
	for j := 0; j < m.Cols; j += subsetPanel {
		for i := range s.groups() * subsetRows {
			var row [subsetPanel]float32
			if i < m.Rows {
				copy(row[:], m.Row(i)[j:])
			}
			// The subsets with this row are those without it, plus the row. The empty one stays 0.
			sums, known := s.panel(j)[i/subsetRows*subsetPanel<<subsetRows:], subsetPanel<<(i%subsetRows)
			clear(sums[:subsetPanel])
			AddToRows(sums[known:2*known], 1, sums[:known], row[:])
		}
	}
}

// Mul sets c = a·s. It may also write zeros after each row of c, up to a multiple of 16 columns.
func (s *Subsets) Mul(c Matrix, a *Bits) {
	padded := c
	padded.Cols = (c.Cols + lineWords - 1) &^ (lineWords - 1)
	require(c.Rows == len(a.rows) && a.cols == s.rows && c.Cols == s.cols && padded.inRows() && c.RowStep >= padded.Cols)
	countTerms(c.Rows * c.Cols * s.groups())
	for j := 0; j < c.Cols && c.Rows > 0; j += subsetPanel {
		sums, width := s.panel(j), min(subsetPanel, c.Cols-j)
		if lanes > 0 {
			simdSubsets(a.rows, c.from(0, j), &sums[0], s.groups(), width, c.RowStep)
			continue
		}
		for i, mark := range a.rows {
			row := c.Row(i)[j:][:width]
			clear(row)
			for group := range s.groups() {
				subset := group<<subsetRows | int(mark>>(group*subsetRows))&(1<<subsetRows-1)
				Add(row, row, sums[subset*subsetPanel:][:width])
			}
		}
	}
}
