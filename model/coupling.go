package model

import (
	"math/rand/v2"

	"kronoscope/model/internal/kernel"
	"kronoscope/model/internal/team"
)

// couplingKind is a way to tie a visible layer to the hidden one.
type couplingKind interface {
	// count returns the number of weights for one visible layer.
	count(s Shape) int
	// declare adds the weights of one visible layer to m. Their names end in suffix.
	declare(m *Model, suffix string) coupling
	// shardSize says how many images pay for a shard of their own, and how many
	// shards a batch may have. Results depend on both.
	shardSize(s Shape) (images, most int)
	// choose picks the hidden units that a resize to this shape keeps.
	choose(from, to Shape, importance []float32) selection
}

// coupling is the linear map between a visible layer and the hidden one. It
// works on n images at once.
type coupling interface {
	weights() []*param
	// start draws the first weights. A linear model needs them short.
	start(s Start, linear bool, rng *rand.Rand)
	// inherit takes what is kept of the weights of old, which is of the same kind,
	// and draws small ones for the fresh units.
	inherit(old coupling, kept selection, rng *rand.Rand)
	// rescale multiplies the map by a positive number.
	rescale(by float64)
	// refreshPart recomputes what is cached from one of the weights, or from a piece of it.
	refreshPart(p *param, from, to int)
	// expectDraws says which layers will be given as binary draws, many times, before the weights
	// change. Products of those may then round more coarsely. Call it with noDraws before they do change.
	expectDraws(of draws, helpers *team.Team)
	// addFilterEnergy adds the squared norm of each hidden unit's filter.
	addFilterEnergy(energy []float32)

	newScratch(n int) scratch
	// up sets y to what x sends to the hidden layer.
	up(y, x []float32, s *scratch)
	// down sets x to what y sends to the visible layer.
	down(x, y []float32, s *scratch)
	// correlate adds the gradient of Σ y·up(x) to grad, which is laid out like
	// theta, or to the scratch's outer sum if it has one. The last call of up must
	// have been on this x.
	correlate(grad, x, y []float32, s *scratch)
	// newOuterSum returns nil unless the gradient is better kept as its factors.
	newOuterSum() *outerSum
	// cut returns the size of the pieces in which one of the weights is updated. The last also takes
	// what is left over. A piece's step is capped as a whole.
	cut(p *param) int
}

// draws says which of a coupling's layers are binary.
type draws int

const (
	noDraws draws = iota
	hiddenDraws
	bothDraws
)

// scratch holds what a coupling has yet to multiply out.
type scratch struct {
	ux, yv []float32 // a bilinear map's products between its two factors: R·K×J an image
	// A [drawnPass] up leaves no ux. The next pass is none if it wants one, and the last was one if it lacks one.
	wantsUX, lacksUX   bool
	bits               kernel.Bits
	lookedUp           []float32
	outer              *outerSum
	flipsUp, flipsDown kernel.Flips  // of a dense map
	shades             kernel.Shades // likewise
}

// stack views flat as a matrix of the given width.
func stack(flat []float32, cols int) kernel.Matrix { return kernel.Dense(len(flat)/cols, cols, flat) }

// spaced views flat as a matrix whose rows begin step apart.
func spaced(rows, cols, step int, flat []float32) kernel.Matrix {
	return kernel.Matrix{Rows: rows, Cols: cols, RowStep: step, ColStep: 1, Data: flat}
}

// newAligned returns a matrix whose rows a product reads most quickly.
func newAligned(rows, cols int) kernel.Matrix {
	step := kernel.RowStepFor(cols)
	return spaced(rows, cols, step, make([]float32, rows*step, rows*step+kernel.Slack))
}

// transpose writes the transpose of src to dst. It takes four rows at a time, so
// that each cache line of dst is visited a quarter as often.
func transpose(dst, src kernel.Matrix) {
	r, out, step := 0, dst.Data, dst.RowStep
	for ; r+4 <= src.Rows; r += 4 {
		a := src.Row(r)
		b, c, d := src.Row(r + 1)[:len(a)], src.Row(r + 2)[:len(a)], src.Row(r + 3)[:len(a)]
		for j := range a {
			*(*[4]float32)(out[j*step+r:]) = [4]float32{a[j], b[j], c[j], d[j]}
		}
	}
	for ; r < src.Rows; r++ {
		for j, v := range src.Row(r) {
			out[j*step+r] = v
		}
	}
}

// swapAxes writes src, whose first two axes have these lengths, to dst with those swapped.
func swapAxes(dst, src []float32, first, second int) {
	rest := len(src) / (first * second)
	if rest == 1 {
		transpose(stack(dst, first), stack(src, second))
		return
	}
	for i := range first {
		for j := range second {
			copy(nth(dst, j*first+i, rest), nth(src, i*second+j, rest))
		}
	}
}
