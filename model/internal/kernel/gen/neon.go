package main

import (
	"fmt"
	"math/bits"
)

// neon translates to Arm's Advanced SIMD. R19 and V31 are its scratch registers, and R20 points
// to the constants. Go's assembler lacks most floating-point vector instructions, so arithmetic
// is written as words, each with its name in Arm's own syntax.
type neon struct {
	*listing
	count reg // of the lanes in a partial access
}

var neonScratch = vec{number: 31}

// pointer returns a register that holds m's address, leaving out its offset.
func (n *neon) pointer(m mem) string {
	if m.index == 0 {
		return fmt.Sprint("R", m.base)
	}
	n.emitf("ADD R%d<<%d, R%d, R19", m.index, bits.TrailingZeros(uint(m.scale)), m.base)
	return "R19"
}

func (n *neon) m(m mem) string {
	if m.argument != "" {
		return fmt.Sprintf("%s+%d(FP)", m.argument, m.offset)
	}
	return fmt.Sprintf("%d(%s)", m.offset, n.pointer(m))
}

// access emits an instruction in which %[1]s stands for an address and %[2]d for a register.
func (n *neon) access(format string, m mem, register int) {
	n.together(func() { n.emitf(format, n.m(m), register) })
}

// Arm's cores take denormal numbers at full speed, so there is no mode to set.
func (n *neon) enter() { n.emit("MOVD $pool<>(SB), R20") }
func (n *neon) leave() { n.emit("RET") }

func (n *neon) setInt(dst reg, value int) { n.emitf("MOVD $%d, R%d", value, dst) }
func (n *neon) loadInt(dst reg, from mem) { n.access("MOVD %s, R%d", from, int(dst)) }
func (n *neon) storeInt(to mem, src reg)  { n.access("MOVD R%[2]d, %[1]s", to, int(src)) }
func (n *neon) subtract(dst, src reg)     { n.emitf("SUB R%d, R%d", src, dst) }
func (n *neon) multiply(dst, src reg)     { n.emitf("MUL R%d, R%d", src, dst) }
func (n *neon) prefetch(from mem)         { n.emitf("PRFM %s, PLDL1KEEP", n.m(from)) }
func (n *neon) jump(to label)             { n.emitf("B %s", to) }
func (n *neon) countDown(r reg, to label) { n.emitf("SUBS $1, R%d\n\tBNE %s", r, to) }

func (n *neon) address(dst reg, of mem) {
	if of.index != 0 {
		n.emitf("ADD R%d<<%d, R%d, R%d", of.index, bits.TrailingZeros(uint(of.scale)), of.base, dst)
		of.base = dst
	}
	if of != indexed(dst, of.index, of.scale) {
		n.emitf("ADD $%d, R%d, R%d", of.offset, of.base, dst)
	}
}

func (n *neon) shiftInt(dst reg, by int) {
	if by > 0 {
		n.emitf("LSL $%d, R%d", by, dst)
	} else {
		n.emitf("LSR $%d, R%d", -by, dst)
	}
}

func (n *neon) lowBits(dst, src reg, count int) { n.emitf("AND $%d, R%d, R%d", 1<<count-1, src, dst) }

func (n *neon) countBits(dst, src reg) {
	n.emitf("FMOVD R%d, F31\n\tVCNT V31.B8, V31.B8\n\tVUADDLV V31.B8, V31\n\tFMOVD F31, R%d", src, dst)
}

func (n *neon) takeLowestBit(index, bits reg) {
	n.emitf("RBIT R%d, R%d\n\tCLZ R%[2]d, R%[2]d\n\tSUB $1, R%[1]d, R19\n\tAND R19, R%[1]d", bits, index)
}

func (n *neon) branch(r reg, is condition, value int, to label) {
	n.emitf("CMP $%d, R%d\n\tB%s %s", value, r, is, to)
}

func (*neon) lanes() int             { return 4 }
func (*neon) registers(bool) int     { return 31 }
func (*neon) masksFreely() bool      { return false }
func (n *neon) setPartial(count reg) { n.count = count }

// piecewise moves one, two or three lanes, with the instruction given for each.
func (n *neon) piecewise(m mem, v vec, first, firstTwo, third string) {
	n.together(func() {
		n.emitf("ADD $%d, %s, R19", m.offset, n.pointer(m))
		n.emitf(first, v.number)
		n.emitf("TBZ $1, R%d, 5(PC)", n.count)
		n.emitf(firstTwo, v.number)
		n.emitf("TBZ $0, R%d, 3(PC)\n\tADD $8, R19", n.count)
		n.emitf(third, v.number)
	})
}

func (n *neon) load(dst vec, from mem) {
	if from.partial {
		n.piecewise(from, dst, "FMOVS (R19), F%d", "FMOVD (R19), F%d", "VLD1 (R19), V%d.S[2]")
	} else {
		n.access("FMOVQ %s, F%d", from, dst.number)
	}
}

func (n *neon) store(to mem, src vec) {
	if to.partial {
		n.piecewise(to, src, "FMOVS F%d, (R19)", "FMOVD F%d, (R19)", "VST1 V%d.S[2], (R19)")
	} else {
		n.access("FMOVQ F%[2]d, %[1]s", to, src.number)
	}
}

func (n *neon) loadBytes(dst vec, from mem) {
	n.access("FMOVS %s, F%d\n\tVUXTL V%[2]d.B8, V%[2]d.H8\n\tVUXTL V%[2]d.H4, V%[2]d.S4", from, dst.number)
}

func (n *neon) broadcast(dst vec, from mem) {
	n.access("FMOVS %s, F%d\n\tVDUP V%[2]d.S[0], V%[2]d.S4", from, dst.number)
}

func (n *neon) storeFirst(to mem, src vec) { n.access("FMOVS F%[2]d, %[1]s", to, src.number) }

func (n *neon) laneNumbers(dst vec) {
	n.emitf("MOVD $laneNumbers<>(SB), R19\n\tFMOVQ (R19), F%d", dst.number)
}

func (n *neon) move(dst, src vec) {
	if src.constant {
		n.emitf("FMOVQ %d(R20), F%d", 16*n.constant(src), dst.number)
	} else {
		n.emitf("VMOV V%d.B16, V%d.B16", src.number, dst.number)
	}
}

type encoding struct {
	name string
	word int
}

var neonEncodings = map[opcode]encoding{
	add: {"fadd", 0x4e20d400}, sub: {"fsub", 0x4ea0d400}, mul: {"fmul", 0x6e20dc00}, div: {"fdiv", 0x6e20fc00},
	minimum: {"fmin", 0x4ea0f400}, maximum: {"fmax", 0x4e20f400}, less: {"fcmgt", 0x6ea0e400},
	and: {"and", 0x4e201c00}, notAnd: {"bic", 0x4e601c00}, or: {"orr", 0x4ea01c00}, xor: {"eor", 0x6e201c00},
	addInt: {"add", 0x4ea08400}, subInt: {"sub", 0x6ea08400}, mulInt: {"mul", 0x4ea09c00},
	maxInt: {"smax", 0x4ea06400}, mulAdd: {"fmla", 0x4e20cc00},
	addShorts: {"add.8h", 0x4e608400}, subShorts: {"sub.8h", 0x6e608400}, mulShorts: {"sqrdmulh.8h", 0x6e60b400},
}

// word emits an instruction. last is what its third operand looks like, and field its encoding.
func (n *neon) word(e encoding, dst, src vec, field int, last string) {
	n.emitf("WORD $0x%08x // %s v%d, v%d%s", e.word|field<<16|src.number<<5|dst.number, e.name, dst.number, src.number, last)
}

func (n *neon) binary(e encoding, dst, a, b vec) {
	n.word(e, dst, a, b.number, fmt.Sprint(", v", b.number))
}

func (n *neon) op(code opcode, dst, a, b vec) {
	n.together(func() {
		if b.constant {
			n.move(neonScratch, b)
			b = neonScratch
		}
		if code == less || code == notAnd {
			a, b = b, a
		}
		n.binary(neonEncodings[code], dst, a, b)
	})
}

func (n *neon) apply(code unary, dst, src vec) {
	n.word([]encoding{squareRoot: {"fsqrt", 0x6ea1f800}, intToFloat: {"scvtf", 0x4e21d800}}[code], dst, src, 0, "")
}

func (n *neon) shift(code shift, dst, src vec, by int) {
	field := 64 - by
	if code == left {
		field = 32 + by
	}
	e := []encoding{left: {"shl", 0x4f005400}, right: {"ushr", 0x6f000400}, rightSigned: {"sshr", 0x4f000400}}[code]
	n.word(e, dst, src, field, fmt.Sprint(", #", by))
}

func (n *neon) horner(p, x, c vec) {
	n.together(func() {
		n.move(neonScratch, c)
		n.op(mulAdd, neonScratch, p, x)
		n.move(p, neonScratch)
	})
}

func (n *neon) loadFactor(dst vec, from mem) { n.access("FMOVS %s, F%d", from, dst.number) }

func (n *neon) mulAddFactor(dst, x, factor vec) {
	n.word(encoding{"fmla", 0x4f801000}, dst, x, factor.number, fmt.Sprintf(", v%d[0]", factor.number))
}

func (n *neon) mulAddFactorFrom(dst vec, x mem, factor vec) {
	n.together(func() {
		n.load(neonScratch, x)
		n.mulAddFactor(dst, neonScratch, factor)
	})
}

func (n *neon) mulAddEach(dst, by []vec, factor mem, temp vec) {
	loadThenMulAdd(n, dst, by, factor, temp)
}

// loadPairs puts the low numbers of eight pairs in one register, and the high ones in the next.
func (n *neon) loadPairs(dst []vec, from mem) {
	n.together(func() {
		n.emitf("ADD $%d, %s, R19", from.offset, n.pointer(from))
		for j := 0; j < len(dst); j += 2 {
			n.emitf("VLD2.P 32(R19), [V%d.H8, V%d.H8]", dst[j].number, dst[j+1].number)
		}
	})
}

// mulAddPairs needs a first temporary below V16, since a 16-bit element can come from no other.
func (n *neon) mulAddPairs(dst, by []vec, factor mem, temps [2]vec) {
	n.loadFactor(temps[0], factor)
	for half := range 2 {
		for j, sum := range dst {
			e := []encoding{{"smlal", 0x0f402000}, {"smlal2", 0x4f402000}}[j%2]
			n.word(e, sum, by[j&^1+half], half<<4|temps[0].number, fmt.Sprintf(", v%d.h[%d]", temps[0].number, half))
		}
	}
}

// loadBytePairs puts the low bytes in the register's first half, and the high ones in its second.
func (n *neon) loadBytePairs(dst vec, from mem) {
	n.together(func() {
		n.load(dst, from)
		n.emitf("VUZP2 V%d.B16, V%[1]d.B16, V31.B16\n\tVUZP1 V%[1]d.B16, V%[1]d.B16, V%[1]d.B16\n\tVMOV V31.D[0], V%[1]d.D[1]", dst.number)
	})
}

func (n *neon) mulAddBytePairs(dst, by vec, factor mem, temps [2]vec) {
	n.together(func() {
		n.emitf("ADD $%d, %s, R19", factor.offset, n.pointer(factor))
		n.emitf("VLD2R (R19), [V%d.B16, V%d.B16]", temps[0].number, temps[1].number)
		n.binary(encoding{"smlal.8h", 0x0e208000}, dst, by, temps[0])
		n.binary(encoding{"smlal2.8h", 0x4e208000}, dst, by, temps[1])
	})
}

func (n *neon) swap(dst, src vec, distance int) {
	n.emitf(map[int]string{1: "VREV64 V%d.S4, V%d.S4", 2: "VEXT $8, V%d.B16, V%[1]d.B16, V%d.B16"}[distance], src.number, dst.number)
}

func (n *neon) addSums(to mem, four []vec, temp vec) {
	pairwise, sums := encoding{"faddp", 0x6e20d400}, four[0]
	n.binary(pairwise, sums, sums, four[1])
	n.binary(pairwise, four[2], four[2], four[3])
	n.binary(pairwise, sums, sums, four[2])
	n.load(temp, to)
	n.op(add, sums, sums, temp)
	n.store(to, sums)
}

func (n *neon) markLess(dst reg, a, b vec) {
	n.op(less, a, a, b)
	n.markFull(dst, a)
}

func (n *neon) markNegative(dst reg, a vec) {
	n.shift(rightSigned, a, a, 31)
	n.markFull(dst, a)
}

// markFull marks the lanes that are all ones, where the others are all zeros.
func (n *neon) markFull(dst reg, a vec) {
	n.together(func() {
		n.emit("MOVD $laneBits<>(SB), R19", "FMOVQ (R19), F31")
		n.op(and, a, a, neonScratch)
		n.emitf("VADDV V%d.S4, V%[1]d\n\tVMOV V%[1]d.S[0], R%d", a.number, dst)
	})
}
