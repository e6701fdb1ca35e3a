// Package nearest finds exact nearest neighbours.
//
// Distances along a few principal axes are lower bounds of the true ones, and a matrix product
// gives them in bulk. Only a row whose bound beats the best distance so far is measured in full.
// The axes decide how long a search takes, never what it finds.
package nearest

import (
	"context"
	"errors"
	"fmt"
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

const (
	groupRows = 192 // queries that one thread takes through the tiles
	passRows  = 24  // queries whose bounds are computed at once, and stay in cache
)

// FindRows returns, for each query, the index of the gallery row at the least squared Euclidean
// distance; of equals, the first. The result does not depend on threads, where 0 means all cores.
// progress, which may be nil, is called on the caller's goroutine, in queries' worth of work.
func FindRows(ctx context.Context, gallery, queries Rows, threads int, progress func(done, total int)) ([]int, error) {
	return find(ctx, gallery, queries, threads, progress, budget{gallery: 1_500_000, queries: 4_500_000})
}

func find(ctx context.Context, gallery, queries Rows, threads int, progress func(done, total int), room budget) ([]int, error) {
	switch {
	case gallery.Count == 0:
		return nil, errors.New("there are no rows to search among")
	case gallery.Width != queries.Width:
		return nil, fmt.Errorf("the queries have %d features but the gallery has %d", queries.Width, gallery.Width)
	case queries.Count == 0 || queries.Width == 0:
		return make([]int, queries.Count), nil
	}
	s := search{ctx: ctx, threads: threads, space: fitSpace(gallery, queries)}
	perRow := gallery.Width + s.space.depth()
	tileRows := min(max(room.gallery/8/perRow, 64), 512) &^ 63
	tiles := make([]tile, count(min(room.gallery/perRow+1, gallery.Count), tileRows))
	groups := make([]group, count(min(room.queries/perRow+1, queries.Count), groupRows))

	found := make([]int, queries.Count)
	for done := 0; done < queries.Count; {
		asking := min(len(groups)*groupRows, queries.Count-done)
		groups = groups[:count(asking, groupRows)]
		err := s.load(len(groups), func(i int) bool {
			from := done + i*groupRows
			return groups[i].load(s.space, queries, from, found[from:min(from+groupRows, done+asking)])
		})
		if err != nil {
			return nil, err
		}
		for seen := 0; seen < gallery.Count; {
			rows := min(len(tiles)*tileRows, gallery.Count-seen)
			if err := s.visit(groups, tiles[:count(rows, tileRows)], gallery, seen, tileRows); err != nil {
				return nil, err
			}
			seen += rows
			if progress != nil {
				progress(done+asking*seen/gallery.Count, queries.Count)
			}
		}
		done += asking
	}
	return found, nil
}

// count returns how many pieces of a size cover n.
func count(n, size int) int { return (n + size - 1) / size }

type search struct {
	ctx     context.Context
	threads int
	space   space
}

// load runs parts that each report whether their rows are finite.
func (s search) load(parts int, load func(i int) bool) error {
	var notFinite atomic.Bool
	err := team.Each(s.ctx, s.threads, parts, func(i int) {
		if !load(i) {
			notFinite.Store(true)
		}
	})
	if err == nil && notFinite.Load() {
		return ErrNotFinite
	}
	return err
}

// visit loads the tiles with the gallery's rows from first on, and shows them to every group.
func (s search) visit(groups []group, tiles []tile, gallery Rows, first, tileRows int) error {
	err := s.load(len(tiles), func(i int) bool { return tiles[i].load(s.space, gallery, first+i*tileRows, tileRows) })
	if err != nil {
		return err
	}
	return team.Each(s.ctx, s.threads, len(groups), func(i int) {
		bounds := padded(kernel.Matrix{}, passRows, tileRows)
		for t := range tiles {
			groups[i].scan(&tiles[t], bounds)
		}
	})
}
