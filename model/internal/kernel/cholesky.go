package kernel

import "math"

// InvertCholesky replaces a symmetric matrix G, which must be dense, by the lower triangular R for which RᵀR = G⁻¹.
// It reports whether G is positive definite; if not, it leaves nothing of use.
func InvertCholesky(G Matrix) bool {
	n := G.Rows
	// Row by row, U is the upper factor, UᵀU = G, and R = U⁻ᵀ. The same sum over the rows above gives both.
	U, column := Dense(n, n, make([]float32, n*n, n*n+Slack)), make([]float32, n)
	for i := range n {
		for above := range i {
			column[above] = -U.Data[above*n+i]
		}
		u, r, weights := U.Row(i)[i:], G.Row(i), Dense(1, i, column)
		copy(u, r[i:])
		clear(r)
		r[i] = 1
		if i > 0 {
			MulAdd(Dense(1, n-i, u), weights, Matrix{Rows: i, Cols: n - i, RowStep: n, ColStep: 1, Data: U.Data[i:]})
			MulAdd(Dense(1, i, r), weights, Matrix{Rows: i, Cols: i, RowStep: n, ColStep: 1, Data: G.Data})
		}
		if !(u[0] > 0) {
			return false
		}
		scale := float32(1 / math.Sqrt(float64(u[0])))
		Scale(u, scale, u)
		Scale(r[:i+1], scale, r[:i+1])
	}
	return true
}
