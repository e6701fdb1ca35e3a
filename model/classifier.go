package model

import (
	"math"

	"kronoscope/model/internal/kernel"
)

// A classifier sums its hidden layer out exactly (C 19 and 20, corrected):
//
//	A = C + U X Vᵀ      f_t = d_t + Σ softplus(A + P_t)      p = softmax(f)
//	r_t = [t is the label] − p_t      S_t = r_t·sigmoid(A + P_t)      H = Σ_t S_t
//	∂U = H V Xᵀ      ∂V = Hᵀ U X      ∂P_t = S_t      ∂C = H      ∂d_t = r_t

const (
	negligible = 1e-8 // an r_t too small to register beside the others in float32
	saturated  = 20   // beyond this input, a sigmoid is 0 or 1 in float32
)

// classState is a classifier's working room for one image.
type classState struct {
	expP     []float32 // exp(P), which saves an exponential for each class and unit
	largestP float32
	expA     []float32
	sigmoid  []float32 // sigmoid(A + P_t), for each class
	f, p     []float64
}

func newClassState(s Shape) classState {
	T, units := s.Classes, area(s.Hidden)
	return classState{
		expP: make([]float32, T*units), expA: make([]float32, units), sigmoid: make([]float32, T*units),
		f: make([]float64, T), p: make([]float64, T),
	}
}

// startClassifying sets y to A for the batch's images.
func (b *batch) startClassifying() {
	c, P := &b.classes, b.m.labels.P.values
	c.largestP = kernel.MaxAbs(P)
	if c.largestP <= kernel.FactorLimit {
		kernel.Exp(c.expP, P)
	}
	b.sendUp()
}

// classify fills in f, p and the sigmoids of one image, and returns log Σ exp(f).
func (b *batch) classify(slot int) float64 {
	c, labels, units := &b.classes, b.m.labels, b.m.hidden.size
	A := nth(b.y, slot, units)
	reach, excess := kernel.FactorLimit-c.largestP, 0.0
	factored := reach-c.largestP >= saturated
	if factored {
		// A unit beyond the reach is saturated for every class, so its sigmoid stays
		// as it was, and its softplus loses just the excess.
		excess = float64(kernel.Clamp(A, reach))
		kernel.Exp(c.expA, A)
	}
	best := math.Inf(-1)
	for t := range c.f {
		var softplus float32
		if sigmoid := nth(c.sigmoid, t, units); factored {
			softplus = kernel.SoftplusFactored(sigmoid, c.expA, nth(c.expP, t, units))
		} else {
			kernel.Add(sigmoid, A, nth(labels.P.values, t, units))
			softplus = kernel.Softplus(sigmoid, sigmoid)
		}
		c.f[t] = float64(labels.d.values[t]) + float64(softplus) + excess
		best = max(best, c.f[t])
	}
	var total float64
	for t, f := range c.f {
		c.p[t] = math.Exp(f - best)
		total += c.p[t]
	}
	for t := range c.p {
		c.p[t] /= total
	}
	return best + math.Log(total)
}

// residual replaces the A of the image just classified by its H. Unless grad is
// nil, it adds ∂P and ∂d there.
func (b *batch) residual(slot, label int, grad []float32) {
	c, labels, units := &b.classes, b.m.labels, b.m.hidden.size
	H := nth(b.y, slot, units)
	clear(H)
	for t, p := range c.p {
		r := -p
		if t == label {
			r++
		}
		if math.Abs(r) < negligible {
			continue
		}
		sigmoid := nth(c.sigmoid, t, units)
		kernel.AddScaled(H, float32(r), sigmoid)
		if grad != nil {
			kernel.AddScaled(nth(labels.P.in(grad), t, units), float32(r), sigmoid)
			labels.d.in(grad)[t] += float32(r)
		}
	}
}

// discriminate adds the exact gradient of Σ log p(label | X) to grad, and
// returns that sum, negated.
func (b *batch) discriminate(grad []float32, labels []int) (loss float64) {
	b.startClassifying()
	for slot, label := range labels {
		loss += b.classify(slot) - b.classes.f[label]
		b.residual(slot, label, grad)
	}
	b.addSum(b.m.hidden.bias.in(grad), 1, b.y)
	s := &b.visible[0]
	b.m.visible[0].correlate(grad, s.x, b.y, &s.half)
	return loss
}

// expectHidden sets y to the mean of the hidden layer given X alone,
// Σ p_t·sigmoid(A + P_t).
func (b *batch) expectHidden() {
	b.startClassifying()
	units := b.m.hidden.size
	for slot := range b.n {
		b.classify(slot)
		y := nth(b.y, slot, units)
		clear(y)
		for t, p := range b.classes.p {
			if p >= negligible {
				kernel.AddScaled(y, float32(p), nth(b.classes.sigmoid, t, units))
			}
		}
	}
}
