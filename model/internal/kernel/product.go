package kernel

import "gonum.org/v1/gonum/blas/gonum"

// Mul sets c = a·b. In every product a may have any strides; b and c have ColStep 1.
func Mul(c, a, b Matrix) {
	for i := range c.Rows {
		clear(c.Row(i))
	}
	MulAdd(c, a, b)
}

// MulAdd adds a·b to c.
func MulAdd(c, a, b Matrix) {
	if c.Rows != a.Rows || a.Cols != b.Rows || b.Cols != c.Cols {
		panic("kernel: shapes do not fit")
	}
	for i := range c.Rows {
		for k := range a.Cols {
			AddScaled(c.Row(i), a.Data[i*a.RowStep+k*a.ColStep], b.Row(k))
		}
	}
}

// MulEach sets cᵢ = a·bᵢ, where b and c are stacks of matrices.
func MulEach(c, a, b Matrix) {
	for i := 0; i*a.Rows < c.Rows; i++ {
		Mul(c.Slice(i*a.Rows, (i+1)*a.Rows), a, b.Slice(i*a.Cols, (i+1)*a.Cols))
	}
}

// MulAddPairs adds Σ aᵢ·bᵢᵀ to c, where a and b are stacks of matrices with ColStep 1.
func MulAddPairs(c, a, b Matrix) {
	for r := range a.Rows {
		row := c.Row(r % c.Rows)
		for j := range row {
			row[j] += Dot(a.Row(r), b.Row(r/c.Rows*c.Cols+j))
		}
	}
}

// MulAddSparse is MulAdd for an a that may be mostly zeros.
func MulAddSparse(c, a, b Matrix) { MulAdd(c, a, b) }

// AddScaled adds s·x to dst.
func AddScaled(dst []float32, s float32, x []float32) {
	gonum.Implementation{}.Saxpy(len(dst), s, x, 1, dst, 1)
}
