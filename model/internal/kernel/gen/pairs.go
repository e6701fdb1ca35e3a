package main

var pairRoutines = []routine{
	{
		"simdPairs", "(c, a, b *float32, mask *int32, rows, cols, depth, lead, vectors, stacks, cRow, aRow, bRow, aSkip, bSkip, roomy int)",
		pairs,
	},
}

// pairs adds Σ aᵢ·bᵢᵀ to one or four columns of c. Every element is a dot product with a vector of
// sums to itself, whose lanes are added once, after the whole stack.
//
// A row is lead floats, from 1 to a vector's worth, and then whole vectors. mask has ones in the
// lead's lanes. The skips go from the end of a row to that row of the next matrix. If roomy is 1,
// a may be read to the end of its last vector.
func pairs(g *gen) {
	t := pairTile{lead: g.arg("lead"), aRow: g.strided("aRow"), bRow: g.strided("bRow")}
	g.setPartial(t.lead)
	end := g.out.label("end")
	g.unless(g.briefly("depth"), above, g.lanes()-1, func() {
		short := t
		short.partial = true
		g.pairTiles(short)
		g.jump(end)
	})
	g.pairTiles(t)
	g.out.place(end)
}

type pairTile struct {
	first, lead reg
	aRow, bRow  strided
	partial     bool // a row is shorter than a vector
}

func (g *gen) pairTiles(t pairTile) {
	g.choose(g.briefly("cols"), 1, 2, func(kind int) {
		t.first = g.arg("a")
		g.tiles(min(5, (g.registers(t.partial)-1)/5), func(height int) {
			sums := g.zeros(height, []int{1: 1, 2: 4}[kind])
			g.scope(func() { g.dotTile(sums, t) })
			g.addTile(sums)
			g.skipRows(t.first, t.aRow, height)
		})
	})
}

func (g *gen) dotTile(sums [][]vec, t pairTile) {
	a, b, stacks := g.copyOf(t.first), g.arg("b"), g.arg("stacks")
	multiply := func(lead bool, offset int) {
		held, passing := g.vectors(len(sums)), g.vec()
		load := func(dst vec, from mem, partial bool) {
			from.partial, from.offset = partial, offset
			g.load(dst, from)
		}
		// Zeros on one side are enough for the lanes past the lead, if the other may be read.
		masked := lead && (t.partial || g.masksFreely())
		for i, v := range held {
			load(v, t.aRow.row(a, i), masked)
		}
		if lead && !masked {
			g.load(passing, at(g.arg("mask"), 0))
			for _, v := range held {
				g.op(and, v, v, passing)
			}
		}
		for j := range sums[0] {
			load(passing, t.bRow.row(b, j), lead && t.partial)
			for i, v := range held {
				g.op(mulAdd, sums[i][j], v, passing)
			}
		}
	}
	each := func(rest func()) {
		g.repeat(stacks, func() {
			g.scope(func() { multiply(true, 0) })
			g.address(a, indexed(a, t.lead, 4))
			g.address(b, indexed(b, t.lead, 4))
			g.scope(rest)
			g.address(a, indexed(a, g.briefly("aSkip"), 4))
			g.address(b, indexed(b, g.briefly("bSkip"), 4))
		})
	}
	if t.partial {
		each(func() {})
		return
	}
	// Rows of 32 floats or a little less are common, and too short for a loop of their own.
	usual, end := 32/g.lanes()-1, g.out.label("summed")
	g.unless(g.briefly("vectors"), unequal, usual, func() {
		if g.wide != nil {
			g.unless(g.briefly("roomy"), equal, 0, func() {
				g.dotTwoVectors(sums, t, a, b, stacks)
				g.jump(end)
			})
		}
		each(func() {
			for i := range usual {
				g.scope(func() { multiply(false, i*g.bytes()) })
			}
			g.increase(a, usual*g.bytes())
			g.increase(b, usual*g.bytes())
		})
		g.jump(end)
	})
	each(func() {
		vectors := g.arg("vectors")
		g.unless(vectors, equal, 0, func() {
			g.repeat(vectors, func() {
				multiply(false, 0)
				g.increase(a, g.bytes())
				g.increase(b, g.bytes())
			})
		})
	})
	g.out.place(end)
}

// dotTwoVectors is dotTile for rows of a lead and one vector. It reads a's rows as two whole
// vectors, which as a rule are cache lines, and shifts them into place: a load across two lines costs two.
func (g *gen) dotTwoVectors(sums [][]vec, t pairTile, a, b, stacks reg) {
	held, passing, from := g.vectors(len(sums)), g.vec(), g.vec()
	g.wide.countFrom(from, t.lead)
	g.repeat(stacks, func() {
		for i, v := range held {
			g.load(v, t.aRow.row(a, i))
		}
		for j := range sums[0] {
			g.load(passing, t.bRow.row(b, j))
			for i, v := range held {
				g.wide.mulAddPartial(sums[i][j], v, passing)
			}
		}
		g.increase(a, g.bytes())
		g.address(b, indexed(b, t.lead, 4))
		for i, v := range held {
			g.wide.pickLanes(v, t.aRow.row(a, i), from)
		}
		for j := range sums[0] {
			g.load(passing, t.bRow.row(b, j))
			for i, v := range held {
				g.op(mulAdd, sums[i][j], v, passing)
			}
		}
		g.address(a, indexed(a, t.lead, 4))
		g.address(a, indexed(a, g.briefly("aSkip"), 4))
		g.address(b, mem{base: b, index: g.briefly("bSkip"), scale: 4, offset: g.bytes()})
	})
}

// addTile adds each vector's sum to its element, and moves c past the tile.
func (g *gen) addTile(sums [][]vec) {
	c, cRow, temp := g.arg("c"), g.step("cRow"), g.vec()
	for _, row := range sums {
		if len(row) == 4 {
			g.addSums(at(c, 0), row, temp)
		} else {
			g.fold(add, row[0], temp)
			g.loadFactor(temp, at(c, 0))
			g.op(add, temp, temp, row[0])
			g.storeFirst(at(c, 0), temp)
		}
		g.advance(c, cRow)
	}
	g.storeInt(g.args["c"], c)
}
