package main

import "slices"

// These routines follow the portable ones in the kernel package's blend.go, which explains them.
var blendRoutines = []routine{
	{"simdLogBlends", "(sums, on, off, factors *float32, rows, units int)", logBlends},
	{"simdBlendShares", "(dst, on, off []float32, also, factors *float32, row *int, shares, alsoStep, factorStep int)", blendShares},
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

// blendShares takes one share or more through two or four vectors at a time, whose sums stay in registers.
// row points into the first of the kernel package's Shares, 16 bytes each.
func blendShares(g *gen) {
	n, dst, on, off, also, factors := g.arg("dst_len"), g.arg("dst"), g.arg("on"), g.arg("off"), g.arg("also"), g.arg("factors")
	alsoStep, factorStep := g.step("alsoStep"), g.step("factorStep")
	weight, spare := g.vec(), g.vec()
	slots := g.slots(5)
	// Which vectors share a division decides the rounding: none of the last three do.
	var four []slot
	for i := range 4 {
		four = append(four, slot{v: slots[i%len(slots)].v, offset: i * g.bytes()})
	}
	g.sweepGroups(n, []reg{dst, on, off, also, factors}, four, func(group []slot) {
		for held := range slices.Chunk(group, len(slots)) {
			for _, s := range held {
				g.load(s.v[heldOn], s.of(on))
				g.load(s.v[heldOff], s.of(off))
				g.op(xor, s.v[heldSum], s.v[heldSum], s.v[heldSum])
			}
			g.scope(func() {
				share := g.arg("row")
				rowOf := func(first, step reg) reg {
					row := g.reg()
					g.loadInt(row, at(share, 0))
					g.multiply(row, step)
					g.advance(row, first)
					return row
				}
				g.repeat(g.arg("shares"), func() {
					factor, sum := rowOf(factors, factorStep), rowOf(also, alsoStep)
					g.broadcast(weight, at(share, 8))
					for pair := range slices.Chunk(held, 2) {
						g.addShare(pair, factor, sum, weight, spare)
					}
					g.increase(share, 16)
				})
			})
			for _, s := range held {
				g.store(s.of(dst), s.v[heldSum])
			}
		}
	})
}

// The registers of a slot in blendShares.
const (
	heldOn = iota
	heldOff
	heldSum
	sharePart
	shareBlend
)

// addShare makes one division serve two vectors: a/b = a·d/(b·d), and c/d = c·b/(b·d).
func (g *gen) addShare(pair []slot, factor, also reg, weight, spare vec) {
	for _, s := range pair {
		g.load(s.v[sharePart], s.of(factor))
		g.op(mul, s.v[sharePart], s.v[heldOn], s.v[sharePart])
		g.op(add, s.v[shareBlend], s.v[heldOff], s.v[sharePart])
	}
	first, last := pair[0].v, pair[len(pair)-1].v
	below := first[shareBlend]
	if len(pair) == 2 {
		g.op(mul, first[sharePart], first[sharePart], last[shareBlend])
		g.op(mul, last[sharePart], last[sharePart], first[shareBlend])
		g.op(mul, below, below, last[shareBlend])
	}
	g.op(div, below, weight, below)
	for _, s := range pair {
		g.op(mulAdd, s.v[heldSum], s.v[sharePart], below)
		g.load(spare, s.of(also))
		g.op(mulAdd, spare, s.v[sharePart], below)
		g.store(s.of(also), spare)
	}
}
