package main

import "math/bits"

// These routines follow the portable ones in the kernel package's rounded.go and words.go, which explain them.
var roundedRoutines = []routine{
	{"simdAddBySign", "(plus []float32, minus, x *float32, rows, step int) (result float32)", addBySign},
	{"simdPack", "(dst *[2]int16, low, high *float32, rows, width, step int, scale float32)", pack},
	{"simdUnpack", "(c *float32, sums *[2]int16, rows, width, step, side, add int, unit float32)", unpack},
	{"simdTranspose", "(dst, src *[2]int16)", transpose},
}

const (
	panelWords = 32
	rowBytes   = 4 * panelWords
	highSide   = 0xffff0000
)

func addBySign(g *gen) {
	row, step := g.arg("x"), g.step("step")
	zero, largest, temp, slots := g.hold(float(0)), g.hold(float(0)), g.vec(), g.slotsUpTo(2, 5)
	g.repeat(g.arg("rows"), func() {
		x, parts := g.copyOf(row), g.pointers([]string{"plus", "minus"})
		for _, s := range slots {
			g.move(s.v[0], zero)
			g.move(s.v[1], zero)
		}
		g.sweep(g.arg("plus_len"), append(parts, x), slots, func(s slot) {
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
		for i := range 2 {
			sum := g.gather(add, slots, i)
			g.fold(add, sum, temp)
			g.op(and, sum, sum, magnitude) // as integers they keep their order, with NaN above all
			g.op(maxInt, largest, largest, sum)
		}
		g.advance(row, step)
	})
	g.storeFirst(g.args["result"], largest)
}

func pack(g *gen) {
	// Adding this rounds to an integer, and leaves it in the low bits.
	rounder, scale := float(3<<22), g.spread("scale")
	firsts, step, slots := g.pointers([]string{"dst", "low", "high"}), g.step("step"), g.slotsUpTo(min(panelWords/g.lanes(), 4), 3)
	g.repeat(g.arg("rows"), func() {
		dst, halves := g.copyOf(firsts[0]), []reg{g.copyOf(firsts[1]), g.copyOf(firsts[2])}
		g.sweep(g.arg("width"), append(halves, dst), slots, func(s slot) {
			for i, half := range halves {
				g.load(s.v[2], s.of(half))
				g.move(s.v[i], rounder)
				g.op(mulAdd, s.v[i], s.v[2], scale)
			}
			g.op(and, s.v[0], s.v[0], integer(^uint32(highSide)))
			g.shift(left, s.v[1], s.v[1], 16)
			g.op(or, s.v[0], s.v[0], s.v[1])
			g.store(s.of(dst), s.v[0])
		})
		g.increase(firsts[0], rowBytes)
		g.advance(firsts[1], step)
		g.advance(firsts[2], step)
	})
}

// unpack converts one side of each word as its high one, for which the unit must allow.
func unpack(g *gen) {
	firsts, step := g.pointers([]string{"c", "sums"}), g.step("step")
	unit, slots := g.spread("unit"), g.slotsUpTo(min(panelWords/g.lanes(), 4), 2)
	g.either("side", func(high bool) {
		g.either("add", func(adds bool) {
			g.repeat(g.arg("rows"), func() {
				c, sums := g.copyOf(firsts[0]), g.copyOf(firsts[1])
				g.sweep(g.arg("width"), []reg{c, sums}, slots, func(s slot) {
					sum, out := s.v[0], s.v[1]
					g.load(sum, s.of(sums))
					if high {
						g.op(and, sum, sum, integer(highSide))
					} else {
						g.shift(left, sum, sum, 16)
					}
					g.apply(intToFloat, sum, sum)
					if adds {
						g.load(out, s.of(c))
						g.op(mulAdd, out, sum, unit)
					} else {
						g.op(mul, out, sum, unit)
					}
					g.store(s.of(c), out)
				})
				g.advance(firsts[0], step)
				g.increase(firsts[1], rowBytes)
			})
		})
	})
}

// transpose turns tiles of a vector each way. Within one, it exchanges the blocks off the diagonal, of every size.
func transpose(g *gen) {
	lanes := g.lanes()
	rows, temp, masks := g.vectors(lanes), g.vec(), g.vectors(bits.Len(uint(lanes))-1)
	for level, mask := range masks { // of the lanes whose numbers have that bit
		g.laneNumbers(mask)
		g.shift(left, mask, mask, 31-level)
		g.shift(rightSigned, mask, mask, 31)
	}
	tiles := func(body func()) { g.repeat(g.number(panelWords/lanes), body) }
	column, row := g.arg("dst"), g.arg("src")
	tiles(func() {
		dst, src := g.copyOf(column), g.copyOf(row)
		tiles(func() {
			for i, v := range rows {
				g.load(v, at(src, i*rowBytes))
			}
			for level, mask := range masks {
				for i, upper := range rows {
					if distance := 1 << level; i&distance == 0 {
						lower := rows[i+distance]
						g.swap(temp, lower, distance)
						g.op(xor, temp, temp, upper)
						g.op(and, temp, temp, mask)
						g.op(xor, upper, upper, temp)
						g.swap(temp, temp, distance)
						g.op(xor, lower, lower, temp)
					}
				}
			}
			for i, v := range rows {
				g.store(at(dst, i*rowBytes), v)
			}
			g.increase(src, g.bytes())
			g.increase(dst, lanes*rowBytes)
		})
		g.increase(column, g.bytes())
		g.increase(row, lanes*rowBytes)
	})
}
