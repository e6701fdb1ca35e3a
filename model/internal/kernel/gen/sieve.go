package main

import "math/bits"

var sieveRoutines = []routine{
	{"simdSieve", "(sums, oldSums, terms, strip *float32, kept, tried *int, rows, rowStep, oldStep int) (result int)", sieve},
}

// As in the kernel package's sieve.go, which explains the routine.
const sieveDepth = 16

// sieve takes one row or more through a stage, and returns how many it keeps. Whether a row is kept
// cannot be predicted, so each is written out, and the next overwrites it if it was not.
func sieve(g *gen) {
	vectors := max(g.lanes()*g.lanes()/4, 16) / g.lanes()
	tried, kept, out := g.arg("tried"), g.arg("kept"), g.arg("sums")
	g.tiles(6, func(height int) {
		sums, held, temp := make([][]vec, height), g.vectors(vectors), g.vec()
		g.scope(func() {
			terms, first, step := make([]reg, height), g.arg("terms"), g.step("rowStep")
			for i := range terms {
				terms[i] = g.reg()
				g.loadInt(terms[i], at(tried, 8*i))
				g.multiply(terms[i], step)
				g.advance(terms[i], first)
			}
			old, strip := first, step
			g.loadInt(old, g.args["oldSums"])
			g.loadInt(step, g.args["oldStep"])
			for i := range sums {
				sums[i] = g.vectors(vectors)
				for j, sum := range sums[i] {
					g.load(sum, at(old, j*g.bytes()))
				}
				g.address(old, indexed(old, step, 4))
			}
			g.storeInt(g.args["oldSums"], old)
			g.loadInt(strip, g.args["strip"])
			// A short loop stays in the cache of decoded instructions, which two threads of a core share.
			const unrolled = 4
			along := old
			g.subtract(along, along)
			top := g.here("term")
			for k := range unrolled {
				for j, v := range held {
					g.load(v, at(strip, (k*vectors+j)*g.bytes()))
				}
				for i := range sums {
					g.mulAddEach(sums[i], held, mem{base: terms[i], index: along, scale: 1, offset: 4 * k}, temp)
				}
			}
			g.increase(strip, unrolled*vectors*g.bytes())
			g.increase(along, 4*unrolled)
			g.branch(along, below, 4*sieveDepth, top)
		})
		passed, least := g.reg(), held[0]
		g.op(xor, temp, temp, temp)
		for i, row := range sums {
			g.loadInt(passed, at(tried, 8*i))
			g.storeInt(at(kept, 0), passed)
			g.op(minimum, least, row[0], row[1])
			for j, sum := range row {
				g.store(at(out, j*g.bytes()), sum)
				if j > 1 {
					g.op(minimum, least, least, sum)
				}
			}
			g.markLess(passed, least, temp)
			g.increase(passed, 1<<g.lanes()-1)
			g.shiftInt(passed, -g.lanes()) // 1 if any lane is marked
			g.address(kept, indexed(kept, passed, 8))
			g.shiftInt(passed, bits.TrailingZeros(uint(vectors*g.bytes())))
			g.advance(out, passed)
		}
		g.increase(tried, 8*height)
	})
	g.subtract(kept, g.arg("kept"))
	g.shiftInt(kept, -3)
	g.storeInt(g.args["result"], kept)
}
