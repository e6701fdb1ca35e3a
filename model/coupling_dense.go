package model

import (
	"math"
	"math/rand/v2"

	"kronoscope/model/internal/kernel"
	"kronoscope/model/internal/team"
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
	rounded       kernel.Rounded // while draws are expected
}

func (d *dense) wt(flat []float32) kernel.Matrix { return kernel.Dense(d.pixels, d.units, flat) }

// up is W x.
func (d *dense) up(y, x []float32, s *scratch) {
	X, Y := stack(x, d.pixels), stack(y, d.units)
	switch W := &d.rounded.Plain; {
	case s.flipsUp.Mul(Y, X, W):
	case W.Ready() && s.shades.Set(X):
		s.shades.Mul(Y, 0, W, false)
	default:
		clear(y)
		kernel.MulAddSparse(Y, X, d.wt(d.W.values))
	}
}

// down is Wᵀ y.
func (d *dense) down(x, y []float32, s *scratch) {
	X, Y := stack(x, d.pixels), stack(y, d.units)
	if !s.flipsDown.Mul(X, Y, &d.rounded.Transposed) {
		clear(x)
		kernel.MulAddPairs(X, Y, d.wt(d.W.values))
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

func (d *dense) refreshPart(_ *param, from, to int) { d.rounded.Mend(from/d.units, to/d.units) }

// expectDraws rounds the weights to 16 bits, unless they are too few to gain by it.
func (d *dense) expectDraws(of draws, helpers *team.Team) {
	const fewest = 4096
	if of == noDraws || len(d.W.values) < fewest {
		d.rounded.Drop()
		return
	}
	sides := kernel.Transposed
	if of == bothDraws {
		sides |= kernel.Plain
	}
	if d.rounded.Wanted() == sides {
		d.rounded.Resume(helpers)
	} else {
		d.rounded.Round(d.wt(d.W.values), sides, helpers)
	}
}

// cut follows the rows of Wᵀ that are rounded together.
func (d *dense) cut(*param) int { return kernel.PanelCols * d.units }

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
