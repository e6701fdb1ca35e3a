package model

import (
	"math"
	"math/rand/v2"

	"kronoscope/model/internal/kernel"
)

// bilinearKind is the matrix-variate coupling, w_ijkl = u_ki·v_lj (G 4).
type bilinearKind struct{}

func (bilinearKind) count(s Shape) int {
	return s.Hidden.Rows*s.Image.Rows + s.Hidden.Cols*s.Image.Cols
}

func (bilinearKind) declare(m *Model, suffix string) coupling {
	s := m.shape
	b := &bilinear{I: s.Image.Rows, J: s.Image.Cols, K: s.Hidden.Rows, L: s.Hidden.Cols}
	b.U = m.declareParam("U"+suffix, weight, b.K, b.I)
	b.V = m.declareParam("V"+suffix, weight, b.L, b.J)
	return b
}

func (bilinearKind) shardSize(s Shape) (images, most int) {
	if s.Predicts() {
		return 13, 32 // an image is more work
	}
	return 25, 32
}

func (bilinearKind) choose(from, to Shape, importance []float32) selection {
	return chooseRowsAndColumns(from.Hidden, to.Hidden, importance)
}

type bilinear struct {
	U, V       *param
	I, J, K, L int
	Vt         []float32 // Vᵀ
}

func (b *bilinear) u(flat []float32) kernel.Matrix { return kernel.Dense(b.K, b.I, flat) }
func (b *bilinear) v(flat []float32) kernel.Matrix { return kernel.Dense(b.L, b.J, flat) }

// up is U X Vᵀ.
func (b *bilinear) up(y, x []float32, s *scratch) {
	X, Y := stack(x, b.J), stack(y, b.L)
	UX := kernel.Dense(Y.Rows, b.J, s.ux)
	kernel.MulEach(UX, b.u(b.U.values), X)
	kernel.Mul(Y, UX, kernel.Dense(b.J, b.L, b.Vt))
}

// down is Uᵀ Y V.
func (b *bilinear) down(x, y []float32, s *scratch) {
	X, Y := stack(x, b.J), stack(y, b.L)
	YV := kernel.Dense(Y.Rows, b.J, s.yv)
	kernel.Mul(YV, Y, b.v(b.V.values))
	kernel.MulEach(X, b.u(b.U.values).T(), YV)
}

// correlate is ∂U = Y V Xᵀ (G 14) and ∂V = Yᵀ U X (G 15).
func (b *bilinear) correlate(grad, x, y []float32, s *scratch) {
	X, Y := stack(x, b.J), stack(y, b.L)
	UX, YV := kernel.Dense(Y.Rows, b.J, s.ux), kernel.Dense(Y.Rows, b.J, s.yv)
	kernel.Mul(YV, Y, b.v(b.V.values))
	kernel.MulAddPairs(b.u(b.U.in(grad)), YV, X)
	kernel.MulAdd(b.v(b.V.in(grad)), Y.T(), UX)
}

func (b *bilinear) weights() []*param             { return []*param{b.U, b.V} }
func (b *bilinear) newOuterSum() *outerSum        { return nil }
func (b *bilinear) cut(*param) (pieces, unit int) { return 1, 1 }

func (b *bilinear) newScratch(n int) scratch {
	return scratch{ux: make([]float32, n*b.K*b.J), yv: make([]float32, n*b.K*b.J)}
}

func (b *bilinear) refreshWeights() {
	if b.Vt == nil {
		b.Vt = make([]float32, len(b.V.values))
	}
	transpose(b.Vt, b.V.values, b.L, b.J)
}

func (b *bilinear) start(s Start, linear bool, rng *rand.Rand) {
	if s.Plain {
		fillNormal(b.U.values, 0.1, rng)
		fillNormal(b.V.values, 0.1, rng)
		return
	}
	lengthU, lengthV := 1.0, 1.0
	if linear {
		// Rows of length √σ reconstruct at full strength. Starting well
		// below that keeps the loop gain under 1, however many rows there are.
		length := 0.3 * math.Sqrt(s.Noise)
		lengthU = length * math.Sqrt(min(1, float64(b.I)/float64(b.K)))
		lengthV = length * math.Sqrt(min(1, float64(b.J)/float64(b.L)))
	}
	fillOrthogonal(b.U.values, b.I, 0, lengthU, rng)
	fillOrthogonal(b.V.values, b.J, 0, lengthV, rng)
}

func (b *bilinear) rescale(by float64) {
	for _, p := range b.weights() {
		kernel.Scale(p.values, float32(math.Sqrt(by)), p.values)
	}
}

func (b *bilinear) inherit(old coupling, kept selection, rng *rand.Rand) {
	was := old.(*bilinear)
	inheritRows(b.U.values, was.U.values, b.I, kept.rows, rng)
	inheritRows(b.V.values, was.V.values, b.J, kept.cols, rng)
}

// inheritRows copies the chosen rows of src to dst, and draws the fresh ones.
func inheritRows(dst, src []float32, cols int, chosen []int, rng *rand.Rand) {
	kept := min(len(chosen), count(src, cols))
	for to, from := range chosen[:kept] {
		copy(nth(dst, to, cols), nth(src, from, cols))
	}
	if added := len(chosen) - kept; added > 0 {
		// Long enough to start learning at once, and short enough that all of
		// them together move the output by about one part in a hundred.
		share := min(0.15, math.Sqrt(0.01*float64(min(cols, 2*kept))/float64(added)))
		typical := float64(kernel.Norm(src)) / math.Sqrt(float64(kept))
		fillOrthogonal(dst, cols, kept, share*typical, rng)
	}
}

func (b *bilinear) addFilterEnergy(energy []float32) {
	for unit := range energy {
		length := kernel.Norm(nth(b.U.values, unit/b.L, b.I)) * kernel.Norm(nth(b.V.values, unit%b.L, b.J))
		energy[unit] += length * length
	}
}
