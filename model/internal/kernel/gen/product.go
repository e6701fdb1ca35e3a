package main

var productRoutines = []routine{
	{"simdProduct", "(c, a, b *float32, rows, width, depth, stacks, cRow, aRow, aCol, bRow, keep, roomy int)", product},
}

// panel is a strip of columns, a few vectors wide. Where its width is no whole number of vectors,
// the last is partial, or else is moved back to overlap the one before.
type panel struct {
	vectors, bytes int
	partial        bool
	roomy          bool // a partial vector may be read whole
	last           reg  // the last vector's lanes if it is partial, or else its offset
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
	return panel{vectors: vectors, bytes: g.bytes(), partial: partial, last: width}
}

// of returns the place of vector j in a row.
func (p panel) of(row reg, j int) mem {
	isLast := j == p.vectors-1
	if isLast && !p.partial {
		return indexed(row, p.last, 1)
	}
	return mem{base: row, offset: j * p.bytes, partial: isLast && !p.roomy}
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

// product sets c, or if keep is 1 adds to it, a times each matrix of the stack b. The width is at
// most four vectors, and no size is 0. If roomy is 1, b may be read to the end of its last vector.
func product(g *gen) {
	width, c, aRow, aCol, bRow := g.arg("width"), g.arg("c"), g.strided("aRow"), g.step("aCol"), g.step("bRow")
	g.wholeOrPartial(width, func(partial bool) {
		widest := 4
		if partial && !g.masksFreely() {
			widest = 1
		}
		g.choose(width, g.lanes(), widest, func(vectors int) {
			g.multiplyStack(g.newPanel(width, vectors, partial), c, aRow, aCol, bRow)
		})
	})
}

// multiplyStack takes the matrices off the stack in turn.
func (g *gen) multiplyStack(p panel, c reg, aRow strided, aCol, bRow reg) {
	tallest := 10
	if g.wide != nil && p.vectors == 2 {
		tallest = 14 // loads bound so narrow a tile, and a taller one has fewer
	}
	for tallest*p.vectors+min(tallest, p.vectors)+1 > g.registers(p.partial) {
		tallest--
	}
	stack := g.here("stack")
	g.scope(func() {
		a := g.arg("a")
		g.tiles(tallest, func(height int) {
			sums := g.zeros(height, p.vectors)
			g.readingPanel(p, func(p panel) { g.multiplyTile(sums, p, a, aRow, aCol, bRow) })
			g.storeTile(sums, p, c, g.step("cRow"))
			g.skipRows(a, aRow, height)
		})
	})
	b, size, stacks := g.arg("b"), g.arg("depth"), g.arg("stacks")
	g.multiply(size, bRow)
	g.advance(b, size)
	g.storeInt(g.args["b"], b)
	g.increase(stacks, -1)
	g.storeInt(g.args["stacks"], stacks)
	g.branch(stacks, above, 0, stack)
}

// readingPanel gives read the panel as b is to be loaded. A masked load takes a turn from the
// multipliers, so where b has room for whole vectors the mask is left to the stores.
func (g *gen) readingPanel(p panel, read func(panel)) {
	end := g.out.label("read")
	if g.masksFreely() {
		g.unless(g.briefly("roomy"), equal, 0, func() {
			whole := p
			whole.roomy = true
			read(whole)
			g.jump(end)
		})
	}
	g.scope(func() { read(p) })
	g.out.place(end)
}

// multiplyTile adds up the outer products of a's columns and b's rows. It holds the shorter of
// the two in registers while the other passes by.
func (g *gen) multiplyTile(sums [][]vec, p panel, first reg, aRow strided, aCol, bRow reg) {
	depth, b, a := g.arg("depth"), g.arg("b"), g.rowsFrom(g.copyOf(first), aRow, len(sums))
	held, passing := g.vectors(min(len(sums), p.vectors)), g.vec()
	g.repeat(depth, func() {
		if len(sums) < p.vectors {
			for i, v := range held {
				g.loadFactor(v, a.at(i))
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
				g.mulAddEach(sums[i], held, a.at(i), passing)
			}
		}
		for _, rows := range a.starts {
			g.advance(rows, aCol)
		}
		g.advance(b, bRow)
	})
}

// storeTile writes the sums, and moves c past them.
func (g *gen) storeTile(sums [][]vec, p panel, c, cRow reg) {
	g.unless(g.briefly("keep"), equal, 0, func() {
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
