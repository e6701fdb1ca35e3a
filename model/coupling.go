package model

import "kronoscope/model/internal/kernel"

// coupling is the linear map between a visible layer and the hidden one. Its
// methods work on n images at once.
type coupling interface {
	// up sets y to what x sends to the hidden layer.
	up(y, x []float32, half *halfway)
	// down sets x to what y sends to the visible layer.
	down(x, y []float32, half *halfway)
	// correlate adds the gradient of Σ y·up(x) to grad, which is laid out like
	// theta. The last call of up must have been on this x.
	correlate(grad, x, y []float32, half *halfway)
	refreshWeights()
}

// halfway holds what a coupling has yet to multiply out.
type halfway struct {
	ux, yv []float32 // a bilinear map's products between its two factors: K×J an image
	ledger *ledger   // if set, a dense coupling's gradient goes here and not to grad
}

// bilinear is the matrix-variate coupling, w_ijkl = u_ki·v_lj (G 4).
type bilinear struct {
	U, V       *param
	I, J, K, L int
	Vt         []float32 // Vᵀ
}

func (b *bilinear) u(flat []float32) kernel.Matrix { return kernel.Dense(b.K, b.I, flat) }
func (b *bilinear) v(flat []float32) kernel.Matrix { return kernel.Dense(b.L, b.J, flat) }

// up is U X Vᵀ.
func (b *bilinear) up(y, x []float32, half *halfway) {
	X, Y := stack(x, b.J), stack(y, b.L)
	UX := kernel.Dense(Y.Rows, b.J, half.ux)
	kernel.MulEach(UX, b.u(b.U.values), X)
	kernel.Mul(Y, UX, kernel.Dense(b.J, b.L, b.Vt))
}

// down is Uᵀ Y V.
func (b *bilinear) down(x, y []float32, half *halfway) {
	X, Y := stack(x, b.J), stack(y, b.L)
	YV := kernel.Dense(Y.Rows, b.J, half.yv)
	kernel.Mul(YV, Y, b.v(b.V.values))
	kernel.MulEach(X, b.u(b.U.values).T(), YV)
}

// correlate is ∂U = Y V Xᵀ (G 14) and ∂V = Yᵀ U X (G 15).
func (b *bilinear) correlate(grad, x, y []float32, half *halfway) {
	X, Y := stack(x, b.J), stack(y, b.L)
	UX, YV := kernel.Dense(Y.Rows, b.J, half.ux), kernel.Dense(Y.Rows, b.J, half.yv)
	kernel.Mul(YV, Y, b.v(b.V.values))
	kernel.MulAddPairs(b.u(b.U.in(grad)), YV, X)
	kernel.MulAdd(b.v(b.V.in(grad)), Y.T(), UX)
}

func (b *bilinear) refreshWeights() { transpose(b.Vt, b.V.values, b.L, b.J) }

// dense is the classic coupling: a weight for each pixel and hidden unit (G 1).
// It holds Wᵀ, a row for each pixel, so that black pixels cost nothing.
type dense struct {
	W             *param
	pixels, units int
}

func (d *dense) wt(flat []float32) kernel.Matrix { return kernel.Dense(d.pixels, d.units, flat) }

// up is W x.
func (d *dense) up(y, x []float32, _ *halfway) {
	clear(y)
	kernel.MulAddSparse(stack(y, d.units), stack(x, d.pixels), d.wt(d.W.values))
}

// down is Wᵀ y.
func (d *dense) down(x, y []float32, _ *halfway) {
	clear(x)
	kernel.MulAddPairs(stack(x, d.pixels), stack(y, d.units), d.wt(d.W.values))
}

// correlate is ∂W = y xᵀ.
func (d *dense) correlate(grad, x, y []float32, half *halfway) {
	if half.ledger != nil {
		half.ledger.record(x, y)
		return
	}
	kernel.MulAddSparse(d.wt(d.W.in(grad)), stack(x, d.pixels).T(), stack(y, d.units))
}

func (d *dense) refreshWeights() {}

// stack views flat as a matrix of the given width.
func stack(flat []float32, cols int) kernel.Matrix { return kernel.Dense(len(flat)/cols, cols, flat) }

// transpose writes the transpose of the rows×cols matrix src to dst.
func transpose(dst, src []float32, rows, cols int) {
	for r := range rows {
		for c, v := range src[r*cols : (r+1)*cols] {
			dst[c*rows+r] = v
		}
	}
}
