package model

import (
	"math"

	"kronoscope/model/internal/kernel"
)

// clipSingularValues brings the squared singular values of some matrices, taken side by side, down to a
// limit, which may depend on their Gram matrix G. It multiplies them by (I + E)^−½, where E is the positive
// part of G/limit − I. That is done after every step, so it takes only products, by Newton and Schulz's
// iterations: an eigendecomposition would cost half as much as the step itself.
func clipSingularValues(most func(gram symmetric) float64, matrices ...kernel.Matrix) {
	// Rounding is in proportion to the excess, so a large one is taken off in several passes.
	const passes, mostExcess = 16, 1000
	var limit float64
	for pass := range passes {
		excess := newSymmetric(matrices[0].Rows)
		for _, W := range matrices {
			kernel.MulAddPairs(excess.Matrix, W, W)
		}
		whole := excess.norm()
		if notFinite(whole) {
			return // the step's report will say so
		}
		if pass == 0 {
			limit = most(excess)
		}
		now := max(limit, float64(whole)/mostExcess)
		excess.affine(float32(1/now), -1)
		excess.keepPositivePart()
		size := excess.norm()
		if size < clipTolerance {
			return
		}
		shrink := excess.inverseRootOfOnePlus()
		for _, W := range matrices {
			old := append(make([]float32, 0, len(W.Data)+kernel.Slack), W.Data...)
			kernel.Mul(W, shrink.Matrix, stack(old, W.Cols))
		}
		if size < 1 {
			return
		}
	}
}

// clipTolerance is about the share by which a clipped value may still pass its limit.
const clipTolerance = 1e-5

// symmetric is a dense matrix that equals its transpose.
type symmetric struct{ kernel.Matrix }

func newSymmetric(n int) symmetric {
	return symmetric{kernel.Dense(n, n, make([]float32, n*n, n*n+kernel.Slack))}
}

func (a symmetric) clone() symmetric {
	b := newSymmetric(a.Rows)
	copy(b.Data, a.Data)
	return b
}

// norm is Frobenius's, which no eigenvalue exceeds.
func (a symmetric) norm() float32 { return kernel.Norm(a.Data) }

// affine sets A to scale·A + shift·I.
func (a symmetric) affine(scale, shift float32) {
	kernel.Scale(a.Data, scale, a.Data)
	for i := 0; i < len(a.Data); i += a.Rows + 1 {
		a.Data[i] += shift
	}
}

// keepPositivePart sets the negative eigenvalues to 0. It takes PᵀAP, for the projection P = (I + sign A)/2.
func (a symmetric) keepPositivePart() {
	norm := max(a.norm(), clipTolerance)
	sign, step, next := a.clone(), newSymmetric(a.Rows), newSymmetric(a.Rows)
	sign.affine(1/norm, 0)
	// Each round takes eigenvalues of a magnitude from least to 1 nearer to ±1. Those that begin
	// smaller do not get there, but matter as little. Stretching them first saves half of the rounds.
	for least := 4 * clipTolerance / float64(norm); least < 1-clipTolerance/10; {
		stretch := min(math.Sqrt(3/(1+least+least*least)), 1.6)
		linear, cubic := 1.5*stretch, -0.5*stretch*stretch*stretch
		kernel.Mul(step.Matrix, sign.T(), sign.Matrix)
		step.affine(float32(cubic), float32(linear))
		kernel.Mul(next.Matrix, sign.Matrix, step.Matrix)
		sign, next, least = next, sign, min(least*(linear+cubic*least*least), linear+cubic)
	}
	sign.affine(0.5, 0.5)
	kernel.Mul(next.Matrix, a.Matrix, sign.Matrix)
	kernel.Mul(a.Matrix, sign.T(), next.Matrix)
}

// inverseRootOfOnePlus returns (I + A)^−½ for an A with no negative eigenvalue, which it overwrites.
func (a symmetric) inverseRootOfOnePlus() symmetric {
	most := 1 + float64(a.norm())
	root, step, next := newSymmetric(a.Rows), newSymmetric(a.Rows), newSymmetric(a.Rows)
	root.affine(0, float32(1/math.Sqrt(most)))
	a.affine(float32(1/most), float32(1/most))
	// A stays root·(I + A)·root, and its eigenvalues rise from least to 1.
	for least := 1 / most; least < 1-clipTolerance/100; least *= (3 - least) * (3 - least) / 4 {
		copy(step.Data, a.Data)
		step.affine(-0.5, 1.5)
		kernel.Mul(next.Matrix, step.Matrix, a.Matrix)
		kernel.Mul(a.Matrix, next.Matrix, step.Matrix)
		kernel.Mul(next.Matrix, step.Matrix, root.Matrix)
		root, next = next, root
	}
	return root
}
