package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"
)

// eachKernel runs test under every kernel that this processor has.
func eachKernel[T interface{ Run(string, func(T)) bool }](t T, test func(T)) {
	defer Use(Name()) //nolint:errcheck // it is in use now
	for _, name := range Available() {
		_ = Use(name)
		t.Run(name, test)
	}
}

// trial makes seeded operands that touch a guard page at one end and have sentinels at the other.
type trial struct {
	*testing.T
	*rand.Rand
	checks []func()
}

// trials runs test for so many seeds under every kernel.
func trials(t *testing.T, count int, test func(t *trial, seed int)) {
	eachKernel(t, func(t *testing.T) {
		for seed := range count {
			one := &trial{T: t, Rand: rand.New(rand.NewPCG(1, uint64(seed)))}
			test(one, seed)
			for _, check := range one.checks {
				check()
			}
		}
	})
}

// A sentinel reads as NaN, so one that is used spoils the result.
const sentinel = 0xff

func (t *trial) bytes(n int) []byte {
	memory, release := fenced(n)
	start := t.IntN(2) * (len(memory) - n)
	margins := [][]byte{memory[max(start-64, 0):start], memory[start+n : min(start+n+64, len(memory))]}
	for _, margin := range margins {
		for i := range margin {
			margin[i] = sentinel
		}
	}
	t.checks = append(t.checks, func() {
		defer release()
		for _, margin := range margins {
			for _, b := range margin {
				if b != sentinel {
					t.Fatalf("wrote outside an operand of %d bytes", n)
				}
			}
		}
	})
	return memory[start : start+n]
}

func (t *trial) floats(n int, draw func() float32) []float32 {
	x := unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(t.bytes(4*n)))), n)
	for i := range x {
		x[i] = draw()
	}
	return x
}

func (t *trial) normal() float32 { return float32(t.NormFloat64()) }

var (
	nan      = float32(math.NaN())
	infinity = float32(math.Inf(1))
)

// matrix returns a matrix whose rows may have gaps between them, filled with NaN.
func (t *trial) matrix(rows, cols int, draw func() float32) Matrix {
	return t.strided(rows, cols, 1, draw)
}

func (t *trial) strided(rows, cols, colStep int, draw func() float32) Matrix {
	m := Matrix{Rows: rows, Cols: cols, RowStep: cols*colStep + t.IntN(2)*t.IntN(9), ColStep: colStep}
	if rows > 0 && cols > 0 {
		m.Data = t.floats((rows-1)*m.RowStep+(cols-1)*colStep+1, func() float32 { return nan })
	}
	for i := range rows {
		for j := range cols {
			*m.from(i, j) = draw()
		}
	}
	return m
}

// near reports whether got is within tolerance of want, or is the same infinity or NaN.
func near(got float32, want, tolerance float64) bool {
	if math.IsNaN(want) {
		return math.IsNaN(float64(got))
	}
	return got == float32(want) || math.Abs(float64(got)-want) <= tolerance && !math.IsInf(want, 0)
}
