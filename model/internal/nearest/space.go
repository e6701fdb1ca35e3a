package nearest

import (
	"math"
	"slices"
	"sync"

	"kronoscope/model/internal/kernel"
)

const (
	stageAxes = kernel.SieveDepth - 2 // a stage also holds their squared length, and a 1
	mostAxes  = 6 * stageAxes
)

// space is where distances are bounded: about a centre, along orthonormal axes.
type space struct {
	minusCentre []float32
	// axes has one to a column, laid out in stages. With none, the rows' own coordinates serve.
	axes kernel.Matrix
}

// depth is the length of a placed row.
func (s space) depth() int {
	if s.axes.Cols == 0 {
		return count(len(s.minusCentre), stageAxes) * kernel.SieveDepth
	}
	return s.axes.Cols
}

// slack is the share of two rows' squared lengths by which rounding could at worst raise a bound
// or lower a distance.
func (s space) slack() float32 {
	return float32(4*math.Sqrt(float64(s.axes.Cols))+16) * float32(max(len(s.minusCentre), s.depth())+2) * 0x1p-24
}

var centredRows = sync.Pool{New: func() any { return new([]float32) }}

// place writes each row's stages (z, |z|², 1), and takes the slack off the first |z|². It reports
// whether all rows are finite.
func (s space) place(placed, rows kernel.Matrix) bool {
	const batch = 12
	buffer := centredRows.Get().(*[]float32)
	defer centredRows.Put(buffer)
	*buffer = slices.Grow((*buffer)[:0], batch*rows.Cols)
	centred, slack := kernel.Dense(batch, rows.Cols, *buffer), s.slack()
	for from := 0; from < rows.Rows; from += batch {
		centred.Rows = min(batch, rows.Rows-from)
		for i := range centred.Rows {
			kernel.Add(centred.Row(i), rows.Row(from+i), s.minusCentre)
		}
		s.project(placed.Slice(from, from+centred.Rows), centred)
		for i := range centred.Rows {
			length, row := kernel.Dot(centred.Row(i), centred.Row(i)), placed.Row(from+i)
			if !(length < math.MaxFloat32/8) {
				return false
			}
			for stage := range slices.Chunk(row, kernel.SieveDepth) {
				z := (*point)(stage)
				stage[stageAxes], stage[stageAxes+1] = z.dot(z), 1
			}
			row[stageAxes] -= slack * length
		}
	}
	return true
}

func (s space) project(placed, centred kernel.Matrix) {
	if s.axes.Cols > 0 {
		kernel.Mul(placed, centred, s.axes)
		return
	}
	for i := range centred.Rows {
		inStages(placed.Row(i), centred.Row(i))
	}
}

// inStages copies coordinates to their places among the stages.
func inStages(stages, z []float32) {
	for stage := range slices.Chunk(stages, kernel.SieveDepth) {
		clear(stage)
		z = z[copy(stage[:stageAxes], z):]
	}
}

// fitSpace chooses the space in which a search promises to be quickest.
func fitSpace(gallery, queries Rows) space {
	width := gallery.Width
	// Axes repay their fitting only if many queries meet many rows.
	worthwhile := gallery.Count >= 2048 && queries.Count >= 256
	size := 64
	if worthwhile {
		size = min(max(2<<20/width, size), 1024)
	}
	rows := sample(gallery, size)
	s := space{minusCentre: make([]float32, width)}
	for i := range rows.Rows {
		kernel.AddScaled(s.minusCentre, -1/float32(rows.Rows), rows.Row(i))
	}
	if !worthwhile {
		return s
	}
	probes := sample(queries, 16)
	for _, m := range []kernel.Matrix{rows, probes} {
		for i := range m.Rows {
			kernel.Add(m.Row(i), m.Row(i), s.minusCentre)
		}
	}
	axes := principalAxes(rows, min(width, rows.Rows/2, mostAxes))
	if !boundsHelp(rows, probes, axes, gallery.Count) {
		return s
	}
	s.axes = newMatrix(width, count(axes.Rows, stageAxes)*kernel.SieveDepth)
	for i, byRow := 0, transposed(axes); i < width; i++ {
		inStages(s.axes.Row(i), byRow.Row(i))
	}
	return s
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
	t := newMatrix(m.Cols, m.Rows)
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
