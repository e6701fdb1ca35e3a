package nearest

import (
	"math"
	"math/bits"
	"slices"

	"kronoscope/model/internal/kernel"
)

// A stage of a placed row is (z, n, 1), and the squared distance along its axes is
// n(q) + n(g) − 2·z(q)·z(g). So a strip holds a column (−2·z, 1, n) for each query, and a pack
// holds the gallery's rows as they are.

// packs returns the block as [kernel.Sieve] takes it, in room if that is large enough.
func (b *block) packs(room []float32) []float32 {
	packs := slices.Grow(room[:0], (cap(b.order)+kernel.SieveRows)*b.placed.Cols)
	for first := 0; first < len(b.order); first += kernel.SieveRows {
		for k := 0; k < b.placed.Cols; k += kernel.SieveDepth {
			for i := range kernel.SieveRows {
				packs = append(packs, b.placed.Row(b.row(first + i))[k:k+kernel.SieveDepth]...)
			}
		}
	}
	return packs
}

// strip is a few like queries.
type strip struct {
	queries *block
	first   int // in their order
	columns []float32
	limits  []float32 // what a bound must be below, for each
	// For all the block's queries: the least distance that each has met, and to which row.
	best  []float32
	found []int
}

func (b *block) strips(best []float32, found []int) []strip {
	strips := make([]strip, count(len(b.order), kernel.SieveWidth()))
	for i := range strips {
		strips[i] = strip{queries: b, first: i * kernel.SieveWidth(), best: best, found: found[b.first:]}
	}
	return strips
}

func (s *strip) prepare() {
	width, placed := kernel.SieveWidth(), s.queries.placed
	s.columns, s.limits = make([]float32, placed.Cols*width), make([]float32, width)
	for j := range width {
		row := placed.Row(s.queries.row(s.first + j))
		for k := 0; k < len(row); k += kernel.SieveDepth {
			for axis := k; axis < k+stageAxes; axis++ {
				s.columns[axis*width+j] = -2 * row[axis]
			}
			s.columns[(k+stageAxes)*width+j], s.columns[(k+stageAxes+1)*width+j] = 1, row[k+stageAxes]
		}
	}
}

// limitFor is a little above the best distance, so that an earlier row at the same distance passes.
func limitFor(best float32) float32 { return best*(1+0x1p-22) + 0x1p-120 }

// scan takes the full distance to each row of the gallery that its bound does not rule out.
func (s *strip) scan(gallery *block, packs []float32) {
	if s.columns == nil {
		s.prepare()
	}
	for j := range s.limits {
		s.limits[j] = float32(math.Inf(-1)) // no query, or one that later blocks can only tie for
		if place := s.first + j; place < len(s.queries.order) && s.best[s.queries.row(place)] > 0 {
			s.limits[j] = limitFor(s.best[s.queries.row(place)])
		}
	}
	var excess [3 * 64]float32
	var marks [3]uint64
	width, size := len(s.limits), kernel.SieveRows*gallery.placed.Cols
	for pack := 0; ; pack++ {
		pack += kernel.Sieve(excess[:], packs[pack*size:], s.columns, s.limits)
		if pack*size == len(packs) {
			return
		}
		kernel.MarkBelow(marks[:], excess[:], 0)
		for word, mark := range marks {
			for ; mark != 0; mark &= mark - 1 {
				at := 64*word + bits.TrailingZeros64(mark)
				s.measure(at%width, gallery, gallery.row(pack*kernel.SieveRows+at/width))
			}
		}
	}
}

func (s *strip) measure(j int, gallery *block, row int) {
	query := s.queries.row(s.first + j)
	best, earlier := s.best[query], gallery.first+row < s.found[query]
	if best == 0 && !earlier {
		return
	}
	if d := kernel.Distance(s.queries.rows.Row(query), gallery.rows.Row(row)); d < best || d == best && earlier {
		s.best[query], s.found[query], s.limits[j] = d, gallery.first+row, limitFor(d)
	}
}
