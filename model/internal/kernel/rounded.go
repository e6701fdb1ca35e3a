package kernel

import (
	"math"
	"slices"

	"kronoscope/model/internal/team"
)

const (
	// Weights are too coarse if rounding them would move the input from half of the units by this much.
	coarse = 0.1
	// A unit has only its highest bits set, so that it seldom changes while weights learn.
	unitGrain = 1 << 20
)

// Rounded holds a matrix and its transpose as [Words] of the same unit. Sums of those are exact, so a
// product can be mended where states have flipped, and does not depend on those before it.
type Rounded struct {
	Plain, Transposed Words

	m           Matrix
	wanted      Sides
	unit        float32 // of the last rounding, or 0 if that failed
	bands       []band
	plus, minus []float32 // of all bands
}

// Sides says which of a [Rounded]'s two matrices are wanted. One alone can be finer.
type Sides int

// The sides may be combined.
const (
	Plain Sides = 1 << iota
	Transposed
)

// A band is the [PanelCols] rows that become one panel of the transpose.
type band struct {
	plus, minus []float32 // each column's positive and negative weights, summed
	largest     float32   // of such sums along a row
	unit        float32   // in which it was packed
	pairs       *square
}

// Drop makes every product decline, until the next [Rounded.Round] or [Rounded.Resume]. Weights that were not in use
// are forgotten, so that mending them costs nothing.
func (r *Rounded) Drop() {
	if !r.Plain.Ready() && !r.Transposed.Ready() {
		r.wanted, r.bands = 0, r.bands[:0]
	}
	r.Plain.unit, r.Transposed.unit = 0, 0
}

// Round takes new weights, with the help of a team unless that is nil. Weights that are not
// finite, or that would be too coarse, are dropped.
func (r *Rounded) Round(m Matrix, wanted Sides, helpers *team.Team) {
	require(m.inRows() && m.Rows > 0 && m.Cols > 0 && wanted != 0)
	r.m, r.wanted, r.unit = m, wanted, 0
	r.bands = resized(r.bands, (m.Rows+PanelCols-1)/PanelCols)
	if wanted&Plain != 0 {
		r.Plain.reshape(m.Rows, m.Cols)
	}
	if wanted&Transposed != 0 {
		r.Transposed.reshape(m.Cols, m.Rows)
	}
	helpers.Run(len(r.bands), (*summing)(r))
	r.Resume(helpers)
}

// Wanted returns the sides of the last [Rounded.Round], or 0 if its weights are forgotten.
func (r *Rounded) Wanted() Sides { return r.wanted }

// Mend takes note that rows of the weights have changed in place, while they are still in the cache. They begin at a
// multiple of [PanelCols]. Threads may mend different rows at once, and [Rounded.Resume] must follow.
func (r *Rounded) Mend(from, to int) {
	for i := from / PanelCols; i*PanelCols < to && i < len(r.bands); i++ {
		(*summing)(r).Do(i, 0)
		if r.unit != 0 { // most likely it stays
			(*packing)(r).Do(i, 0)
		}
	}
}

// Resume has the same result as rounding the mended weights anew.
func (r *Rounded) Resume(helpers *team.Team) {
	r.Plain.unit, r.Transposed.unit = 0, 0
	if r.unit = r.chooseUnit(); r.unit == 0 {
		return
	}
	if slices.ContainsFunc(r.bands, func(b band) bool { return b.unit != r.unit }) {
		helpers.Run(len(r.bands), (*packing)(r))
	}
	if r.wanted&Plain != 0 {
		r.Plain.renew(r.unit)
	}
	if r.wanted&Transposed != 0 {
		r.Transposed.renew(r.unit)
	}
}

// chooseUnit returns a unit with which no sum overflows, or 0 if there is no useful one.
func (r *Rounded) chooseUnit() float32 {
	// This is the largest magnitude that some of one column's weights add up to, or of a row's.
	largest, terms := float32(1e-6), 0
	if r.wanted&Plain != 0 {
		r.plus, r.minus = append(r.plus[:0], r.bands[0].plus...), append(r.minus[:0], r.bands[0].minus...)
		for _, b := range r.bands[1:] {
			Add(r.plus, r.plus, b.plus)
			Add(r.minus, r.minus, b.minus)
		}
		largest, terms = max(largest, MaxAbs(r.plus), MaxAbs(r.minus)), r.m.Rows
	}
	if r.wanted&Transposed != 0 {
		for _, b := range r.bands {
			largest, terms = max(largest, b.largest), max(terms, r.m.Cols)
		}
	}
	// Rounding adds at most a half to each term, and at most doubles it.
	unit := largest / float32(max(math.MaxInt16-terms/2, math.MaxInt16/2)-8)
	if !(float64(unit)*math.Sqrt(float64(terms)/24) < coarse) {
		return 0
	}
	return math.Float32frombits((math.Float32bits(unit) + unitGrain - 1) &^ (unitGrain - 1))
}

// rowsOf returns the rows of a band.
func (r *Rounded) rowsOf(band int) Matrix {
	return r.m.Slice(band*PanelCols, min((band+1)*PanelCols, r.m.Rows))
}

type summing Rounded

func (r *summing) Do(part, _ int) {
	b, rows := &r.bands[part], (*Rounded)(r).rowsOf(part)
	b.plus, b.minus, b.unit = resized(b.plus, rows.Cols), resized(b.minus, rows.Cols), 0
	clear(b.plus)
	clear(b.minus)
	b.largest = addBySign(b.plus, b.minus, rows)
}

type packing Rounded

// Do packs a band's rows, and then its pairs of rows, which it turns into columns.
func (r *packing) Do(part, _ int) {
	b, rows := &r.bands[part], (*Rounded)(r).rowsOf(part)
	if w := &r.Plain; r.wanted&Plain != 0 {
		for i := range w.panels() {
			p := w.panel(i)
			pack(p.rows[part*PanelCols:][:rows.Rows], rows.Data[p.first:], rows.Data[p.second():], p.half, rows.RowStep, 1/r.unit)
		}
	}
	if r.wanted&Transposed != 0 {
		if b.pairs == nil {
			b.pairs = new(square)
		}
		p := r.Transposed.panel(part)
		second := rows.Slice(p.second()-p.first, rows.Rows)
		for j := 0; j < rows.Cols; j += panelWords {
			pack(b.pairs[:p.half], rows.Data[j:], second.Data[j:], min(panelWords, rows.Cols-j), rows.RowStep, 1/r.unit)
			transpose((*square)(p.rows[j:]), b.pairs)
		}
	}
	b.unit = r.unit
}

// addBySign adds the positive part of each of m's rows to plus, and its negative part's magnitude to minus. It
// returns the largest sum of such a part.
func addBySign(plus, minus []float32, m Matrix) (largest float32) {
	if lanes > 0 {
		return simdAddBySign(plus, &minus[0], &m.Data[0], m.Rows, m.RowStep)
	}
	for i := range m.Rows {
		var up, down float32
		for j, v := range m.Row(i) {
			p, n := max(v, 0), max(-v, 0)
			plus[j], minus[j], up, down = plus[j]+p, minus[j]+n, up+p, down+n
		}
		largest = max(largest, up, down)
	}
	return largest
}
