package kernel

import (
	"math"
	"math/bits"
)

// Flips multiplies binary states by rounded weights. A Gibbs step flips few states, so it
// remembers its last product and adds only the rows of those that have flipped.
type Flips struct {
	of          *Words
	version     uint64
	marks, last []uint64 // of the states that are on: for each 64 columns, a mark for each row
	changes     []uint64
	lists       lists
	sums        []panelRow // by panel and row
}

// Mul sets c = a·b and reports true, unless b has been dropped or a holds anything but zeros and ones.
// The rows of a must lie end to end.
func (f *Flips) Mul(c, a Matrix, b *Words) bool {
	if !b.Ready() || a.Rows == 0 {
		return false
	}
	require(a.inRows() && a.RowStep == a.Cols && c.inRows() && c.Rows == a.Rows && a.Cols == b.rows && c.Cols == b.cols)
	if squares := Dot(a.Row(0), a.Row(0)); squares != float32(int(squares)) { // most shades show at once
		return false
	}
	on := f.mark(&a)
	if states := a.Data[:a.Rows*a.Cols]; Dot(states, states) != float32(on) {
		return false
	}
	terms := on
	if f.of == b && f.version == b.version && len(f.last) == len(f.marks) {
		terms = min(on, f.flipped())
	}
	if terms == on {
		f.last, f.sums = resized(f.last, len(f.marks)), resized(f.sums, a.Rows*b.panels())
		clear(f.last)
		clear(f.sums)
	}
	countTerms(terms * b.cols)
	f.list(a.Rows, terms)
	for i := range b.panels() {
		p, sums := b.panel(i), f.sums[i*a.Rows:][:a.Rows]
		f.addListed(sums, &p)
		p.unpack(&c, sums, b.unit, false)
	}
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

// list gives each row two lists: of the states that have come on, and of those that have gone off.
func (f *Flips) list(rows, terms int) {
	f.changes = resized(f.changes, 2*len(f.marks))
	for i, now := range f.marks {
		f.changes[2*i], f.changes[2*i+1] = now&^f.last[i], f.last[i]&^now
	}
	f.lists.set(f.changes, 2*rows, terms)
}

// addListed adds the rows of each first list to the sums, and takes away those of each second.
func (f *Flips) addListed(sums []panelRow, p *panel) {
	offsets, counts := f.lists.offsets, f.lists.counts
	if lanes > 0 {
		simdAddListed(&sums[0][0], &p.rows[0][0], &offsets[0], &counts[0], len(sums), p.half)
		return
	}
	for i, count := range counts {
		sum, sign := &sums[i/2], int16(1-i%2*2)
		for _, offset := range offsets[:count] {
			for k, w := range p.rows[offset/rowBytes][:p.half] {
				sum[k] = word{sum[k][0] + sign*w[0], sum[k][1] + sign*w[1]}
			}
		}
		offsets = offsets[count:]
	}
}
