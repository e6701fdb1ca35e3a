package teach

import (
	"math"
	"slices"

	"kronoscope/model"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

// A Pass is the image on its way through a model, step by step.
type Pass struct {
	state           TryIt
	model           *model.Model
	classes         []string
	onPrincipalAxes bool // the model is on its principal axes

	pad    []float32 // the drawing before it was centred, if it was
	seen   []float32 // the image as U and V get it
	free   []float32 // the hidden means
	hidden []float32 // the same, with the held units
	filter []float32 // of the unit in hand
}

// Through takes the image through a model that the state has been fitted to.
func (t *TryIt) Through(m *model.Model, classes []string) *Pass {
	p := &Pass{state: *t.centred(), model: m, classes: classes}
	if t.centring() {
		p.pad = t.x
	}
	t = &p.state
	if t.shape.Channels > 1 && !t.shape.Colour {
		return p
	}
	// These are the axes of the filter bank. Under a learned Γ the turn would alter the reconstruction.
	if Gamma := p.array("Gamma"); Gamma != nil && slices.Min(Gamma) == slices.Max(Gamma) {
		p.model, p.onPrincipalAxes = m.OnPrincipalAxes(), true
	}
	p.seen = picture.Difference(m.Input(t.x), p.array("mean"))
	scales, Sigma := p.array("scale"), p.array("Sigma")
	for i := range p.seen {
		p.seen[i] /= scales[i*len(scales)/len(p.seen)]
		if Sigma != nil {
			p.seen[i] /= Sigma[i] * Sigma[i]
		}
	}
	p.free = p.model.Hidden(t.x)
	p.hidden = slices.Clone(p.free)
	for unit, value := range t.held {
		p.hidden[unit] = value
	}
	p.filter = filterOf(p.model, t.Unit)
	return p
}

func (p *Pass) array(name string) []float32 { return plot.ImageValues(p.model, name) }

// filterOf is as the filter bank shows it: in colour, each layer is weighed by its scale beside the first's.
func filterOf(m *model.Model, unit int) []float32 {
	bank := plot.FilterBank(m, 0)
	return bank.Filter(unit/bank.L, unit%bank.L).Data
}

// rowsMixed is UX, for the first term and the first layer.
func (p *Pass) rowsMixed() picture.Matrix {
	shape := p.state.shape.Top()
	K, I, J := shape.Hidden.Rows, shape.Image.Rows, shape.Image.Cols
	UX := picture.Matrix{Rows: K, Cols: J, Data: make([]float32, K*J)}
	for at, u := range p.array("U")[:K*I] {
		row := UX.Row(at / I)
		for j, x := range p.seen[at%I*J:][:J] {
			row[j] += u * x
		}
	}
	return UX
}

// Unit gives the value of the unit in hand, and the range worth dragging it
// over. At either end of that, a Gaussian unit's filter is as strong as the image.
func (p *Pass) Unit() (value, least, most float32) {
	switch units := p.state.shape.HiddenUnits(); {
	case p.hidden == nil:
		return 0, 0, 1
	case units.Bounded():
		return p.hidden[p.state.Unit], float32(units.Min), float32(units.Max)
	}
	gamma := p.array("Gamma")[p.state.Unit]
	reach := gamma * gamma / max(1e-6, p.array("scale")[0]*picture.Extreme(filterOf(p.model.Top(), p.state.Unit)))
	return p.hidden[p.state.Unit], -reach, reach
}

// probabilities is p(class | X), and given the held units too.
func (p *Pass) probabilities() []float32 {
	chances := p.model.Classify(p.state.x)
	if len(p.state.held) == 0 {
		return chances
	}
	// Holding a unit at y puts y·a in the place of its softplus(a) in f_t.
	f, C, P := make([]float64, len(chances)), p.array("C"), p.array("P")
	scales := p.array("scale")
	for unit, y := range p.state.held {
		A := C[unit]
		for i, w := range filterOf(p.model.Top(), unit) {
			A += w * scales[0] / scales[i*len(scales)/len(p.seen)] * p.seen[i]
		}
		for t := range f {
			a := float64(A + P[t*len(C)+unit])
			f[t] += float64(y)*a - max(a, 0) - math.Log1p(math.Exp(-math.Abs(a)))
		}
	}
	for t := range f {
		f[t] += math.Log(float64(chances[t]))
	}
	top, sum := slices.Max(f), 0.0
	for t := range f {
		f[t] = math.Exp(f[t] - top)
		sum += f[t]
	}
	for t := range f {
		chances[t] = float32(f[t] / sum)
	}
	return chances
}
