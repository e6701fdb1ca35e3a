package model

import "kronoscope/model/internal/kernel"

// outerSum holds the gradient of a dense W as its factors: the pairs (x, y) of
// ∂W = Σ y xᵀ. Those are far smaller than W. The update multiplies them out a
// piece at a time, so no shard clears, fills or sums a whole matrix of its own.
type outerSum struct {
	of   *dense
	x, y kernel.Matrix

	// The same factors in 16 bits, if rounded is ready.
	shades  kernel.Shades // of xᵀ
	rounded kernel.Rounded
}

func (d *dense) newOuterSum() *outerSum {
	return &outerSum{
		of: d,
		x:  kernel.Matrix{Cols: d.pixels, RowStep: d.pixels, ColStep: 1},
		y:  kernel.Matrix{Cols: d.units, RowStep: kernel.RowStepFor(d.units), ColStep: 1},
	}
}

func (o *outerSum) reset() {
	o.x.Rows, o.y.Rows = 0, 0
	o.rounded.Drop()
}

func (o *outerSum) record(x, y []float32) {
	appendRows(&o.x, x)
	appendRows(&o.y, y)
}

func appendRows(m *kernel.Matrix, rows []float32) {
	n := len(rows) / m.Cols
	if missing := (m.Rows+n)*m.RowStep - len(m.Data); missing > 0 {
		m.Data = append(m.Data, make([]float32, missing)...)
	}
	for i := range n {
		copy(m.Row(m.Rows+i), nth(rows, i, m.Cols))
	}
	m.Rows += n
}

// close follows the last record. Where the chains take rounded weights, it rounds the factors too. A pair's
// term is then out by at most 1/28,000 of the largest sum of one hidden unit, far below the noise of a batch.
func (o *outerSum) close() {
	const most = 512 // pairs; more would make the rounding coarse
	if o.of.rounded.Plain.Ready() && 0 < o.x.Rows && o.x.Rows <= most && o.shades.Set(o.x.T()) {
		o.rounded.Round(o.y, kernel.Plain, nil)
	}
}

// multiply sets grad to its share of ∂Wᵀ, or adds that: whole rows, from the given element on.
func (o *outerSum) multiply(grad []float32, from int, add bool) {
	rows, first := stack(grad, o.y.Cols), from/o.y.Cols
	if y := &o.rounded.Plain; y.Ready() {
		o.shades.Mul(rows, first, y, add)
		return
	}
	if !add {
		clear(grad)
	}
	kernel.MulAddSparse(rows, o.x.T().Slice(first, first+rows.Rows), o.y)
}
