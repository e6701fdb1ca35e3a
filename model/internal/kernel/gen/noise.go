package main

import "math"

// These routines follow the portable ones in the kernel package's noise.go, which explains them.
var noiseRoutines = []routine{
	{"simdBernoulli", "(dst, p []float32, counter, key uint32)", func(g *gen) {
		source := g.newSource()
		g.elementwise([]string{"p"}, 2, func(v []vec) {
			p, u := v[0], v[1]
			g.draw(source, u, v[2])
			g.shift(right, u, u, 8)
			g.apply(intToFloat, u, u)
			g.op(mul, p, p, float(1<<24))
			g.op(less, p, u, p)
			g.op(and, p, p, float(1))
		})
	}},
	{"simdGaussian", "(dst, sd []float32, counter, key uint32)", gaussian},
}

type source struct{ counter, key vec }

func (g *gen) newSource() source {
	s := source{g.spread("counter"), g.spread("key")}
	g.scope(func() {
		lane := g.vec()
		g.laneNumbers(lane)
		g.op(addInt, s.counter, s.counter, lane)
	})
	return s
}

// draw fills x with the next random words.
func (g *gen) draw(s source, x, temp vec) {
	stir := func(by int) {
		g.shift(right, temp, x, by)
		g.op(xor, x, x, temp)
	}
	g.out.together(func() { // the slots share the counter
		g.move(x, s.counter)
		g.op(addInt, s.counter, s.counter, integer(uint32(g.lanes())))
	})
	stir(17)
	g.op(mulInt, x, x, integer(0xed5ad4bb))
	g.op(xor, x, x, s.key)
	stir(11)
	g.op(mulInt, x, x, integer(0xac4c1b51))
	stir(15)
	g.op(mulInt, x, x, integer(0x31848bab))
	stir(14)
}

// gaussian takes an even number of floats. Pair i goes to place i of each half.
func gaussian(g *gen) {
	n, dst, sd, dstHalf, sdHalf := g.arg("dst_len"), g.arg("dst"), g.arg("sd"), g.reg(), g.reg()
	g.shiftInt(n, -1)
	g.address(dstHalf, indexed(dst, n, 4))
	g.address(sdHalf, indexed(sd, n, 4))
	source := g.newSource()

	// Both are polynomials in t², for the angle π·t with |t| < ½.
	cosine := fit(func(tt float64) float64 { return math.Cos(math.Pi * math.Sqrt(tt)) }, 0, 0.25, 3)
	sineOverT := fit(func(tt float64) float64 { return math.Sin(math.Pi*math.Sqrt(tt)) / math.Sqrt(tt) }, 0, 0.25, 3)

	g.sweep(n, []reg{dst, sd, dstHalf, sdHalf}, g.slots(4), func(s slot) {
		word, radius, x, y := s.v[0], s.v[1], s.v[2], s.v[3]
		g.draw(source, word, x)

		g.shift(right, x, word, 9) // 1+u has the top 20 bits and a half for its mantissa
		g.op(and, x, x, integer(0x7ffff8))
		g.op(or, x, x, float(1+0.5/(1<<20)))
		g.op(sub, x, x, float(1))
		g.log(radius, x, y, -2, 5)
		g.apply(squareRoot, radius, radius)

		g.shift(left, y, word, 31) // turning half a circle negates both coordinates
		g.shift(left, x, word, 11)
		g.op(and, x, x, integer(0x7ff000))
		g.op(or, x, x, float(1+0.5/(1<<11)))
		g.op(sub, x, x, float(1.5))
		g.op(xor, radius, radius, y)

		square := word
		g.op(mul, square, x, x)
		g.polynomial(y, square, sineOverT)
		g.op(mul, y, y, x)
		g.polynomial(x, square, cosine)

		addTo := func(dst, sd reg, unit vec) {
			g.load(word, s.of(sd))
			g.op(mul, unit, unit, word)
			g.load(word, s.of(dst))
			g.op(mulAdd, word, unit, radius)
			g.store(s.of(dst), word)
		}
		addTo(dst, sd, x)
		addTo(dstHalf, sdHalf, y)
	})
}
