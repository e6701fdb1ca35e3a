package kernel

import (
	"math"
	"slices"
	"testing"
)

func confined(x float64) float64 { return min(max(x, -FactorLimit), FactorLimit) }
func sigmoid(x float64) float64  { return 1 / (1 + math.Exp(-confined(x))) }
func softplus(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }

// extreme draws ordinary numbers, with awkward ones among them.
func (t *trial) extreme() float32 {
	awkward := []float32{0, 1e-42, 1e-30, 17, 79.9, 88, 104, 1e15, infinity, nan}
	if t.IntN(4) > 0 {
		return 5 * t.normal()
	}
	return awkward[t.IntN(len(awkward))] * float32(1-2*t.IntN(2))
}

func TestElementwise(t *testing.T) {
	operations := []struct {
		name     string
		run      func(dst, a, b []float32)
		want     func(old, a, b float64) float64
		additive bool // terms may cancel, so the error is relative to the inputs
	}{
		{"Add", Add, func(_, a, b float64) float64 { return a + b }, false},
		{"Times", Times, func(_, a, b float64) float64 { return a * b }, false},
		{"TimesAdd", TimesAdd, func(old, a, b float64) float64 { return old + a*b }, true},
		{"Scale", func(dst, a, _ []float32) { Scale(dst, -1.5, a) }, func(_, a, _ float64) float64 { return -1.5 * a }, false},
		{"AddScaled", func(dst, a, _ []float32) { AddScaled(dst, 1.5, a) }, func(old, a, _ float64) float64 { return old + 1.5*a }, true},
		{
			"Accelerate", func(dst, a, b []float32) { Accelerate(dst, a, b, 0.75, 0.5, 0.25) },
			func(v, g, w float64) float64 { return 0.75*v + 0.5*g - 0.25*w }, true,
		},
		{"Exp", func(dst, a, _ []float32) { Exp(dst, a) }, func(_, a, _ float64) float64 { return math.Exp(confined(a)) }, false},
		{"Sigmoid", func(dst, a, _ []float32) { Sigmoid(dst, a) }, func(_, a, _ float64) float64 { return sigmoid(a) }, false},
		{"Softplus", func(dst, a, _ []float32) { Softplus(dst, a) }, func(_, a, _ float64) float64 { return sigmoid(a) }, false},
	}
	denormal := func(x float32) bool { return x != 0 && math.Abs(float64(x)) < leastNormal }
	for _, op := range operations {
		t.Run(op.name, func(t *testing.T) {
			trials(t, 300, func(t *trial, seed int) {
				n := seed / 2
				dst, a, b := t.floats(n, t.extreme), t.floats(n, t.extreme), t.floats(n, t.extreme)
				if seed%2 == 1 {
					dst = a
				}
				old, oldA := slices.Clone(dst), slices.Clone(a)
				op.run(dst, a, b)
				for i, got := range dst {
					o, x, y := float64(old[i]), float64(oldA[i]), float64(b[i])
					want := op.want(o, x, y)
					tolerance := 4e-7*math.Abs(want) + leastNormal
					if op.additive {
						tolerance += 3e-7*(math.Abs(o)+math.Abs(x)) + leastVelocity
					}
					if !near(got, want, tolerance) && !denormal(oldA[i]) && !denormal(b[i]) {
						t.Fatalf("element %d of %d: (%g, %g, %g) gave %g, want %g", i, n, o, x, y, got, want)
					}
				}
			})
		})
	}
}

func TestAddToRowsRoundsTwice(t *testing.T) {
	trials(t, 300, func(t *trial, seed int) {
		rows, cols := seed%4, 1+seed/4
		dst, x, row := t.floats(rows*cols, t.normal), t.floats(rows*cols, t.normal), t.floats(cols, t.normal)
		if seed%3 == 0 {
			dst = x
		}
		old := slices.Clone(x)
		AddToRows(dst, 0.3, x, row)
		for i, got := range dst {
			if want := float32(0.3*old[i]) + row[i%cols]; got != want {
				t.Fatalf("element %d of %d×%d is %g, want %g", i, rows, cols, got, want)
			}
		}
	})
}

func TestWiden(t *testing.T) {
	trials(t, 100, func(t *trial, n int) {
		dst, src, offset := t.floats(n, t.normal), t.bytes(n), t.floats(n, t.normal)
		for i := range src {
			src[i] = uint8(t.Uint32())
		}
		Prefetch(src)
		Widen(dst, src, 1.0/255, offset)
		for i, got := range dst {
			if want := float64(src[i])/255 + float64(offset[i]); !near(got, want, 1e-6) {
				t.Fatalf("element %d of %d is %g, want %g", i, n, got, want)
			}
		}
	})
}

func TestReductions(t *testing.T) {
	trials(t, 150, func(t *trial, n int) {
		a, b := t.floats(n, t.normal), t.floats(n, t.normal)
		if n%5 == 4 {
			a[t.IntN(n)] = []float32{nan, -infinity}[t.IntN(2)]
		}
		var dot, distance, top float64
		for i := range a {
			x, y := float64(a[i]), float64(b[i])
			dot, distance, top = dot+x*y, distance+(x-y)*(x-y), max(top, math.Abs(x))
		}
		tolerance := 2e-6 * float64(n)
		if !near(Dot(a, b), dot, tolerance) || !near(Distance(a, b), distance, tolerance) || !near(MaxAbs(a), top, 0) {
			t.Fatalf("length %d: got %g, %g, %g; want %g, %g, %g", n, Dot(a, b), Distance(a, b), MaxAbs(a), dot, distance, top)
		}
	})
}

func TestSoftplusSums(t *testing.T) {
	trials(t, 300, func(t *trial, seed int) {
		n, reach := seed/3+seed%7/6*4000, []float32{2, FactorLimit, 1e30}[seed%3]
		half := func() float32 { return reach * (t.Float32() - 0.5) }
		a, p, x, s := t.floats(n, half), t.floats(n, half), t.floats(n, half), t.floats(n, half)
		Add(x, a, p)
		var want float64
		for _, v := range x {
			want += softplus(float64(v))
		}
		tolerance := 3e-6*(want+1) + 1e-7*float64(n)
		if got := Softplus(s, x); !near(got, want, tolerance) {
			t.Fatalf("Softplus of %d within ±%g is %g, want %g", n, reach, got, want)
		}
		if got := SoftplusSplit(a, p, x); !near(got, want, tolerance) {
			t.Fatalf("SoftplusSplit of %d within ±%g is %g, want %g", n, reach, got, want)
		}
		for i, v := range x {
			if on, off := sigmoid(float64(v)), sigmoid(-float64(v)); !near(a[i], on, 1e-6*on) || !near(p[i], off, 1e-6*off) {
				t.Fatalf("%g splits into %g and %g, want %g and %g", v, a[i], p[i], on, off)
			}
		}
	})
}

func TestBlendsGiveTheSoftplusAndSigmoidOfASum(t *testing.T) {
	trials(t, 400, func(t *trial, seed int) {
		n, rows, reach := seed/4+seed%7/6*4000, seed%13+1, []float32{2, 30, 1000, 1000}[seed%4]
		drawA, drawP := func() float32 { return reach * (2*t.Float32() - 1) },
			func() float32 { return min(reach, BlendLimit) * (2*t.Float32() - 1) }
		if seed%4 == 3 { // every blend is at the same limit
			drawA, drawP = func() float32 { return reach }, func() float32 { return BlendLimit * float32(seed&4/2-1) }
		}
		A, P := t.floats(n, drawA), t.floats(rows*n, drawP)
		on, off, factors, sums := t.floats(n, t.normal), t.floats(n, t.normal), t.floats(rows*n, t.normal), t.floats(rows, t.normal)
		SoftplusSplit(on, off, A)
		Exp(factors, P)
		LogBlends(sums, on, off, factors)
		for row, got := range sums {
			var want, size float64
			for i, a := range A {
				term := softplus(float64(a)+float64(P[row*n+i])) - softplus(float64(a))
				want, size = want+term, size+math.Abs(term)
			}
			if !near(got, want, 3e-7*(size+float64(n)+16)) {
				t.Fatalf("row %d of %d floats within ±%g sums to %g, want %g", row, n, reach, got, want)
			}
		}

		shares := make([]Share, seed%5)
		for i := range shares {
			shares[i] = Share{t.IntN(rows), -t.Float32()}
		}
		dst, also := t.floats(n, t.normal), t.matrix(rows, n, func() float32 { return 1 })
		BlendShares(dst, also, shares, on, off, Dense(rows, n, factors))
		for i, a := range A {
			sum, byRow := 0.0, make([]float64, rows)
			for _, s := range shares {
				term := float64(s.Weight) * sigmoid(float64(a)+float64(P[s.Row*n+i]))
				sum, byRow[s.Row] = sum+term, byRow[s.Row]+term
			}
			if !near(dst[i], sum, -2e-6*sum+1e-19) {
				t.Fatalf("at %g the shares %v sum to %g, want %g", a, shares, dst[i], sum)
			}
			for row, want := range byRow {
				if got := also.Row(row)[i]; !near(got, 1+want, 2e-6) {
					t.Fatalf("at %g the shares %v leave %g in row %d, want 1 + %g", a, shares, got, row, want)
				}
			}
		}
	})
}

func TestAccelerateReturnsTheSquaredStep(t *testing.T) {
	trials(t, 150, func(t *trial, n int) {
		v := t.floats(n, t.normal)
		got, want := Accelerate(v, t.floats(n, t.normal), t.floats(n, t.normal), 0.9, 0.5, 0.1), 0.0
		for _, step := range v {
			want += float64(step) * float64(step)
		}
		if !near(got, want, 1e-5*want) {
			t.Fatalf("%d values: got %g, want %g", n, got, want)
		}
	})
}

func TestIdleVelocityReachesZero(t *testing.T) {
	trials(t, 1, func(t *trial, _ int) {
		v, zero := t.floats(37, t.normal), make([]float32, 37)
		for range 500 {
			Accelerate(v, zero, zero, 0.9, 1, 1)
		}
		if !slices.Equal(v, zero) {
			t.Fatalf("velocity is still %g", v)
		}
	})
}

var leastDenormal = float32(math.SmallestNonzeroFloat32)

func TestGoKeepsItsDenormals(t *testing.T) {
	trials(t, 1, func(t *trial, _ int) {
		exercise()
		if math.Float32bits(leastDenormal*2) != 2 {
			t.Fatal("a routine left the processor flushing denormals to zero")
		}
	})
}

func TestNothingAllocates(t *testing.T) {
	trials(t, 1, func(t *trial, _ int) {
		allocations := testing.AllocsPerRun(2, func() {
			var x, y [64 * 64]float32 // these would move to the heap if an argument escaped
			var pixels [64 * 64]uint8
			var noise Noise
			a, b := x[:], y[:]
			c, m := Dense(64, 64, a), Dense(64, 64, b)
			b[0] = 1
			Mul(c, m, m)
			MulAdd(c, m.T(), m)
			MulEach(c, m, m)
			MulAddPairs(c, m, m)
			MulAddSparse(c, m, m)
			Widen(a, pixels[:], 1, b)
			Add(a, a, b)
			Times(a, a, b)
			TimesAdd(a, a, b)
			Scale(a, Dot(a, b), b)
			AddScaled(a, Distance(a, b), b)
			Accelerate(a, b, b, MaxAbs(a), Softplus(a, b), SoftplusSplit(a, b, b))
			LogBlends(a[:1], b, b, b)
			BlendShares(a[:64], c.Slice(1, 2), []Share{{0, 1}}, b[:64], b[:64], m.Slice(0, 1))
			Sigmoid(a, b)
			Exp(a, b)
			noise.Seed(1, 2, 3)
			noise.AddGaussian(a[1:], b[1:])
			noise.Bernoulli(a, b)
		})
		if allocations > 0 {
			t.Fatalf("%g allocations", allocations)
		}
	})
}

func TestAdam(t *testing.T) {
	trials(t, 100, func(t *trial, n int) {
		v, squares, gradient, w := t.floats(n, t.normal), t.floats(n, t.Float32), t.floats(n, t.normal), t.floats(n, t.normal)
		oldV, oldSquares := slices.Clone(v), slices.Clone(squares)
		adam := Adam{Share: 0.5, Decay: 0.25, Keep: 0.75, Correction: 2, Floor: 0.125, Momentum: 0.375, Rate: 3}
		sum, wantSum := adam.Accelerate(v, squares, gradient, w), 0.0
		for i := range v {
			g := 0.5*float64(gradient[i]) - 0.25*float64(w[i])
			mean := 0.75*float64(oldSquares[i]) + 0.25*g*g
			want := 0.375*float64(oldV[i]) + 3*g/(math.Sqrt(2*mean)+0.125)
			if wantSum += want * want; !near(squares[i], mean, 1e-6*mean) || !near(v[i], want, 2e-6) {
				t.Fatalf("element %d of %d: got %g and %g, want %g and %g", i, n, v[i], squares[i], want, mean)
			}
		}
		if !near(sum, wantSum, 1e-5*wantSum) {
			t.Fatalf("the %d squares add up to %g, want %g", n, sum, wantSum)
		}
	})
}
