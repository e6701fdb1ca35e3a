package picture

import (
	"math"
	"slices"
)

// A FilterBank shows some of K×L filters of I×J weights, with a colour bar. Pointing at one
// enlarges it. Filter (k, l) belongs to unit k·L + l.
type FilterBank struct {
	K, L, I, J int
	// U is K×I and V is L×J. Filter (k, l) is the outer product of their rows
	// k and l, which show on the margins.
	U, V []float32
	// Terms, if above 1, says that U and V each hold so many matrices, and that a
	// filter is the sum of their outer products.
	Terms int
	// W holds dense filters, K·L × I·J, in place of U and V.
	W []float32
	// Chroma holds the banks of Cb and Cr, if this is the Y of filters in colour.
	Chroma []FilterBank

	// Shown lists the units to show, in reading order, Cols to a row. Nil shows all, L to a row.
	Shown []int
	Cols  int
	// OwnScale gives each filter its own contrast, whatever the style says.
	OwnScale bool
	// Picked lists the units to outline.
	Picked []int
}

func (b FilterBank) u(term, k int) []float32 { return b.U[(term*b.K+k)*b.I:][:b.I] }
func (b FilterBank) v(term, l int) []float32 { return b.V[(term*b.L+l)*b.J:][:b.J] }

// Separable reports whether each filter is one outer product, or one for each layer of a colour.
func (b FilterBank) Separable() bool { return b.W == nil && b.Terms <= 1 }

// Filter is filter (k, l) at its own size.
func (b FilterBank) Filter(k, l int) Matrix { return b.filterInto(nil, k*b.L+l) }

func (b FilterBank) filterInto(buffer []float32, unit int) Matrix {
	area := b.I * b.J
	m := Matrix{b.I, b.J, resize(buffer, (1+len(b.Chroma))*area)}
	b.writeFilter(m.Data[:area], unit)
	for i, layer := range b.Chroma {
		layer.writeFilter(m.Data[(i+1)*area:][:area], unit)
	}
	return m
}

func (b FilterBank) writeFilter(to []float32, unit int) {
	if b.W != nil {
		copy(to, b.W[unit*len(to):])
		return
	}
	clear(to)
	for term := range max(b.Terms, 1) {
		v := b.v(term, unit%b.L)
		for i, u := range b.u(term, unit/b.L) {
			row := to[i*b.J:][:len(v)]
			for j := range v {
				row[j] += u * v[j]
			}
		}
	}
}

// Term is the bank of one term, counting from 0.
func (b FilterBank) Term(r int) FilterBank {
	b.U, b.V, b.Terms = b.U[r*b.K*b.I:][:b.K*b.I], b.V[r*b.L*b.J:][:b.L*b.J], 1
	b.Chroma = slices.Clone(b.Chroma)
	for i, layer := range b.Chroma {
		b.Chroma[i] = layer.Term(r)
	}
	return b
}

// Strengths gives the Euclidean length of every unit's filter.
func (b FilterBank) Strengths() []float64 {
	strengths := make([]float64, b.K*b.L)
	var m Matrix
	for unit := range strengths {
		if b.Separable() && b.Chroma == nil {
			strengths[unit] = Norm(b.u(0, unit/b.L)) * Norm(b.v(0, unit%b.L))
			continue
		}
		m = b.filterInto(m.Data, unit)
		strengths[unit] = Norm(m.Data)
	}
	return strengths
}

// Contrast is the magnitude at which a scale for some values should end: their peak,
// unless that stands so far above the rest that it would leave them pale.
func Contrast(values []float32) float32 {
	return contrast(Extreme(values), rootMeanSquare(values))
}

func rootMeanSquare(values []float32) float64 { return Norm(values) / math.Sqrt(float64(len(values))) }

func contrast(peak float32, rms float64) float32 {
	const deviations = 3.5
	if math.IsNaN(rms) {
		return peak
	}
	return min(peak, float32(deviations*rms))
}

// contrastOf is the [Contrast] of a unit's filter. It may use the buffer.
func (b FilterBank) contrastOf(unit int, buffer *Matrix) float32 {
	if b.Separable() && b.Chroma == nil {
		u, v := b.u(0, unit/b.L), b.v(0, unit%b.L)
		return contrast(min(Extreme(u)*Extreme(v), math.MaxFloat32), rootMeanSquare(u)*rootMeanSquare(v))
	}
	*buffer = b.filterInto(buffer.Data, unit)
	return Contrast(buffer.Data)
}

// sharedContrast is the end of one scale for some units: that of a typical filter among them.
func (b FilterBank) sharedContrast(units []int) float32 {
	const sampled = 256
	ends := make([]float32, min(len(units), sampled))
	var m Matrix
	for i := range ends {
		ends[i] = b.contrastOf(units[i*len(units)/len(ends)], &m)
	}
	return typical(ends)
}

// negligible is the share of a strong filter's peak below which another counts as empty.
const negligible = 1e-3

// typical is a peak from the upper half of those that are not empty. The very
// highest would leave most filters pale.
func typical(peaks []float32) float32 {
	slices.Sort(peaks)
	empty, _ := slices.BinarySearch(peaks, negligible*peaks[len(peaks)-1])
	return peaks[empty+(len(peaks)-empty)*3/5]
}
