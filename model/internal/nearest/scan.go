package nearest

import (
	"math"
	"math/bits"

	"kronoscope/model/internal/kernel"
)

// With coordinates z and the norms n that space.place gives, the bound for query q and row g is
// n(q) + n(g) − 2·z(q)·z(g). So a tile holds a column (−2·z(g), n(g)) for each row, a group holds
// a row (z(q), 1) for each query, and their product lacks only n(q).

// tile is a stretch of the gallery.
type tile struct {
	first         int
	rows, columns kernel.Matrix
}

func (t *tile) load(s space, gallery Rows, first, size int) (finite bool) {
	t.first = first
	t.rows = resized(t.rows, min(size, gallery.Count-first), gallery.Width)
	t.columns = padded(t.columns, s.depth()+1, size)
	gallery.Fill(t.rows, first)
	norms := t.columns.Row(s.depth())
	if t.rows.Rows < size {
		clear(t.columns.Data)
		for i := range norms {
			norms[i] = float32(math.Inf(1)) // no bound of a missing row is below anything
		}
	}
	return s.place(t.rows, func(i int, z []float32, norm float32) {
		for k, v := range z {
			t.columns.Data[k*t.columns.RowStep+i] = -2 * v
		}
		norms[i] = norm
	})
}

// group is a stretch of the queries, with the best that each has met.
type group struct {
	rows, placed kernel.Matrix
	norms, best  [groupRows]float32
	found        []int
}

func (g *group) load(s space, queries Rows, first int, found []int) (finite bool) {
	g.found = found
	g.rows = resized(g.rows, len(found), queries.Width)
	g.placed = resized(g.placed, len(found), s.depth()+1)
	queries.Fill(g.rows, first)
	return s.place(g.rows, func(i int, z []float32, norm float32) {
		row := g.placed.Row(i)
		row[copy(row, z)] = 1
		g.norms[i], g.best[i] = norm, math.MaxFloat32
	})
}

func (g *group) scan(t *tile, bounds kernel.Matrix) {
	for from := 0; from < g.rows.Rows; from += passRows {
		pass := g.placed.Slice(from, min(from+passRows, g.rows.Rows))
		kernel.Mul(bounds.Slice(0, pass.Rows), pass, t.columns)
		for i := range pass.Rows {
			g.measure(from+i, t, bounds.Row(i))
		}
	}
}

// measure takes the full distance from query q to each row that its bound does not rule out.
func (g *group) measure(q int, t *tile, bounds []float32) {
	if g.best[q] == 0 {
		return
	}
	var buffer [8]uint64
	marks := buffer[:len(bounds)/64]
	kernel.MarkBelow(marks, bounds, g.best[q]-g.norms[q])
	for word, mark := range marks {
		for ; mark != 0; mark &= mark - 1 {
			i := 64*word + bits.TrailingZeros64(mark)
			if bounds[i] >= g.best[q]-g.norms[q] { // the best has improved since
				continue
			}
			if d := kernel.Distance(g.rows.Row(q), t.rows.Row(i)); d < g.best[q] {
				g.best[q], g.found[q] = d, t.first+i
			}
		}
	}
}

// resized returns a dense matrix, in m's memory if there is room.
func resized(m kernel.Matrix, rows, cols int) kernel.Matrix {
	if cap(m.Data) < rows*cols {
		m.Data = make([]float32, rows*cols)
	}
	return kernel.Dense(rows, cols, m.Data)
}

// padded is resized with a cache line between rows, or else a column would crowd a few cache sets.
func padded(m kernel.Matrix, rows, cols int) kernel.Matrix {
	m = resized(m, rows, cols+16)
	m.Cols = cols
	return m
}
