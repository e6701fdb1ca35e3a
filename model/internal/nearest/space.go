package nearest

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"kronoscope/model/internal/kernel"
)

const mostAxes = 3 * kernel.StageAxes

// space is where distances are bounded: about a centre, along orthonormal axes, and on a grid.
type space struct {
	minusCentre []float32
	axes        kernel.Matrix // one to a column. With none, the rows' own coordinates serve.
	scale       float32       // the grid's steps in a unit of length
}

// depth counts a placed row's coordinates.
func (s *space) depth() int { return cmp.Or(s.axes.Cols, len(s.minusCentre)) }

// bound returns a squared distance on the grid. Every row that measures less than best from a query
// lies within it, given the query's squared distance from the centre.
func (s *space) bound(best, length float32) float64 {
	if best == 0 {
		return 0 // later rows could only tie
	}
	// Floats' rounding could at worst move a row by this share of its length, or shorten a distance by as much.
	slack := (4*math.Sqrt(float64(s.axes.Cols)) + 2) * float64(len(s.minusCentre)+2) * 0x1p-24
	underflow := float64(len(s.minusCentre)) * 0x1p-120
	radius := (1+3*slack)*math.Sqrt(float64(best)+underflow) + 2*slack*math.Sqrt(float64(length)+underflow)
	// The grid moves each of two rows by half a step along each axis. Its edges only bring them nearer.
	steps := radius*float64(s.scale) + math.Sqrt(float64(s.depth()))
	return steps*steps + 1
}

var placing = sync.Pool{New: func() any { return new([]float32) }}

// place puts rows [from, to) of the block on the grid. It reports whether all are finite.
func (s *space) place(b *block, from, to int) bool {
	const batch = 48
	buffer := placing.Get().(*[]float32)
	defer placing.Put(buffer)
	*buffer = slices.Grow((*buffer)[:0], batch*(b.rows.Cols+s.axes.Cols))[:batch*(b.rows.Cols+s.axes.Cols)]
	for ; from < to; from += batch {
		z := kernel.Dense(min(batch, to-from), b.rows.Cols, *buffer)
		for i := range z.Rows {
			kernel.Add(z.Row(i), b.rows.Row(from+i), s.minusCentre)
			if b.lengths[from+i] = kernel.Dot(z.Row(i), z.Row(i)); !(b.lengths[from+i] < math.MaxFloat32/8) {
				return false
			}
		}
		if centred := z; s.axes.Cols > 0 {
			z = kernel.Dense(z.Rows, s.axes.Cols, (*buffer)[batch*b.rows.Cols:])
			kernel.Mul(z, centred, s.axes)
		}
		for i := range z.Rows {
			b.points.Set(from+i, z.Row(i), s.scale)
			copy(b.leading[from+i][:], z.Row(i))
		}
	}
	return true
}

// fitGrid makes the grid reach a little beyond most of some placed rows, so that a few far ones do not coarsen it.
func (s *space) fitGrid(z kernel.Matrix) {
	extents := make([]float32, z.Rows)
	for i := range extents {
		extents[i] = kernel.MaxAbs(z.Row(i))
	}
	slices.Sort(extents)
	s.scale = 1
	if extent := 1.25 * extents[len(extents)*9/10]; extent > 0x1p-60 && extent < math.MaxFloat32 {
		s.scale = kernel.Reach(z.Cols) / extent
	}
}

// fitSpace chooses the space in which a search promises to be quickest.
func fitSpace(gallery, queries Rows) *space {
	width := gallery.Width
	// Axes repay their fitting only if many queries meet many rows.
	worthwhile := gallery.Count >= 2048 && queries.Count >= 256
	size := 64
	if worthwhile {
		size = min(max(2<<20/width, size), 1024)
	}
	rows := sample(gallery, size)
	s := &space{minusCentre: make([]float32, width)}
	for i := range rows.Rows {
		kernel.AddScaled(s.minusCentre, -1/float32(rows.Rows), rows.Row(i))
	}
	s.centre(rows)
	if worthwhile {
		probes := sample(queries, 16)
		s.centre(probes)
		if axes := principalAxes(rows, min(width, rows.Rows/2, mostAxes)); boundsHelp(rows, probes, axes, gallery.Count) {
			s.axes, rows = transposed(axes), along(rows, axes)
		}
	}
	s.fitGrid(rows)
	return s
}

func (s *space) centre(rows kernel.Matrix) {
	for i := range rows.Rows {
		kernel.Add(rows.Row(i), rows.Row(i), s.minusCentre)
	}
}

// sample returns up to size rows, in short runs that are spread evenly.
func sample(all Rows, size int) kernel.Matrix {
	m := newMatrix(min(size, all.Count), all.Width)
	run := max(count(m.Rows, 64), 8)
	for i := 0; i < m.Rows; i += run {
		n := min(run, m.Rows-i)
		all.Fill(kernel.Dense(n, m.Cols, m.Data[i*m.Cols:]), i*all.Count/m.Rows)
	}
	return m
}

func transposed(m kernel.Matrix) kernel.Matrix {
	step := kernel.RowStepFor(m.Rows)
	t := kernel.Matrix{Rows: m.Cols, Cols: m.Rows, RowStep: step, ColStep: 1, Data: make([]float32, m.Cols*step)}
	for i := range m.Rows {
		for j, v := range m.Row(i) {
			t.Data[j*t.RowStep+i] = v
		}
	}
	return t
}

// principalAxes returns roughly the n leading axes of centred rows, one to a row, by subspace
// iteration.
func principalAxes(rows kernel.Matrix, n int) kernel.Matrix {
	axes := newMatrix(n, rows.Cols)
	for i := range n {
		copy(axes.Row(i), rows.Row(i*rows.Rows/n))
	}
	kernel.PowerIteration(3, func() bool {
		kernel.Mul(axes, along(rows, axes).T(), rows)
		return true
	}, axes)
	return axes
}

// along returns rows·axesᵀ.
func along(rows, axes kernel.Matrix) kernel.Matrix {
	z := newMatrix(rows.Rows, axes.Rows)
	kernel.Mul(z, rows, transposed(axes))
	return z
}

// boundsHelp searches the sample, and reports whether the axes would leave few enough rows of a
// gallery of the given size to be measured in full.
func boundsHelp(rows, probes, axes kernel.Matrix, size int) bool {
	zRows, zProbes := along(rows, axes), along(probes, axes)
	survivors := 0
	for p := range probes.Rows {
		best := float32(math.Inf(1))
		for i := range rows.Rows {
			best = min(best, kernel.Distance(probes.Row(p), rows.Row(i)))
		}
		for i := range rows.Rows {
			if kernel.Distance(zProbes.Row(p), zRows.Row(i)) <= best {
				survivors++
			}
		}
	}
	// Survivors grow as a power of the rows seen: the first where bounds are useless, and
	// about 0.4 on digits. A search also meets those of its earlier, worse bests.
	inSample := max(float64(survivors)/float64(probes.Rows), 1)
	power := max(math.Log(inSample)/math.Log(float64(rows.Rows)), 0.4)
	inAll := inSample * math.Pow(float64(size)/float64(rows.Rows), power) / power
	// Costs are in the multiply-adds of a product. A full distance waits for memory.
	fullDistance := float64(6*rows.Cols + 800)
	return inAll*fullDistance < float64(size*rows.Cols)
}
