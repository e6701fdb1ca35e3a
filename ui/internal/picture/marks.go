package picture

import (
	"math"
	"slices"
)

// ruleMarks draws an upright rule at every mark. It returns a function to call once the lines are drawn, which labels
// as many as fit, the latest first.
func (ch Chart) ruleMarks(c *Canvas, a axes) (label func()) {
	f := Font{Serif: c.Style.Serif, Size: c.TextSize(0.85), Colour: c.Ink.Text}
	var taken []Rect
	var labelled []Mark
	ruled, lines := math.Inf(1), ch.linesToSpare(c, a)
	for _, m := range slices.Backward(ch.Marks) {
		x := a.x(m.X)
		if ruled-x >= 3 {
			c.Line(Pen{Colour: Fade(c.Ink.Muted, 0.45), Width: c.hairline()}, Point{x, a.area.Y}, Point{x, a.area.Bottom()})
			ruled = x
		}
		if ch.Bare || m.Label == "" {
			continue
		}
		for _, r := range placesBeside(x, f.Width(m.Label)+c.Em(0.6), f.Size*1.5, a.area) {
			if !slices.ContainsFunc(taken, r.Grow(1).overlaps) && !slices.ContainsFunc(lines, r.Grow(2).crossedBy) {
				taken, labelled = append(taken, r), append(labelled, m)
				break
			}
		}
	}
	return func() {
		for i, r := range taken {
			c.Fill(r, Fade(c.Ink.Raised, 0.85))
			c.Text(r.Centre(), Centre, f, labelled[i].Label)
			// A label may reach across other rules, so a bracket ties it to its own.
			x := a.x(labelled[i].X)
			c.Line(Pen{Colour: c.Ink.Muted, Width: c.hairline()}, Point{x, r.Y}, Point{x, r.Bottom()}, Point{r.Centre().X, r.Bottom()})
		}
	}
}

// linesToSpare are the lines that no mark's label may cover.
func (ch Chart) linesToSpare(c *Canvas, a axes) (lines [][]Point) {
	for _, s := range ch.Series {
		if !s.Ghost && !ch.Bare && len(ch.Marks) > 0 {
			lines = append(lines, ch.trace(c, a, s, func(i int) float64 { return s.Y[i] }))
		}
	}
	return lines
}

// placesBeside lists where a label of w×h can stand by an upright rule: from the top down on its right,
// then on its left, and then a little further off, past any spike that the change has caused.
func placesBeside(x, w, h float64, area Rect) (places []Rect) {
	for _, left := range []float64{x + 1, x - 1 - w, x + h, x - h - w} {
		for r := (Rect{left, area.Y, w, h}); r.X >= area.X && r.Right() <= area.Right() && r.Bottom() <= area.Bottom(); r.Y += h/2 + 1 {
			places = append(places, r)
		}
	}
	return places
}

func (r Rect) overlaps(o Rect) bool {
	return o.X < r.Right() && r.X < o.Right() && o.Y < r.Bottom() && r.Y < o.Bottom()
}

// crossedBy reports whether a line passes through the box. The line's X must not decrease.
func (r Rect) crossedBy(line []Point) bool {
	for i := 1; i < len(line) && line[i-1].X <= r.Right(); i++ {
		p, q := line[i-1], line[i]
		if q.X < r.X {
			continue
		}
		from, to := p.Y, q.Y
		if q.X > p.X {
			slope := (q.Y - p.Y) / (q.X - p.X)
			from, to = p.Y+slope*max(0, r.X-p.X), q.Y-slope*max(0, q.X-r.Right())
		}
		if min(from, to) <= r.Bottom() && max(from, to) >= r.Y {
			return true
		}
	}
	return false
}
