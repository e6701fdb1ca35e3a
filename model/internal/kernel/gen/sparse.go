package main

var sparseRoutines = []routine{
	{"simdSparse", "(marks []uint64, c, a, b *float32, width, cRow, aRow, aCol, bRow int)", sparse},
	{"simdMarkRows", "(marks []uint64, x *float32, step int, keep uint32, limit float32)", markRows},
	{"simdMarkColumns", "(marks []uint32, x *float32, step, depth int, limit float32)", markColumns},
}

// sparse adds a·b to c, visiting only the columns of a that are set in each row's mark. The
// width is from 1 to 15 vectors.
func sparse(g *gen) {
	rows, marks, c, a, b := g.arg("marks_len"), g.arg("marks"), g.arg("c"), g.arg("a"), g.arg("b")
	width, aCol, bRow := g.arg("width"), g.step("aCol"), g.step("bRow")
	g.choose(width, g.lanes(), 15, func(vectors int) {
		p := g.newPanel(width, vectors, g.masksFreely())
		sums, factor := g.vectors(vectors), g.vec()
		g.repeat(rows, func() {
			mark := g.reg()
			g.loadInt(mark, at(marks, 0))
			g.unless(mark, equal, 0, func() {
				for j, sum := range sums {
					g.load(sum, p.of(c, j))
				}
				top, k := g.here("term"), g.reg()
				g.takeLowestBit(k, mark)
				row := g.copyOf(k)
				g.multiply(k, aCol)
				g.multiply(row, bRow)
				g.advance(row, b)
				g.loadFactor(factor, indexed(a, k, 1))
				for j, sum := range sums {
					g.mulAddFactorFrom(sum, p.of(row, j), factor)
				}
				g.branch(mark, unequal, 0, top)
				for j, sum := range sums {
					g.store(p.of(c, j), sum)
				}
			})
			g.increase(marks, 8)
			g.address(a, indexed(a, g.arg("aRow"), 4))
			g.address(c, indexed(c, g.arg("cRow"), 4))
		})
	})
}

// markRows sets bit k of mark i if x[i·step + k], reduced to the bits in keep, is less than limit.
func markRows(g *gen) {
	keep, limit := g.spread("keep"), g.spread("limit")
	g.markEach(g.arg("x"), g.step("step"), func(dst reg, v vec) {
		g.op(and, v, v, keep)
		g.markLess(dst, v, limit)
	})
}

// markEach fills each of the marks from 64 numbers of x, and then goes a step on. test marks one vector.
func (g *gen) markEach(x, step reg, test func(dst reg, v vec)) {
	rows, marks, v, mark, piece := g.arg("marks_len"), g.arg("marks"), g.vec(), g.reg(), g.reg()
	g.repeat(rows, func() {
		for k := 0; k < 64; k += g.lanes() {
			g.load(v, at(x, 4*k))
			if k == 0 {
				test(mark, v)
				continue
			}
			test(piece, v)
			g.shiftInt(piece, k)
			g.advance(mark, piece)
		}
		g.storeInt(at(marks, 0), mark)
		g.increase(marks, 8)
		g.advance(x, step)
	})
}

// markColumns shifts a bit into mark i for each of x[i], x[i + step], …: 1 if its magnitude is
// less than limit.
func markColumns(g *gen) {
	n, marks, x, step, limit := g.arg("marks_len"), g.arg("marks"), g.arg("x"), g.step("step"), g.spread("limit")
	g.sweep(n, []reg{marks, x}, g.slots(2)[:1], func(s slot) {
		mark, v, depth, row := s.v[0], s.v[1], g.arg("depth"), g.copyOf(x)
		g.op(xor, mark, mark, mark)
		g.repeat(depth, func() {
			g.load(v, s.of(row))
			g.op(and, v, v, magnitude)
			g.op(less, v, v, limit)
			g.op(addInt, mark, mark, mark)
			g.op(subInt, mark, mark, v)
			g.advance(row, step)
		})
		g.store(s.of(marks), mark)
	})
}
