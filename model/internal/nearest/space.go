package nearest

import (
	"math"
	"slices"

	"kronoscope/model/internal/kernel"
)

// space is where distances are bounded: about a centre, along orthonormal axes.
type space struct {
	minusCentre []float32
	axes        kernel.Matrix // one to a column; with none, the rows' own coordinates serve
}

func (s space) depth() int {
	if s.axes.Cols == 0 {
		return len(s.minusCentre)
	}
	return s.axes.Cols
}

// slack is the share of two rows' squared lengths by which rounding could at worst raise a bound
// or lower a distance.
func (s space) slack() float32 {
	return float32(4*math.Sqrt(float64(s.axes.Cols))+8) * float32(len(s.minusCentre)+2) * 0x1p-24
}

// place gives each row's coordinates z to use, with |z|² less the slack. It reports whether all
// rows are finite.
func (s space) place(rows kernel.Matrix, use func(i int, z []float32, norm float32)) bool {
	const batch = 24
	centred, placed := resized(kernel.Matrix{}, min(batch, rows.Rows), rows.Cols), resized(kernel.Matrix{}, batch, s.axes.Cols)
	slack := s.slack()
	for from := 0; from < rows.Rows; from += batch {
		centred.Rows = min(batch, rows.Rows-from)
		for i := range centred.Rows {
			kernel.Add(centred.Row(i), rows.Row(from+i), s.minusCentre)
		}
		z := centred
		if s.axes.Cols > 0 {
			z = placed.Slice(0, centred.Rows)
			kernel.Mul(z, centred, s.axes)
		}
		for i := range z.Rows {
			length := squared(centred.Row(i))
			if !(length < math.MaxFloat32/8) {
				return false
			}
			use(from+i, z.Row(i), squared(z.Row(i))-slack*length)
		}
	}
	return true
}

func squared(x []float32) float32 { return kernel.Dot(x, x) }

// depths are the numbers of axes worth trying.
var depths = []int{8, 16, 24, 32, 40, 48, 64, 96, 128}

// fitSpace chooses the space in which a search promises to be quickest.
func fitSpace(gallery, queries Rows) space {
	width := gallery.Width
	// Axes repay their fitting only if many queries meet many rows.
	worthwhile := width >= 2*depths[0] && gallery.Count >= 2048 && queries.Count >= 256
	size := 64
	if worthwhile {
		size = min(max(2<<20/width, size), 2048)
	}
	rows := sample(gallery, size)
	s := space{minusCentre: make([]float32, width)}
	for i := range rows.Rows {
		kernel.AddScaled(s.minusCentre, -1/float32(rows.Rows), rows.Row(i))
	}
	if !worthwhile {
		return s
	}
	probes := sample(queries, 64)
	for _, m := range []kernel.Matrix{rows, probes} {
		for i := range m.Rows {
			kernel.Add(m.Row(i), m.Row(i), s.minusCentre)
		}
	}
	axes := principalAxes(rows, min(width/2, rows.Rows/2, slices.Max(depths)))
	s.axes = transposed(axes.Slice(0, cheapestDepth(rows, probes, axes, gallery.Count)))
	return s
}

// sample returns up to size rows, in short runs that are spread evenly.
func sample(all Rows, size int) kernel.Matrix {
	m := resized(kernel.Matrix{}, min(size, all.Count), all.Width)
	run := count(m.Rows, 64)
	for i := 0; i < m.Rows; i += run {
		n := min(run, m.Rows-i)
		all.Fill(kernel.Dense(n, m.Cols, m.Data[i*m.Cols:]), i*all.Count/m.Rows)
	}
	return m
}

func transposed(m kernel.Matrix) kernel.Matrix {
	t := resized(kernel.Matrix{}, m.Cols, m.Rows)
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
	axes := resized(kernel.Matrix{}, n, rows.Cols)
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
	z := resized(kernel.Matrix{}, rows.Rows, axes.Rows)
	kernel.Mul(z, rows, transposed(axes))
	return z
}

// cheapestDepth searches the sample with each number of axes, and returns the one whose cost,
// scaled to a gallery of the given size, is least; 0 if none beats doing without.
func cheapestDepth(rows, probes, axes kernel.Matrix, size int) int {
	zRows, zProbes := along(rows, axes), along(probes, axes)
	survivors := make([]int, len(depths))
	distances := make([]float32, rows.Rows)
	for p := range probes.Rows {
		for i := range distances {
			distances[i] = kernel.Distance(probes.Row(p), rows.Row(i))
		}
		best := slices.Min(distances)
		for i := range distances {
			for k, d := range depths {
				if d > axes.Rows || kernel.Distance(zProbes.Row(p)[:d], zRows.Row(i)[:d]) > best {
					break
				}
				survivors[k]++
			}
		}
	}

	// Costs are in the multiply-adds of a product. A full distance waits for memory.
	fullDistance := float64(6*rows.Cols + 800)
	chosen, least := 0, float64(size*rows.Cols)
	for k, d := range depths {
		// Survivors grow as a power of the rows seen: the first where bounds are useless, and
		// about 0.4 on digits. A search also meets those of its earlier, worse bests.
		inSample := max(float64(survivors[k])/float64(probes.Rows), 1)
		power := max(math.Log(inSample)/math.Log(float64(rows.Rows)), 0.4)
		inAll := inSample * math.Pow(float64(size)/float64(rows.Rows), power) / power
		if cost := float64(size*d) + inAll*fullDistance; d <= axes.Rows && cost < least {
			chosen, least = d, cost
		}
	}
	return chosen
}
