package superres

import (
	"errors"

	"gonum.org/v1/gonum/mat"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/internal/kernel"
)

// damping keeps (I − A)⁻¹ bounded while the loop gain wanders about 1, as it does
// early in training. On held-out photographs it costs a trained model nothing.
const damping = 0.03

// conditionalMean returns the features×area matrix that takes a patch's
// features f, as a row, to the mean of its residual r under a Gaussian model.
//
// The trip up and down is linear, r′ = r·A + f·B, and the mean is its fixed
// point: r = f·B·(I − A)⁻¹. The biases' share is left out, so that flat stays flat.
func conditionalMean(m *model.Model) (mat.Matrix, error) {
	const probe = 256 // large, so that little is lost in taking the biases off
	probes := make([]float32, (patchValues+1)*patchValues)
	for i := range patchValues {
		probes[i*patchValues+i] = probe
	}
	answers := m.Reconstruct(probes)
	flat := answers[patchValues*patchValues:]
	trip := mat.NewDense(patchValues, area, nil)
	trip.Apply(func(i, j int, _ float64) float64 { return float64(answers[i*patchValues+j]-flat[j]) / probe }, trip)

	loop := mat.NewDense(area, area, nil)
	loop.Scale(-1, trip.Slice(0, area, 0, area))
	for i := range area {
		loop.Set(i, i, 1+loop.At(i, i))
	}
	// The damped inverse of M = I − A is (MᵀM + damping²)⁻¹Mᵀ.
	var normal, inverse, operator mat.Dense
	normal.Mul(loop.T(), loop)
	for i := range area {
		normal.Set(i, i, normal.At(i, i)+damping*damping)
	}
	if err := inverse.Solve(&normal, loop.T()); err != nil {
		return nil, errors.New("the model gives the residual no mean: its training has gone wrong, so try a lower learning rate")
	}
	operator.Mul(trip.Slice(area, patchValues, 0, area), &inverse)
	return &operator, nil
}

// regression returns the features×area matrix with the least squared error on the patches.
func regression(patches *data.Set) (mat.Matrix, error) {
	const block = 500 // short float32 sums lose nothing that matters
	moments := mat.NewDense(patchValues, patchValues, nil)
	values, partial := make([]float32, block*patchValues), make([]float32, patchValues*patchValues)
	for first := 0; first < patches.Len(); first += block {
		X := kernel.Dense(min(block, patches.Len()-first), patchValues, values)
		for i := range X.Rows {
			patches.Image(first+i, X.Row(i))
		}
		kernel.Mul(kernel.Dense(patchValues, patchValues, partial), X.T(), X)
		moments.Apply(func(i, j int, sum float64) float64 { return sum + float64(partial[i*patchValues+j]) }, moments)
	}

	// The features repeat one another, so a slight ridge has to pick a solution.
	gram := mat.NewSymDense(features, mat.DenseCopyOf(moments.Slice(area, patchValues, area, patchValues)).RawMatrix().Data)
	ridge := 1e-4*gram.Trace()/features + 1e-9
	for i := range features {
		gram.SetSym(i, i, gram.At(i, i)+ridge)
	}
	var factors mat.Cholesky
	if !factors.Factorize(gram) {
		return nil, errNoFit
	}
	var fit mat.Dense
	return &fit, factors.SolveTo(&fit, moments.Slice(area, patchValues, 0, area))
}

// multiplyBy is the inference that multiplies the features by a matrix.
func multiplyBy(operator mat.Matrix) inference {
	weights := narrowed(operator)
	return func(patches []float32) {
		columns := func(from, n int) kernel.Matrix {
			return kernel.Matrix{Rows: len(patches) / patchValues, Cols: n, RowStep: patchValues, ColStep: 1, Data: patches[from:]}
		}
		kernel.Mul(columns(0, area), columns(area, features), weights)
	}
}

// convolution returns an estimator equal to blend for a linear inference, at a
// fiftieth of the work. Enlarging, differencing, inferring and blending then
// add up to four filters, one for each quarter of a pixel, and the answer to a
// single bright pixel spells them out.
func convolution(linear inference) estimator {
	const span = 2*reach + 1
	impulse := newPlane(span+2*reach, span+2*reach)
	impulse.row(2 * reach)[2*reach] = 1
	answer := linear.blend(impulse)

	var filters [span]kernel.Matrix // for each row of the window, quarters × columns
	for dy := range filters {
		filters[dy] = kernel.Dense(4, span, make([]float32, 4*span))
		for quarter := range 4 {
			for dx := range span {
				filters[dy].Row(quarter)[dx] = answer.row(2*(span-1-dy) + quarter/2)[2*(span-1-dx)+quarter%2]
			}
		}
	}

	return func(tile plane) plane {
		w, h := tile.w-2*reach, tile.h-2*reach
		out, quarters := newPlane(2*w, 2*h), kernel.Dense(4, w, make([]float32, 4*w))
		for y := range h {
			clear(quarters.Data)
			for dy, filter := range filters {
				shifts := kernel.Matrix{Rows: span, Cols: w, RowStep: 1, ColStep: 1, Data: tile.row(y + dy)}
				kernel.MulAdd(quarters, filter, shifts)
			}
			for quarter := range 4 {
				dst := out.row(2*y + quarter/2)[quarter%2:]
				for x, v := range quarters.Row(quarter) {
					dst[2*x] = v
				}
			}
		}
		return out
	}
}
