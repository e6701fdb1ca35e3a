package model

import (
	"slices"

	"kronoscope/model/internal/kernel"
	"kronoscope/model/internal/team"
)

// drawnPass is a bilinear map's pass Σ Aᵣ S Bᵣ for binary states S, which looks up S Bᵣ and multiplies only by Aᵣ.
type drawnPass struct {
	right []kernel.Subsets // of each Bᵣ; empty unless draws are expected
	left  kernel.Matrix    // the columns of every Aᵣ, in turns
}

func (b *bilinear) expectDraws(of draws, _ *team.Team) {
	up, down := &b.drawnUp, &b.drawnDown
	up.right, down.right = up.right[:0], down.right[:0]
	if of != noDraws && kernel.SubsetsPay(b.L, b.J) {
		down.left, down.right = b.u(b.U.values).T(), slices.Grow(down.right, b.R)[:b.R]
		for r := range down.right {
			down.right[r].Set(spaced(b.L, b.J, b.v.RowStep, b.v.Data[r*b.J:]))
		}
	}
	if of == bothDraws && kernel.SubsetsPay(b.J, b.L) {
		if up.left.Data == nil {
			up.left = stack(make([]float32, len(b.U.values)), b.I*b.R)
		}
		for k := range b.K {
			swapAxes(up.left.Row(k), nth(b.U.values, k, b.R*b.I), b.R, b.I)
		}
		up.right = slices.Grow(up.right, b.R)[:b.R]
		for r := range up.right {
			up.right[r].Set(b.vt.Slice(r*b.J, (r+1)*b.J))
		}
	}
}

// mul sets out to the pass of each matrix of states and reports true, unless draws are not expected or these are none.
func (p *drawnPass) mul(out, states kernel.Matrix, s *scratch) bool {
	if len(p.right) == 0 || !s.bits.Set(states) {
		return false
	}
	terms, step := len(p.right), kernel.RowStepFor(out.Cols)
	s.lookedUp = slices.Grow(s.lookedUp[:0], states.Rows*terms*step)[:states.Rows*terms*step]
	for r := range p.right {
		p.right[r].Mul(spaced(states.Rows, out.Cols, terms*step, s.lookedUp[r*step:]), &s.bits)
	}
	kernel.MulEach(out, p.left, spaced(states.Rows*terms, out.Cols, step, s.lookedUp))
	return true
}
