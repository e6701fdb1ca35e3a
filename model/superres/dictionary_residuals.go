package superres

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
)

// fitResiduals finds, by least squares, the residuals that suit codes of the features
// alone, which is all that upscaling has. Those of the joint atoms suit codes that saw
// the answer, and overshoot on fine texture.
func fitResiduals(ctx context.Context, features, patches kernel.Matrix, lengths []float32,
	threads int, progress data.Progress,
) (kernel.Matrix, error) {
	l, sums := newLasso(features, codingLambda), codeSums{newMatrix(features.Rows, features.Rows), newMatrix(features.Rows, atomArea)}
	X, residuals, codes := newMatrix(dictionaryBatch, atomFeatures), newMatrix(dictionaryBatch, atomArea), make([]code, dictionaryBatch)
	done := newCounter(progress, "fitting the residuals", (patches.Rows+dictionaryBatch-1)/dictionaryBatch)
	for first := 0; first < patches.Rows; first += dictionaryBatch {
		n := min(dictionaryBatch, patches.Rows-first)
		for i := range n {
			residual, features := patches.Row(first + i)[:atomArea], patches.Row(first + i)[atomArea:]
			length := kernel.Norm(features)
			kernel.Scale(X.Row(i), 1/length, features)
			kernel.Scale(residuals.Row(i), 1/(length*residualWeight), residual)
		}
		if err := l.encodeAll(ctx, X.Slice(0, n), codes, threads); err != nil {
			return kernel.Matrix{}, err
		}
		for i := range n { // a squared error counts in proportion to its patch's length
			root := float32(math.Sqrt(float64(lengths[first+i] / faint)))
			kernel.Scale(residuals.Row(i), root, residuals.Row(i))
			kernel.Scale(codes[i].weights[:], root, codes[i].weights[:])
		}
		sums.add(residuals.Slice(0, n), codes)
		done.add()
	}
	return sums.solve()
}

// solve returns the rows with the least squared error. A ridge holds back those that few codes use.
func (s codeSums) solve() (kernel.Matrix, error) {
	const ridge = 1
	pairs, patches := mat.NewSymDense(s.pairs.Rows, nil), mat.NewDense(s.patches.Rows, s.patches.Cols, nil)
	patches.Apply(func(i, j int, _ float64) float64 { return float64(s.patches.Row(i)[j]) }, patches)
	for i := range s.pairs.Rows {
		for j, v := range s.pairs.Row(i)[:i] {
			pairs.SetSym(i, j, float64(v))
		}
		pairs.SetSym(i, i, float64(s.pairs.Row(i)[i])+ridge)
	}
	var factors mat.Cholesky
	if !factors.Factorize(pairs) {
		return kernel.Matrix{}, errNoFit
	}
	var fit mat.Dense
	err := factors.SolveTo(&fit, patches)
	return narrowed(&fit), err
}
