package main

// These routines follow the portable ones in the kernel package's rounded.go and flips.go, which explain them.
var roundedRoutines = []routine{
	{"simdAddBySign", "(plus, minus, x []float32) (result float32)", addBySign},
	{"simdPack", "(dst []uint32, low, high []float32, scale float32)", func(g *gen) {
		// Adding this rounds to an integer, and leaves it in the low bits.
		rounder, scale := float(3<<22), g.spread("scale")
		g.elementwise([]string{"low", "high"}, 1, func(v []vec) {
			g.move(v[2], rounder)
			g.op(mulAdd, v[2], v[0], scale)
			g.op(subInt, v[0], v[2], rounder)
			g.move(v[2], rounder)
			g.op(mulAdd, v[2], v[1], scale)
			g.shift(left, v[2], v[2], 16)
			g.op(addInt, v[0], v[0], v[2])
		})
	}},
	{"simdAddListed", "(sums, words *uint32, offsets, counts *int, rows, width, step int)", addListed},
	{"simdUnpack", "(low, high *float32, sums *uint32, rows, width, rowStep, sumStep int, unit float32)", unpack},
}

func addBySign(g *gen) {
	n, x, parts := g.arg("x_len"), g.arg("x"), g.pointers([]string{"plus", "minus"})
	zero, slots := g.hold(float(0)), g.slotsUpTo(2, 5)
	for _, s := range slots {
		g.move(s.v[0], zero)
		g.move(s.v[1], zero)
	}
	g.sweep(n, append(parts, x), slots, func(s slot) {
		positive, negative, old := s.v[2], s.v[3], s.v[4]
		g.load(negative, s.of(x))
		g.op(maximum, positive, zero, negative)
		g.op(sub, negative, positive, negative)
		for i, part := range []vec{positive, negative} {
			g.op(add, s.v[i], s.v[i], part)
			g.load(old, s.of(parts[i]))
			g.op(add, old, old, part)
			g.store(s.of(parts[i]), old)
		}
	})
	up, down := g.gather(add, slots, 0), g.gather(add, slots, 1)
	g.fold(add, up, zero)
	g.fold(add, down, zero)
	g.op(maximum, up, up, down)
	g.storeFirst(g.args["result"], up)
}

// addListed adds to each row of sums its first count of listed rows, and takes away its second. The width
// is from 1 to 14 whole vectors.
func addListed(g *gen) {
	rows, row, words, offsets, counts, step := g.arg("rows"), g.arg("sums"), g.arg("words"), g.arg("offsets"), g.arg("counts"), g.step("step")
	g.choose(g.arg("width"), g.lanes(), 14, func(vectors int) {
		sums, terms := g.vectors(vectors), g.vectors(2)
		g.repeat(rows, func() {
			for j, sum := range sums {
				g.load(sum, at(row, j*g.bytes()))
			}
			count, listed := g.reg(), g.reg()
			for i, code := range []opcode{addInt, subInt} {
				g.loadInt(count, at(counts, 8*i))
				g.unless(count, equal, 0, func() {
					g.repeat(count, func() {
						g.loadInt(listed, at(offsets, 0))
						g.advance(listed, words)
						g.increase(offsets, 8)
						for j, sum := range sums {
							g.load(terms[j%2], at(listed, j*g.bytes()))
							g.op(code, sum, sum, terms[j%2])
						}
					})
				})
			}
			for j, sum := range sums {
				g.store(at(row, j*g.bytes()), sum)
			}
			g.increase(counts, 16)
			g.advance(row, step)
		})
	})
}

func unpack(g *gen) {
	firsts, rowStep, sumStep := g.pointers([]string{"low", "high", "sums"}), g.step("rowStep"), g.step("sumStep")
	unit, slots := g.spread("unit"), g.slots(2)
	g.repeat(g.arg("rows"), func() {
		low, high, sums := g.copyOf(firsts[0]), g.copyOf(firsts[1]), g.copyOf(firsts[2])
		g.sweep(g.arg("width"), []reg{low, high, sums}, slots, func(s slot) {
			g.load(s.v[1], s.of(sums))
			g.shift(left, s.v[0], s.v[1], 16)
			g.op(addInt, s.v[1], s.v[1], integer(1<<15)) // a negative low half has borrowed from the high one
			for i, half := range []reg{low, high} {
				g.shift(rightSigned, s.v[i], s.v[i], 16)
				g.apply(intToFloat, s.v[i], s.v[i])
				g.op(mul, s.v[i], s.v[i], unit)
				g.store(s.of(half), s.v[i])
			}
		})
		g.advance(firsts[0], rowStep)
		g.advance(firsts[1], rowStep)
		g.advance(firsts[2], sumStep)
	})
}
