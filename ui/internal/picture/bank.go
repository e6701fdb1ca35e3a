package picture

import (
	"fmt"
	"slices"

	"kronoscope/model/words"
)

// bankLayout is where a bank's tiles lie.
type bankLayout struct {
	grid              Rect
	rows, cols        int
	tileW, tileH, gap float64
	bar               bool    // there is room for a colour bar, and the filters have a use for one
	margin            float64 // for the rows of U and V; 0 if they do not show
}

func (l bankLayout) tile(i int) Rect {
	return Rect{l.grid.X + float64(i%l.cols)*(l.tileW+l.gap), l.grid.Y + float64(i/l.cols)*(l.tileH+l.gap), l.tileW, l.tileH}
}

// Draw implements [Picture]. The spot is the filter (k, l).
func (b FilterBank) Draw(c *Canvas, box Rect) {
	if b.Shown == nil {
		b.Cols = b.L
		for unit := range b.K * b.L {
			b.Shown = append(b.Shown, unit)
		}
	}
	l := b.layout(c, box)
	if l.tileW <= 0 || l.tileH <= 0 {
		return
	}
	b.OwnScale = b.OwnScale || c.Style.PerFilter
	shared := c.Signed(b.sharedContrast(b.Shown))
	b.drawFilters(c, l, shared)
	if l.margin > 0 {
		b.drawMargins(c, l)
	}
	if l.bar {
		b.drawBar(c, l.grid, shared)
	}
	for i, unit := range b.Shown {
		if slices.Contains(b.Picked, unit) {
			c.Frame(l.tile(i).Grow(-1), c.Ink.Good, 2.5)
		}
	}
	if p, ok := c.Pointer(l.grid); ok {
		b.pointAt(c, l, int((p.Y-l.grid.Y)/(l.tileH+l.gap))*l.cols+int((p.X-l.grid.X)/(l.tileW+l.gap)))
	}
}

func (b FilterBank) layout(c *Canvas, box Rect) bankLayout {
	l := bankLayout{cols: min(b.Cols, len(b.Shown))}
	l.rows = ceilDiv(len(b.Shown), l.cols)
	l.bar = b.Chroma == nil && box.W > c.Em(11) && (!c.Style.Panel || len(b.Shown) == 1)
	if l.bar {
		box = c.lessColourBar(box)
	}
	// In a small box the rows of U and V would leave too little space for the filters.
	if b.isBlock() && (!c.Style.Print || box.W > c.Em(20)) {
		l.margin = c.snap(c.space(0.5, 0.3) + min(box.W, box.H)/50)
		box = box.Inset(l.margin+c.Em(1.2), l.margin+c.Em(1.2), 0, 0)
	}
	w, h := box.W/float64(l.cols), box.H/float64(l.rows)
	l.gap = c.gap(min(w, h))
	if pitch := min(w, h); !c.Style.Print {
		l.gap = c.gap(1.5 * pitch)
		if c.Style.Panel && b.W == nil && c.Style.Gap == 0 && pitch > 20 { // outer products share their stripes, and need more to part them
			l.gap = c.snap(min(pitch/6, 8))
		}
	}
	zoom := min((w-l.gap)/float64(b.J), (h-l.gap)/float64(b.I))
	l.tileW, l.tileH = zoom*float64(b.J), zoom*float64(b.I)
	if min(w, h)*c.scale >= 8 && !c.Style.Print { // in smaller tiles, whole pixels would waste much of the box
		l.tileW, l.tileH = c.fitTile(w-l.gap, h-l.gap, b.I, b.J)
	}
	l.grid = c.centred(box, float64(l.cols)*(l.tileW+l.gap)-l.gap, float64(l.rows)*(l.tileH+l.gap)-l.gap)
	return l
}

// isBlock reports whether each row of tiles shares a row of U, and each column a row of V.
func (b FilterBank) isBlock() bool {
	cols := min(b.Cols, len(b.Shown))
	if !b.Separable() || b.Chroma != nil || len(b.Shown)%cols != 0 {
		return false
	}
	for i, unit := range b.Shown {
		if unit/b.L != b.Shown[i-i%cols]/b.L || unit%b.L != b.Shown[i%cols]%b.L {
			return false
		}
	}
	return true
}

func (b FilterBank) drawFilters(c *Canvas, l bankLayout, shared Scale) {
	var m Matrix
	framed := c.Style.Print && b.W == nil && l.gap > 0 && min(l.tileW, l.tileH) >= c.Em(1)
	for i, unit := range b.Shown {
		scale := shared
		if b.OwnScale {
			scale = c.Signed(max(b.contrastOf(unit, &m), negligible*shared.Hi))
		}
		m = b.filterInto(m.Data, unit)
		c.Tile(l.tile(i), m, scale)
		// Neighbouring outer products share their stripes, and in print the gaps are too fine to part them.
		if framed {
			c.Frame(l.tile(i), Fade(c.Ink.Muted, 0.6), min(c.hairline(), l.gap/3))
		}
	}
}

func (b FilterBank) drawBar(c *Canvas, grid Rect, shared Scale) {
	labels := shared.labels()
	if b.OwnScale {
		labels = []string{"−", "0", "+"}
	}
	beside := grid.Inset(0, c.Em(1), 0, c.Em(1))
	if c.Style.Print {
		beside = grid.Inset(c.Em(0.6), 0, c.Em(0.6), 0)
	}
	c.pointEnds(c.colourBar(beside, shared.Palette, labels...), shared)
}

func (b FilterBank) drawMargins(c *Canvas, l bankLayout) {
	thick := c.snap(l.margin - c.space(0.4, 0.3))
	us, vs := make([][]float32, l.rows), make([][]float32, l.cols)
	for row := range us {
		us[row] = b.u(0, b.Shown[row*l.cols]/b.L)
	}
	for col := range vs {
		vs[col] = b.v(0, b.Shown[col]%b.L)
	}
	for row, scale := range b.marginScales(c, us) {
		r := l.tile(row * l.cols)
		c.Tile(Rect{r.X - l.margin, r.Y, thick, r.H}, Matrix{b.I, 1, us[row]}, scale)
	}
	for col, scale := range b.marginScales(c, vs) {
		r := l.tile(col)
		c.Tile(Rect{r.X, r.Y - l.margin, r.W, thick}, Matrix{1, b.J, vs[col]}, scale)
	}
	ofU, ofV := "rows of U", "rows of V"
	if len(b.Shown) == 1 {
		ofU, ofV = fmt.Sprintf("u, row %d of U", b.Shown[0]/b.L+1), fmt.Sprintf("v, row %d of V", b.Shown[0]%b.L+1)
	}
	f, middle, away := c.Small(), l.grid.Centre(), l.margin+c.Em(0.75)
	if f.Width(ofU) > min(l.grid.W, l.grid.H) {
		ofU, ofV = "U", "V"
	}
	c.Text(Point{middle.X, l.grid.Y - away}, Centre, f, ofV)
	f.Upwards = true
	c.Text(Point{l.grid.X - away, middle.Y}, Centre, f, ofU)
}

// marginScales gives rows of U or V their scales, which are shared if the filters' are.
func (b FilterBank) marginScales(c *Canvas, rows [][]float32) []Scale {
	peaks, scales := make([]float32, len(rows)), make([]Scale, len(rows))
	for i, row := range rows {
		peaks[i] = Extreme(row)
	}
	shared := typical(slices.Clone(peaks))
	for i, peak := range peaks {
		scales[i] = c.Signed(shared)
		if b.OwnScale {
			scales[i] = c.Signed(max(peak, negligible*shared))
		}
	}
	return scales
}

// pointAt makes the i-th tile the spot, if there is one, and enlarges it.
func (b FilterBank) pointAt(c *Canvas, layout bankLayout, i int) {
	if i >= len(b.Shown) {
		return
	}
	k, l := b.Shown[i]/b.L, b.Shown[i]%b.L
	c.spot = &Spot{c.part, k, l}
	if len(b.Shown) == 1 { // it is large already
		return
	}
	c.Frame(layout.tile(i), c.Ink.Text, 1.5)

	side, pad := min(c.Em(15), c.bounds.H*0.45), c.snap(c.Em(0.7))
	w, h := c.fitTile(side, side, b.I, b.J)
	m, f := b.Filter(k, l), c.Small()
	caption := fmt.Sprintf("k %d, l %d · peak %s", k+1, l+1, words.Number(float64(Extreme(m.Data)), 2))
	var margin float64
	if b.Separable() && b.Chroma == nil {
		margin = 1.5 * pad
	}
	c.popUp(max(w+margin, f.Width(caption))+2*pad, h+margin+2*pad+c.Em(1.3), func(card Rect) {
		r := Rect{card.X + pad + margin, card.Y + pad + margin, w, h}
		c.Tile(r, m, c.Signed(Extreme(m.Data)))
		if margin > 0 {
			u, v := b.u(0, k), b.v(0, l)
			c.Tile(Rect{r.X - margin, r.Y, pad, h}, Matrix{b.I, 1, u}, c.Signed(Extreme(u)))
			c.Tile(Rect{r.X, r.Y - margin, w, pad}, Matrix{1, b.J, v}, c.Signed(Extreme(v)))
		}
		c.Text(Point{card.Centre().X, r.Bottom() + c.Em(1)}, Centre, f, caption)
	})
}
