package model

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// OnPrincipalAxes returns the model with its hidden layer turned so that the
// rows of U and V run from the strongest to the weakest.
//
// With Gaussian hidden units and a uniform Γ, U → R₁U, V → R₂V, C → R₁CR₂ᵀ
// changes no reconstruction or distance for any orthogonal R₁ and R₂. So raw
// filters look like noise, and these like a coarse-to-fine basis. A learned Γ is
// first made uniform. Bernoulli units cannot be turned: such a model is
// returned as it is.
func (m *Model) OnPrincipalAxes() *Model {
	if !m.shape.Linear() || !m.shape.Has("U") {
		return m
	}
	turned := m.copyTo(nil)
	clear(turned.delta)
	var us, vs []factor
	for _, v := range turned.visible {
		c := v.coupling.(*bilinear)
		us = append(us, factor{c.U.values, v.rowCov, c.R, c.I, v.scale})
		vs = append(vs, factor{c.V.values, v.colCov, c.R, c.J, v.scale})
	}
	K, L := m.shape.Hidden.Rows, m.shape.Hidden.Cols
	R1, R2 := turn(us, K), turn(vs, L)

	var C mat.Dense
	C.Product(R1, toDense(m.hidden.bias.values, L), R2.T())
	fromDense(turned.hidden.bias.values, &C)

	var precision float64
	for _, p := range m.hidden.precision {
		precision += float64(p) / float64(K*L)
	}
	fill(turned.hidden.sd.values, float32(1/math.Sqrt(precision)))
	turned.refresh()
	return turned
}

// factor is U or V of one visible layer, with the covariance of what it acts on.
type factor struct {
	weights, cov []float32
	terms, cols  int
	scale        float32
}

func (f factor) term(r int) mat.Matrix {
	all := toDense(f.weights, f.terms*f.cols)
	return all.Slice(0, all.RawMatrix().Rows, r*f.cols, (r+1)*f.cols)
}

// turn puts the factors, all of n rows, on the principal axes of their summed
// output, and returns the rotation.
func turn(factors []factor, n int) *mat.Dense {
	output := mat.NewDense(n, n, nil)
	for _, f := range factors {
		for r := range f.terms {
			W := f.term(r)
			var cov mat.Dense
			cov.Product(W, toDense(f.cov, f.cols), W.T())
			cov.Scale(1/float64(f.scale*f.scale), &cov)
			output.Add(output, &cov)
		}
	}
	R := eigenRows(output)

	// An eigenvector's sign is arbitrary, and would flicker from one snapshot to
	// the next. Each row takes that of the data's own axis, which it tends to.
	first := factors[0]
	var rows mat.Dense
	rows.Mul(R, first.term(0))
	reference := eigenRows(toDense(first.cov, first.cols))
	for k := range n {
		if mat.Dot(rows.RowView(k), reference.RowView(k%first.cols)) < 0 {
			for i := range n {
				R.Set(k, i, -R.At(k, i))
			}
		}
	}
	for _, f := range factors {
		rows.Reset()
		rows.Mul(R, toDense(f.weights, f.terms*f.cols))
		fromDense(f.weights, &rows)
	}
	return R
}

// eigenRows returns the eigenvectors of a symmetric matrix as rows, that of the
// largest eigenvalue first.
func eigenRows(symmetric *mat.Dense) *mat.Dense {
	n, _ := symmetric.Dims()
	rows := mat.NewDense(n, n, nil)
	_, vectors := eigen(symmetric)
	for k := range n {
		rows.SetRow(k, mat.Col(nil, n-1-k, vectors))
	}
	return rows
}

func toDense(flat []float32, cols int) *mat.Dense {
	wide := make([]float64, len(flat))
	for i, v := range flat {
		wide[i] = float64(v)
	}
	return mat.NewDense(len(flat)/cols, cols, wide)
}

func fromDense(dst []float32, src *mat.Dense) {
	rows, cols := src.Dims()
	for r := range rows {
		for c := range cols {
			dst[r*cols+c] = float32(src.At(r, c))
		}
	}
}

// eigen returns a symmetric matrix's eigenvalues in ascending order, and its
// eigenvectors as columns. If they cannot be found, it returns zeros and the identity.
func eigen(a *mat.Dense) (values []float64, vectors *mat.Dense) {
	n, _ := a.Dims()
	vectors = mat.NewDense(n, n, nil)
	var e mat.EigenSym
	if !e.Factorize(mat.NewSymDense(n, a.RawMatrix().Data), true) {
		for k := range n {
			vectors.Set(k, k, 1)
		}
		return make([]float64, n), vectors
	}
	e.VectorsTo(vectors)
	return e.Values(nil), vectors
}
