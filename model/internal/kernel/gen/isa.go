package main

import "math"

// reg is a general register, numbered from 1. The zero value is no register.
type reg int

// vec is a vector register, or a constant that is the same in every lane.
type vec struct {
	number   int
	constant bool
	bits     uint32
}

func integer(bits uint32) vec { return vec{constant: true, bits: bits} }
func float(x float64) vec     { return integer(math.Float32bits(float32(x))) }

// mem is the address base + index·scale + offset, or a named argument.
type mem struct {
	base, index   reg
	scale, offset int
	argument      string
	// partial confines a vector access to the lanes chosen by setPartial. The others load as 0.
	partial bool
}

func at(base reg, offset int) mem            { return mem{base: base, offset: offset} }
func indexed(base, index reg, scale int) mem { return mem{base: base, index: index, scale: scale} }

// opcode is a lane-wise operation dst = a op b, in which b may be a constant.
type opcode int

const (
	add opcode = iota
	sub
	mul
	div
	minimum // a NaN in b is passed on
	maximum // a NaN in b is passed on
	less    // all ones where a < b
	and
	notAnd // ^a & b
	or
	xor
	addInt
	subInt
	mulInt
	maxInt
	mulAdd // dst += a·b

	// These take a lane for two signed 16-bit numbers, and b in a register.
	addShorts
	subShorts
	mulShorts // a·b/2¹⁵, rounded half up
)

// unary is a lane-wise operation on one register.
type unary int

const (
	squareRoot unary = iota
	intToFloat
)

type shift int

const (
	left shift = iota
	right
	rightSigned
)

// condition compares signed integers. The values are the suffixes of both assemblers' branches.
type condition string

const (
	below   condition = "LT"
	atMost  condition = "LE"
	equal   condition = "EQ"
	unequal condition = "NE"
	above   condition = "GT"
)

// isa is the instruction set in which routines are described. Destinations come first.
type isa interface {
	scalarISA
	vectorISA
	enter()
	leave()
}

type scalarISA interface {
	setInt(dst reg, value int)
	loadInt(dst reg, from mem)
	storeInt(to mem, src reg)
	address(dst reg, of mem) // also serves to move and add
	subtract(dst, src reg)
	multiply(dst, src reg)
	shiftInt(dst reg, by int) // leftwards if positive
	lowBits(dst, src reg, count int)
	prefetch(from mem)
	countBits(dst, src reg)
	takeLowestBit(index, bits reg)
	branch(r reg, is condition, value int, to label)
	countDown(r reg, to label) // decrements r, and branches unless it is 0
	jump(to label)
}

type vectorISA interface {
	lanes() int
	// registers counts the vector registers, which may be fewer where accesses are partial.
	registers(partial bool) int
	// masksFreely reports whether partial accesses are as fast as whole ones, and may be whole.
	masksFreely() bool
	// setPartial chooses the first count lanes. The register must then keep its value.
	setPartial(count reg)

	load(dst vec, from mem)
	store(to mem, src vec) // a partial store destroys src
	loadBytes(dst vec, from mem)
	broadcast(dst vec, from mem)
	storeFirst(to mem, src vec)
	laneNumbers(dst vec)

	move(dst, src vec)
	op(code opcode, dst, a, b vec)
	apply(code unary, dst, src vec)
	shift(code shift, dst, src vec, by int)
	horner(p, x, c vec) // p = p·x + c

	// A factor is one number, held in whatever way mulAddFactor likes best.
	loadFactor(dst vec, from mem)
	mulAddFactor(dst, x, factor vec)
	mulAddFactorFrom(dst vec, x mem, factor vec)
	mulAddEach(dst, x []vec, factor mem, temp vec) // dst[j] += x[j]·factor

	// A pair is two signed 16-bit numbers in one lane, held in whatever way mulAddPairs likes best.
	loadPairs(dst []vec, from mem)                      // into an even number of registers in a row
	mulAddPairs(dst, x []vec, factor mem, temps [2]vec) // dst[j] += x[j].low·factor.low + x[j].high·factor.high

	// Likewise for two bytes in each half of a lane. Those of x are below 128, and the factor's are signed.
	loadBytePairs(dst vec, from mem)
	mulAddBytePairs(dst, x vec, factor mem, temps [2]vec) // the temporaries are two registers in a row

	swap(dst, src vec, distance int)      // exchanges lanes that lie so far apart
	addSums(to mem, four []vec, temp vec) // adds each vector's sum to a float; destroys them
	markLess(dst reg, a, b vec)           // sets bit i where lane i of a < b; destroys a
	markNegative(dst reg, a vec)          // likewise, where its sign bit is set
}

// wideISA holds what only AVX-512 has.
type wideISA interface {
	mulAddPartial(dst, a, b vec)            // in the lanes chosen by setPartial; the others keep their values
	countFrom(dst vec, first reg)           // the lanes' numbers, plus first
	pickLanes(v vec, next mem, indices vec) // from v and then next, numbered on
	splitFloat(mantissa, exponent, src vec) // src = mantissa·2^exponent, with a mantissa from 1 to below 2
}

// loadThenMulAdd is mulAddEach by way of a register.
func loadThenMulAdd(v vectorISA, dst, by []vec, factor mem, temp vec) {
	v.loadFactor(temp, factor)
	for j, x := range by {
		v.mulAddFactor(dst[j], x, temp)
	}
}
