package main

import "slices"

// These routines follow the portable ones in the kernel package's blend.go, which explains them.
var blendRoutines = []routine{
	{"simdLogBlends", "(sums, on, off []float32, factors *float32)", logBlends},
	{"simdAddBlendShare", "(dst, also, on, off, factor []float32, w float32)", addBlendShare},
}

// logBlends takes one row or more. Four blends are multiplied before their exponent is taken off.
func logBlends(g *gen) {
	sums, row := g.arg("sums"), g.arg("factors")
	g.repeat(g.arg("sums_len"), func() {
		n, on, off, factor := g.arg("on_len"), g.arg("on"), g.arg("off"), g.copyOf(row)
		g.address(row, indexed(row, n, 4))
		product, slots := logProduct{g.hold(float(1)), g.hold(integer(0))}, g.slots(3)
		g.sweepGroups(n, []reg{on, off, factor}, slots, func(group []slot) {
			g.interleave(group, func(s slot) {
				g.load(s.v[0], s.of(off))
				g.load(s.v[1], s.of(on))
				g.load(s.v[2], s.of(factor))
				g.op(mulAdd, s.v[0], s.v[1], s.v[2])
			})
			blend := g.gather(mul, group, 0)
			if past := group[0].v[1]; group[0].partial { // lanes past the end hold 0, and must hold 1
				g.op(less, past, blend, float(0x1p-126))
				g.op(and, past, past, float(1))
				g.op(add, blend, blend, past)
			}
			g.include(product, blend)
		})
		total, temp := slots[0].v[0], slots[0].v[1]
		g.move(total, float(0))
		g.addLog(total, product, temp)
		g.fold(add, total, temp)
		g.storeFirst(at(sums, 0), total)
		g.increase(sums, 4)
	})
}

// addBlendShare makes one division serve two vectors: a/b = a·d/(b·d), and c/d = c·b/(b·d).
func addBlendShare(g *gen) {
	n, w := g.arg("dst_len"), g.spread("w")
	dst, also, on, off, factor := g.arg("dst"), g.arg("also"), g.arg("on"), g.arg("off"), g.arg("factor")
	const part, blend, spare = 0, 1, 2
	g.sweepGroups(n, []reg{dst, also, on, off, factor}, g.slots(3), func(group []slot) {
		g.interleave(group, func(s slot) {
			g.load(s.v[part], s.of(on))
			g.load(s.v[spare], s.of(factor))
			g.load(s.v[blend], s.of(off))
			g.op(mul, s.v[part], s.v[part], s.v[spare])
			g.op(add, s.v[blend], s.v[blend], s.v[part])
		})
		for pair := range slices.Chunk(group, 2) {
			first, last := pair[0].v, pair[len(pair)-1].v
			below := first[blend]
			if len(pair) == 2 {
				g.op(mul, first[part], first[part], last[blend])
				g.op(mul, last[part], last[part], first[blend])
				g.op(mul, below, below, last[blend])
			}
			g.op(div, below, w, below)
			for _, s := range pair {
				for _, sum := range []reg{dst, also} {
					g.load(s.v[spare], s.of(sum))
					g.op(mulAdd, s.v[spare], s.v[part], below)
					g.store(s.of(sum), s.v[spare])
				}
			}
		}
	})
}
