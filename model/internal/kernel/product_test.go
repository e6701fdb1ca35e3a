package kernel

import (
	"math"
	"slices"
	"testing"
)

// size favours small sizes and those around the kernels' tile and block boundaries.
func (t *trial) size(most int) int {
	edges := []int{0, 1, 8, 15, 16, 28, 32, 64, 96, 128, 225, 256}
	if t.IntN(3) == 0 {
		return min(most, max(0, edges[t.IntN(len(edges))]+t.IntN(3)-1))
	}
	return 1 + t.IntN(1+t.IntN(most))
}

// left returns a left operand: row-major, transposed or with both steps odd.
func (t *trial) left(rows, cols int, draw func() float32) Matrix {
	switch t.IntN(5) {
	case 0:
		return t.strided(rows, cols, 3, draw)
	case 1, 2:
		return t.matrix(cols, rows, draw).T()
	}
	return t.matrix(rows, cols, draw)
}

// expect checks that operation sets c, or if keep adds to it, the sum of the terms in float64,
// and leaves the gaps between c's rows alone.
func (t *trial) expect(c Matrix, keep bool, terms int, term func(i, j, k int) (a, b float32), operation func()) {
	t.Helper()
	before := slices.Clone(c.Data)
	operation()
	for at, old := range before {
		want, scale := float64(old), 1.0
		if i, j := at/c.RowStep, at%c.RowStep; j < c.Cols {
			want *= float64(bit(keep))
			for k := range terms {
				a, b := term(i, j, k)
				want += float64(a) * float64(b)
				scale += math.Abs(float64(a * b))
			}
		}
		if !near(c.Data[at], want, 2e-6*scale) {
			t.Fatalf("%d×%d with step %d and %d terms: element %d is %g, want %g", c.Rows, c.Cols, c.RowStep, terms, at, c.Data[at], want)
		}
	}
}

func (t *trial) expectProduct(c, a, b Matrix, keep bool, multiply func(c, a, b Matrix)) {
	t.Helper()
	t.expect(c, keep, a.Cols, func(i, j, k int) (float32, float32) {
		return *a.from(i%a.Rows, k), *b.from(i/a.Rows*a.Cols+k, j)
	}, func() { multiply(c, a, b) })
}

func TestEveryTile(t *testing.T) {
	trials(t, 17*66, func(t *trial, seed int) {
		rows, cols, depth := 1+seed%17, 1+seed/17, 1+t.IntN(4)
		c, a, b := t.matrix(rows, cols, t.normal), t.left(rows, depth, t.normal), t.matrix(depth, cols, t.normal)
		t.expectProduct(c, a, b, true, MulAdd)
		t.expectProduct(c, a, b, false, Mul)
	})
}

func TestSpareCapacityNeverReachesAProduct(t *testing.T) {
	trials(t, 400, func(t *trial, seed int) {
		rows, cols, depth, stacks := 1+t.IntN(22), 1+seed/5, 1+t.IntN(9), 1+seed%5
		c, a, b := t.matrix(stacks*rows, cols, t.normal), t.left(rows, depth, t.normal), t.matrix(stacks*depth, cols, t.normal)
		t.expectProduct(c, a, t.withSlack(b, t.IntN(Slack+1)), false, MulEach)
	})
}

// withSlack copies m to memory with so much spare capacity, which holds NaN.
func (t *trial) withSlack(m Matrix, slack int) Matrix {
	room := t.floats(len(m.Data)+slack, func() float32 { return nan })
	m.Data = room[:copy(room, m.Data)]
	return m
}

// Which way a product takes depends on its neighbours and on spare capacity, and must not show.
func TestAMatrixGetsTheSameBitsInAStackAsAlone(t *testing.T) {
	trials(t, 15*34, func(t *trial, seed int) {
		rows, cols, depth, stacks := 1+seed%15, 1+seed/15, 1+t.IntN(9), 2+t.IntN(4)
		c, a, b := t.matrix(stacks*rows, cols, t.normal), t.left(rows, depth, t.normal), t.matrix(stacks*depth, cols, t.normal)
		MulEach(c, a, t.withSlack(b, t.IntN(2)*Slack))
		alone := t.matrix(rows, cols, t.normal)
		for s := range stacks {
			Mul(alone, a, b.Slice(s*depth, (s+1)*depth))
			t.expectSame(c.Slice(s*rows, (s+1)*rows), alone)
		}
	})
}

func TestSpareCapacityLeavesTheBitsOfPairsAlone(t *testing.T) {
	trials(t, 11*34, func(t *trial, seed int) {
		rows, cols, depth, stacks := 1+seed%11, 1+t.IntN(9), 1+seed/11, 1+t.IntN(4)
		tight, a, b := t.matrix(rows, cols, t.normal), t.matrix(stacks*rows, depth, t.normal), t.matrix(stacks*cols, depth, t.normal)
		roomy := t.withSlack(tight, 0)
		MulAddPairs(tight, a, b)
		MulAddPairs(roomy, t.withSlack(a, t.IntN(Slack+1)), b)
		t.expectSame(roomy, tight)
	})
}

func (t *trial) expectSame(got, want Matrix) {
	t.Helper()
	for i := range want.Rows {
		if !slices.Equal(got.Row(i), want.Row(i)) {
			t.Fatalf("row %d of %d is %v, want %v", i, want.Rows, got.Row(i), want.Row(i))
		}
	}
}

func TestMulAcrossBlocks(t *testing.T) {
	trials(t, 60, func(t *trial, seed int) {
		rows, cols, depth := t.size(130), t.size(130), t.size(300)
		c, a, b := t.matrix(rows, cols, t.normal), t.left(rows, depth, t.normal), t.matrix(depth, cols, t.normal)
		t.expectProduct(c, a, b, seed%2 == 1, []func(c, a, b Matrix){Mul, MulAdd}[seed%2])
	})
}

func TestMulAddOfOneRow(t *testing.T) {
	trials(t, markBits+2, func(t *trial, depth int) {
		cols := 65 + t.IntN(300)
		t.expectProduct(t.matrix(1, cols, t.normal), t.left(1, depth, t.normal), t.matrix(depth, cols, t.normal), true, MulAdd)
	})
}

func TestMulEach(t *testing.T) {
	trials(t, 200, func(t *trial, _ int) {
		n, rows, cols, depth := t.IntN(5), t.size(30), t.size(80), t.size(33)
		c, a, b := t.matrix(n*rows, cols, t.normal), t.left(rows, depth, t.normal), t.matrix(n*depth, cols, t.normal)
		t.expectProduct(c, a, b, false, MulEach)
	})
}

func TestMulAddPairs(t *testing.T) {
	trials(t, 400, func(t *trial, _ int) {
		n, rows, cols, depth := t.IntN(5), t.size(17), t.size(17), t.size(70)
		c, a, b := t.matrix(rows, cols, t.normal), t.matrix(n*rows, depth, t.normal), t.matrix(n*cols, depth, t.normal)
		t.expect(c, true, n*depth, func(i, j, k int) (float32, float32) {
			return *a.from(k/depth*rows+i, k%depth), *b.from(k/depth*cols+j, k%depth)
		}, func() { MulAddPairs(c, a, b) })
	})
}

func TestMulAddSparse(t *testing.T) {
	trials(t, 260, func(t *trial, seed int) {
		rows, cols, depth := t.size(20), 1+seed, t.size(200)
		if seed%20 == 1 { // as for a gradient
			rows, depth = rows+2*sparseRows, t.size(markBits+1)
		}
		density := []float64{0, 0.02, 0.2, 0.2, 0.45, 1}[t.IntN(6)]
		a := t.left(rows, depth, func() float32 { return t.normal() * float32(bit(t.Float64() < density)) })
		t.expectProduct(t.matrix(rows, cols, t.normal), a, t.matrix(depth, cols, t.normal), true, MulAddSparse)
	})
}

// A diverged model is recognised by its NaNs, so a product must not drop one.
func TestProductsPassOnNaN(t *testing.T) {
	trials(t, 60, func(t *trial, seed int) {
		a, b := t.left(9, 70, func() float32 { return 0 }), t.matrix(70, 70, t.normal)
		*a.from(t.IntN(9), t.IntN(70)) = []float32{nan, infinity}[seed%2]
		t.expectProduct(t.matrix(9, 70, t.normal), a, b, true, MulAdd)
		t.expectProduct(t.matrix(9, 70, t.normal), a, b, true, MulAddSparse)
	})
}

func TestMisfitsPanic(t *testing.T) {
	square := func() Matrix { return Dense(4, 4, make([]float32, 16)) }
	short := Matrix{4, 4, 4, 1, make([]float32, 15)}
	misfits := map[string]func(){
		"depth":        func() { Mul(square(), square(), square().Slice(0, 3)) },
		"short data":   func() { MulAdd(square(), short, square()) },
		"transposed b": func() { MulAddSparse(square(), square(), square().T()) },
		"ragged stack": func() { MulEach(square(), square().Slice(0, 3), square()) },
		"ragged pairs": func() { MulAddPairs(square(), square(), square().Slice(0, 3)) },
		"lengths":      func() { Add(square().Data, square().Data, short.Data) },
	}
	for name, misfit := range misfits {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			misfit()
		})
	}
}
