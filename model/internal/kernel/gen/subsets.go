package main

import "math/bits"

var subsetRoutines = []routine{
	{"simdSubsets", "(marks []uint64, c, sums *float32, groups, width, cRow int)", subsets},
	{"simdBits", "(marks []uint64, a *float32, cols int) (result int)", packBits},
}

// As in the kernel package's subsets.go, which explains the routine.
const subsetRows, subsetPanel = 4, 32

// subsets sets a row of c for each mark, three at a time. It writes whole vectors.
func subsets(g *gen) {
	const sumBytes = 4 * subsetPanel
	rows, marks, c, cRow, one := g.arg("marks_len"), g.arg("marks"), g.arg("c"), g.step("cRow"), g.hold(float(1))
	tile := func(height, vectors int) {
		sums, groups, table, place := g.zeros(height, vectors), g.arg("groups"), g.arg("sums"), g.reg()
		chosen := make([]reg, height)
		for i := range chosen {
			chosen[i] = g.reg()
			g.loadInt(chosen[i], at(marks, 8*i))
		}
		g.repeat(groups, func() {
			for i, mark := range chosen {
				g.lowBits(place, mark, subsetRows)
				g.shiftInt(mark, -subsetRows)
				g.shiftInt(place, bits.TrailingZeros(sumBytes))
				g.advance(place, table)
				for j, sum := range sums[i] {
					g.mulAddFactorFrom(sum, at(place, j*g.bytes()), one)
				}
			}
			g.increase(table, sumBytes<<subsetRows)
		})
		for i := range sums {
			for j, sum := range sums[i] {
				g.store(at(c, j*g.bytes()), sum)
			}
			g.advance(c, cRow)
		}
		g.increase(marks, 8*height)
		g.increase(rows, -height)
	}
	g.choose(g.briefly("width"), g.lanes(), subsetPanel/g.lanes(), func(vectors int) {
		top := g.here("rows")
		g.choose(rows, 1, 3, func(height int) { tile(height, vectors) })
		g.branch(rows, above, 0, top)
	})
}

// packBits marks the ones of each row, which it reads in whole vectors. It returns 0 if x² − x is 0 everywhere.
func packBits(g *gen) {
	rows, marks, a, step := g.arg("marks_len"), g.arg("marks"), g.arg("a"), g.step("cols")
	mark, part := g.reg(), g.reg()
	shades, x, off, half := g.hold(float(0)), g.vec(), g.vec(), g.hold(float(0.5))
	g.choose(g.briefly("cols"), g.lanes(), 64/g.lanes(), func(vectors int) {
		g.repeat(rows, func() {
			for j := range vectors {
				g.load(x, at(a, j*g.bytes()))
				g.op(mul, off, x, x)
				g.op(sub, off, off, x)
				g.op(or, shades, shades, off)
				g.move(off, half)
				if j == 0 {
					g.markLess(mark, off, x)
					continue
				}
				g.markLess(part, off, x)
				g.shiftInt(part, j*g.lanes())
				g.advance(mark, part)
			}
			g.storeInt(at(marks, 0), mark)
			g.increase(marks, 8)
			g.advance(a, step)
		})
	})
	g.op(and, shades, shades, magnitude)
	g.shift(right, shades, shades, 1) // NaN becomes a number
	g.move(x, float(0))
	g.markLess(mark, x, shades)
	g.storeInt(g.args["result"], mark)
}
