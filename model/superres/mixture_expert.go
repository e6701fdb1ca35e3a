package superres

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"kronoscope/model/internal/kernel"
)

// An expert is a Gaussian RBM with two visible channels: a patch x and its detail r. With
// z = (x/σ₁, r/σ₂), its energy is ½‖z‖² + ½‖h‖² − hᵀWz. It has no biases, since a patch's
// mean is taken off and its sign is arbitrary.
type expert struct {
	W     kernel.Matrix // a row for each hidden unit, the strongest first
	sigma [2]float32
}

// moments are Σ vᵀv over some patches v = (x, r), and how many those are. A Gaussian's likelihood depends on nothing else.
type moments struct {
	*mat.SymDense
	count float64
}

func newMoments(values int) moments { return moments{SymDense: mat.NewSymDense(values, nil)} }

// add counts each of the other patches as so much of one.
func (m *moments) add(other moments, share float64) {
	floats.AddScaled(m.RawSymmetric().Data, share, other.RawSymmetric().Data)
	m.count += share * other.count
}

func sumOf(parts []moments) moments {
	total := newMoments(parts[0].SymmetricDim())
	for _, part := range parts {
		total.add(part, 1)
	}
	return total
}

// leaningTo adds made-up patches of white noise, whose detail is what a map makes of them.
// Where its own patches say little, an expert then follows that map.
func (m moments) leaningTo(prior *mat.Dense, ridge float64) moments {
	n, _ := prior.Dims()
	madeUp, leaning := mat.NewDense(n+detailArea, n, nil), newMoments(n+detailArea)
	for i := range n {
		madeUp.Set(i, i, 1)
	}
	madeUp.Slice(n, n+detailArea, 0, n).(*mat.Dense).Copy(prior.T())
	leaning.SymRankK(m.SymDense, ridge, madeUp)
	leaning.count = m.count + float64(n)
	return leaning
}

var errNoFit = errors.New("the patches have no least-squares fit")

// leastSquares returns the map from patch to detail with the least squared error.
func (m moments) leastSquares() (*mat.Dense, error) {
	n := m.SymmetricDim() - detailArea
	var factors mat.Cholesky
	if !factors.Factorize(m.SliceSym(0, n)) {
		return nil, errNoFit
	}
	var fit mat.Dense
	return &fit, factors.SolveTo(&fit, mat.DenseCopyOf(m).Slice(0, n, n, n+detailArea))
}

// detailScale is σ₂/σ₁. Most of the detail cannot be foreseen, and a wide σ₂ keeps the hidden units from being spent on that.
const detailScale = 8.0

// fit returns the expert of greatest likelihood. The covariance of z is (I − WᵀW)⁻¹: the
// identity, plus a matrix whose rank is the number of hidden units. That is the model of Tipping
// and Bishop, "Probabilistic Principal Component Analysis", so the maximum has a closed form.
// σ₁² is the mean of the eigenvalues left over, and a row of W is an eigenvector times √(1 − σ₁²/λ).
func (m moments) fit(hidden int) (expert, error) {
	values := m.SymmetricDim()
	scale := func(i int) float64 {
		if i < values-detailArea {
			return 1
		}
		return detailScale
	}
	covariance := mat.NewSymDense(values, nil)
	for i := range values {
		for j := i; j < values; j++ {
			covariance.SetSym(i, j, m.At(i, j)/(m.count*scale(i)*scale(j)))
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(covariance, true) {
		return expert{}, errors.New("the patches' covariance has no eigenvectors")
	}
	const leastVariance = 1e-4                 // for an expert that has seen next to nothing
	lambda, variance := eigen.RawValues(), 0.0 // in rising order
	for _, leftOver := range lambda[:values-hidden] {
		variance += leftOver / float64(values-hidden)
	}
	variance = max(variance, leastVariance)
	e := expert{newMatrix(hidden, values), [2]float32{float32(math.Sqrt(variance)), float32(detailScale * math.Sqrt(variance))}}
	vectors := eigen.RawQ()
	for k := range hidden {
		length := math.Sqrt(1 - variance/max(lambda[values-1-k], variance))
		for i := range values {
			e.W.Row(k)[i] = float32(length * vectors.At(i, values-1-k))
		}
	}
	return e, nil
}

// conditionalMean returns the map from a patch to the mean of its detail. With W = [A B],
// that is the fixed point of going up and down: r/σ₂ = (x/σ₁)·AᵀB·(I − BᵀB)⁻¹.
func (e expert) conditionalMean() (kernel.Matrix, error) {
	n := e.W.Cols - detailArea
	W := mat.NewDense(e.W.Rows, e.W.Cols, nil)
	for i, v := range e.W.Data[:e.W.Rows*e.W.Cols] {
		W.RawMatrix().Data[i] = float64(v)
	}
	var trip, solved mat.Dense
	trip.Mul(W.Slice(0, e.W.Rows, n, e.W.Cols).T(), W)
	loop := mat.NewSymDense(detailArea, nil)
	for i := range detailArea {
		for j := range i {
			loop.SetSym(i, j, -trip.At(i, n+j))
		}
		loop.SetSym(i, i, 1-trip.At(i, n+i))
	}
	var factors mat.Cholesky
	if !factors.Factorize(loop) || factors.SolveTo(&solved, trip.Slice(0, detailArea, 0, n)) != nil {
		return kernel.Matrix{}, errors.New("an expert gives the detail no mean")
	}
	solved.Scale(float64(e.sigma[1]/e.sigma[0]), &solved)
	return narrowed(solved.T()), nil
}

// narrowed copies a matrix in single precision.
func narrowed(m mat.Matrix) kernel.Matrix {
	out := newMatrix(m.Dims())
	for i := range out.Data {
		out.Data[i] = float32(m.At(i/out.Cols, i%out.Cols))
	}
	return out
}
