package model

import (
	"slices"
	"strconv"
)

// Model is a machine at one moment of its training. It never changes, so any
// number of goroutines may use it; a [Learner] makes later ones.
type Model struct {
	shape   Shape
	visible []*visible // one, or several in a multimodal model
	hidden  *layer
	labels  *labels // nil unless a classifier

	// theta holds every parameter end to end, and params names its pieces.
	// Gradients and steps share this layout.
	theta  []float32
	params []*param
	delta  []float32 // the last step, which momentum carries on
	chains []float32 // the images of persistent CD; empty without it
}

// visible is a visible layer, with what ties it to pixels and to the hidden layer.
type visible struct {
	*layer
	coupling
	*moments
}

// labels couples a classifier's T classes to its hidden layer.
type labels struct {
	P *param // T×K×L
	d *param // T
}

// role decides how the optimiser treats a parameter.
type role int

const (
	weight role = iota
	labelWeight
	visibleBias
	hiddenBias
	labelBias
	deviation
)

// param is one named array within theta.
type param struct {
	name     string
	shape    []int
	role     role
	from, to int
	values   []float32
	flipped  bool // a matrix that is held transposed
}

// in returns p's piece of a slice laid out like theta.
func (p *param) in(flat []float32) []float32 { return flat[p.from:p.to] }

// allocate returns a model whose parameters are all zero and which has no moments.
func allocate(s Shape) *Model {
	m := &Model{shape: s}
	I, J, K, L := s.Image.Rows, s.Image.Cols, s.Hidden.Rows, s.Hidden.Cols
	for i := range s.layers() {
		n := suffix(i)
		v := &visible{layer: &layer{size: I * J}}
		if s.Kind.Dense() {
			W := m.declare("W"+n, weight, K*L, I*J)
			W.flipped = true
			v.coupling = &dense{W: W, pixels: I * J, units: K * L}
		} else {
			v.coupling = &bilinear{
				U: m.declare("U"+n, weight, K, I), V: m.declare("V"+n, weight, L, J),
				I: I, J: J, K: K, L: L, Vt: make([]float32, J*L),
			}
		}
		if !s.Kind.Classifier() { // a classifier's B has no gradient
			v.bias = m.declare("B"+n, visibleBias, I, J)
		}
		if s.Kind.GaussianVisible() {
			v.sd, v.precision = m.declare("Sigma"+n, deviation, I, J), make([]float32, I*J)
		}
		m.visible = append(m.visible, v)
	}
	m.hidden = &layer{size: K * L, bias: m.declare("C", hiddenBias, K, L)}
	if s.Kind.GaussianHidden() {
		m.hidden.sd, m.hidden.precision = m.declare("Gamma", deviation, K, L), make([]float32, K*L)
	}
	if s.Kind.Classifier() {
		m.labels = &labels{P: m.declare("P", labelWeight, s.Classes, K, L), d: m.declare("d", labelBias, s.Classes)}
	}

	size := m.params[len(m.params)-1].to
	m.theta, m.delta = make([]float32, size), make([]float32, size)
	for _, p := range m.params {
		p.values = p.in(m.theta)
	}
	return m
}

// suffix tells apart the arrays of a multimodal model's layers: U, U_2, U_3…
func suffix(layer int) string {
	if layer == 0 {
		return ""
	}
	return "_" + strconv.Itoa(layer+1)
}

func (m *Model) declare(name string, r role, shape ...int) *param {
	p := &param{name: name, shape: shape, role: r}
	if n := len(m.params); n > 0 {
		p.from = m.params[n-1].to
	}
	p.to = p.from + volume(shape)
	m.params = append(m.params, p)
	return p
}

func volume(shape []int) int {
	n := 1
	for _, side := range shape {
		n *= side
	}
	return n
}

// Shape returns the model's kind and sizes.
func (m *Model) Shape() Shape { return m.shape }

// refresh recomputes what is cached from theta. Whatever writes theta calls it.
func (m *Model) refresh() {
	for _, v := range m.visible {
		v.refreshPrecision()
		v.refreshWeights()
	}
	m.hidden.refreshPrecision()
}

// copyTo copies m into dst, which it replaces if nil or of another shape.
func (m *Model) copyTo(dst *Model) *Model {
	if dst == nil || dst.shape != m.shape {
		dst = allocate(m.shape)
	}
	for i, v := range m.visible {
		dst.visible[i].moments = v.moments
	}
	copy(dst.theta, m.theta)
	copy(dst.delta, m.delta)
	dst.chains = append(slices.Grow(dst.chains[:0], len(m.chains)), m.chains...)
	dst.refresh()
	return dst
}
