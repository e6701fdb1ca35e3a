package main

import (
	"math"
	"slices"
)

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
	{"simdLogistic", "(low, high, lowX, highX *float32, pairs int, counter, key uint32)", logistic},
	{"simdGaussian", "(cos, sin, cosSD, sinSD *float32, pairs, rows, rowStep int, counter, rowWords, key uint32)", gaussian},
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
	g.out.together(func() { // the slots share the counter
		g.move(x, s.counter)
		g.op(addInt, s.counter, s.counter, integer(uint32(g.lanes())))
	})
	g.hash(x, s.key, temp)
}

// hash turns counters into random words.
func (g *gen) hash(x, key, temp vec) {
	stir := func(by int) {
		g.shift(right, temp, x, by)
		g.op(xor, x, x, temp)
	}
	stir(17)
	g.op(mulInt, x, x, integer(0xed5ad4bb))
	g.op(xor, x, x, key)
	stir(11)
	g.op(mulInt, x, x, integer(0xac4c1b51))
	stir(15)
	g.op(mulInt, x, x, integer(0x31848bab))
	stir(14)
}

// logistic draws with no division: u < sigmoid(x) where u·(1 + exp(−x)) < 1. The exponential is good to one part in 10,000.
func logistic(g *gen) {
	const rounder, limit = 3 << 22, 20 // adding the first rounds to an integer, and leaves it in the low bits
	power := fit(math.Exp2, -0.5, 0.5, 3)
	source, pointers := g.newSource(), g.pointers([]string{"low", "high", "lowX", "highX"})
	g.sweep(g.arg("pairs"), pointers, g.slotsUpTo(5, 4), func(s slot) {
		word, x, k, f := s.v[0], s.v[1], s.v[2], s.v[3]
		g.draw(source, word, x)
		for half := range 2 {
			g.load(x, s.of(pointers[2+half]))
			g.op(maximum, x, x, float(-limit))
			g.op(minimum, x, x, float(limit))
			g.op(mul, x, x, float(-math.Log2E))
			g.op(add, k, x, float(rounder))
			g.op(sub, f, k, float(rounder))
			g.op(sub, f, x, f)
			e, u := x, f
			g.polynomial(e, f, power)
			g.shift(left, k, k, 23)
			g.op(addInt, e, e, k)
			if half == 0 {
				g.op(and, u, word, integer(0xffff))
			} else {
				g.shift(right, u, word, 16)
			}
			g.apply(intToFloat, u, u)
			g.op(add, u, u, float(0.5))
			g.op(mulAdd, u, u, e)
			g.op(less, u, u, float(1<<16))
			g.op(and, u, u, float(1))
			g.store(s.of(pointers[half]), u)
		}
	})
}

// gaussian adds the two coordinates of so many pairs to each row of cos and sin. A draw is one long
// chain of instructions, and rows are short, so it works on several rows side by side.
func gaussian(g *gen) {
	source, counter, step := g.newSource(), g.vec(), g.strided("rowStep")
	slots := g.slotsUpTo(5, 4)
	g.tiles(len(slots), func(height int) {
		n, cos, sin := g.arg("pairs"), g.rowsOf("cos", step, height), g.rowsOf("sin", step, height)
		cosSD, sinSD, rowWords := g.arg("cosSD"), g.arg("sinSD"), slots[0].v[1]
		g.move(counter, source.counter)
		g.sweep(n, slices.Concat(cos.starts, sin.starts, []reg{cosSD, sinSD}), slots[:1], func(column slot) {
			g.broadcast(rowWords, g.args["rowWords"])
			g.move(slots[0].v[0], counter)
			for i := 1; i < height; i++ {
				g.op(addInt, slots[i].v[0], slots[i-1].v[0], rowWords)
			}
			g.op(addInt, counter, counter, integer(uint32(g.lanes())))
			row := 0
			g.interleave(slots[:height], func(s slot) {
				spare, radius, x, y := s.v[0], s.v[1], s.v[2], s.v[3]
				g.hash(spare, source.key, x)
				g.boxMuller(radius, x, y, spare)
				addTo := func(dst mem, sd reg, unit vec) {
					dst.partial = column.partial
					g.load(spare, column.of(sd))
					g.op(mul, unit, unit, spare)
					g.load(spare, dst)
					g.op(mulAdd, spare, unit, radius)
					g.store(dst, spare)
				}
				addTo(cos.at(row), cosSD, x)
				addTo(sin.at(row), sinSD, y)
				row++
			})
		})
		g.broadcast(rowWords, g.args["rowWords"])
		for range height {
			g.op(addInt, source.counter, source.counter, rowWords)
		}
		for _, name := range []string{"cos", "sin"} {
			g.loadInt(n, g.args[name])
			g.skipRows(n, step, height)
			g.storeInt(g.args[name], n)
		}
	})
}

// boxMuller turns random words, which it destroys, into a radius and a point (x, y) on the unit circle.
func (g *gen) boxMuller(radius, x, y, word vec) {
	// Both are polynomials in t², for the angle π·t with |t| < ½.
	cosine := fit(func(tt float64) float64 { return math.Cos(math.Pi * math.Sqrt(tt)) }, 0, 0.25, 3)
	sineOverT := fit(func(tt float64) float64 { return math.Sin(math.Pi*math.Sqrt(tt)) / math.Sqrt(tt) }, 0, 0.25, 3)

	g.shift(right, x, word, 9) // 1+u has the top 20 bits and a half for its mantissa
	g.op(and, x, x, integer(0x7ffff8))
	g.op(or, x, x, float(1+0.5/(1<<20)))
	g.op(sub, x, x, float(1))
	g.log(radius, x, y, -2, 5)
	g.apply(squareRoot, radius, radius)

	g.shift(left, x, word, 11)
	g.op(and, x, x, integer(0x7ff000))
	g.op(or, x, x, float(1+0.5/(1<<11)))
	g.op(sub, x, x, float(1.5))
	g.shift(left, word, word, 31) // turning half a circle negates both coordinates
	g.op(xor, radius, radius, word)

	square := word
	g.op(mul, square, x, x)
	g.polynomial(y, square, sineOverT)
	g.op(mul, y, y, x)
	g.polynomial(x, square, cosine)
}
