package main

// gen describes one routine for one instruction set, and hands out its registers.
type gen struct {
	isa
	wide wideISA // nil but for AVX-512
	out  *listing
	args map[string]mem
	regs reg
	vecs int

	mostVecs int // that were ever in use at once
}

func (g *gen) reg() reg {
	g.regs++
	return g.regs
}

func (g *gen) vec() vec {
	g.vecs++
	g.mostVecs = max(g.mostVecs, g.vecs)
	return vec{number: g.vecs - 1}
}

func (g *gen) vectors(n int) []vec {
	all := make([]vec, n)
	for i := range all {
		all[i] = g.vec()
	}
	return all
}

// zeros returns a grid of cleared registers.
func (g *gen) zeros(rows, cols int) [][]vec {
	grid := make([][]vec, rows)
	for i := range grid {
		grid[i] = g.vectors(cols)
		for _, v := range grid[i] {
			g.op(xor, v, v, v)
		}
	}
	return grid
}

// scope frees the registers that write takes.
func (g *gen) scope(write func()) {
	regs, vecs := g.regs, g.vecs
	write()
	g.regs, g.vecs = regs, vecs
}

// arg loads an integer or pointer argument into a new register.
func (g *gen) arg(name string) reg {
	r := g.reg()
	g.loadInt(r, g.args[name])
	return r
}

// number puts an integer in a new register.
func (g *gen) number(value int) reg {
	r := g.reg()
	g.setInt(r, value)
	return r
}

// briefly loads an argument to branch on. Its register is the next to be handed out.
func (g *gen) briefly(name string) (r reg) {
	g.scope(func() { r = g.arg(name) })
	return r
}

// step loads a stride that is given in floats, as bytes.
func (g *gen) step(name string) reg {
	r := g.arg(name)
	g.shiftInt(r, 2)
	return r
}

// spread loads a 32-bit argument into every lane of a new register.
func (g *gen) spread(name string) vec {
	v := g.vec()
	g.broadcast(v, g.args[name])
	return v
}

// hold puts a constant in a new register.
func (g *gen) hold(constant vec) vec {
	v := g.vec()
	g.move(v, constant)
	return v
}

func (g *gen) copyOf(src reg) reg {
	r := g.reg()
	g.address(r, at(src, 0))
	return r
}

func (g *gen) increase(r reg, by int) { g.address(r, at(r, by)) }
func (g *gen) advance(r, by reg)      { g.address(r, indexed(r, by, 1)) }
func (g *gen) bytes() int             { return 4 * g.lanes() }

// here places a new label.
func (g *gen) here(purpose string) label {
	l := g.out.label(purpose)
	g.out.place(l)
	return l
}

// unless runs body unless the condition holds.
func (g *gen) unless(r reg, is condition, value int, body func()) {
	end := g.out.label("skip")
	g.branch(r, is, value, end)
	g.scope(body)
	g.out.place(end)
}

// repeat runs body count times, at least once, and leaves count at 0.
func (g *gen) repeat(count reg, body func()) {
	top := g.here("loop")
	g.scope(body)
	g.countDown(count, top)
}

// choose runs body(n) for n = ⌈r/unit⌉, or for most if that is less.
func (g *gen) choose(r reg, unit, most int, body func(n int)) {
	end := g.out.label("chosen")
	for n := most; n > 1; n-- {
		g.unless(r, atMost, (n-1)*unit, func() {
			body(n)
			g.jump(end)
		})
	}
	g.scope(func() { body(1) })
	g.out.place(end)
}

// either runs body for an argument of 0 or 1.
func (g *gen) either(name string, body func(set bool)) {
	g.choose(g.briefly(name), 0, 2, func(n int) { body(n == 2) })
}

// fold combines the lanes of v into its first.
func (g *gen) fold(code opcode, v, temp vec) {
	for distance := g.lanes() / 2; distance > 0; distance /= 2 {
		g.swap(temp, v, distance)
		g.op(code, v, v, temp)
	}
}

// slot is one of the vectors that a sweep works on at a time, with registers of its own.
type slot struct {
	v       []vec
	offset  int
	partial bool
}

// of returns the slot's place in the array that p walks along.
func (s slot) of(p reg) mem { return mem{base: p, offset: s.offset, partial: s.partial} }

// slots shares out the remaining registers, size to a slot.
func (g *gen) slots(size int) []slot { return g.slotsUpTo(4, size) }

// manySlots hide the latency of a long function. The order of a sum may depend on their number.
const manySlots = 7

func (g *gen) slotsUpTo(most, size int) []slot {
	all := make([]slot, min(most, (g.registers(true)-g.vecs)/size))
	for i := range all {
		all[i] = slot{v: g.vectors(size), offset: i * g.bytes()}
	}
	return all
}

// sweep applies body to n floats, advancing the pointers. The slots' instructions are
// interleaved, so that each hides the latency of the others.
func (g *gen) sweep(n reg, pointers []reg, slots []slot, body func(s slot)) {
	g.sweepGroups(n, pointers, slots, func(group []slot) { g.interleave(group, body) })
}

// sweepGroups is a sweep whose body is given all the slots at once, or near the end only the first.
func (g *gen) sweepGroups(n reg, pointers []reg, slots []slot, body func(group []slot)) {
	whole := func(slots []slot) {
		floats := len(slots) * g.lanes()
		g.unless(n, below, floats, func() {
			top := g.here("sweep")
			body(slots)
			for _, p := range pointers {
				g.increase(p, 4*floats)
			}
			g.increase(n, -floats)
			g.branch(n, above, floats-1, top)
		})
	}
	if len(slots) > 1 {
		whole(slots)
	}
	whole(slots[:1])
	g.unless(n, equal, 0, func() {
		g.setPartial(n)
		body([]slot{{v: slots[0].v, partial: true}})
	})
}

// interleave keeps each slot a little behind the one before, so that their divisions and roots do
// not all queue at once.
func (g *gen) interleave(slots []slot, body func(s slot)) {
	const lag = 2
	streams := make([][]string, len(slots))
	for i, s := range slots {
		streams[i] = g.out.capture(func() { body(s) })
	}
	for now := range len(streams[0]) + lag*(len(slots)-1) {
		for i, stream := range streams {
			if step := now - lag*i; 0 <= step && step < len(stream) {
				g.out.steps = append(g.out.steps, stream[step])
			}
		}
	}
}

// gather combines register i of every slot into that of the first, and returns it.
func (g *gen) gather(code opcode, slots []slot, i int) vec {
	total := slots[0].v[i]
	for _, s := range slots[1:] {
		g.op(code, total, total, s.v[i])
	}
	return total
}
