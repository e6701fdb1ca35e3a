package kernel

import "math/bits"

const (
	rowBytes = 4 * panelWords // of a panel
	// So many rows are listed whether they are marked or not, since a branch on each would often be mispredicted.
	burst = 4
)

// lists say which rows of a panel to add up, for one sum after another.
type lists struct {
	counts  []int // for each sum
	offsets []int // of the rows, in bytes
}

// set makes n lists of so many terms in all. The marks hold, for each 64 rows, one mark for each list.
func (l *lists) set(marks []uint64, n, terms int) {
	if cap(l.offsets) < terms+burst {
		l.offsets = make([]int, terms+terms/4+burst) // the next lists will be about as long
	}
	l.counts, l.offsets = resized(l.counts, n), l.offsets[:terms+burst]
	if lanes > 0 {
		simdList(&l.offsets[0], &l.counts[0], &marks[0], n, len(marks)/n)
		return
	}
	offsets := l.offsets[:0]
	for i := range l.counts {
		first := len(offsets)
		for at := i; at < len(marks); at += n {
			for mark := marks[at]; mark != 0; mark &= mark - 1 {
				offsets = append(offsets, (at/n*markBits+bits.TrailingZeros64(mark))*rowBytes)
			}
		}
		l.counts[i] = len(offsets) - first
	}
}
