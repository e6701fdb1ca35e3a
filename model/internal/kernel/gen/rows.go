package main

// strided addresses five rows from one pointer.
type strided struct{ step, triple reg }

func (g *gen) strided(name string) strided {
	s := strided{g.step(name), g.reg()}
	g.address(s.triple, indexed(s.step, s.step, 2))
	return s
}

func (s strided) row(first reg, i int) mem {
	return []mem{at(first, 0), indexed(first, s.step, 1), indexed(first, s.step, 2), indexed(first, s.triple, 1), indexed(first, s.step, 4)}[i]
}

// skipRows moves a pointer down.
func (g *gen) skipRows(first reg, s strided, rows int) {
	for ; rows > 0; rows -= 4 {
		g.address(first, s.row(first, min(rows, 4)))
	}
}

// tileRows addresses the rows of a tile, from a pointer for every five.
type tileRows struct {
	strided
	starts []reg
}

// rowsFrom takes over the register that points to the first row.
func (g *gen) rowsFrom(first reg, s strided, height int) tileRows {
	t := tileRows{s, []reg{first}}
	for row := 5; row < height; row += 5 {
		first = g.copyOf(first)
		g.skipRows(first, s, 5)
		t.starts = append(t.starts, first)
	}
	return t
}

func (g *gen) rowsOf(name string, s strided, height int) tileRows {
	return g.rowsFrom(g.arg(name), s, height)
}

func (t tileRows) at(row int) mem { return t.row(t.starts[row/5], row%5) }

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
