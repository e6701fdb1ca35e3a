package main

var sieveRoutines = []routine{
	{"simdSieve", "(sums, packs, strip, limits *float32, count, stages int) (result int)", sieve},
}

// As in the kernel package's sieve.go, which explains the routine.
const sieveRows, sieveDepth = 6, 16

// sieve returns how many packs are left, the one that passed among them. Neither size is 0.
func sieve(g *gen) {
	const stageBytes = 4 * sieveRows * sieveDepth
	left, pack, packBytes, size := g.arg("count"), g.arg("packs"), g.arg("stages"), g.reg()
	g.address(size, indexed(packBytes, packBytes, 2))
	g.shiftInt(size, 7) // stages·stageBytes
	end := g.out.label("end")
	g.repeat(left, func() {
		sums, held, temp := g.zeros(sieveRows, 2), g.vectors(2), g.vec()
		a, b, limits, mark := g.copyOf(pack), g.arg("strip"), g.arg("limits"), g.reg()
		g.advance(pack, size)
		g.address(mark, indexed(pack, size, 1))
		for line := 0; line < stageBytes; line += 64 {
			g.prefetch(at(mark, line))
		}
		dropped := g.out.label("dropped")
		g.repeat(g.arg("stages"), func() {
			for k := range sieveDepth {
				for j, v := range held {
					g.load(v, at(b, (2*k+j)*g.bytes()))
				}
				for i := range sums {
					g.mulAddEach(sums[i], held, at(a, 4*(i*sieveDepth+k)), temp)
				}
			}
			g.increase(a, stageBytes)
			g.increase(b, 2*sieveDepth*g.bytes())
			for j, least := range held {
				g.op(minimum, least, sums[0][j], sums[1][j])
				for _, row := range sums[2:] {
					g.op(minimum, least, least, row[j])
				}
				g.load(temp, at(limits, j*g.bytes()))
				g.op(sub, least, least, temp)
			}
			g.op(minimum, held[0], held[0], held[1])
			g.op(xor, temp, temp, temp)
			g.markLess(mark, held[0], temp)
			g.branch(mark, equal, 0, dropped)
		})
		out := g.arg("sums")
		for j := range held {
			g.load(temp, at(limits, j*g.bytes()))
			for i := range sums {
				g.op(sub, sums[i][j], sums[i][j], temp)
				g.store(at(out, (2*i+j)*g.bytes()), sums[i][j])
			}
		}
		g.jump(end)
		g.out.place(dropped)
	})
	g.out.place(end)
	g.storeInt(g.args["result"], left)
}
