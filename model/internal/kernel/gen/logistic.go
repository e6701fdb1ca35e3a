package main

import "math"

var logisticRoutines = []routine{
	{"simdExp", "(dst, x []float32, low, high float32)", func(g *gen) {
		low, high := g.spread("low"), g.spread("high")
		g.elementwise([]string{"x"}, 2, func(v []vec) {
			g.op(maximum, v[0], low, v[0])
			g.op(minimum, v[0], high, v[0])
			g.exp(v[0], v[1], v[2])
		})
	}},
	{"simdSigmoid", "(dst, x []float32, low, high float32)", func(g *gen) {
		low, high := g.spread("low"), g.spread("high")
		g.elementwise([]string{"x"}, 2, func(v []vec) {
			g.op(maximum, v[0], low, v[0])
			g.op(minimum, v[0], high, v[0])
			g.exp(v[0], v[1], v[2])
			g.op(add, v[1], v[0], float(1))
			g.op(div, v[0], v[0], v[1])
		})
	}},
	{"simdSoftplus", "(dst, x []float32, low, high float32) (result float32)", func(g *gen) {
		dst := g.arg("dst")
		g.softplus([]reg{dst}, func(s slot, e, d vec) {
			g.op(div, e, e, d)
			g.store(s.of(dst), e)
		})
	}},
	{"simdSoftplusSplit", "(on, off, x []float32, low, high float32) (result float32)", func(g *gen) {
		on, off := g.arg("on"), g.arg("off")
		g.softplus([]reg{on, off}, func(s slot, e, d vec) {
			inverse := s.v[2]
			g.move(inverse, float(1))
			g.op(div, inverse, inverse, d)
			g.op(mul, e, e, inverse)
			g.store(s.of(on), e)
			g.store(s.of(off), inverse)
		})
	}},
}

// logProduct is Σ ln d for positive factors d, kept in each lane as mantissa·2^exponent.
// The exponent is an integer, or under AVX-512 a whole float.
type logProduct struct{ mantissa, exponent vec }

// include multiplies p by d, which it destroys.
func (g *gen) include(p logProduct, d vec) {
	g.out.together(func() { // slots may share p
		g.op(mul, d, d, p.mantissa)
		if g.wide != nil {
			g.wide.splitFloat(p.mantissa, d, d)
			g.op(add, p.exponent, p.exponent, d)
			return
		}
		g.op(and, p.mantissa, d, integer(1<<23-1))
		g.op(or, p.mantissa, p.mantissa, float(1))
		g.op(subInt, d, d, float(1))
		g.shift(rightSigned, d, d, 23)
		g.op(addInt, p.exponent, p.exponent, d)
	})
}

// addLog adds p's logarithm to total, and destroys p.
func (g *gen) addLog(total vec, p logProduct, temp vec) {
	if g.wide == nil {
		g.apply(intToFloat, p.exponent, p.exponent)
	}
	g.op(mulAdd, total, p.exponent, float(math.Ln2))
	g.log(temp, p.mantissa, p.exponent, 1, 8)
	g.op(add, total, total, temp)
}

// softplus uses softplus(x) = ln(1+exp(min(x, high))) + max(x−high, 0). Each lane of the last
// vector that lies past the end adds softplus(0). write is given e = exp(x), which it may destroy,
// and d = 1+e.
func (g *gen) softplus(outputs []reg, write func(s slot, e, d vec)) {
	n, x := g.arg("x_len"), g.arg("x")
	low, high, total, product := g.spread("low"), g.spread("high"), g.hold(float(0)), logProduct{g.hold(float(1)), g.hold(integer(0))}
	g.sweep(n, append(outputs, x), g.slotsUpTo(manySlots, 3), func(s slot) {
		e, d := s.v[0], s.v[1]
		g.load(d, s.of(x))
		g.op(maximum, d, low, d)
		g.op(minimum, e, high, d)
		g.op(sub, d, d, e)
		g.op(add, total, total, d)
		g.exp(e, d, s.v[2])
		g.op(add, d, e, float(1))
		write(s, e, d)
		g.include(product, d)
	})
	g.addLog(total, product, low)
	g.fold(add, total, low)
	g.storeFirst(g.args["result"], total)
}
