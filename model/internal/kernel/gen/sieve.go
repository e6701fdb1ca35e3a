package main

import "math/bits"

var sieveRoutines = []routine{
	{"simdSieve", "(sums, oldSums, stages, strip *int32, kept, tried *int, rows, oldStep int) (result int)", sieve},
	{"simdMarkNegative", "(marks []uint64, x *int32)", func(g *gen) {
		x, step := g.arg("x"), g.reg()
		g.subtract(step, step)
		g.increase(step, 4*64)
		g.markEach(x, step, g.markNegative)
	}},
}

// As in the kernel package's sieve.go, which explains the routine.
const stagePairs = 7

// sieve takes one point or more through a stage, and returns how many it keeps. Whether one is kept
// cannot be predicted, so each is written out, and the next overwrites it if it was not.
func sieve(g *gen) {
	vectors := max(g.lanes()*g.lanes()/4, 16) / g.lanes()
	tried, kept, out := g.arg("tried"), g.arg("kept"), g.arg("sums")
	g.tiles(6, func(height int) {
		temps, held, sums := [2]vec{g.vec(), g.vec()}, g.vectors(vectors), make([][]vec, height)
		g.scope(func() {
			stages, first, step := make([]reg, height), g.arg("stages"), g.step("oldStep")
			for i := range stages {
				stages[i] = g.reg()
				g.loadInt(stages[i], at(tried, 8*i))
				g.multiplyBy(stages[i], 4*(stagePairs+1))
				g.advance(stages[i], first)
			}
			old, strip := first, g.arg("strip")
			g.loadInt(old, g.args["oldSums"])
			for j, v := range held {
				g.load(v, at(strip, (stagePairs*vectors+j)*g.bytes()))
			}
			for i := range sums {
				sums[i] = g.vectors(vectors)
				g.broadcast(temps[0], at(stages[i], 4*stagePairs))
				for j, sum := range sums[i] {
					g.load(sum, at(old, j*g.bytes()))
					g.op(addInt, sum, sum, held[j])
					g.op(addInt, sum, sum, temps[0])
				}
				g.advance(old, step)
			}
			g.storeInt(g.args["oldSums"], old)
			for k := range stagePairs {
				g.loadPairs(held, at(strip, k*vectors*g.bytes()))
				for i := range sums {
					g.mulAddPairs(sums[i], held, at(stages[i], 4*k), temps)
				}
			}
		})
		passed, signs := g.reg(), held[0]
		for i, row := range sums {
			g.loadInt(passed, at(tried, 8*i))
			g.storeInt(at(kept, 0), passed)
			g.op(or, signs, row[0], row[1])
			for j, sum := range row {
				g.store(at(out, j*g.bytes()), sum)
				if j > 1 {
					g.op(or, signs, signs, sum)
				}
			}
			g.markNegative(passed, signs)
			g.increase(passed, 1<<g.lanes()-1)
			g.shiftInt(passed, -g.lanes()) // 1 if any lane is marked
			g.address(kept, indexed(kept, passed, 8))
			g.multiplyBy(passed, vectors*g.bytes())
			g.advance(out, passed)
		}
		g.increase(tried, 8*height)
	})
	g.subtract(kept, g.arg("kept"))
	g.shiftInt(kept, -3)
	g.storeInt(g.args["result"], kept)
}

// multiplyBy takes a power of two.
func (g *gen) multiplyBy(r reg, factor int) { g.shiftInt(r, bits.TrailingZeros(uint(factor))) }
