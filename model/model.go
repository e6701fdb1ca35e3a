package model

import (
	"strconv"

	"kronoscope/data"
	"kronoscope/model/internal/team"
)

// Model is a machine at one moment of its training. It never changes, so any
// number of goroutines may use it; a [Learner] makes later ones.
type Model struct {
	shape      Shape
	visible    []*visible // one, or several in a multimodal model
	hidden     *layer
	labels     *labels // nil unless a classifier
	objectives []weighted
	below      *Model // the fixed layers of a stack, or nil: see stack.go. All other fields are of the top alone

	// theta holds every parameter end to end, and params names its pieces.
	// Gradients and steps share this layout.
	theta  []float32
	params []*param

	// The state of training. All but delta are empty while their part is not in use.
	delta           []float32  // the last step, which momentum carries on
	squares         []float32  // Adam's mean of the squared gradients,
	adamSteps       [1]float32 // over so many steps
	preconditioners []float32  // each Q and R of [preconditioned], end to end
	chains          []float32  // the images of persistent CD
	centre          []float32  // Λ, the hidden units' mean, about which the gradient is centred
}

// visible is a visible layer, with what ties it to the hidden layer.
type visible struct {
	*layer
	coupling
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
	factor   bool // it is U or V
	flipped  bool // it is held with its first two axes swapped
}

// in returns p's piece of a slice laid out like theta.
func (p *param) in(flat []float32) []float32 { return flat[p.from:p.to] }

// declare puts a shape's parts together, and lays out their parameters. It gives
// them no memory.
func declare(s Shape) *Model {
	parts := s.parts()
	m := &Model{shape: s, objectives: parts.objectives}
	for i := range s.channels() {
		n := suffix(i)
		v := &visible{coupling: parts.coupling.declare(m, n)}
		v.layer = m.declareLayer(parts.visible, s.Image, visibleBias, "B"+n, "Sigma"+n)
		m.visible = append(m.visible, v)
	}
	m.hidden = m.declareLayer(parts.hidden, s.Hidden, hiddenBias, "C", "Gamma")
	if s.Predicts() {
		m.labels = declareLabels(m)
	}
	return m
}

// allocate returns a model whose parameters are all zero and which has no moments.
func allocate(s Shape) *Model {
	m := declare(s)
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

func (m *Model) declareLayer(u units, size data.Size, biasRole role, bias, sd string) *layer {
	l := &layer{units: u, size: area(size)}
	if u.modelled() {
		l.bias = m.declareParam(bias, biasRole, size.Rows, size.Cols)
	}
	if u.hasDeviation() {
		l.sd = m.declareParam(sd, deviation, size.Rows, size.Cols)
	}
	return l
}

func (m *Model) declareParam(name string, r role, shape ...int) *param {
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
func (m *Model) Shape() Shape {
	if m.below == nil {
		return m.shape
	}
	return m.shape.On(m.below.Shape())
}

// refresh recomputes what is cached from theta. Whatever writes theta calls it.
func (m *Model) refresh() {
	m.refreshPrecisions()
	m.refreshWeights()
	if m.labels != nil {
		m.labels.refresh()
	}
}

func (m *Model) refreshPrecisions() {
	for _, v := range m.visible {
		v.refreshPrecision()
	}
	m.hidden.refreshPrecision()
}

func (m *Model) refreshWeights() {
	for _, v := range m.visible {
		for _, p := range v.weights() {
			v.refreshPart(p, 0, len(p.values))
		}
	}
}

// expectDraws is [coupling.expectDraws], for the layers among those that are binary.
func (m *Model) expectDraws(of draws, helpers *team.Team) {
	switch {
	case !m.shape.HiddenUnits().Bounded():
		of = noDraws
	case !m.shape.VisibleUnits().Bounded():
		of = min(of, hiddenDraws)
	}
	for _, v := range m.visible {
		v.expectDraws(of, helpers)
	}
}

// copyTo copies m into dst, which it replaces if nil or of another shape.
func (m *Model) copyTo(dst *Model) *Model {
	if dst == nil || dst.shape != m.shape {
		dst = allocate(m.shape)
	}
	for i, v := range m.visible {
		dst.visible[i].moments = v.moments
	}
	dst.below = m.below
	copy(dst.theta, m.theta)
	copy(dst.delta, m.delta)
	dst.squares, dst.adamSteps = append(dst.squares[:0], m.squares...), m.adamSteps
	dst.preconditioners = append(dst.preconditioners[:0], m.preconditioners...)
	dst.chains, dst.centre = append(dst.chains[:0], m.chains...), append(dst.centre[:0], m.centre...)
	dst.refresh()
	return dst
}
