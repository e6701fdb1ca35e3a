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
	{"simdSoftplus", "(dst, x []float32, low, high float32) (result float32)", softplus},
	{"simdSoftplusFactored", "(dst, a, b []float32) (result float32)", softplusFactored},
}

// logProduct is Σ ln d for factors d ≥ 1, kept in each lane as mantissa·2^exponent.
type logProduct struct{ mantissa, exponent vec }

// include multiplies p by d, which it destroys.
func (g *gen) include(p logProduct, d vec) {
	g.out.together(func() { // slots may share p
		g.op(mul, d, d, p.mantissa)
		g.op(and, p.mantissa, d, integer(1<<23-1))
		g.op(or, p.mantissa, p.mantissa, float(1))
		g.op(subInt, d, d, float(1))
		g.shift(right, d, d, 23)
		g.op(addInt, p.exponent, p.exponent, d)
	})
}

// addLog adds p's logarithm to total, and destroys p.
func (g *gen) addLog(total vec, p logProduct, temp vec) {
	g.apply(intToFloat, p.exponent, p.exponent)
	g.op(mulAdd, total, p.exponent, float(math.Ln2))
	g.log(temp, p.mantissa, p.exponent, 1, 8)
	g.op(add, total, total, temp)
}

// softplus uses softplus(x) = ln(1+exp(min(x, high))) + max(x−high, 0). Each lane of the last
// vector that lies past the end adds softplus(0).
func softplus(g *gen) {
	n, dst, x := g.arg("dst_len"), g.arg("dst"), g.arg("x")
	low, high, total, product := g.spread("low"), g.spread("high"), g.hold(float(0)), logProduct{g.hold(float(1)), g.hold(integer(0))}
	g.sweep(n, []reg{dst, x}, g.slots(3), func(s slot) {
		e, d := s.v[0], s.v[1]
		g.load(d, s.of(x))
		g.op(maximum, d, low, d)
		g.op(minimum, e, high, d)
		g.op(sub, d, d, e)
		g.op(add, total, total, d)
		g.exp(e, d, s.v[2])
		g.op(add, d, e, float(1))
		g.op(div, e, e, d)
		g.store(s.of(dst), e)
		g.include(product, d)
	})
	g.addLog(total, product, low)
	g.fold(add, total, low)
	g.storeFirst(g.args["result"], total)
}

func softplusFactored(g *gen) {
	n, dst, a, b := g.arg("dst_len"), g.arg("dst"), g.arg("a"), g.arg("b")
	// Each slot has a mantissa of its own, since one for all would hold up the divisions.
	one, exponent, slots := g.hold(float(1)), g.hold(integer(0)), g.slots(3)
	for _, s := range slots {
		g.move(s.v[2], one)
	}
	g.sweep(n, []reg{dst, a, b}, slots, func(s slot) {
		e, d := s.v[0], s.v[1]
		g.load(e, s.of(a))
		g.load(d, s.of(b))
		g.op(mul, e, e, d)
		g.op(add, d, e, one)
		g.op(div, e, e, d)
		g.store(s.of(dst), e)
		g.include(logProduct{s.v[2], exponent}, d)
	})
	total := slots[0].v[0]
	g.move(total, float(0))
	g.addLog(total, logProduct{g.gather(mul, slots, 2), exponent}, one)
	g.fold(add, total, one)
	g.storeFirst(g.args["result"], total)
}
