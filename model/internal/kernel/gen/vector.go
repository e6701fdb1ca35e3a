package main

var magnitude = integer(1<<31 - 1)

var vectorRoutines = []routine{
	{"simdAdd", "(dst, a, b []float32)", func(g *gen) {
		g.elementwise([]string{"a", "b"}, 0, func(v []vec) { g.op(add, v[0], v[0], v[1]) })
	}},
	{"simdTimes", "(dst, a, b []float32)", func(g *gen) {
		g.elementwise([]string{"a", "b"}, 0, func(v []vec) { g.op(mul, v[0], v[0], v[1]) })
	}},
	{"simdTimesAdd", "(dst, a, b []float32)", func(g *gen) {
		g.elementwise([]string{"dst", "a", "b"}, 0, func(v []vec) { g.op(mulAdd, v[0], v[1], v[2]) })
	}},
	{"simdScale", "(dst, x []float32, s float32)", func(g *gen) {
		s := g.spread("s")
		g.elementwise([]string{"x"}, 0, func(v []vec) { g.op(mul, v[0], v[0], s) })
	}},
	{"simdAddScaled", "(dst, x []float32, s float32)", func(g *gen) {
		s := g.spread("s")
		g.elementwise([]string{"dst", "x"}, 0, func(v []vec) { g.op(mulAdd, v[0], v[1], s) })
	}},
	{"simdAddToRows", "(dst, x, row *float32, rows, cols int, s float32)", addToRows},
	{"simdAccelerate", "(v, gradient, w []float32, momentum, rate, growth, least float32) (result float32)", accelerate},
	{
		"simdAdam", "(v, squares, gradient, w []float32, share, growth, keep, fresh, correction, floor, momentum, rate float32) (result float32)",
		adam,
	},
	{"simdWiden", "(dst, offset []float32, src []uint8, scale float32)", widen},
	{"simdPrefetch", "(first *uint8, lines int)", func(g *gen) {
		line := g.arg("first")
		g.repeat(g.arg("lines"), func() {
			g.prefetch(at(line, 0))
			g.increase(line, 64)
		})
	}},
	{"simdDot", "(a, b []float32) (result float32)", func(g *gen) {
		g.reduce(add, []string{"a", "b"}, func(total vec, v []vec) { g.op(mulAdd, total, v[0], v[1]) })
	}},
	{"simdDistance", "(a, b []float32) (result float32)", func(g *gen) {
		g.reduce(add, []string{"a", "b"}, func(total vec, v []vec) {
			g.op(sub, v[0], v[0], v[1])
			g.op(mulAdd, total, v[0], v[0])
		})
	}},
	{"simdMaxAbs", "(x []float32) (result float32)", func(g *gen) {
		// Magnitudes order as their bits do, with NaN above all.
		g.reduce(maxInt, []string{"x"}, func(total vec, v []vec) {
			g.op(and, v[0], v[0], magnitude)
			g.op(maxInt, total, total, v[0])
		})
	}},
	{"simdSaturate", "(rounds int)", func(g *gen) {
		// 12 chains fill two pipes of latency 6, and 24 fill Apple's four.
		rounds, v := g.arg("rounds"), g.zeros(1, g.registers(false))[0]
		g.repeat(rounds, func() {
			for i := range 24 {
				g.op(mulAdd, v[2+i%(len(v)/15*12)], v[0], v[1])
			}
		})
	}},
}

func (g *gen) pointers(names []string) []reg {
	all := make([]reg, len(names))
	for i, name := range names {
		all[i] = g.arg(name)
	}
	return all
}

// elementwise loads the inputs into v, which has so many spare registers after them, and stores
// what body leaves in v[0] to dst.
func (g *gen) elementwise(inputs []string, spare int, body func(v []vec)) {
	n, dst, from := g.arg("dst_len"), g.arg("dst"), g.pointers(inputs)
	most := 4
	if spare > 0 {
		most = manySlots
	}
	g.sweep(n, append(from, dst), g.slotsUpTo(most, len(inputs)+spare), func(s slot) {
		for i, p := range from {
			g.load(s.v[i], s.of(p))
		}
		body(s.v)
		g.store(s.of(dst), s.v[0])
	})
}

// reduce returns the totals that body keeps, combined by code. Zeros must not change them.
func (g *gen) reduce(code opcode, inputs []string, body func(total vec, v []vec)) {
	n, from := g.arg(inputs[0]+"_len"), g.pointers(inputs)
	slots := g.slots(1 + len(inputs))
	for _, s := range slots {
		g.op(xor, s.v[0], s.v[0], s.v[0])
	}
	g.sweep(n, from, slots, func(s slot) {
		for i, p := range from {
			g.load(s.v[1+i], s.of(p))
		}
		body(s.v[0], s.v[1:])
	})
	total := g.gather(code, slots, 0)
	g.fold(code, total, slots[0].v[1])
	g.storeFirst(g.args["result"], total)
}

func accelerate(g *gen) {
	momentum, rate, growth, least := g.spread("momentum"), g.spread("rate"), g.spread("growth"), g.spread("least")
	n, velocity, gradient, weights := g.arg("v_len"), g.arg("v"), g.arg("gradient"), g.arg("w")
	slots := g.slots(3)
	for _, s := range slots {
		g.op(xor, s.v[0], s.v[0], s.v[0])
	}
	g.sweep(n, []reg{velocity, gradient, weights}, slots, func(s slot) {
		total, v, temp := s.v[0], s.v[1], s.v[2]
		g.load(v, s.of(velocity))
		g.op(mul, v, v, momentum)
		g.load(temp, s.of(gradient))
		g.op(mulAdd, v, temp, rate)
		g.load(temp, s.of(weights))
		g.op(mulAdd, v, temp, growth)
		g.op(and, temp, v, magnitude)
		g.op(less, temp, temp, least)
		g.op(notAnd, v, temp, v)
		g.op(mulAdd, total, v, v)
		g.store(s.of(velocity), v)
	})
	total := g.gather(add, slots, 0)
	g.fold(add, total, rate)
	g.storeFirst(g.args["result"], total)
}

func adam(g *gen) {
	share, growth, keep, fresh := g.spread("share"), g.spread("growth"), g.spread("keep"), g.spread("fresh")
	correction, floor, momentum, rate := g.spread("correction"), g.spread("floor"), g.spread("momentum"), g.spread("rate")
	n, velocity, squares, gradient, weights := g.arg("v_len"), g.arg("v"), g.arg("squares"), g.arg("gradient"), g.arg("w")
	total := g.hold(float(0))
	g.sweep(n, []reg{velocity, squares, gradient, weights}, g.slots(3), func(s slot) {
		x, mean, temp := s.v[0], s.v[1], s.v[2]
		g.load(x, s.of(gradient))
		g.load(temp, s.of(weights))
		g.op(mul, x, x, share)
		g.op(mulAdd, x, temp, growth)
		g.load(mean, s.of(squares))
		g.op(mul, temp, x, x)
		g.op(mul, mean, mean, keep)
		g.op(mulAdd, mean, temp, fresh)
		g.op(mul, temp, mean, correction)
		g.store(s.of(squares), mean)
		g.apply(squareRoot, temp, temp)
		g.op(add, temp, temp, floor)
		g.op(div, x, x, temp)
		g.load(temp, s.of(velocity))
		g.op(mul, temp, temp, momentum)
		g.op(mulAdd, temp, x, rate)
		g.op(mulAdd, total, temp, temp)
		g.store(s.of(velocity), temp)
	})
	g.fold(add, total, share)
	g.storeFirst(g.args["result"], total)
}

// addToRows takes one row or more. It goes down the columns, so that the row is loaded once, and no
// load waits for a partial store just before it.
func addToRows(g *gen) {
	n, top, topX, row := g.arg("cols"), g.arg("dst"), g.arg("x"), g.arg("row")
	step, scale := g.step("cols"), g.spread("s")
	g.sweepGroups(n, []reg{top, topX, row}, g.slotsUpTo(8, 2), func(group []slot) {
		g.scope(func() {
			dst, x := g.copyOf(top), g.copyOf(topX)
			for _, s := range group {
				g.load(s.v[1], s.of(row))
			}
			g.repeat(g.arg("rows"), func() {
				for _, s := range group {
					g.load(s.v[0], s.of(x))
					g.op(mul, s.v[0], s.v[0], scale)
					g.op(add, s.v[0], s.v[0], s.v[1])
				}
				for _, s := range group {
					g.store(s.of(dst), s.v[0])
				}
				g.advance(dst, step)
				g.advance(x, step)
			})
		})
	})
}

// widen takes a positive multiple of 16 pixels.
func widen(g *gen) {
	n, dst, offset, src := g.arg("dst_len"), g.arg("dst"), g.arg("offset"), g.arg("src")
	scale, pixel, sum := g.spread("scale"), g.vec(), g.vec()
	g.shiftInt(n, -4)
	g.repeat(n, func() {
		for i := 0; i < 16; i += g.lanes() {
			g.loadBytes(pixel, at(src, i))
			g.apply(intToFloat, pixel, pixel)
			g.load(sum, at(offset, 4*i))
			g.op(mulAdd, sum, pixel, scale)
			g.store(at(dst, 4*i), sum)
		}
		g.increase(src, 16)
		g.increase(offset, 64)
		g.increase(dst, 64)
	})
}
