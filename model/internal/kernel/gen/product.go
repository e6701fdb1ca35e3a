package main

var productRoutines = []routine{
	{"simdProduct", "(c, a, b *float32, rows, width, depth, stacks, cRow, aRow, aCol, bRow, keep int)", product},
}

// panel is a strip of columns, a few vectors wide. Where its width is no whole number of vectors,
// the last is partial, or else is moved back to overlap the one before.
type panel struct {
	vectors, bytes int
	partial        bool
	last           reg // the last vector's lanes if it is partial, or else its offset
}

// newPanel takes over the register that holds the width.
func (g *gen) newPanel(width reg, vectors int, partial bool) panel {
	if partial {
		g.increase(width, -(vectors-1)*g.lanes())
		g.setPartial(width)
	} else {
		g.increase(width, -g.lanes())
		g.shiftInt(width, 2)
	}
	return panel{vectors, g.bytes(), partial, width}
}

// of returns the place of vector j in a row.
func (p panel) of(row reg, j int) mem {
	isLast := j == p.vectors-1
	if isLast && !p.partial {
		return indexed(row, p.last, 1)
	}
	return mem{base: row, offset: j * p.bytes, partial: isLast}
}

// wholeOrPartial runs body(true) if vectors of n floats need partial accesses.
func (g *gen) wholeOrPartial(n reg, body func(partial bool)) {
	if g.masksFreely() {
		body(true)
		return
	}
	end := g.out.label("done")
	g.unless(n, below, g.lanes(), func() {
		body(false)
		g.jump(end)
	})
	body(true)
	g.out.place(end)
}

// strided addresses four rows from one pointer.
type strided struct{ step, triple reg }

func (g *gen) strided(name string) strided {
	s := strided{g.step(name), g.reg()}
	g.address(s.triple, indexed(s.step, s.step, 2))
	return s
}

func (s strided) row(first reg, i int) mem {
	return []mem{at(first, 0), indexed(first, s.step, 1), indexed(first, s.step, 2), indexed(first, s.triple, 1)}[i]
}

// tiles covers the rows with tiles of at most tallest rows. The last two share what is left,
// because a low tile has too few sums to keep the multipliers busy.
func (g *gen) tiles(tallest int, tile func(height int)) {
	rows := g.arg("rows")
	top := g.here("tile")
	g.scope(func() {
		height := g.copyOf(rows)
		g.unless(rows, atMost, tallest, func() {
			g.increase(height, 1)
			g.shiftInt(height, -1)
		})
		g.regs-- // the tile may reuse it
		g.choose(height, 1, tallest, func(height int) {
			tile(height)
			g.increase(rows, -height)
		})
	})
	g.branch(rows, above, 0, top)
}

// product sets c, or if keep is 1 adds to it, a times each matrix of the stack b. The width is at
// most four vectors, and no size is 0.
func product(g *gen) {
	width, c, aRow, aCol, bRow := g.arg("width"), g.arg("c"), g.strided("aRow"), g.step("aCol"), g.step("bRow")
	g.wholeOrPartial(width, func(partial bool) {
		widest := 4
		if partial && !g.masksFreely() {
			widest = 1
		}
		g.choose(width, g.lanes(), widest, func(vectors int) {
			p := g.newPanel(width, vectors, partial)
			tallest := 8
			for tallest*vectors+min(tallest, vectors)+1 > g.registers(partial) {
				tallest--
			}

			stack := g.here("stack")
			g.scope(func() {
				a := g.arg("a")
				g.tiles(tallest, func(height int) {
					sums := g.zeros(height, vectors)
					g.scope(func() { g.multiplyTile(sums, p, a, aRow, aCol, bRow) })
					g.storeTile(sums, p, c)
					for left := height; left > 0; left -= 3 {
						g.address(a, aRow.row(a, min(left, 3)))
					}
				})
			})

			b, size, stacks := g.arg("b"), g.arg("depth"), g.arg("stacks")
			g.multiply(size, bRow)
			g.advance(b, size)
			g.storeInt(g.args["b"], b)
			g.increase(stacks, -1)
			g.storeInt(g.args["stacks"], stacks)
			g.branch(stacks, above, 0, stack)
		})
	})
}

// multiplyTile adds up the outer products of a's columns and b's rows. It holds the shorter of
// the two in registers while the other passes by.
func (g *gen) multiplyTile(sums [][]vec, p panel, first reg, aRow strided, aCol, bRow reg) {
	depth, b, a := g.arg("depth"), g.arg("b"), []reg{g.copyOf(first)}
	if len(sums) > 4 {
		a = append(a, g.reg())
		g.address(a[1], indexed(first, aRow.step, 4))
	}
	held, passing := g.vectors(min(len(sums), p.vectors)), g.vec()
	factor := func(i int) mem { return aRow.row(a[i/4], i%4) }
	g.repeat(depth, func() {
		if len(sums) < p.vectors {
			for i, v := range held {
				g.loadFactor(v, factor(i))
			}
			for j := range p.vectors {
				g.load(passing, p.of(b, j))
				for i, v := range held {
					g.mulAddFactor(sums[i][j], passing, v)
				}
			}
		} else {
			for j, v := range held {
				g.load(v, p.of(b, j))
			}
			for i := range sums {
				g.mulAddEach(sums[i], held, factor(i), passing)
			}
		}
		for _, rows := range a {
			g.advance(rows, aCol)
		}
		g.advance(b, bRow)
	})
}

// storeTile writes the sums, and moves c past them.
func (g *gen) storeTile(sums [][]vec, p panel, c reg) {
	cRow, keep := g.step("cRow"), g.arg("keep")
	g.unless(keep, equal, 0, func() {
		row, old := g.copyOf(c), g.vec()
		for i := range sums {
			for j, sum := range sums[i] {
				g.load(old, p.of(row, j))
				g.op(add, sum, sum, old)
			}
			g.advance(row, cRow)
		}
	})
	for i := range sums {
		for j, sum := range sums[i] {
			g.store(p.of(c, j), sum)
		}
		g.advance(c, cRow)
	}
}
