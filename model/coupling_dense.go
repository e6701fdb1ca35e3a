package model

import (
	"math"
	"math/rand/v2"

	"kronoscope/model/internal/kernel"
)

// denseKind is the classic coupling: a weight for each pixel and hidden unit (G 1).
type denseKind struct{}

func (denseKind) count(s Shape) int                  { return area(s.Image) * area(s.Hidden) }
func (denseKind) shardSize(Shape) (images, most int) { return 50, 8 }

func (denseKind) declare(m *Model, suffix string) coupling {
	d := &dense{pixels: area(m.shape.Image), units: area(m.shape.Hidden)}
	d.W = m.declareParam("W"+suffix, weight, d.units, d.pixels)
	d.W.flipped = true
	return d
}

// choose leaves units in their places while the layer only grows. Otherwise it
// takes the best, since no rows or columns bind them.
func (denseKind) choose(from, to Shape, importance []float32) selection {
	if shrinks(from.Hidden, to.Hidden) {
		return selection{units: best(importance, area(to.Hidden))}
	}
	return chooseRowsAndColumns(from.Hidden, to.Hidden, importance)
}

// dense holds Wᵀ, a row for each pixel, so that black pixels cost nothing.
type dense struct {
	W             *param
	pixels, units int
	byUnit        []float32 // W itself while draws are expected, so that units that are off cost nothing
}

func (d *dense) wt(flat []float32) kernel.Matrix { return kernel.Dense(d.pixels, d.units, flat) }

// up is W x.
func (d *dense) up(y, x []float32, s *scratch) {
	s.lastUp.multiply(y, x, d.wt(d.W.values))
}

// down is Wᵀ y.
func (d *dense) down(x, y []float32, s *scratch) {
	if d.byUnit != nil {
		s.lastDown.multiply(x, y, stack(d.byUnit, d.pixels))
		return
	}
	clear(x)
	kernel.MulAddPairs(stack(x, d.pixels), stack(y, d.units), d.wt(d.W.values))
}

// lastProduct remembers a product of binary states. A Gibbs step flips few of them, so the
// next product is quicker as this one plus that of the flips.
type lastProduct struct {
	wanted          bool // the weights are the same from one product to the next
	states, product []float32
}

func (p *lastProduct) restart(wanted bool) { p.wanted, p.states = wanted, p.states[:0] }

// multiply sets dst to the product of the states, a row each, and the weights.
func (p *lastProduct) multiply(dst, states []float32, weights kernel.Matrix) {
	if len(p.states) == len(states) && kernel.Distance(states, p.states) < kernel.Dot(states, states) {
		flips := p.states
		kernel.Accelerate(flips, states, states, -1, 1, 0) // states − p.states
		kernel.MulAddSparse(stack(p.product, weights.Cols), stack(flips, weights.Rows), weights)
		copy(p.states, states)
		copy(dst, p.product)
		return
	}
	clear(dst)
	kernel.MulAddSparse(stack(dst, weights.Cols), stack(states, weights.Rows), weights)
	if p.wanted {
		p.states, p.product = append(p.states[:0], states...), append(p.product[:0], dst...)
	}
}

// correlate is ∂W = y xᵀ.
func (d *dense) correlate(grad, x, y []float32, s *scratch) {
	if s.outer != nil {
		s.outer.record(x, y)
		return
	}
	kernel.MulAddSparse(d.wt(d.W.in(grad)), stack(x, d.pixels).T(), stack(y, d.units))
}

func (d *dense) weights() []*param      { return []*param{d.W} }
func (d *dense) newScratch(int) scratch { return scratch{} }

func (d *dense) refreshPart(_ *param, from, to int) {
	if d.byUnit != nil {
		rows := stack(d.W.values[from:to], d.units)
		transpose(spaced(d.units, rows.Rows, d.pixels, d.byUnit[from/d.units:]), rows)
	}
}

func (d *dense) expectDraws(expect bool) {
	switch {
	case !expect:
		d.byUnit = nil
	case d.byUnit == nil:
		d.byUnit = make([]float32, len(d.W.values))
		d.refreshPart(d.W, 0, len(d.W.values))
	}
}

func (d *dense) cut(*param) (pieces, unit int) {
	const rows = 56 // of Wᵀ
	return (d.pixels + rows - 1) / rows, d.units
}

func (d *dense) start(_ Start, _ bool, rng *rand.Rand) { fillNormal(d.W.values, 0.01, rng) }

func (d *dense) rescale(by float64) { kernel.Scale(d.W.values, float32(by), d.W.values) }

func (d *dense) inherit(old coupling, kept selection, rng *rand.Rand) {
	was := old.(*dense)
	fillNormal(d.W.values, 0.005*math.Sqrt(min(1, float64(was.units)/float64(d.units))), rng)
	gather(d.W.values, was.W.values, was.units, kept.units)
}

func (d *dense) addFilterEnergy(energy []float32) {
	for pixel := range d.pixels {
		w := nth(d.W.values, pixel, d.units)
		kernel.TimesAdd(energy, w, w)
	}
}

// outerSum holds the gradient of a dense W as its factors: the pairs (x, y) of
// ∂W = Σ y xᵀ. Those are far smaller than W. The update multiplies them out a
// piece at a time, so no shard clears, fills or sums a whole matrix of its own.
type outerSum struct{ x, y kernel.Matrix }

func (d *dense) newOuterSum() *outerSum {
	const line = 16 // floats in a cache line: rows that start on one load faster
	return &outerSum{
		x: kernel.Matrix{Cols: d.pixels, RowStep: d.pixels, ColStep: 1},
		y: kernel.Matrix{Cols: d.units, RowStep: (d.units + line - 1) / line * line, ColStep: 1},
	}
}

func (o *outerSum) reset() { o.x.Rows, o.y.Rows = 0, 0 }

func (o *outerSum) record(x, y []float32) {
	appendRows(&o.x, x)
	appendRows(&o.y, y)
}

func appendRows(m *kernel.Matrix, rows []float32) {
	n := len(rows) / m.Cols
	if missing := (m.Rows+n)*m.RowStep - len(m.Data); missing > 0 {
		m.Data = append(m.Data, make([]float32, missing)...)
	}
	for i := range n {
		copy(m.Row(m.Rows+i), nth(rows, i, m.Cols))
	}
	m.Rows += n
}

// addTo adds to grad its share of ∂Wᵀ: whole rows, from the given element on.
func (o *outerSum) addTo(grad []float32, from int) {
	rows, first := stack(grad, o.y.Cols), from/o.y.Cols
	kernel.MulAddSparse(rows, o.x.T().Slice(first, first+rows.Rows), o.y)
}
