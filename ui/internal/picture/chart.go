package picture

import (
	"math"
	"slices"

	"kronoscope/model/words"
)

// A Chart is lines over shared axes. Points that are not finite, or not
// positive on a log scale, are left out.
type Chart struct {
	Series           []Series
	Limits           []Limit
	Marks            []Mark
	Spans            []Span
	Floor            *float64 // the y axis reaches no lower than about this
	XLabel, YLabel   string
	LogY             bool
	XSpacing         Spacing
	XBounds, YBounds Bounds
	Legend           LegendPlace
	XMax             float64  // the x axis reaches at least this far
	Cursor           *float64 // an X to point at
	Bare             bool     // the lines alone, for a thumbnail
}

// A Series is one line. X must not decrease.
type Series struct {
	Name     string // for the legend and the pointer; may be empty
	X, Y     []float64
	Spread   []float64 // if set, a band of Y ± Spread
	Doubtful []bool    // if set, each point is marked, and these hollow
	Colour   int       // see [Ink.Series]
	Ghost    bool      // faint, as of an earlier run
	Dashed   bool      // second to the line of its colour; where lines differ by dash, it is thin
}

// A Limit is a level to compare the lines with.
type Limit struct {
	Name string
	Y    float64
}

// A Mark is an event at some X. Marks must be in order.
type Mark struct {
	Label string
	X     float64
}

func (ch Chart) shows(y float64) bool {
	return !math.IsNaN(y) && !math.IsInf(y, 0) && (y > 0 || !ch.LogY)
}

// Draw implements [Picture].
func (ch Chart) Draw(c *Canvas, box Rect) {
	switch {
	case ch.Bare:
	case ch.Legend == LegendAbove:
		box = box.Inset(0, ch.drawLegend(c, box), 0, 0)
	default:
		box = box.Inset(0, c.Em(0.4), 0, 0)
	}
	a, ok := ch.drawAxes(c, box)
	if !ok {
		return
	}
	for _, limit := range ch.Limits {
		if ch.shows(limit.Y) && limit.Y >= a.plot.Y.Min && limit.Y <= a.plot.Y.Max {
			c.Line(limitPen(c), Point{a.area.X, a.y(limit.Y)}, Point{a.area.Right(), a.y(limit.Y)})
		}
	}
	ch.Marks = slices.DeleteFunc(slices.Clone(ch.Marks), func(m Mark) bool { return m.X < a.plot.X.Min || m.X > a.plot.X.Max })
	labels := ch.ruleMarks(c, a)
	for _, ghosts := range []bool{true, false} {
		for _, s := range ch.Series {
			if s.Ghost == ghosts {
				ch.drawSeries(c, a, s)
			}
		}
	}
	ch.drawSpans(c, a)
	labels()
	c.legendInside(a.area, ch.Legend, ch.legendEntries(c))
	if ch.Cursor != nil {
		drawCursor(c, a.area, a.x(*ch.Cursor))
	}
	if p, ok := c.Pointer(a.area); ok && !ch.Bare {
		ch.drawReadout(c, a, p)
	}
}

func drawCursor(c *Canvas, area Rect, x float64) {
	c.Line(Pen{Colour: c.Ink.Text, Width: c.Em(0.12)}, Point{x, area.Y}, Point{x, area.Bottom()})
	c.Polygon(c.Ink.Text, Point{x - c.Em(0.4), area.Y}, Point{x + c.Em(0.4), area.Y}, Point{x, area.Y + c.Em(0.6)})
}

func limitPen(c *Canvas) Pen {
	return Pen{Colour: c.Ink.Muted, Width: c.space(0.1, 0.07), Dash: c.space(0.4, 0.25)}
}

func (s Series) pen(c *Canvas) Pen {
	pen := Pen{Colour: c.Ink.Series(s.Colour), Width: c.space(0.16, 0.14)}
	if c.Style.Palette == Grey {
		pen.Colour = c.Style.greyed(s.Colour)
	}
	switch {
	case c.Style.dashes():
		pen = pen.dashed(s.Colour)
		if s.Dashed { // the dashes are taken
			pen.Width /= 2.5
		}
	case s.Dashed:
		pen.Dash = c.Em(0.45)
	}
	if s.Ghost {
		pen.Colour, pen.Width = Fade(pen.Colour, 0.35), c.Em(0.12)
	}
	return pen
}

// drawLegend writes the names along the top, and returns the height that they take.
// A panel with no room for both keeps its lines, which the pointer can name.
func (ch Chart) drawLegend(c *Canvas, box Rect) float64 {
	if c.Style.Panel && box.H < c.Em(lowestAxes+2) {
		return 0
	}
	return c.legend(box, ch.legendEntries(c))
}

func (ch Chart) legendEntries(c *Canvas) (entries []legendEntry) {
	for _, s := range ch.Series {
		entries = append(entries, legendEntry{s.Name, s.pen(c)})
	}
	for _, limit := range ch.Limits {
		entries = append(entries, legendEntry{limit.Name, limitPen(c)})
	}
	return slices.DeleteFunc(entries, func(e legendEntry) bool { return e.name == "" })
}

func (ch Chart) drawSeries(c *Canvas, a axes, s Series) {
	pen := s.pen(c)
	if s.Spread != nil {
		edge := func(sign float64) []Point {
			pts := ch.trace(c, a, s, func(i int) float64 { return s.Y[i] + sign*s.Spread[i] })
			for i, p := range pts {
				pts[i] = Point{min(max(p.X, a.area.X), a.area.Right()), min(max(p.Y, a.area.Y), a.area.Bottom())}
			}
			return pts
		}
		lower := edge(-1)
		slices.Reverse(lower)
		c.Polygon(Fade(pen.Colour, 0.18), append(edge(1), lower...)...)
	}
	pts := ch.trace(c, a, s, func(i int) float64 { return s.Y[i] })
	if ch.XBounds == (Bounds{}) && ch.YBounds == (Bounds{}) {
		c.Line(pen, pts...)
	} else {
		for _, piece := range clipped(pts, a.area.Grow(0.01)) {
			c.Line(pen, piece...)
		}
	}
	ch.drawEstimates(c, a, s)
	if len(pts) > 0 && a.area.Grow(1).Contains(pts[len(pts)-1]) && !s.Ghost && s.Doubtful == nil && (len(pts) == 1 || !c.Style.Print) {
		c.Dot(pts[len(pts)-1], 1.6*pen.Width, pen.Colour)
	}
}

// trace places a series' points, keeping only the highest and lowest of each
// column of pixels: a million points then draw as quickly as a thousand.
func (ch Chart) trace(c *Canvas, a axes, s Series, y func(i int) float64) []Point {
	var pts []Point
	column, lo, hi := math.NaN(), -1, -1
	flush := func() {
		if lo < 0 {
			return
		}
		for _, i := range slices.Compact([]int{min(lo, hi), max(lo, hi)}) {
			at := Point{a.x(s.X[i]), a.y(y(i))}
			if ch.YBounds != (Bounds{}) && ch.shows(y(i)) { // it is clipped later, and must keep its slope
				at.Y = a.area.Bottom() - a.plot.Y.Norm(y(i))*a.area.H
			}
			pts = append(pts, at)
		}
	}
	for i, x := range s.X {
		if !ch.shows(s.Y[i]) || ch.XSpacing == Logarithmic && x <= 0 {
			continue
		}
		switch at := math.Floor(a.x(x) * c.scale); {
		case at != column:
			flush()
			column, lo, hi = at, i, i
		case y(i) < y(lo):
			lo = i
		case y(i) > y(hi):
			hi = i
		}
	}
	flush()
	return pts
}

// drawReadout gives the values at the pointer's x.
func (ch Chart) drawReadout(c *Canvas, a axes, p Point) {
	const maxLines = 12
	x := a.valueAt(p.X)
	c.Line(Pen{Colour: c.Ink.Muted, Width: 1}, Point{p.X, a.area.Y}, Point{p.X, a.area.Bottom()})
	lines := []string{ch.XLabel + " " + words.Number(x, 3)}
	for _, s := range ch.Series {
		i, _ := slices.BinarySearch(s.X, x)
		if i == len(s.X) || i > 0 && x-s.X[i-1] < s.X[i]-x {
			i--
		}
		if i < 0 || s.Name == "" || !ch.shows(s.Y[i]) || p.X > a.x(s.X[len(s.X)-1])+c.Em(1) {
			continue
		}
		c.Dot(Point{a.x(s.X[i]), a.y(s.Y[i])}, c.Em(0.32), c.Ink.Series(s.Colour))
		line := s.Name + "  " + words.Number(s.Y[i], 4)
		if s.Spread != nil {
			line += " ± " + words.Number(s.Spread[i], 2)
		}
		lines = append(lines, line)
	}
	for _, m := range ch.Marks {
		if math.Abs(a.x(m.X)-p.X) < c.Em(0.5) {
			lines = append(lines, m.Label)
		}
	}
	c.Tip(lines[:min(len(lines), maxLines)]...)
}
