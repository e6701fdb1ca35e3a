package nearest

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"kronoscope/model/internal/kernel"
)

// A stage of a placed row is (z, n, 1), and the squared distance along its axes is
// n(q) + n(g) − 2·z(q)·z(g). So a strip holds a column (−2·z, 1, n) for each query, and the
// gallery's rows meet it as they are.

// strip is a few similar queries, which are scanned together.
type strip struct {
	queries *block
	members []int // their rows
	columns []float32
	starts  []float32 // for each, minus what a bound must be below
	// For all the block's queries: the least distance that each has met, and to which row.
	best  []float32
	found []int
}

// cut makes strips of the rows, in the given order. They keep the memory of the old ones.
func (b *block) cut(order []int, best []float32, found []int) {
	width := kernel.SieveWidth()
	n := count(len(order), width)
	b.strips = slices.Grow(b.strips[:0], n)[:n]
	for i := range b.strips {
		s := &b.strips[i]
		s.queries, s.members, s.best, s.found = b, order[i*width:min((i+1)*width, len(order))], best, found[b.first:]
		s.starts = s.starts[:0]
	}
}

func (s *strip) prepare() {
	width, placed := kernel.SieveWidth(), s.queries.placed
	s.columns = slices.Grow(s.columns[:0], placed.Cols*width)[:placed.Cols*width]
	row := func(j int) []float32 { return placed.Row(s.members[min(j, len(s.members)-1)]) }
	for j := 0; j < width; j += 4 { // side by side, each cache line of the columns is visited less often
		a, columns := row(j), s.columns[j:]
		b, c, d := row(j + 1)[:len(a)], row(j + 2)[:len(a)], row(j + 3)[:len(a)]
		for k := range a {
			to := (*[4]float32)(columns[k*width:])
			to[0], to[1], to[2], to[3] = a[k], b[k], c[k], d[k]
		}
	}
	for stage := range slices.Chunk(s.columns, kernel.SieveDepth*width) {
		z, n, ones := stage[:stageAxes*width], stage[stageAxes*width:][:width], stage[(stageAxes+1)*width:]
		kernel.Scale(z, -2, z)
		for j := range n {
			n[j], ones[j] = 1, n[j]
		}
	}
	for _, query := range s.members {
		s.starts = append(s.starts, startFor(s.best[query]))
	}
	for len(s.starts) < width {
		s.starts = append(s.starts, startFor(0))
	}
}

// startFor gives a query's entry in a strip's starts. Once its best distance is 0 no row passes, since later ones could only tie.
func startFor(best float32) float32 {
	if best == 0 {
		return float32(math.Inf(1))
	}
	return -best - 0x1p-120
}

const stretchFloats = 1 << 16

var sieves = sync.Pool{New: func() any { return new(kernel.Sieve) }}

// scan takes the full distance to each row of the gallery that its bound does not rule out.
func (s *strip) scan(gallery *block) {
	if len(s.starts) == 0 {
		s.prepare()
	}
	sieve, width := sieves.Get().(*kernel.Sieve), len(s.starts)
	defer sieves.Put(sieve)
	var buffer [kernel.SieveRows]uint64
	// Every stage visits all rows of a stretch, and too many long ones would defeat the cache.
	longest := min(12*max(stretchFloats/(12*gallery.placed.Cols), 1), kernel.SieveRows)
	for from, to := 0, 0; from < gallery.rows.Rows; from = to {
		// The first stretches are short, since bounds rule out little until each query has met something near.
		to = min(from+min(1+(gallery.first+from)/2, longest), gallery.rows.Rows)
		kept, sums := sieve.Sift(gallery.placed.Slice(from, to), s.columns, s.starts)
		marks := buffer[:count(len(sums), 64)]
		kernel.MarkBelow(marks, sums[:64*len(marks)], 0)
		for word, mark := range marks {
			for ; mark != 0; mark &= mark - 1 {
				if at := 64*word + bits.TrailingZeros64(mark); at < len(sums) {
					s.measure(at%width, gallery, from+kept[at/width])
				}
			}
		}
	}
}

func (s *strip) measure(j int, gallery *block, row int) {
	query := s.members[j]
	if d := kernel.Distance(s.queries.rows.Row(query), gallery.rows.Row(row)); d < s.best[query] {
		s.best[query], s.found[query], s.starts[j] = d, gallery.first+row, startFor(d)
	}
}
