package kernel

// A block of b, depthBlock rows of one panel, stays in the first-level cache while rowBlock rows
// of a pass over it.
const (
	panelVectors = 4
	depthBlock   = 128
	rowBlock     = 96
)

// Mul sets c = a·b.
func Mul(c, a, b Matrix) {
	requireProduct(&c, &a, &b, 1)
	product(&c, &a, &b, 1, false)
}

// MulAdd adds a·b to c.
func MulAdd(c, a, b Matrix) {
	requireProduct(&c, &a, &b, 1)
	product(&c, &a, &b, 1, true)
}

// MulEach sets cᵢ = a·bᵢ, where b and c are stacks of matrices.
func MulEach(c, a, b Matrix) {
	if a.Rows == 0 {
		return
	}
	stacks := c.Rows / a.Rows
	requireProduct(&c, &a, &b, stacks)
	product(&c, &a, &b, stacks, false)
}

func requireProduct(c, a, b *Matrix, stacks int) {
	require(c.Rows == stacks*a.Rows && b.Rows == stacks*a.Cols && c.Cols == b.Cols && a.inBounds() && b.inRows() && c.inRows())
}

// product multiplies a into each matrix of the stack b, and adds to c if keep is set.
func product(c, a, b *Matrix, stacks int, keep bool) {
	countTerms(c.Rows * c.Cols * a.Cols)
	vector, narrow := lanes > 0 && a.Cols > 0, c.Cols <= panelVectors*lanes
	switch {
	case c.Rows == 0 || c.Cols == 0:
	case vector && narrow && stacks > 1:
		simdProduct(c.from(0, 0), a.from(0, 0), b.from(0, 0), a.Rows, c.Cols, a.Cols, stacks, c.RowStep, a.RowStep, a.ColStep, b.RowStep,
			bit(keep), bit(b.roomy()))
	case vector && !narrow && keep && c.Rows == 1 && a.Cols <= markBits:
		// A lone row, as in a sum over the batch, suits the sparse routine's low, wide tile.
		addMarked([]uint64{1<<a.Cols - 1}, c, a, b, 0, 0)
	default:
		for s := range stacks {
			cs, bs := c.Slice(s*a.Rows, (s+1)*a.Rows), b.Slice(s*a.Cols, (s+1)*a.Cols)
			if vector {
				blockedProduct(&cs, a, &bs, keep)
			} else {
				portableProduct(&cs, a, &bs, keep)
			}
		}
	}
}

func blockedProduct(c, a, b *Matrix, keep bool) {
	height, roomy := rowBlock, b.roomy()
	if c.Cols <= panelVectors*lanes {
		height = c.Rows
	}
	for i := 0; i < c.Rows; i += height {
		for k, depth := 0, 0; k < a.Cols; k += depth {
			depth = piece(a.Cols-k, depthBlock, 1)
			for j, width := 0, 0; j < c.Cols; j += width {
				width = piece(c.Cols-j, panelVectors*lanes, lanes)
				simdProduct(c.from(i, j), a.from(i, k), b.from(k, j), min(height, c.Rows-i), width, depth, 1,
					c.RowStep, a.RowStep, a.ColStep, b.RowStep, bit(keep || k > 0),
					bit(j+width < c.Cols || k+depth < a.Cols && b.RowStep >= lanes || roomy))
			}
		}
	}
}

// piece returns how much to take of what is left: at most most, and a multiple of unit, a power
// of two, unless it is all. The last two pieces are about equal, so that neither is a sliver.
func piece(left, most, unit int) int {
	if left <= most {
		return left
	}
	return min(most, (left+unit)/2&-unit)
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

// leadMasks[16−n:] starts with n lanes of ones, followed by zeros.
var leadMasks = [32]int32{-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1}

// MulAddPairs adds Σ aᵢ·bᵢᵀ to c, where a and b are stacks of matrices with ColStep 1.
func MulAddPairs(c, a, b Matrix) {
	if c.Rows == 0 || c.Cols == 0 {
		return
	}
	stacks, depth := a.Rows/c.Rows, a.Cols
	require(a.Rows == stacks*c.Rows && b.Rows == stacks*c.Cols && b.Cols == depth && a.inRows() && b.inRows() && c.inRows())
	if stacks == 0 || depth == 0 {
		return
	}
	countTerms(a.Rows * c.Cols * depth)
	if lanes == 0 {
		portablePairs(&c, &a, &b)
		return
	}
	vectors := (depth - 1) / lanes
	lead := depth - vectors*lanes
	for j, cols := 0, 4; j < c.Cols; j += cols {
		if c.Cols-j < 4 {
			cols = 1
		}
		simdPairs(c.from(0, j), a.from(0, 0), b.from(j, 0), &leadMasks[16-lead], c.Rows, cols, depth, lead, vectors, stacks,
			c.RowStep, a.RowStep, b.RowStep, c.Rows*a.RowStep-depth, c.Cols*b.RowStep-depth, bit(a.roomy()))
	}
}

// Saturate keeps one core's multipliers as busy as they can be, for a time that grows with
// rounds, and returns the floating-point operations done. The portable kernel does none.
func Saturate(rounds int) int {
	if lanes == 0 || rounds <= 0 {
		return 0
	}
	simdSaturate(rounds)
	return rounds * 24 * 2 * lanes
}
