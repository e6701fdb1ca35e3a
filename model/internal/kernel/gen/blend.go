package main

import "slices"

// These routines follow the portable ones in the kernel package's blend.go, which explains them.
var blendRoutines = []routine{
	{"simdLogBlends", "(sums, on, off, factors *float32, rows, units int)", logBlends},
	{"simdAddBlendShare", "(dst, also, on, off, factor []float32, w float32)", addBlendShare},
}

// logBlends takes one row or more, several at a time, which share the loads of on and off. Four
// blends are multiplied before their exponent is taken off.
func logBlends(g *gen) {
	sums, first, step := g.arg("sums"), g.arg("factors"), g.strided("units")
	slots, blend, spare := g.slots(2), g.vec(), g.vec()
	g.tiles(min(5, (g.registers(true)-g.vecs)/2), func(height int) {
		n, on, off, factors := g.arg("units"), g.arg("on"), g.arg("off"), g.copyOf(first)
		products := make([]logProduct, height)
		for i := range products {
			products[i] = logProduct{g.hold(float(1)), g.hold(integer(0))}
		}
		g.sweepGroups(n, []reg{on, off, factors}, slots, func(group []slot) {
			for _, s := range group {
				g.load(s.v[0], s.of(on))
				g.load(s.v[1], s.of(off))
			}
			for row, product := range products {
				g.multiplyBlends(blend, spare, group, step.row(factors, row))
				g.include(product, blend)
			}
		})
		for row, product := range products {
			g.move(blend, float(0))
			g.addLog(blend, product, spare)
			g.fold(add, blend, spare)
			g.storeFirst(at(sums, 4*row), blend)
		}
		g.increase(sums, 4*height)
		g.skipRows(first, step, height)
	})
}

// multiplyBlends sets dst to the product of a group's blends. Each slot holds on and off.
func (g *gen) multiplyBlends(dst, spare vec, group []slot, factors mem) {
	for i, s := range group {
		blend := []vec{dst, spare}[min(i, 1)]
		factors.offset, factors.partial = s.offset, s.partial
		g.load(blend, factors)
		g.horner(blend, s.v[0], s.v[1])
		if i > 0 {
			g.op(mul, dst, dst, blend)
		}
	}
	if group[0].partial { // lanes past the end hold 0, and must hold 1
		g.op(less, spare, dst, float(0x1p-126))
		g.op(and, spare, spare, float(1))
		g.op(add, dst, dst, spare)
	}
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
