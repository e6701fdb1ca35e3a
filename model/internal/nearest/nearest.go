// Package nearest finds exact nearest neighbours.
//
// Distances along the leading principal axes are lower bounds of the true ones, and a sieve
// takes them in bulk, on a grid of whole numbers. Similar queries are put side by side, so that the first few axes rule out
// most rows for all of them. Only a row whose bound along all the axes beats the best distance
// so far is measured in full. Axes and order decide how long a search takes, never what it finds.
package nearest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"kronoscope/model/internal/kernel"
	"kronoscope/model/internal/team"
)

// ErrNotFinite reports rows between which distances cannot be measured.
var ErrNotFinite = errors.New("the features hold NaN, or numbers too large to measure distances between")

// Rows is a matrix that is made on demand, because it may be too big to hold.
type Rows struct {
	Count, Width int
	// Fill writes rows [from, from+dst.Rows) to dst, which is dense. It is called concurrently,
	// and may be asked for a row more than once.
	Fill func(dst kernel.Matrix, from int)
}

// budget is how many floats are held at a time. The gallery is made afresh for each block of queries.
type budget struct{ gallery, queries int }

const chunkRows = 128 // that one thread makes at a time

// FindRows returns, for each query, the index of the gallery row at the least squared Euclidean
// distance; of equals, the first. The result does not depend on threads, where 0 means all cores.
func FindRows(ctx context.Context, gallery, queries Rows, threads int) ([]int, error) {
	return find(ctx, gallery, queries, threads, budget{gallery: 4_000_000, queries: 10_000_000})
}

func find(ctx context.Context, gallery, queries Rows, threads int, limit budget) ([]int, error) {
	switch {
	case gallery.Count == 0:
		return nil, errors.New("there are no rows to search among")
	case gallery.Width != queries.Width:
		return nil, fmt.Errorf("the queries have %d features but the gallery has %d", queries.Width, gallery.Width)
	case queries.Count == 0 || queries.Width == 0:
		return make([]int, queries.Count), nil
	}
	s := search{ctx: ctx, threads: threads, space: fitSpace(gallery, queries)}
	perRow := gallery.Width + s.space.depth()/2
	// A block of the gallery stays in the cache while the strips pass over it.
	mostSeen := min(max(limit.gallery/perRow, 64), max(kernel.SieveRows, 2*chunkRows*team.Count(threads)))
	mostAsked := max(limit.queries/(gallery.Width+s.space.depth()), 64)
	seeing, asking := s.newBlock(min(mostSeen, gallery.Count)), s.newBlock(min(mostAsked, queries.Count))
	defer blocks.Put(seeing)
	defer blocks.Put(asking)

	found := make([]int, queries.Count)
	for done := 0; done < queries.Count; done += asking.rows.Rows {
		if err := s.load(asking, queries, done, mostAsked); err != nil {
			return nil, err
		}
		best := slices.Repeat([]float32{float32(math.Inf(1))}, asking.rows.Rows)
		order := make([]int, len(best))
		for i := range order {
			order[i] = i
		}
		asking.cut(order, best, found)
		for seen := 0; seen < gallery.Count; seen += seeing.rows.Rows {
			if err := s.load(seeing, gallery, seen, mostSeen); err != nil {
				return nil, err
			}
			if seen == mostSeen && s.space.axes.Cols > 0 {
				asking.arrange(order, best)
				asking.cut(order, best, found)
			}
			if err := team.Each(ctx, threads, len(asking.strips), func(i int) { asking.strips[i].scan(seeing, s.space) }); err != nil {
				return nil, err
			}
		}
	}
	return found, nil
}

// count returns how many pieces of a size cover n.
func count(n, size int) int { return (n + size - 1) / size }

type search struct {
	ctx     context.Context
	threads int
	space   *space
}

// block is a stretch of the gallery or of the queries.
type block struct {
	first   int
	rows    kernel.Matrix
	points  kernel.Points
	leading []point
	lengths []float32 // squared, from the centre
	strips  []strip   // of queries
}

// blocks spares the garbage collector, since a run in the window searches several times a second.
var blocks = sync.Pool{New: func() any { return new(block) }}

func (s search) newBlock(rows int) *block {
	b := blocks.Get().(*block)
	cols := len(s.space.minusCentre)
	b.rows = kernel.Dense(rows, cols, slices.Grow(b.rows.Data[:0], rows*cols))
	b.leading, b.lengths = slices.Grow(b.leading[:0], rows)[:rows], slices.Grow(b.lengths[:0], rows)[:rows]
	clear(b.leading)
	b.points.Resize(rows, s.space.depth())
	return b
}

// load fills b with at most so many of the rows, from first on.
func (s search) load(b *block, all Rows, first, most int) error {
	n := min(most, all.Count-first)
	b.first, b.rows.Rows = first, n
	var notFinite atomic.Bool
	err := team.Each(s.ctx, s.threads, count(n, chunkRows), func(i int) {
		from, to := i*chunkRows, min((i+1)*chunkRows, n)
		rows := kernel.Dense(to-from, all.Width, b.rows.Slice(from, to).Data)
		all.Fill(rows, first+from)
		if !s.space.place(b, from, to) {
			notFinite.Store(true)
		}
	})
	if err != nil {
		return err
	}
	if notFinite.Load() {
		return ErrNotFinite
	}
	return nil
}

func newMatrix(rows, cols int) kernel.Matrix {
	return kernel.Dense(rows, cols, make([]float32, rows*cols))
}
