package kernel

import (
	"math"
	"math/bits"
)

// flipVectors sums and two spare vectors fill AVX2's registers.
const flipVectors = 14

// Flips multiplies binary states by rounded weights. A Gibbs step flips few states, so it
// remembers its last product and adds only the rows of those that have flipped.
type Flips struct {
	of          *Words
	version     uint64
	marks, last []uint64 // of the states that are on: for each 64 columns, a mark for each row
	sums        []uint32
	counts      []int // for each row, how many rows of weights to add, and how many to take away
	offsets     []int // of those, in bytes
}

// Mul sets c = a·b and reports true, unless b has been dropped or a holds anything but zeros and ones.
// The rows of a must lie end to end.
func (f *Flips) Mul(c, a Matrix, b *Words) bool {
	if b.unit == 0 || a.Rows == 0 {
		return false
	}
	require(a.inRows() && a.RowStep == a.Cols && c.inRows() && c.Rows == a.Rows && a.Cols == b.rows && c.Cols == b.cols)
	on := f.mark(&a)
	if states := a.Data[:a.Rows*a.Cols]; Dot(states, states) != float32(on) {
		return false
	}
	terms := on
	if f.of == b && f.version == b.version && len(f.last) == len(f.marks) {
		terms = min(on, f.flipped())
	}
	if terms == on {
		f.last, f.sums = resized(f.last, len(f.marks)), resized(f.sums, a.Rows*b.step)
		clear(f.last)
		clear(f.sums)
	}
	countTerms(terms * b.cols)
	f.list(a.Rows, terms, 4*b.step)
	f.addListed(a.Rows, b)
	f.unpack(&c, b)
	f.of, f.version, f.marks, f.last = b, b.version, f.last, f.marks
	return true
}

// mark marks and counts the states of 1 or more.
func (f *Flips) mark(a *Matrix) (on int) {
	f.marks = resized(f.marks, a.Rows*((a.Cols+markBits-1)/markBits))
	for k := 0; k < a.Cols; k += markBits {
		marks, surplus := f.marks[k/markBits*a.Rows:][:a.Rows], max(k+markBits-a.Cols, 0)
		vector := lanes > 0 && a.Cols >= markBits
		if vector { // a last block that is short is read from further back
			simdMarkRows(marks, a.from(0, k-surplus), a.RowStep, math.MaxUint32, 1)
		}
		for i := range marks {
			if vector {
				marks[i] = ^marks[i] >> surplus
			} else {
				marks[i] = 0
				for j, state := range a.Row(i)[k : k+markBits-surplus] {
					marks[i] |= uint64(bit(state >= 1)) << j
				}
			}
			on += bits.OnesCount64(marks[i])
		}
	}
	return on
}

func (f *Flips) flipped() (count int) {
	for i, mark := range f.marks {
		count += bits.OnesCount64(mark ^ f.last[i])
	}
	return count
}

// list notes, row by row, the states that have come on and then those that have gone off.
func (f *Flips) list(rows, terms, rowBytes int) {
	const burst = 4 // are listed whether they are there or not, since a branch on each would often be mispredicted
	f.counts, f.offsets = resized(f.counts, 2*rows), resized(f.offsets, cap(f.offsets))
	if len(f.offsets) < terms+burst {
		f.offsets = make([]int, 2*terms+burst)
	}
	n, offsets := 0, f.offsets
	for i := range f.counts {
		now, before, first := f.marks, f.last, n
		if i%2 == 1 {
			now, before = before, now
		}
		for at, base := i/2, 0; at < len(now); at, base = at+rows, base+markBits {
			mark := now[at] &^ before[at]
			next := n + bits.OnesCount64(mark)
			for {
				out := (*[burst]int)(offsets[n:])
				out[0], mark = (base+bits.TrailingZeros64(mark))*rowBytes, mark&(mark-1)
				out[1], mark = (base+bits.TrailingZeros64(mark))*rowBytes, mark&(mark-1)
				out[2], mark = (base+bits.TrailingZeros64(mark))*rowBytes, mark&(mark-1)
				out[3], mark = (base+bits.TrailingZeros64(mark))*rowBytes, mark&(mark-1)
				if n += burst; mark == 0 {
					break
				}
			}
			n = next
		}
		f.counts[i] = n - first
	}
}

// addListed goes a panel at a time, so that the states share that much of the weights while it is in the cache.
func (f *Flips) addListed(rows int, b *Words) {
	if lanes > 0 {
		for j, width := 0, 0; j < b.step; j += width {
			width = piece(b.step-j, flipVectors*lanes&^(lineWords-1), lineWords)
			simdAddListed(&f.sums[j], &b.words[j], &f.offsets[0], &f.counts[0], rows, width, b.step)
		}
		return
	}
	offsets := f.offsets
	for i, count := range f.counts {
		sums, sign := f.sums[i/2*b.step:][:b.half()], uint32(1-i%2*2)
		for _, offset := range offsets[:count] {
			for j, word := range b.words[offset/4:][:len(sums)] {
				sums[j] += sign * word
			}
		}
		offsets = offsets[count:]
	}
}

func (f *Flips) unpack(c *Matrix, b *Words) {
	half := b.half()
	if lanes > 0 {
		simdUnpack(c.from(0, 0), c.from(0, c.Cols-half), &f.sums[0], c.Rows, half, c.RowStep, b.step, b.unit)
		return
	}
	for i := range c.Rows {
		row := c.Row(i)
		for j, word := range f.sums[i*b.step:][:half] {
			row[j], row[c.Cols-half+j] = b.unit*float32(int16(word)), b.unit*float32(int16((word+1<<15)>>16))
		}
	}
}
