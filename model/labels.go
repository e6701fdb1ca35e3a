package model

import (
	"math"

	"kronoscope/model/internal/kernel"
)

// labels couples a classifier's T classes to its hidden layer, which can then be
// summed out exactly:
//
//	A = C + U X Vᵀ      f_t = d_t + Σ softplus(A + P_t)      p = softmax(f)
type labels struct {
	P *param // T×K×L
	d *param // T

	expP    []float32 // saves an exponential for each image, class and unit
	blended bool      // all of P is small enough to be used by way of expP
}

func declareLabels(m *Model) *labels {
	s := m.shape
	return &labels{
		P: m.declareParam("P", labelWeight, s.Classes, s.Hidden.Rows, s.Hidden.Cols),
		d: m.declareParam("d", labelBias, s.Classes),
	}
}

func (l *labels) refresh() {
	if l.expP == nil {
		l.expP = make([]float32, len(l.P.values))
	}
	l.blended = l.refreshPart(0, len(l.expP))
}

// refreshPart recomputes a stretch of expP, and reports whether it may be used.
func (l *labels) refreshPart(from, to int) (blended bool) {
	kernel.Exp(l.expP[from:to], l.P.values[from:to])
	return kernel.MaxAbs(l.P.values[from:to]) <= kernel.BlendLimit
}

const negligible = 1e-8 // an r_t too small to register beside the others in float32

// classState is a classifier's working buffer for one image.
type classState struct {
	on, off []float32 // sigmoid(A) and sigmoid(−A), if the labels are blended
	A       []float32 // if they are not
	spare   []float32
	sums    []float32 // one for each class
	f, p    []float64
	shares  []kernel.Share
}

func newClassState(s Shape) classState {
	T, buffer := s.Classes, func() []float32 { return make([]float32, area(s.Hidden)) }
	return classState{
		on: buffer(), off: buffer(), A: buffer(), spare: buffer(),
		sums: make([]float32, T), f: make([]float64, T), p: make([]float64, T), shares: make([]kernel.Share, 0, T),
	}
}

// classify fills in f and p for one image, and returns log Σ exp(f). It follows
// sendUp, and leaves the image's y free for other use.
func (b *batch) classify(slot int) float64 {
	c, labels, units := &b.classes, b.m.labels, b.m.hidden.size
	A := nth(b.y, slot, units)
	var common float64
	if labels.blended {
		common = float64(kernel.SoftplusSplit(c.on, c.off, A))
		kernel.LogBlends(c.sums, c.on, c.off, labels.expP)
	} else {
		copy(c.A, A)
		for t := range c.sums {
			kernel.Add(c.spare, A, nth(labels.P.values, t, units))
			c.sums[t] = kernel.Softplus(c.spare, c.spare)
		}
	}
	for t, sum := range c.sums {
		c.f[t] = float64(labels.d.values[t]) + float64(sum) + common
	}
	return c.softmax()
}

// weigh gives class t a share in the next sum of sigmoids.
func (c *classState) weigh(t int, w float32) {
	c.shares = append(c.shares, kernel.Share{Row: t, Weight: w})
}

// sumSigmoids sets dst to Σ w·sigmoid(A + P_t) of the image just classified, and uses the shares up.
func (b *batch) sumSigmoids(dst []float32) {
	b.sumSigmoidsByClass(dst, spaced(len(b.classes.p), len(dst), 0, b.classes.spare))
}

// sumSigmoidsByClass also adds each term to its class's row.
func (b *batch) sumSigmoidsByClass(dst []float32, byClass kernel.Matrix) {
	c, labels := &b.classes, b.m.labels
	shares := c.shares
	c.shares = shares[:0]
	if labels.blended {
		kernel.BlendShares(dst, byClass, shares, c.on, c.off, stack(labels.expP, len(dst)))
		return
	}
	clear(dst)
	for _, s := range shares {
		kernel.Add(c.spare, c.A, nth(labels.P.values, s.Row, len(dst)))
		kernel.Sigmoid(c.spare, c.spare)
		kernel.AddScaled(dst, s.Weight, c.spare)
		kernel.AddScaled(byClass.Row(s.Row), s.Weight, c.spare)
	}
}

// softmax sets p from f, and returns log Σ exp(f). No p falls below about 1e-35.
func (c *classState) softmax() float64 {
	best := c.f[0]
	for _, f := range c.f {
		if f > best {
			best = f
		}
	}
	odds := c.sums
	for t, f := range c.f {
		odds[t] = float32(f - best)
	}
	kernel.Exp(odds, odds)
	var total float64
	for _, o := range odds {
		total += float64(o)
	}
	share := 1 / total
	for t, o := range odds {
		c.p[t] = float64(o) * share
	}
	return best + math.Log(total)
}

// expectHidden sets y to the mean of the hidden layer given X alone,
// Σ p_t·sigmoid(A + P_t).
func (b *batch) expectHidden() {
	b.sendUp()
	units := b.m.hidden.size
	for slot := range b.n {
		b.classify(slot)
		for t, p := range b.classes.p {
			if p >= negligible {
				b.classes.weigh(t, float32(p))
			}
		}
		b.sumSigmoids(nth(b.y, slot, units))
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
func (b *batch) sampleLabels() {
	if b.m.labels == nil || b.labelsHeld {
		return
	}
	for slot := range b.n {
		b.scoreLabels(slot, float64(b.beta/b.temperature))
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
	b.sendUp()
	units := b.m.hidden.size
	for slot := range b.n {
		b.classify(slot)
		b.label[slot] = b.drawLabel()
		b.classes.weigh(b.label[slot], 1)
		b.sumSigmoids(nth(b.y, slot, units))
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
