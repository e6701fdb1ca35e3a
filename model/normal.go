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
	n.g = m.drive()
	return n, nil
}

// drive returns g.
func (m *Model) drive() (g []float64) {
	b := newBatch(m, 1)
	for i, v := range m.visible {
		copy(b.visible[i].x, v.bias.values)
	}
	b.sendUp()
	for unit, gamma := range m.hidden.sd.values {
		g = append(g, float64(b.y[unit])/float64(gamma))
	}
	return g
}

func (m *Model) precision() (*normal, error) {
	c := m.kronecker()
	if c == nil {
		return m.densePrecision()
	}
	g, err := m.kroneckerPrecision(c)
	if err != nil {
		return nil, err
	}
	n := &normal{solve: g.power(-1), correlate: g.power(-0.5)}
	for k := range c.K {
		for l := range c.L {
			n.logDet += math.Log(g.at(k, l))
		}
	}
	return n, nil
}

// kronecker returns a linear model's coupling if M is a multiple of U⊗V, and otherwise nil.
func (m *Model) kronecker() *bilinear {
	v := m.visible[0]
	if c, ok := v.coupling.(*bilinear); ok && c.R == 1 && len(m.visible) == 1 && v.uniform && m.hidden.uniform {
		return c
	}
	return nil
}

// kroneckerPrecision needs only the eigenvalues a of UUᵀ and b of VVᵀ: along their
// eigenvectors G is 1 − aₖbₗ/(σγ)².
type kroneckerPrecision struct {
	left, right gramAxes
	variance    float64 // (σγ)²
}

// gramAxes are the eigenvalues, ascending, and the eigenvectors of a factor times its transpose.
type gramAxes struct {
	values  []float64
	vectors *mat.Dense
}

func (m *Model) kroneckerPrecision(c *bilinear) (kroneckerPrecision, error) {
	axes := func(factor []float32, cols int) (a gramAxes) {
		W := toDense(factor, cols)
		var gram mat.Dense
		gram.Mul(W, W.T())
		a.values, a.vectors = eigen(&gram)
		return a
	}
	noise := float64(m.visible[0].sd.values[0]) * float64(m.hidden.sd.values[0])
	g := kroneckerPrecision{axes(c.U.values, c.I), axes(c.V.values, c.J), noise * noise}
	if !(g.at(c.K-1, c.L-1) > 0) {
		return g, ErrNoDensity
	}
	return g, nil
}

func (g kroneckerPrecision) at(k, l int) float64 {
	return 1 - g.left.values[k]*g.right.values[l]/g.variance
}

// power returns the product with a power of G.
func (g kroneckerPrecision) power(exponent float64) func([]float64) []float64 {
	left, right := g.left.vectors, g.right.vectors
	return func(v []float64) []float64 {
		var turned, back mat.Dense
		turned.Product(left.T(), mat.NewDense(len(g.left.values), len(g.right.values), v), right)
		turned.Apply(func(k, l int, y float64) float64 { return y * math.Pow(g.at(k, l), exponent) }, &turned)
		back.Product(left, &turned, right.T())
		return back.RawMatrix().Data
	}
}

// unitsAtOnce is how many hidden units take a trip down together.
const unitsAtOnce = 16

// precisionMatrix reads G off each unit's trip down and up.
func (m *Model) precisionMatrix() kernel.Matrix {
	units := m.hidden.size
	G, b := stack(make([]float32, units*units), units), newBatch(m, min(units, unitsAtOnce))
	for first := 0; first < units; first += b.capacity {
		b.use(min(b.capacity, units-first))
		rows := G.Data[first*units:][:b.n*units]
		for slot := range b.n {
			rows[slot*units+first+slot] = 1
		}
		copy(b.y, rows)
		b.roundTrip()
		kernel.AddScaled(rows, -1, b.y)
	}
	return G
}

func (m *Model) densePrecision() (*normal, error) {
	units := m.hidden.size
	if units > mostFactorised {
		return nil, fmt.Errorf("with several terms or layers, or learned variances, the exact distribution takes at most %d hidden "+
			"units, and this model has %d",
			mostFactorised, units)
	}
	G := mat.NewSymDense(units, toDense(m.precisionMatrix().Data, units).RawMatrix().Data)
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
