package model

import "kronoscope/model/internal/kernel"

// ledger holds the gradient of a dense W as its factors: the pairs (x, y) of
// ∂W = Σ y xᵀ. Those are far smaller than W. The update multiplies them out a
// piece at a time, so no shard clears, fills or sums a whole matrix of its own.
type ledger struct{ x, y kernel.Matrix }

func newLedger(pixels, units int) *ledger {
	const line = 16 // floats in a cache line: rows that start on one load faster
	return &ledger{
		x: kernel.Matrix{Cols: pixels, RowStep: pixels, ColStep: 1},
		y: kernel.Matrix{Cols: units, RowStep: (units + line - 1) / line * line, ColStep: 1},
	}
}

func (l *ledger) reset() { l.x.Rows, l.y.Rows = 0, 0 }

func (l *ledger) record(x, y []float32) {
	appendRows(&l.x, x)
	appendRows(&l.y, y)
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

// addTo adds to grad its share of ∂Wᵀ: whole rows, from the given element on.
func (l *ledger) addTo(grad []float32, from int) {
	rows, first := stack(grad, l.y.Cols), from/l.y.Cols
	kernel.MulAddSparse(rows, l.x.T().Slice(first, first+rows.Rows), l.y)
}
