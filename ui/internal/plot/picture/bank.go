package picture

import (
	"fmt"
	"slices"
)

// A FilterBank shows K×L filters of I×J weights, with a colour bar. Pointing at one enlarges it.
type FilterBank struct {
	K, L, I, J int
	// U is K×I and V is L×J. Filter (k, l) is the outer product of their rows
	// k and l, which show on the margins.
	U, V []float32
	// Terms, if above 1, says that U and V each hold so many matrices, and that a
	// filter is the sum of their outer products.
	Terms int
	// W holds dense filters, K·L × I·J, in place of U and V.
	W []float32
}

func (b FilterBank) u() Matrix { return Matrix{b.K, b.I, b.U} }
func (b FilterBank) v() Matrix { return Matrix{b.L, b.J, b.V} }

// Filter is filter (k, l) at its own size.
func (b FilterBank) Filter(k, l int) Matrix {
	if b.W != nil {
		return Matrix{b.I, b.J, Matrix{b.K * b.L, b.I * b.J, b.W}.Row(k*b.L + l)}
	}
	sum := outer(nil, b.u().Row(k), b.v().Row(l))
	for r := 1; r < b.Terms; r++ {
		for i, w := range b.Term(r).Filter(k, l).Data {
			sum.Data[i] += w
		}
	}
	return sum
}

// Term is the bank of one term, counting from 0.
func (b FilterBank) Term(r int) FilterBank {
	b.U, b.V, b.Terms = b.U[r*b.K*b.I:][:b.K*b.I], b.V[r*b.L*b.J:][:b.L*b.J], 1
	return b
}

// summed is a bank of several terms as a dense one.
func (b FilterBank) summed() FilterBank {
	dense := FilterBank{K: b.K, L: b.L, I: b.I, J: b.J}
	for unit := range b.K * b.L {
		dense.W = append(dense.W, b.Filter(unit/b.L, unit%b.L).Data...)
	}
	return dense
}

func outer(buffer, u, v []float32) Matrix {
	m := Matrix{len(u), len(v), resize(buffer, len(u)*len(v))}
	for i, a := range u {
		row := m.Row(i)
		for j, b := range v {
			row[j] = a * b
		}
	}
	return m
}

// extreme is the end of the shared scale, for filters of h×w pixels: the peak of a typical one.
func (b FilterBank) extreme(c *Canvas, h, w int) float32 {
	if b.W != nil {
		return typical(peaks(Matrix{b.K * b.L, b.I * b.J, b.W}))
	}
	return typical(outer(nil, peaks(c.stretched(b.u(), h)), peaks(c.stretched(b.v(), w))).Data)
}

func peaks(m Matrix) []float32 {
	all := make([]float32, m.Rows)
	for i := range all {
		all[i] = Extreme(m.Row(i))
	}
	return all
}

// negligible is the share of a strong filter's peak below which another counts as empty.
const negligible = 1e-3

// typical is a peak from the upper half of those that are not empty. The very
// highest would leave most filters pale.
func typical(peaks []float32) float32 {
	slices.Sort(peaks)
	empty, _ := slices.BinarySearch(peaks, negligible*peaks[len(peaks)-1])
	return peaks[empty+(len(peaks)-empty)*3/5]
}

// Draw implements [Picture]. The spot is the filter (k, l).
func (b FilterBank) Draw(c *Canvas, box Rect) {
	if b.Terms > 1 {
		b = b.summed()
	}
	var margin float64
	if b.W == nil {
		margin = c.snap(c.Em(0.5) + min(box.W, box.H)/50)
	}
	room := box.Inset(margin+c.Em(1.2), margin, c.Em(colourBarWidth), 0)
	w, h := room.W/float64(b.L), room.H/float64(b.K)
	gap := c.gap(min(w, h))
	tileW, tileH := c.fitTile(w-gap, h-gap, b.I, b.J)
	if min(w, h)*c.scale < 8 { // whole pixels would waste much of the box, or overflow it
		zoom := min((w-gap)/float64(b.J), (h-gap)/float64(b.I))
		tileW, tileH = zoom*float64(b.J), zoom*float64(b.I)
	}
	grid := c.centred(room, float64(b.L)*(tileW+gap), float64(b.K)*(tileH+gap))
	tile := func(k, l int) Rect {
		return Rect{grid.X + float64(l)*(tileW+gap), grid.Y + float64(k)*(tileH+gap), tileW, tileH}
	}
	if tileW <= 0 || tileH <= 0 {
		return
	}

	down, across := c.out.resolution(tile(0, 0), b.I, b.J)
	shared := c.Signed(b.extreme(c, down, across))
	b.drawFilters(c, tile, shared)
	if b.W == nil {
		b.drawMargins(c, tile, margin)
	}
	if bar := grid.Inset(0, c.Em(1), 0, c.Em(1)); c.Style.PerFilter {
		c.colourBar(bar, shared.Palette, "−peak", "0", "peak")
	} else {
		c.pointEnds(c.colourBar(bar, shared.Palette, shared.labels()...), shared)
	}
	if k, l, ok := c.PointedCell(grid, b.K, b.L); ok {
		c.Frame(tile(k, l), c.Ink.Text, 1.5)
		b.enlarge(c, k, l)
	}
}

func (b FilterBank) drawFilters(c *Canvas, tile func(k, l int) Rect, scale Scale) {
	// The resampled outer product is the outer product of the resampled rows,
	// so a bank costs no more than the pixels that it covers.
	us, vs := map[int]Matrix{}, map[int]Matrix{}
	row := func(byWidth map[int]Matrix, m Matrix, i, width int) []float32 {
		if _, ok := byWidth[width]; !ok {
			byWidth[width] = c.stretched(m, width)
		}
		return byWidth[width].Row(i)
	}
	var m Matrix
	faintest := negligible * scale.Hi
	for k := range b.K {
		for l := range b.L {
			r := tile(k, l)
			if h, w := c.out.resolution(r, b.I, b.J); b.W != nil {
				m = c.resample(b.Filter(k, l), h, w)
			} else {
				m = outer(m.Data, row(us, b.u(), k, h), row(vs, b.v(), l, w))
			}
			if c.Style.PerFilter {
				scale = c.Signed(max(Extreme(m.Data), faintest))
			}
			c.paint(r, m, scale)
		}
	}
}

// stretched is a copy of m with its rows resampled to a width.
func (c *Canvas) stretched(m Matrix, width int) Matrix {
	wide := Matrix{m.Rows, width, make([]float32, m.Rows*width)}
	c.tiles.stretchRows(wide, m)
	return wide
}

func (b FilterBank) drawMargins(c *Canvas, tile func(k, l int) Rect, margin float64) {
	thick := c.snap(margin - c.Em(0.4))
	away := margin
	scaleU, scaleV := c.Signed(typical(peaks(b.u()))), c.Signed(typical(peaks(b.v())))
	for k := range b.K {
		r := tile(k, 0)
		c.Tile(Rect{r.X - away, r.Y, thick, r.H}, Matrix{b.I, 1, b.u().Row(k)}, scaleU)
	}
	for l := range b.L {
		r := tile(0, l)
		c.Tile(Rect{r.X, r.Y - away, r.W, thick}, Matrix{1, b.J, b.v().Row(l)}, scaleV)
	}
	first, last, f := tile(0, 0), tile(b.K-1, b.L-1), c.Small()
	c.Text(Point{last.Right() + c.Em(0.6), first.Y - away + thick/2}, Left, f, "rows of V")
	f.Upwards = true
	c.Text(Point{first.X - away - c.Em(0.75), (first.Y + last.Bottom()) / 2}, Centre, f, "rows of U")
}

func (b FilterBank) enlarge(c *Canvas, k, l int) {
	side, pad := min(c.Em(15), c.bounds.H*0.45), c.snap(c.Em(0.7))
	w, h := c.fitTile(side, side, b.I, b.J)
	m, f := b.Filter(k, l), c.Small()
	peak := Extreme(m.Data)
	caption := fmt.Sprintf("k %d, l %d · peak %s", k+1, l+1, Number(float64(peak), 2))
	var margin float64
	if b.W == nil {
		margin = 1.5 * pad
	}
	c.popUp(max(w+margin, f.Width(caption))+2*pad, h+margin+2*pad+c.Em(1.3), func(card Rect) {
		r := Rect{card.X + pad + margin, card.Y + pad + margin, w, h}
		c.Tile(r, m, c.Signed(peak))
		if b.W == nil {
			u, v := b.u().Row(k), b.v().Row(l)
			c.Tile(Rect{r.X - margin, r.Y, pad, h}, Matrix{b.I, 1, u}, c.Signed(Extreme(u)))
			c.Tile(Rect{r.X, r.Y - margin, w, pad}, Matrix{1, b.J, v}, c.Signed(Extreme(v)))
		}
		c.Text(Point{card.Centre().X, r.Bottom() + c.Em(1)}, Centre, f, caption)
	})
}
