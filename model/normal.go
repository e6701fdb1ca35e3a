package model

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"kronoscope/model/internal/kernel"
)

// ErrNoDensity is in the error for a linear model whose loop gain is 1 or more.
var ErrNoDensity = errors.New("the model has no density")

// mostFactorised is the largest hidden layer whose precision is factorised whole.
const mostFactorised = 4096

// normal is the distribution of a linear model's hidden layer, with X integrated out.
// With M = Γ⁻¹WΣ⁻¹, Y/Γ has the precision G = I − MMᵀ and the mean G⁻¹g, where
// g = C/Γ + M(B/Σ).
type normal struct {
	logDet    float64                     // of G
	solve     func(v []float64) []float64 // G⁻¹v
	correlate func(v []float64) []float64 // gives white noise the covariance G⁻¹
	g         []float64
}

func (m *Model) normal() (*normal, error) {
	n, err := m.precision()
	if errors.Is(err, ErrNoDensity) {
		return nil, fmt.Errorf("%w: its loop gain is %.3f, and must be below 1", err, max(m.LoopGain(), 1))
	}
	if err != nil {
		return nil, err
	}
	b := newBatch(m, 1)
	for i, v := range m.visible {
		copy(b.visible[i].x, v.bias.values)
	}
	b.sendUp()
	for unit, gamma := range m.hidden.sd.values {
		n.g = append(n.g, float64(b.y[unit])/float64(gamma))
	}
	return n, nil
}

func (m *Model) precision() (*normal, error) {
	v := m.visible[0]
	if c, ok := v.coupling.(*bilinear); ok && c.R == 1 && len(m.visible) == 1 && v.uniform && m.hidden.uniform {
		return kroneckerPrecision(c, float64(v.sd.values[0])*float64(m.hidden.sd.values[0]))
	}
	return m.densePrecision()
}

// kroneckerPrecision needs only the eigenvalues a of UUᵀ and b of VVᵀ: along their
// eigenvectors G is 1 − aₖbₗ/(σγ)².
func kroneckerPrecision(c *bilinear, noise float64) (*normal, error) {
	axes := func(factor []float32, cols int) ([]float64, *mat.Dense) {
		W := toDense(factor, cols)
		var gram mat.Dense
		gram.Mul(W, W.T())
		return eigen(&gram)
	}
	a, left := axes(c.U.values, c.I)
	b, right := axes(c.V.values, c.J)
	precision := func(k, l int) float64 { return 1 - a[k]*b[l]/(noise*noise) }
	if !(precision(c.K-1, c.L-1) > 0) {
		return nil, ErrNoDensity
	}
	power := func(exponent float64) func([]float64) []float64 {
		return func(v []float64) []float64 {
			var turned, back mat.Dense
			turned.Product(left.T(), mat.NewDense(c.K, c.L, v), right)
			turned.Apply(func(k, l int, y float64) float64 { return y * math.Pow(precision(k, l), exponent) }, &turned)
			back.Product(left, &turned, right.T())
			return back.RawMatrix().Data
		}
	}
	n := &normal{solve: power(-1), correlate: power(-0.5)}
	for k := range c.K {
		for l := range c.L {
			n.logDet += math.Log(precision(k, l))
		}
	}
	return n, nil
}

// densePrecision reads G off the trip down and up, a unit at a time, and factorises it.
func (m *Model) densePrecision() (*normal, error) {
	units := m.hidden.size
	if units > mostFactorised {
		return nil, fmt.Errorf("with several terms or layers, or learned variances, the exact distribution takes at most %d hidden "+
			"units, and this model has %d",
			mostFactorised, units)
	}
	G, trip := mat.NewSymDense(units, nil), m.roundTrip()
	one, column := make([]float64, units), make([]float64, units)
	for unit := range units {
		clear(one)
		one[unit] = 1
		trip(column, one)
		for other := unit; other < units; other++ {
			G.SetSym(unit, other, one[other]-column[other])
		}
	}
	var cholesky mat.Cholesky
	if !cholesky.Factorize(G) {
		return nil, ErrNoDensity
	}
	// Both solvers give their answer even where they warn that G is ill-conditioned.
	return &normal{
		logDet: cholesky.LogDet(),
		solve: func(v []float64) []float64 {
			var out mat.VecDense
			_ = cholesky.SolveVecTo(&out, mat.NewVecDense(units, v))
			return out.RawVector().Data
		},
		correlate: func(v []float64) []float64 {
			var out mat.VecDense
			_ = out.SolveVec(cholesky.RawU(), mat.NewVecDense(units, v))
			return out.RawVector().Data
		},
	}, nil
}

// integrate returns log Z of a linear model.
func (m *Model) integrate() (partition, error) {
	n, err := m.normal()
	if err != nil {
		return partition{}, err
	}
	logZ := (floats.Dot(n.g, n.solve(n.g)) - n.logDet) / 2
	for _, v := range m.visible {
		logZ += float64(kernel.Dot(v.bar(make([]float32, v.size), v.bias.values), v.bias.values))/2 + v.units.logConstant(v.layer)
	}
	return partition{logZ: logZ}, nil
}

// drawHidden returns exact draws of a linear model's hidden layer.
func (m *Model) drawHidden(count int, rng *rand.Rand) ([]float32, error) {
	n, err := m.normal()
	if err != nil {
		return nil, err
	}
	mean, noise := n.solve(n.g), make([]float64, m.hidden.size)
	draws := make([]float32, 0, count*m.hidden.size)
	for range count {
		for unit := range noise {
			noise[unit] = rng.NormFloat64()
		}
		for unit, y := range n.correlate(noise) {
			draws = append(draws, float32(mean[unit]+y)*m.hidden.sd.values[unit])
		}
	}
	return draws, nil
}
