package main

// These routines follow the portable ones in the kernel package's lists.go, flips.go and shades.go, which explain them.
var listRoutines = []routine{
	{"simdList", "(offsets, counts *int, marks *uint64, lists, blocks int)", list},
	{"simdAddListed", "(sums, words *[2]int16, offsets, counts *int, rows, width int)", addListed},
	{"simdSumShaded", "(sums, words, factors *[2]int16, offsets, counts *int, rows, width int)", sumShaded},
}

// list may write a burst of offsets past the last.
func list(g *gen) {
	const burst = 4
	out, counts, marks, step := g.arg("offsets"), g.arg("counts"), g.arg("marks"), g.arg("lists")
	g.shiftInt(step, 3)
	g.repeat(g.arg("lists"), func() {
		first, block, base := g.copyOf(out), g.copyOf(marks), g.number(0)
		g.repeat(g.arg("blocks"), func() {
			mark, index, next := g.reg(), g.reg(), g.copyOf(out)
			g.loadInt(mark, at(block, 0))
			g.countBits(index, mark)
			g.address(out, indexed(out, index, 8))
			top := g.here("burst")
			for i := range burst {
				g.takeLowestBit(index, mark)
				g.shiftInt(index, 7)
				g.advance(index, base)
				g.storeInt(at(next, 8*i), index)
			}
			g.increase(next, 8*burst)
			g.branch(mark, unequal, 0, top)
			g.increase(base, 64*rowBytes)
			g.advance(block, step)
		})
		count := g.copyOf(out)
		g.subtract(count, first)
		g.shiftInt(count, -3)
		g.storeInt(at(counts, 0), count)
		g.increase(counts, 8)
		g.increase(marks, 8)
	})
}

// listWalk goes through lists of a panel's rows.
type listWalk struct {
	*gen
	row, words, offsets, counts reg
	sums                        []vec
}

// eachSum runs body for each row of sums, of as many vectors as the width needs, and then stores them.
func (g *gen) eachSum(body func(w listWalk)) {
	w := listWalk{gen: g, row: g.arg("sums"), words: g.arg("words"), offsets: g.arg("offsets"), counts: g.arg("counts")}
	rows := g.arg("rows")
	g.choose(g.arg("width"), g.lanes(), panelWords/g.lanes(), func(vectors int) {
		w.sums = g.vectors(vectors)
		g.repeat(rows, func() {
			body(w)
			for j, sum := range w.sums {
				g.store(at(w.row, j*g.bytes()), sum)
			}
			g.increase(w.row, rowBytes)
		})
	})
}

// next runs body for each row of the next list, with the row in terms.
func (w listWalk) next(body func(terms []vec)) {
	w.scope(func() {
		count, listed, terms := w.reg(), w.reg(), w.vectors(len(w.sums))
		w.loadInt(count, at(w.counts, 0))
		w.increase(w.counts, 8)
		w.unless(count, equal, 0, func() {
			w.repeat(count, func() {
				w.loadInt(listed, at(w.offsets, 0))
				w.advance(listed, w.words)
				w.increase(w.offsets, 8)
				for j, term := range terms {
					w.load(term, at(listed, j*w.bytes()))
				}
				body(terms)
			})
		})
	})
}

func addListed(g *gen) {
	g.eachSum(func(w listWalk) {
		for j, sum := range w.sums {
			g.load(sum, at(w.row, j*g.bytes()))
		}
		for _, code := range []opcode{addShorts, subShorts} {
			w.next(func(terms []vec) {
				for j, sum := range w.sums {
					g.op(code, sum, sum, terms[j])
				}
			})
		}
	})
}

func sumShaded(g *gen) {
	factors, factor := g.arg("factors"), g.vec()
	g.eachSum(func(w listWalk) {
		for _, sum := range w.sums {
			g.op(xor, sum, sum, sum)
		}
		w.next(func(terms []vec) {
			g.broadcast(factor, at(factors, 0))
			g.increase(factors, 4)
			for j, sum := range w.sums {
				g.op(mulShorts, terms[j], terms[j], factor)
				g.op(subShorts, sum, sum, terms[j])
			}
		})
	})
}
