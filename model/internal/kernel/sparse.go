package kernel

import (
	"math"
	"math/bits"
	"unsafe"
)

const (
	// A mark has one bit for each of so many numbers.
	markBits = 64
	// sparseRows rows are marked at a time.
	sparseRows = 128
	// sparseVectors sums and one factor fill AVX2's registers.
	sparseVectors = 15
	// A block with a greater share of non-zeros is quicker as a dense product.
	densePercent = 45
	leastNormal  = 0x1p-126
)

// MulAddSparse is MulAdd for an a that may be mostly zeros. Where a is 0, an infinity or NaN in b
// may go unnoticed.
func MulAddSparse(c, a, b Matrix) {
	requireProduct(&c, &a, &b, 1)
	if c.Cols < panelVectors*lanes || !a.markable() {
		product(&c, &a, &b, 1, true)
		return
	}
	if a.Rows > 2*sparseRows && a.Cols <= markBits && b.RowStep*4%cacheLine != 0 {
		realignedProduct(&c, &a, &b)
	} else {
		sparseProduct(&c, &a, &b)
	}
}

// realignedProduct works on a copy of a short b, in which no vector straddles two cache lines.
// A sparse product makes one load for each multiplication, so those set its pace.
func realignedProduct(c, a, b *Matrix) {
	const step = 240
	var buffer [markBits*step + cacheLine/4]float32
	aligned := buffer[-uintptr(unsafe.Pointer(&buffer))%cacheLine/4:]
	for j, width := 0, 0; j < c.Cols; j += width {
		width = piece(c.Cols-j, step, lanes)
		cs, bs := Matrix{c.Rows, width, c.RowStep, 1, c.Data[j:]}, Matrix{b.Rows, width, step, 1, aligned}
		for k := range b.Rows {
			copy(bs.Row(k), b.Row(k)[j:])
		}
		sparseProduct(&cs, a, &bs)
	}
}

func sparseProduct(c, a, b *Matrix) {
	var buffer [sparseRows]uint64
	for i := 0; i < a.Rows; i += sparseRows {
		marks := buffer[:min(sparseRows, a.Rows-i)]
		for k := 0; k < a.Cols; k += markBits {
			depth := min(markBits, a.Cols-k)
			switch count := markNonZeros(marks, a, i, k, depth); {
			case 100*count > densePercent*len(marks)*depth:
				block := Matrix{len(marks), depth, a.RowStep, a.ColStep, a.Data[i*a.RowStep+k*a.ColStep:]}
				cs, bs := c.Slice(i, i+len(marks)), b.Slice(k, k+depth)
				countTerms(len(marks) * depth * c.Cols)
				blockedProduct(&cs, &block, &bs, true)
			case count > 0:
				countTerms(count * c.Cols)
				addMarked(marks, c, a, b, i, k)
			}
		}
	}
}

// addMarked adds the terms of a·b that are marked in a block of a that starts at (i, k).
func addMarked(marks []uint64, c, a, b *Matrix, i, k int) {
	for j, width := 0, 0; j < c.Cols; j += width {
		width = piece(c.Cols-j, sparseVectors*lanes, lanes)
		simdSparse(marks, c.from(i, j), a.from(i, k), b.from(k, j), width, c.RowStep, a.RowStep, a.ColStep, b.RowStep)
	}
}

// markable reports whether markNonZeros can read m.
func (m *Matrix) markable() bool {
	return lanes > 0 && (m.RowStep == 1 || m.ColStep == 1 && m.Cols >= markBits)
}

// markNonZeros marks and counts the non-zeros in a block of a that starts at (i, k).
func markNonZeros(marks []uint64, a *Matrix, i, k, depth int) (count int) {
	surplus := markBits - depth
	if a.RowStep == 1 {
		var halves [2][sparseRows]uint32
		for h := 0; 32*h < depth; h++ {
			n := min(32, depth-32*h)
			simdMarkColumns(halves[h][:len(marks)], a.from(i, k+32*h+n-1), -a.ColStep, n, leastNormal)
		}
		for r := range marks {
			marks[r] = (uint64(halves[1][r])<<32 | uint64(halves[0][r])) << surplus
		}
	} else {
		// A last block that is short is read from further back, so as not to pass the row's end.
		simdMarkRows(marks, a.from(i, k-surplus), a.RowStep, math.MaxInt32, leastNormal)
	}
	for r, zeros := range marks {
		marks[r] = ^zeros >> surplus
		count += bits.OnesCount64(marks[r])
	}
	return count
}
