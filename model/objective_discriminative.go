package model

import (
	"math"

	"kronoscope/data"
)

// discriminative is log p(label | X), whose gradient is exact (C 19 and 20, corrected):
//
//	r_t = [t is the label] − p_t      S_t = r_t·sigmoid(A + P_t)      H = Σ_t S_t
//	∂U = H V Xᵀ      ∂V = Hᵀ U X      ∂P_t = S_t      ∂C = H      ∂d_t = r_t
type discriminative struct{}

func (discriminative) needsLabels() bool { return true }

func (discriminative) baselineLoss(s Shape, _ spectrum) float64 { return math.Log(float64(s.Classes)) }

// addGradient leaves the images as they are. The loss is −log p(label | X), of those that have a label.
func (discriminative) addGradient(b *batch, t *task, w float32) (loss float64) {
	b.sendUp()
	for slot, label := range t.labels {
		if t.cancelled() {
			return 0
		}
		switch {
		case label != data.NoLabel:
			loss += b.classify(slot) - b.classes.f[label]
			b.residual(t.grad, w, slot, label)
		case t.guesses != nil && t.guesses[slot] != data.NoLabel:
			b.classify(slot)
			b.residual(t.grad, w*float32(t.Guesses), slot, t.guesses[slot])
		default:
			clear(nth(b.y, slot, b.m.hidden.size))
		}
	}
	b.addSum(b.m.hidden.bias.in(t.grad), 1, b.y)
	for i, v := range b.m.visible {
		s := &b.visible[i]
		v.correlate(t.grad, s.x, b.y, &s.scratch)
	}
	return loss
}

// residual replaces the A of the image just classified by w·H, and adds w·∂P and w·∂d to grad.
func (b *batch) residual(grad []float32, w float32, slot, label int) {
	c, labels, units := &b.classes, b.m.labels, b.m.hidden.size
	for t, p := range c.p {
		r := -p
		if t == label {
			r++
		}
		if math.Abs(r) < negligible {
			continue
		}
		wr := w * float32(r)
		c.weigh(t, wr)
		labels.d.in(grad)[t] += wr
	}
	b.sumSigmoidsByClass(nth(b.y, slot, units), stack(labels.P.in(grad), units))
}
