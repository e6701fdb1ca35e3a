package kernel

import "slices"

// A sieve multiplies up to SieveRows rows into a strip of [SieveWidth] columns, SieveDepth terms at
// a time, and drops a row after any such stage that leaves none of its sums below 0.
const (
	SieveRows  = 512
	SieveDepth = 16
)

// SieveWidth is the number of columns in a strip, under the kernel in use. It divides 64.
func SieveWidth() int { return max(lanes*lanes/4, 16) }

// Sieve is working memory. Its zero value is ready.
type Sieve struct {
	sums [SieveRows * markBits]float32
	kept [SieveRows]int
}

var everyRow = func() (rows [SieveRows]int) {
	for i := range rows {
		rows[i] = i
	}
	return rows
}()

// Sift returns the indices of the rows that are never dropped, and a row of sums for each. Both
// are good until the next call. The sums of each column begin at its start.
//
// The strip is a dense matrix of one whole stage or more. All numbers are finite, but a start may be infinite.
func (s *Sieve) Sift(rows Matrix, strip, start []float32) (kept []int, sums []float32) {
	width := SieveWidth()
	require(rows.Rows <= SieveRows && rows.inRows() && rows.Cols > 0 && rows.Cols%SieveDepth == 0 && len(strip) == rows.Cols*width &&
		len(start) == width)
	kept, sums = everyRow[:rows.Rows], start
	for k := 0; k < rows.Cols && len(kept) > 0; k += SieveDepth {
		left, step := 0, min(k, 1)*width
		if lanes > 0 {
			left = simdSieve(&s.sums[0], &sums[0], rows.from(0, k), &strip[k*width], &s.kept[0], &kept[0], len(kept), rows.RowStep, step)
		} else {
			columns := Dense(SieveDepth, width, strip[k*width:])
			for i, row := range kept {
				next, terms := Dense(1, width, s.sums[left*width:]), Dense(1, SieveDepth, rows.Row(row)[k:])
				copy(next.Data, sums[i*step:])
				portableProduct(&next, &terms, &columns, true)
				s.kept[left] = row
				left += bit(slices.Min(next.Data) < 0)
			}
		}
		kept, sums = s.kept[:left], s.sums[:]
	}
	return kept, s.sums[:len(kept)*width]
}
