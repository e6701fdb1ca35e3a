package model

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"kronoscope/model/internal/kernel"
)

// terms returns U and V with one term after another, as R×K×I and R×L×J.
func (b *bilinear) terms() (U, V []float32) {
	U, V = make([]float32, len(b.U.values)), make([]float32, len(b.V.values))
	swapAxes(U, b.U.values, b.K, b.R)
	swapAxes(V, b.V.values, b.L, b.R)
	return U, V
}

// setTerms is the inverse of terms.
func (b *bilinear) setTerms(U, V []float32) {
	swapAxes(b.U.values, U, b.R, b.K)
	swapAxes(b.V.values, V, b.R, b.L)
}

// randomTerms draws n terms, whose factors have orthogonal rows of these lengths.
func (b *bilinear) randomTerms(n int, lengthU, lengthV float64, rng *rand.Rand) (U, V []float32) {
	U, V = make([]float32, n*b.K*b.I), make([]float32, n*b.L*b.J)
	for r := range n {
		fillOrthogonal(nth(U, r, b.K*b.I), b.I, 0, lengthU, rng)
		fillOrthogonal(nth(V, r, b.L*b.J), b.J, 0, lengthV, rng)
	}
	return U, V
}

// inheritTerms takes over the map of a coupling that has another number of terms.
func (b *bilinear) inheritTerms(old *bilinear, rng *rand.Rand) {
	U, V := old.terms()
	if b.R < old.R {
		U, V = nearestSum(U, V, old.R, b.R)
	}
	if added := b.R - len(U)/(b.K*b.I); added > 0 {
		// Long enough to start learning at once, and short enough that all of them
		// together move the map by about one part in a hundred.
		share := 0.1 / math.Sqrt(math.Sqrt(float64(added*old.R)))
		rowLength := func(factor []float32, rows int) float64 {
			return float64(kernel.Norm(factor)) / math.Sqrt(float64(rows))
		}
		moreU, moreV := b.randomTerms(added, share*rowLength(U, b.K), share*rowLength(V, b.L), rng)
		U, V = append(U, moreU...), append(V, moreV...)
	}
	b.setTerms(U, V)
}

// nearestSum returns the sum of at most n Kronecker products that is nearest to the
// given sum of R (Van Loan and Pitsianis, "Approximation with Kronecker Products").
// Rearranged, that is the matrix Σ vec(Uᵣ)·vec(Vᵣ)ᵀ, whose SVD needs only an
// orthonormal basis of each side and a small core between them.
func nearestSum(U, V []float32, R, n int) (nearU, nearV []float32) {
	basisU, inU := orthonormalBasis(U, R)
	basisV, inV := orthonormalBasis(V, R)
	var core, left, right mat.Dense
	core.Mul(inU.T(), inV)
	var svd mat.SVD
	svd.Factorize(&core, mat.SVDThin)
	svd.UTo(&left)
	svd.VTo(&right)
	strengths := svd.Values(nil)
	for r, strength := range strengths[:min(n, len(strengths))] {
		if strength <= 1e-6*strengths[0] {
			break // a term of zeros would never learn
		}
		nearU = append(nearU, combine(basisU, left.ColView(r), math.Sqrt(strength))...)
		nearV = append(nearV, combine(basisV, right.ColView(r), math.Sqrt(strength))...)
	}
	return nearU, nearV
}

// orthonormalBasis returns columns that span the R rows of flat, and each row's coordinates.
func orthonormalBasis(flat []float32, R int) (basis, coordinates *mat.Dense) {
	rows := toDense(flat, len(flat)/R)
	var svd mat.SVD
	svd.Factorize(rows, mat.SVDThinV)
	basis, coordinates = &mat.Dense{}, &mat.Dense{}
	svd.VTo(basis)
	coordinates.Mul(rows, basis)
	return basis, coordinates
}

func combine(basis *mat.Dense, coordinates mat.Vector, length float64) []float32 {
	var column mat.Dense
	column.Mul(basis, coordinates)
	column.Scale(length, &column)
	flat := make([]float32, basis.RawMatrix().Rows)
	fromDense(flat, &column)
	return flat
}
