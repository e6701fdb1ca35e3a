package model

import (
	"math"
	"math/rand/v2"

	"kronoscope/model/internal/kernel"
)

// bilinearKind is the matrix-variate coupling, w_ijkl = u_ki·v_lj (G 4), or a sum
// of R such terms.
type bilinearKind struct{}

func (bilinearKind) count(s Shape) int {
	return s.terms() * (s.Hidden.Rows*s.Image.Rows + s.Hidden.Cols*s.Image.Cols)
}

func (bilinearKind) declare(m *Model, suffix string) coupling {
	s := m.shape
	b := &bilinear{I: s.Image.Rows, J: s.Image.Cols, K: s.Hidden.Rows, L: s.Hidden.Cols, R: s.terms()}
	factor := func(name string, rows, cols int) *param {
		if b.R == 1 {
			return m.declareParam(name+suffix, weight, rows, cols)
		}
		p := m.declareParam(name+suffix, weight, b.R, rows, cols)
		p.flipped = true
		return p
	}
	b.U, b.V = factor("U", b.K, b.I), factor("V", b.L, b.J)
	b.U.factor, b.V.factor = true, true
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

// bilinear holds U as K×R×I and V as L×R×J. Read as K·R×I and as L×R·J, they make
// each pass two products, whatever R is: the second sums over the terms.
type bilinear struct {
	U, V               *param
	I, J, K, L, R      int
	v, vt              kernel.Matrix // copies of V and Vᵀ, whose rows begin at cache lines
	drawnUp, drawnDown drawnPass
}

func (b *bilinear) u(flat []float32) kernel.Matrix { return kernel.Dense(b.K*b.R, b.I, flat) }

// step is that from row to row of the products between the factors. Several terms' rows must lie end to end.
func (b *bilinear) step() int {
	if b.R > 1 {
		return b.J
	}
	return kernel.RowStepFor(b.J)
}

// between views the products between the factors, for the hidden layers Y: with a
// row for each term as U meets them, and with the terms side by side as V does.
func (b *bilinear) between(Y kernel.Matrix, buffer []float32) (tall, wide kernel.Matrix) {
	return spaced(Y.Rows*b.R, b.J, b.step(), buffer), spaced(Y.Rows, b.R*b.J, b.R*b.step(), buffer)
}

// up is Σ U X Vᵀ.
func (b *bilinear) up(y, x []float32, s *scratch) {
	X, Y := stack(x, b.J), stack(y, b.L)
	s.lacksUX, s.wantsUX = !s.wantsUX && b.drawnUp.mul(Y, X, s), false
	if s.lacksUX {
		return
	}
	tall, UX := b.between(Y, s.ux)
	kernel.MulEach(tall, b.u(b.U.values), X)
	kernel.Mul(Y, UX, b.vt)
}

// down is Σ Uᵀ Y V.
func (b *bilinear) down(x, y []float32, s *scratch) {
	X, Y := stack(x, b.J), stack(y, b.L)
	if b.drawnDown.mul(X, Y, s) {
		return
	}
	YV, wide := b.between(Y, s.yv)
	kernel.Mul(wide, Y, b.v)
	kernel.MulEach(X, b.u(b.U.values).T(), YV)
}

// correlate is ∂U = Y V Xᵀ (G 14) and ∂V = Yᵀ U X (G 15), for each term.
func (b *bilinear) correlate(grad, x, y []float32, s *scratch) {
	X, Y := stack(x, b.J), stack(y, b.L)
	tall, UX := b.between(Y, s.ux)
	if s.lacksUX {
		kernel.MulEach(tall, b.u(b.U.values), X)
	}
	YV, wide := b.between(Y, s.yv)
	kernel.Mul(wide, Y, b.v)
	kernel.MulAddPairs(b.u(b.U.in(grad)), YV, X)
	kernel.MulAdd(stack(b.V.in(grad), b.R*b.J), Y.T(), UX)
}

func (b *bilinear) weights() []*param      { return []*param{b.U, b.V} }
func (b *bilinear) newOuterSum() *outerSum { return nil }
func (b *bilinear) cut(p *param) int       { return len(p.values) }

func (b *bilinear) newScratch(n int) scratch {
	size := n * b.K * b.R * b.step()
	return scratch{ux: make([]float32, size, size+kernel.Slack), yv: make([]float32, size, size+kernel.Slack)}
}

func (b *bilinear) refreshPart(p *param, _, _ int) {
	if p != b.V {
		return
	}
	V := stack(b.V.values, b.R*b.J)
	if b.v.Data == nil {
		b.v, b.vt = newAligned(V.Rows, V.Cols), newAligned(V.Cols, V.Rows)
	}
	for l := range V.Rows {
		copy(b.v.Row(l), V.Row(l))
	}
	transpose(b.vt, V)
}

func (b *bilinear) start(s Start, linear bool, rng *rand.Rand) {
	share := 1 / math.Sqrt(math.Sqrt(float64(b.R))) // the sum is then as strong as one term
	if s.Plain {
		fillNormal(b.U.values, 0.1*share, rng)
		fillNormal(b.V.values, 0.1*share, rng)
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
	b.setTerms(b.randomTerms(b.R, lengthU*share, lengthV*share, rng))
}

func (b *bilinear) rescale(by float64) {
	for _, p := range b.weights() {
		kernel.Scale(p.values, float32(math.Sqrt(by)), p.values)
	}
}

func (b *bilinear) inherit(old coupling, kept selection, rng *rand.Rand) {
	was := old.(*bilinear)
	if was.R != b.R {
		b.inheritTerms(was, rng)
		return
	}
	inheritRows(b.U.values, was.U.values, b.R*b.I, kept.rows, rng)
	inheritRows(b.V.values, was.V.values, b.R*b.J, kept.cols, rng)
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
	filter := kernel.Dense(b.I, b.J, make([]float32, b.I*b.J))
	for unit := range energy {
		u, v := nth(b.U.values, unit/b.L, b.R*b.I), nth(b.V.values, unit%b.L, b.R*b.J)
		length := kernel.Norm(u) * kernel.Norm(v)
		if b.R > 1 {
			kernel.Mul(filter, stack(u, b.I).T(), stack(v, b.J))
			length = kernel.Norm(filter.Data)
		}
		energy[unit] += length * length
	}
}
