// Package nearest finds exact nearest neighbours.
package nearest

import (
	"context"
	"errors"

	"kronoscope/model/internal/kernel"
	"kronoscope/model/internal/team"
)

// Rows is a matrix that is made on demand, because it may be too big to hold.
type Rows struct {
	Count, Width int
	// Fill writes rows [from, from+dst.Rows) to dst, which is dense. It is called concurrently.
	Fill func(dst kernel.Matrix, from int)
}

func (r Rows) load(from, to int) kernel.Matrix {
	m := kernel.Dense(to-from, r.Width, make([]float32, (to-from)*r.Width))
	r.Fill(m, from)
	return m
}

// FindRows returns, for each query, the index of the nearest gallery row. progress may be nil.
func FindRows(ctx context.Context, gallery, queries Rows, threads int, progress func(done, total int)) ([]int, error) {
	if gallery.Count == 0 || gallery.Width != queries.Width {
		return nil, errors.New("the gallery is empty, or not as wide as the queries")
	}
	all := queries.load(0, queries.Count)
	found, best := make([]int, queries.Count), make([]float32, queries.Count)
	for from := 0; from < gallery.Count; from += 512 {
		block := gallery.load(from, min(from+512, gallery.Count))
		err := team.Each(ctx, threads, queries.Count, func(q int) {
			for g := range block.Rows {
				if d := kernel.Distance(all.Row(q), block.Row(g)); d < best[q] || from+g == 0 {
					best[q], found[q] = d, from+g
				}
			}
		})
		if err != nil {
			return nil, err
		}
		if progress != nil {
			progress(from+block.Rows, gallery.Count)
		}
	}
	return found, nil
}
