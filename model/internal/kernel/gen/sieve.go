package main

import "math/bits"

var sieveRoutines = []routine{
	{"simdSieve", "(sums, oldSums, stages, strip *int32, kept, tried *int, rows, oldStep int) (result int)", sieve},
	{"simdScreen", "(marks []uint64, groups, members *[2]int16)", screen},
	{"simdMarkNegative", "(marks []uint64, x *int32)", func(g *gen) {
		g.markEach(g.arg("x"), g.number(4*64), g.markNegative)
	}},
}

// As in the kernel package's sieve.go and screen.go, which explain the routines.
const stagePairs, screenPairs = 15, 9

// sieve takes one point or more through a stage, and returns how many it keeps. Whether one is kept
// cannot be predicted, so each is written out, and the next overwrites it if it was not.
func sieve(g *gen) {
	vectors := g.stripWidth() / g.lanes()
	tried, kept, out := g.arg("tried"), g.arg("kept"), g.arg("sums")
	g.tiles(6, func(height int) {
		temps, held, sums := [2]vec{g.vec(), g.vec()}, g.vectors(vectors), make([][]vec, height)
		g.scope(func() {
			stages, first, step := make([]reg, height), g.arg("stages"), g.step("oldStep")
			for i := range stages {
				stages[i] = g.reg()
				g.loadInt(stages[i], at(tried, 8*i))
				g.shiftInt(stages[i], -1) // a stage is half as long as a panel's row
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
		passed := g.reg()
		for i, row := range sums {
			g.loadInt(passed, at(tried, 8*i))
			g.storeInt(at(kept, 0), passed)
			for j, sum := range row {
				g.store(at(out, j*g.bytes()), sum)
				if j > 0 {
					g.op(or, row[0], row[0], sum)
				}
			}
			g.markNegative(passed, row[0])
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

// screen marks the points of each group whose sum with any member is negative.
func screen(g *gen) {
	marks, group := g.arg("marks"), g.arg("groups")
	temps, points, sums, signs := [2]vec{g.vec(), g.vec()}, g.vectors(screenPairs), g.vectors(4), g.vec()
	g.repeat(g.arg("marks_len"), func() {
		mark := g.number(0)
		for k := 0; k < panelWords; k += g.lanes() {
			g.scope(func() {
				for pair, v := range points {
					g.loadBytePairs(v, at(group, pair*rowBytes+4*k))
				}
				g.op(xor, signs, signs, signs)
				member := g.arg("members")
				word := func(j, pair int) mem { return at(member, 4*(j*(screenPairs+1)+pair)) }
				g.repeat(g.number(g.stripWidth()/len(sums)), func() {
					g.load(temps[0], at(group, screenPairs*rowBytes+4*k))
					for j, sum := range sums {
						g.broadcast(sum, word(j, screenPairs))
						g.op(addShorts, sum, sum, temps[0])
					}
					for pair, v := range points {
						for j, sum := range sums {
							g.mulAddBytePairs(sum, v, word(j, pair), temps)
						}
					}
					for _, sum := range sums {
						g.op(or, signs, signs, sum)
					}
					g.address(member, word(len(sums), 0))
				})
				g.shift(left, sums[0], signs, 16)
				for side, v := range []vec{sums[0], signs} {
					g.markNegative(member, v)
					g.shiftInt(member, side*panelWords+k)
					g.advance(mark, member)
				}
			})
		}
		g.storeInt(at(marks, 0), mark)
		g.increase(marks, 8)
		g.increase(group, (screenPairs+1)*rowBytes)
	})
}

func (g *gen) stripWidth() int { return max(2*g.lanes(), 16) }

// multiplyBy takes a power of two.
func (g *gen) multiplyBy(r reg, factor int) { g.shiftInt(r, bits.TrailingZeros(uint(factor))) }
