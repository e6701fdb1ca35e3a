package main

import "math"

// fit returns the coefficients, lowest first, of the polynomial that meets f at the Chebyshev
// nodes of [low, high]. It is close to the best of its degree.
func fit(f func(float64) float64, low, high float64, degree int) []float64 {
	x, c := make([]float64, degree+1), make([]float64, degree+1)
	for i := range x {
		x[i] = (low+high)/2 + (high-low)/2*math.Cos(math.Pi*(float64(i)+0.5)/float64(degree+1))
		c[i] = f(x[i])
	}
	for k := range degree { // Newton's divided differences
		for i := degree; i > k; i-- {
			c[i] = (c[i] - c[i-1]) / (x[i] - x[i-k-1])
		}
	}
	for k := degree - 1; k >= 0; k-- { // multiplied out
		for i := k; i < degree; i++ {
			c[i] -= x[k] * c[i+1]
		}
	}
	return c
}

func (g *gen) polynomial(dst, x vec, coefficients []float64) {
	g.move(dst, float(coefficients[len(coefficients)-1]))
	for i := len(coefficients) - 2; i >= 0; i-- {
		g.horner(dst, x, float(coefficients[i]))
	}
}

// exp replaces x, within ±87, by 2ᵏ·exp(x − k·ln 2).
func (g *gen) exp(x, k, p vec) {
	const (
		// Adding this rounds to an integer, and leaves it in the low bits as a biased exponent.
		rounder = 3<<22 + 127
		// The leading bits of ln 2, whose product with k is exact.
		ln2High = 355.0 / 512
	)
	g.move(k, float(rounder))
	g.op(mulAdd, k, x, float(math.Log2E))
	g.op(sub, p, k, float(rounder))
	g.op(mulAdd, x, p, float(-ln2High))
	g.op(mulAdd, x, p, float(ln2High-math.Ln2))
	slope := fit(func(r float64) float64 { return math.Expm1(r) / r }, -math.Ln2/2, math.Ln2/2, 5)
	g.polynomial(p, x, append([]float64{1}, slope...))
	g.shift(left, k, k, 23)
	g.op(mul, x, p, k)
}

// log sets dst = scale·ln x, with x = 2ᵏ·(1+f) and 1+f between √½ and √2. It destroys x. The
// relative error is 2e-5 at degree 5, and falls sixfold with each degree more.
func (g *gen) log(dst, x, k vec, scale float64, degree int) {
	g.op(subInt, x, x, float(math.Sqrt2/2))
	g.shift(rightSigned, k, x, 23)
	g.op(and, x, x, integer(1<<23-1))
	g.op(addInt, x, x, float(math.Sqrt2/2))
	g.op(sub, x, x, float(1))
	g.apply(intToFloat, k, k)
	g.polynomial(dst, x, fit(func(f float64) float64 { return scale * math.Log1p(f) / f }, math.Sqrt2/2-1, math.Sqrt2-1, degree))
	g.op(mul, dst, dst, x)
	g.op(mulAdd, dst, k, float(scale*math.Ln2))
}
