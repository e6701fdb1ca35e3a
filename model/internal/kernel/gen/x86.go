package main

import "fmt"

// x86 translates to AVX2 with FMA, or if wide to AVX-512. R15 is its scratch register; Y15 or K1
// holds the mask of partial accesses.
type x86 struct {
	*listing
	wide  bool
	count reg // of the lanes in a partial access
}

func (*x86) r(r reg) string {
	return []string{"AX", "BX", "CX", "DX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14"}[r-1]
}

func (x *x86) m(m mem) string {
	switch {
	case m.argument != "":
		return fmt.Sprintf("%s+%d(FP)", m.argument, m.offset)
	case m.index != 0:
		return fmt.Sprintf("%d(%s)(%s*%d)", m.offset, x.r(m.base), x.r(m.index), m.scale)
	}
	return fmt.Sprintf("%d(%s)", m.offset, x.r(m.base))
}

func (x *x86) v(v vec) string {
	if v.constant {
		return fmt.Sprintf("pool<>+%d(SB)", 32*x.constant(v))
	}
	return fmt.Sprint(x.pick("Y", "Z"), v.number)
}

func (x *x86) pick(avx2, avx512 string) string {
	if x.wide {
		return avx512
	}
	return avx2
}

// enter makes denormal numbers count as zero, since Intel's cores take a hundred times as long
// over them. Go fixes MXCSR's control bits, so leave can restore them without having read them.
// The sticky exception flags are left set: raising one afresh is slow.
func (x *x86) enter() { x.emitf("LDMXCSR %s", x.v(integer(0x9fff))) }

func (x *x86) leave() { x.emit("LDMXCSR "+x.v(integer(0x1fbf)), "VZEROUPPER", "RET") }

func (x *x86) setInt(dst reg, value int) { x.emitf("MOVQ $%d, %s", value, x.r(dst)) }
func (x *x86) countBits(dst, src reg)    { x.emitf("POPCNTQ %s, %s", x.r(src), x.r(dst)) }
func (x *x86) loadInt(dst reg, from mem) { x.emitf("MOVQ %s, %s", x.m(from), x.r(dst)) }
func (x *x86) storeInt(to mem, src reg)  { x.emitf("MOVQ %s, %s", x.r(src), x.m(to)) }
func (x *x86) subtract(dst, src reg)     { x.emitf("SUBQ %s, %s", x.r(src), x.r(dst)) }
func (x *x86) multiply(dst, src reg)     { x.emitf("IMULQ %s, %s", x.r(src), x.r(dst)) }
func (x *x86) prefetch(from mem)         { x.emitf("PREFETCHT1 %s", x.m(from)) }
func (x *x86) jump(to label)             { x.emitf("JMP %s", to) }
func (x *x86) countDown(r reg, to label) { x.emitf("SUBQ $1, %s\n\tJNE %s", x.r(r), to) }

func (x *x86) address(dst reg, of mem) {
	switch of {
	case at(of.base, 0):
		x.emitf("MOVQ %s, %s", x.r(of.base), x.r(dst))
	case at(dst, of.offset):
		x.emitf("ADDQ $%d, %s", of.offset, x.r(dst))
	case indexed(dst, of.index, 1):
		x.emitf("ADDQ %s, %s", x.r(of.index), x.r(dst))
	default:
		x.emitf("LEAQ %s, %s", x.m(of), x.r(dst))
	}
}

func (x *x86) shiftInt(dst reg, by int) {
	if by > 0 {
		x.emitf("SHLQ $%d, %s", by, x.r(dst))
	} else {
		x.emitf("SHRQ $%d, %s", -by, x.r(dst))
	}
}

func (x *x86) lowBits(dst, src reg, count int) {
	x.emitf("MOVQ %s, %s\n\tANDQ $%d, %[2]s", x.r(src), x.r(dst), 1<<count-1)
}

func (x *x86) takeLowestBit(index, bits reg) {
	x.emitf("TZCNTQ %s, %s\n\tBLSRQ %[1]s, %[1]s", x.r(bits), x.r(index))
}

func (x *x86) branch(r reg, is condition, value int, to label) {
	x.emitf("CMPQ %s, $%d\n\tJ%s %s", x.r(r), value, is, to)
}

func (x *x86) masksFreely() bool { return x.wide }

func (x *x86) lanes() int {
	if x.wide {
		return 16
	}
	return 8
}

func (x *x86) registers(partial bool) int {
	switch {
	case x.wide:
		return 32
	case partial:
		return 15
	}
	return 16
}

func (x *x86) setPartial(count reg) {
	x.count = count
	if x.wide {
		x.emit("MOVL $-1, R15", "BZHIL "+x.r(count)+", R15, R15", "KMOVW R15, K1")
	} else {
		x.emit("VMOVQ "+x.r(count)+", X15", "VPBROADCASTD X15, Y15", "VPCMPGTD laneNumbers<>(SB), Y15, Y15")
	}
}

func (x *x86) load(dst vec, from mem) {
	if from.partial {
		x.emitf(x.pick("VMASKMOVPS %s, Y15, %s", "VMOVUPS.Z %s, K1, %s"), x.m(from), x.v(dst))
	} else {
		x.emitf("VMOVUPS %s, %s", x.m(from), x.v(dst))
	}
}

func (x *x86) store(to mem, src vec) {
	switch {
	case !to.partial:
		x.emitf("VMOVUPS %s, %s", x.v(src), x.m(to))
	case x.wide:
		x.emitf("VMOVUPS %s, K1, %s", x.v(src), x.m(to))
	default: // AVX2's masked store is very slow on AMD's cores, so store 4, 2 and 1 lanes.
		low, count := fmt.Sprint("X", src.number), x.r(x.count)
		x.emit("LEAQ "+x.m(to)+", R15",
			"TESTQ $4, "+count, "JEQ 4(PC)", "VMOVUPS "+low+", (R15)", "VEXTRACTF128 $1, "+x.v(src)+", "+low, "ADDQ $16, R15",
			"TESTQ $2, "+count, "JEQ 4(PC)", "VMOVSD "+low+", (R15)", "VPSRLDQ $8, "+low+", "+low, "ADDQ $8, R15",
			"TESTQ $1, "+count, "JEQ 2(PC)", "VMOVSS "+low+", (R15)")
	}
}

func (x *x86) loadBytes(dst vec, from mem) { x.emitf("VPMOVZXBD %s, %s", x.m(from), x.v(dst)) }
func (x *x86) broadcast(dst vec, from mem) { x.emitf("VBROADCASTSS %s, %s", x.m(from), x.v(dst)) }
func (x *x86) storeFirst(to mem, src vec)  { x.emitf("VMOVSS X%d, %s", src.number, x.m(to)) }
func (x *x86) laneNumbers(dst vec)         { x.emitf("VMOVUPS laneNumbers<>(SB), %s", x.v(dst)) }

func (x *x86) move(dst, src vec) {
	if src.constant {
		x.emitf("VBROADCASTSS %s, %s", x.v(src), x.v(dst))
	} else {
		x.emitf("VMOVAPS %s, %s", x.v(src), x.v(dst))
	}
}

var x86Mnemonics = map[opcode]string{
	add: "VADDPS", sub: "VSUBPS", mul: "VMULPS", div: "VDIVPS", minimum: "VMINPS", maximum: "VMAXPS",
	and: "VANDPS", notAnd: "VANDNPS", or: "VORPS", xor: "VXORPS",
	addInt: "VPADDD", subInt: "VPSUBD", mulInt: "VPMULLD", maxInt: "VPMAXSD", mulAdd: "VFMADD231PS",
	addShorts: "VPADDW", subShorts: "VPSUBW", mulShorts: "VPMULHRSW",
}

// with adapts a mnemonic to its last source: the pool holds only half of an AVX-512 vector.
func (x *x86) with(mnemonic string, b vec) string {
	if x.wide && b.constant {
		return mnemonic + ".BCST"
	}
	return mnemonic
}

func (x *x86) op(code opcode, dst, a, b vec) {
	if code == less {
		x.emitf(x.pick("%s $1, %s, %s, %s", "%s $1, %s, %s, K2\n\tVPMOVM2D K2, %s"), x.with("VCMPPS", b), x.v(b), x.v(a), x.v(dst))
	} else {
		x.emitf("%s %s, %s, %s", x.with(x86Mnemonics[code], b), x.v(b), x.v(a), x.v(dst))
	}
}

func (x *x86) apply(code unary, dst, src vec) {
	x.emitf("%s %s, %s", []string{squareRoot: "VSQRTPS", intToFloat: "VCVTDQ2PS"}[code], x.v(src), x.v(dst))
}

func (x *x86) shift(code shift, dst, src vec, by int) {
	x.emitf("%s $%d, %s, %s", []string{left: "VPSLLD", right: "VPSRLD", rightSigned: "VPSRAD"}[code], by, x.v(src), x.v(dst))
}

func (x *x86) horner(p, by, c vec) {
	x.emitf("%s %s, %s, %s", x.with("VFMADD213PS", c), x.v(c), x.v(by), x.v(p))
}

func (x *x86) loadFactor(dst vec, from mem)    { x.broadcast(dst, from) }
func (x *x86) mulAddFactor(dst, a, factor vec) { x.op(mulAdd, dst, a, factor) }

func (x *x86) mulAddFactorFrom(dst vec, a mem, factor vec) {
	mask := ""
	if a.partial {
		mask = "K1, "
	}
	x.emitf("VFMADD231PS %s, %s, %s%s", x.m(a), x.v(factor), mask, x.v(dst))
}

func (x *x86) mulAddEach(dst, by []vec, factor mem, temp vec) {
	if x.wide && len(by) == 1 { // a broadcast of its own would cost as much as the multiplication
		x.emitf("VFMADD231PS.BCST %s, %s, %s", x.m(factor), x.v(by[0]), x.v(dst[0]))
		return
	}
	loadThenMulAdd(x, dst, by, factor, temp)
}

func (x *x86) loadPairs(dst []vec, from mem) {
	for j, v := range dst {
		x.load(v, at(from.base, from.offset+4*x.lanes()*j))
	}
}

func (x *x86) mulAddPairs(dst, by []vec, factor mem, temps [2]vec) {
	x.broadcast(temps[0], factor)
	for j, sum := range dst {
		x.emitf("VPMADDWD %s, %s, %s", x.v(temps[0]), x.v(by[j]), x.v(temps[1]))
		x.op(addInt, sum, sum, temps[1])
	}
}

func (x *x86) loadBytePairs(dst vec, from mem) { x.load(dst, from) }

func (x *x86) mulAddBytePairs(dst, by vec, factor mem, temps [2]vec) {
	x.broadcast(temps[0], factor)
	x.emitf("VPMADDUBSW %s, %s, %[1]s", x.v(temps[0]), x.v(by))
	x.op(addShorts, dst, dst, temps[0])
}

func (x *x86) mulAddPartial(dst, a, b vec) {
	x.emitf("VFMADD231PS %s, %s, K1, %s", x.v(b), x.v(a), x.v(dst))
}

func (x *x86) countFrom(dst vec, first reg) {
	x.emitf("VPBROADCASTD %s, %s\n\tVPADDD laneNumbers<>(SB), %[2]s, %[2]s", x.r(first), x.v(dst))
}

func (x *x86) pickLanes(v vec, next mem, indices vec) {
	x.emitf("VPERMT2PS %s, %s, %s", x.m(next), x.v(indices), x.v(v))
}

func (x *x86) splitFloat(mantissa, exponent, src vec) {
	x.emitf("VGETMANTPS $0, %s, %s\n\tVGETEXPPS %[1]s, %[3]s", x.v(src), x.v(mantissa), x.v(exponent))
}

func (x *x86) swap(dst, src vec, distance int) {
	x.emitf(map[int]string{
		1: "VPERMILPS $0xb1, %s, %s",
		2: "VPERMILPS $0x4e, %s, %s",
		4: x.pick("VPERM2F128 $1, %s, %[1]s, %s", "VSHUFF32X4 $0xb1, %s, %[1]s, %s"),
		8: "VSHUFF32X4 $0x4e, %s, %[1]s, %s",
	}[distance], x.v(src), x.v(dst))
}

func (x *x86) addSums(to mem, four []vec, temp vec) {
	merge := func(size string, a, b vec) {
		x.emitf("VUNPCKH%s %s, %s, %s", size, x.v(b), x.v(a), x.v(temp))
		x.emitf("VUNPCKL%s %s, %s, %[3]s", size, x.v(b), x.v(a))
		x.op(add, a, a, temp)
	}
	sums := four[0]
	merge("PS", sums, four[1])
	merge("PS", four[2], four[3])
	merge("PD", sums, four[2])
	for distance := x.lanes() / 2; distance >= 4; distance /= 2 {
		x.swap(temp, sums, distance)
		x.op(add, sums, sums, temp)
	}
	x.emitf("VADDPS %s, X%d, X%[2]d\n\tVMOVUPS X%[2]d, %[1]s", x.m(to), sums.number)
}

func (x *x86) markLess(dst reg, a, b vec) {
	x.emitf(x.pick("VCMPPS $1, %s, %s, %[2]s\n\tVMOVMSKPS %[2]s, %s", "VCMPPS $1, %s, %s, K2\n\tKMOVW K2, %s"), x.v(b), x.v(a), x.r(dst))
}

func (x *x86) markNegative(dst reg, a vec) {
	x.emitf(x.pick("VMOVMSKPS %s, %s", "VPMOVD2M %s, K2\n\tKMOVW K2, %s"), x.v(a), x.r(dst))
}
