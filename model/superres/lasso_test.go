package superres

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"kronoscope/model/internal/kernel"
)

// alike returns unit rows that lean the same way, as features do.
func alike(rows, cols int, rng *rand.Rand) kernel.Matrix {
	m := newMatrix(rows, cols)
	for i := range rows {
		for j := range cols {
			m.Row(i)[j] = float32(rng.NormFloat64() / float64(1+j))
		}
		kernel.Scale(m.Row(i), 1/kernel.Norm(m.Row(i)), m.Row(i))
	}
	return m
}

func asDense(m kernel.Matrix) *mat.Dense {
	d := mat.NewDense(m.Rows, m.Cols, nil)
	d.Apply(func(i, j int, _ float64) float64 { return float64(m.Row(i)[j]) }, d)
	return d
}

// A code is the best if each of its atoms has a correlation of λ·sign with what
// is left, and no other atom has more.
func TestCodesMeetTheConditionsOfTheLasso(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	atoms, X := alike(90, 20, rng), alike(70, 20, rng)
	copy(atoms.Row(1), atoms.Row(0))
	clear(atoms.Row(2))
	clear(X.Row(5))
	D, signals := asDense(atoms), asDense(X)
	for _, lambda := range []float64{0.01, 0.1, 2} {
		coded := 0
		newLasso(atoms, float32(lambda)).encode(X, func(row int, c *code) {
			coded++
			alpha := mat.NewVecDense(atoms.Rows, nil)
			for i, atom := range c.atoms[:c.n] {
				alpha.SetVec(int(atom), float64(c.weights[i]))
			}
			var left, correlations mat.VecDense
			left.MulVec(D.T(), alpha)
			left.SubVec(signals.RowView(row), &left)
			correlations.MulVec(D, &left)
			for k := range atoms.Rows {
				got, weight := correlations.AtVec(k), alpha.AtVec(k)
				if math.Abs(got) > lambda+2*slack || weight != 0 && math.Abs(got-math.Copysign(lambda, weight)) > slack {
					t.Fatalf("λ = %v, row %d: atom %d has weight %v and correlation %v", lambda, row, k, weight, got)
				}
			}
		})
		if coded != X.Rows {
			t.Errorf("%d rows of %d were coded", coded, X.Rows)
		}
	}
}
