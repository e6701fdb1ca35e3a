package model

import (
	"math"
	"slices"

	"kronoscope/model/internal/kernel"
)

// labels couples a classifier's T classes to its hidden layer, which can then be
// summed out exactly:
//
//	A = C + U X Vᵀ      f_t = d_t + Σ softplus(A + P_t)      p = softmax(f)
type labels struct {
	P *param // T×K×L
	d *param // T
}

func declareLabels(m *Model) *labels {
	s := m.shape
	return &labels{
		P: m.declareParam("P", labelWeight, s.Classes, s.Hidden.Rows, s.Hidden.Cols),
		d: m.declareParam("d", labelBias, s.Classes),
	}
}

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
	for t := range c.f {
		var softplus float32
		sigmoid := nth(c.sigmoid, t, units)
		if factored {
			softplus = kernel.SoftplusFactored(sigmoid, c.expA, nth(c.expP, t, units))
		} else {
			kernel.Add(sigmoid, A, nth(labels.P.values, t, units))
			softplus = kernel.Softplus(sigmoid, sigmoid)
		}
		c.f[t] = float64(labels.d.values[t]) + float64(softplus) + excess
	}
	return c.softmax()
}

// softmax sets p from f, and returns log Σ exp(f).
func (c *classState) softmax() float64 {
	best := slices.Max(c.f)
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

// sendLabelsUp adds P_t to the input of each image's hidden layer, t being its label.
func (b *batch) sendLabelsUp() {
	if b.m.labels == nil {
		return
	}
	units := b.m.hidden.size
	for slot, t := range b.label[:b.n] {
		y := nth(b.y, slot, units)
		kernel.Add(y, y, nth(b.m.labels.P.values, t, units))
	}
}

// scoreLabels sets f_t = sharpness·(d_t + P_t·Y) for one image.
func (b *batch) scoreLabels(slot int, sharpness float64) []float64 {
	labels, units := b.m.labels, b.m.hidden.size
	for t := range b.classes.f {
		b.classes.f[t] = sharpness * float64(labels.d.values[t]+kernel.Dot(nth(labels.P.values, t, units), nth(b.y, slot, units)))
	}
	return b.classes.f
}

// sampleLabels draws each image's label given its hidden layer, from softmax(f).
func (b *batch) sampleLabels(sharpness float64) {
	if b.m.labels == nil {
		return
	}
	for slot := range b.n {
		b.scoreLabels(slot, sharpness)
		b.classes.softmax()
		b.label[slot] = b.drawLabel()
	}
}

// upFromImages is up for images whose labels are not known: it draws them from p(label | X).
func (b *batch) upFromImages() {
	if b.m.labels == nil {
		b.up()
		return
	}
	b.startClassifying()
	units := b.m.hidden.size
	for slot := range b.n {
		b.classify(slot)
		b.label[slot] = b.drawLabel()
		copy(nth(b.y, slot, units), nth(b.classes.sigmoid, b.label[slot], units))
	}
}

// drawLabel draws a class with the probabilities p.
func (b *batch) drawLabel() int {
	left := b.noise.Uniform()
	for t, p := range b.classes.p {
		left -= p
		if left < 0 {
			return t
		}
	}
	return len(b.classes.p) - 1
}
