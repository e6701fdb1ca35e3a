package nearest

import (
	"slices"
	"sync"

	"kronoscope/model/internal/kernel"
)

// strip is a few similar queries, which are scanned together.
type strip struct {
	kernel.Strip
	ready   bool
	queries *block
	members []int // their rows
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
		s.ready = false
	}
}

const stretchAxes = 1 << 17

var sieves = sync.Pool{New: func() any { return new(kernel.Sieve) }}

// scan takes the full distance to each row of the gallery that its bound does not rule out.
func (s *strip) scan(gallery *block, in *space) {
	limit := func(j int) { s.Limit(j, in.bound(s.best[s.members[j]], s.queries.lengths[s.members[j]])) }
	if !s.ready {
		s.Set(&s.queries.points, s.members)
		for j := range s.members {
			limit(j)
		}
		s.ready = true
	}
	sieve := sieves.Get().(*kernel.Sieve)
	defer sieves.Put(sieve)
	// Every stage visits all rows of a stretch, and too many long ones would defeat the cache.
	longest := min(12*max(stretchAxes/(12*in.depth()), 1), kernel.SieveRows)
	for from, to := 0, 0; from < gallery.rows.Rows; from = to {
		// The first stretches are short, since bounds rule out little until each query has met something near.
		to = min(from+min(1+(gallery.first+from)/2, longest), gallery.rows.Rows)
		for row, j := range sieve.Sift(&gallery.points, from, to, &s.Strip) {
			query := s.members[j]
			if d := kernel.Distance(s.queries.rows.Row(query), gallery.rows.Row(row)); d < s.best[query] {
				s.best[query], s.found[query] = d, gallery.first+row
				limit(j)
			}
		}
	}
}
