package picture

import (
	"image/color"
	"math"
	"slices"

	"kronoscope/model/words"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"
)

// axes places data in the area that gonum/plot has left for it.
type axes struct {
	plot *plot.Plot
	area Rect
}

func (a axes) x(v float64) float64 {
	if _, log := a.plot.X.Scale.(plot.LogScale); log && v <= 0 {
		return a.area.X
	}
	return a.area.X + a.plot.X.Norm(v)*a.area.W
}

func (a axes) y(v float64) float64 {
	return a.area.Bottom() - a.plot.Y.Norm(max(a.plot.Y.Min, min(v, a.plot.Y.Max)))*a.area.H
}

// lowestAxes is the least height, in ems, of a panel's chart that has axes.
const lowestAxes = 3

// drawAxes has gonum/plot lay out and draw the axes, and reports whether they leave room.
func (ch Chart) drawAxes(c *Canvas, box Rect) (axes, bool) {
	p := plot.New()
	p.BackgroundColor = nil
	ch.setRanges(p)
	ch.spreadX(&p.X)
	ch.YBounds.fix(&p.Y, ch.LogY)
	if ch.Bare || c.Style.Panel && box.H < c.Em(lowestAxes) {
		c.MarkData(box)
		return axes{p, box}, box.W > 0 && box.H > 0
	}
	low := c.Style.Panel && box.H < c.Em(7.5)
	if box.W < c.Em(8) || box.H < c.Em(5) && !low {
		return axes{}, false
	}
	p.X.Label.Text, p.Y.Label.Text = c.Small().Shorten(ch.XLabel, box.W-c.Em(4)), c.Small().Shorten(ch.YLabel, box.H-c.Em(2))
	if low {
		p.X.Label.Text, p.Y.Label.Text = "", ""
	}
	xTicks := ch.xTicks(p.X.Min, p.X.Max, box.W/c.Em(7))
	if c.Style.Panel && len(xTicks) > 1 && c.Small().Width(ch.XLabel) < c.Em(4) { // which saves a line
		p.X.Label.Text, xTicks[0].Label = "", ch.XLabel+" "+xTicks[0].Label
		apart := (p.X.Norm(xTicks[1].Value) - p.X.Norm(xTicks[0].Value)) * (box.W - c.Em(6))
		if len(xTicks) > 2 && (c.Small().Width(xTicks[0].Label)+c.Small().Width(xTicks[1].Label))/2+c.Em(0.4) > apart {
			xTicks = slices.Delete(xTicks, 1, 2)
		}
	}
	yTicks := roundTicks(p.Y.Min, p.Y.Max, box.H/c.Em(3.5))
	if ch.LogY && p.Y.Max > 5*p.Y.Min {
		yTicks = logTicks(p.Y.Min, p.Y.Max, box.H/c.Em(2.2))
	}
	p.X.Tick.Marker, p.Y.Tick.Marker = xTicks, yTicks
	out := &plotCanvas{to: c}
	if c.Style.Print { // room for the tails of the x axis's title
		box.H -= c.Em(0.1)
	}
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Padding, axis.Label.Padding, axis.Tick.Length = 0, vg.Length(c.Em(0.3)), vg.Length(c.Em(0.3))
		axis.Color, axis.Tick.Color = Fade(c.Ink.Muted, 0.6), Fade(c.Ink.Muted, 0.6)
		axis.Width, axis.Tick.Width = vg.Length(c.hairline()), vg.Length(c.hairline())
		for _, style := range []*text.Style{&axis.Label.TextStyle, &axis.Tick.Label} {
			style.Handler, style.Color, style.Font.Size = out, c.Ink.Muted, vg.Length(c.Small().Size)
		}
	}
	p.Legend.TextStyle.Handler = out
	// gonum/plot's y runs upwards.
	page := draw.Canvas{Canvas: out, Rectangle: vg.Rectangle{
		Min: vg.Point{X: vg.Length(box.X), Y: vg.Length(-box.Bottom())},
		Max: vg.Point{X: vg.Length(box.Right() - c.Em(0.5)), Y: vg.Length(-box.Y)},
	}}
	inner := p.DataCanvas(page)
	a := axes{p, Rect{float64(inner.Min.X), float64(-inner.Max.Y), float64(inner.Size().X), float64(inner.Size().Y)}}
	for _, tick := range yTicks {
		c.Line(Pen{Colour: c.Ink.Rule, Width: c.hairline()}, Point{a.area.X, a.y(tick.Value)}, Point{a.area.Right(), a.y(tick.Value)})
	}
	p.Draw(page)
	c.MarkData(a.area)
	return a, a.area.W > 0 && a.area.H > 0
}

func (ch Chart) setRanges(p *plot.Plot) {
	x, y := &p.X, &p.Y // both start empty, from +Inf to -Inf
	include := func(v float64) {
		if ch.Floor != nil {
			v = max(v, *ch.Floor)
		}
		if ch.shows(v) {
			y.Min, y.Max = min(y.Min, v), max(y.Max, v)
		}
	}
	for _, s := range ch.Series {
		for i, v := range s.Y {
			include(v)
			if s.Spread != nil {
				include(v - s.Spread[i])
				include(v + s.Spread[i])
			}
		}
		if len(s.X) > 0 {
			x.Min, x.Max = min(x.Min, s.X[0]), max(x.Max, s.X[len(s.X)-1])
		}
	}
	for _, limit := range ch.Limits {
		include(limit.Y)
	}
	for _, m := range ch.Marks {
		x.Min, x.Max = min(x.Min, m.X), max(x.Max, m.X)
	}
	if x.Min > x.Max {
		x.Min, x.Max = 0, 0
	}
	if ch.XMax != 0 {
		x.Max = max(x.Max, ch.XMax)
	}
	if x.Max == x.Min {
		x.Max++
	}
	if y.Min > y.Max {
		y.Min, y.Max = 0.1, 1
	}
	if ch.LogY {
		margin := max(1.02, math.Pow(y.Max/y.Min, 0.05))
		y.Min, y.Max, y.Scale = y.Min/margin, y.Max*margin, plot.LogScale{}
		return
	}
	margin := max(0.05*(y.Max-y.Min), 1e-3*math.Abs(y.Max), 1e-12)
	if y.Min >= 0 {
		y.Min = max(0, y.Min-margin)
	} else {
		y.Min -= margin
	}
	y.Max += margin
}

// roundTicks gives about n ticks at multiples of 1, 2 or 5. Unlike gonum/plot's
// own, they follow the room that there is and keep still while a curve grows.
func roundTicks(lo, hi, n float64) plot.ConstantTicks {
	rough := (hi - lo) / max(n, 2)
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, times := range []float64{1, 2, 5, 10} {
		if step*times >= 0.8*rough {
			step *= times
			break
		}
	}
	var ticks plot.ConstantTicks
	first := math.Ceil(lo / step)
	for i := 0.0; i < 4*max(n, 2) && (first+i)*step <= hi; i++ {
		v := (first + i) * step
		ticks = append(ticks, plot.Tick{Value: v, Label: tickLabel(v)})
	}
	return ticks
}

// logTicks gives at most about n ticks: powers of ten, with their doubles and halves if there is room.
func logTicks(lo, hi, n float64) plot.ConstantTicks {
	decades := math.Log10(hi) - math.Log10(lo)
	multiples := []float64{1}
	if 3*decades <= max(n, 4) {
		multiples = []float64{1, 2, 5}
	}
	var ticks plot.ConstantTicks
	for power := math.Floor(math.Log10(lo)); power <= math.Log10(hi); power += math.Ceil(decades / max(n, 2)) {
		for _, times := range multiples {
			if v := times * math.Pow(10, power); v >= lo && v <= hi {
				ticks = append(ticks, plot.Tick{Value: v, Label: tickLabel(v)})
			}
		}
	}
	return ticks
}

func tickLabel(v float64) string {
	digits := 1
	for ; digits < 8; digits++ {
		unit := math.Pow(10, math.Floor(math.Log10(math.Abs(v)))-float64(digits-1))
		if v == 0 || math.Abs(math.Remainder(v, unit)) < 1e-6*unit {
			break
		}
	}
	return words.Number(v, digits)
}

// plotCanvas lets gonum/plot draw on a Canvas, as both its canvas and its text
// handler. Axes need only strokes and text; the recorder takes the other calls.
type plotCanvas struct {
	recorder.Canvas
	to  *Canvas
	pen Pen
}

func (p *plotCanvas) SetColor(col color.Color) { p.pen.Colour = nrgba(col) }
func (p *plotCanvas) SetLineWidth(w vg.Length) { p.pen.Width = float64(w) }

func (p *plotCanvas) Stroke(path vg.Path) {
	pts := make([]Point, len(path))
	for i, part := range path {
		pts[i] = Point{float64(part.Pos.X), float64(-part.Pos.Y)}
	}
	p.to.Line(p.pen, pts...)
}

func (*plotCanvas) Cache() *font.Cache      { return font.DefaultCache }
func (*plotCanvas) Lines(s string) []string { return []string{s} }

// Extents gives text no descent, so that a line's middle is that of its digits.
func (*plotCanvas) Extents(f font.Font) font.Extents {
	return font.Extents{Ascent: 1.2 * f.Size, Height: 1.2 * f.Size}
}

func (p *plotCanvas) Box(s string, f font.Font) (width, height, depth vg.Length) {
	return vg.Length(Font{Size: float64(f.Size), Serif: p.to.Style.Serif}.Width(s)), p.Extents(f).Height, 0
}

func (p *plotCanvas) Draw(_ vg.Canvas, s string, style text.Style, pt vg.Point) {
	f := Font{Size: float64(style.Font.Size), Colour: nrgba(style.Color), Upwards: style.Rotation != 0}
	at, rise := Point{float64(pt.X), float64(-pt.Y)}, (float64(style.YAlign)+0.5)*float64(p.Extents(style.Font).Height)
	if f.Upwards {
		at.X -= rise
	} else {
		at.Y -= rise
	}
	p.to.Text(at, Align(-style.XAlign), f, s)
}

func nrgba(col color.Color) color.NRGBA {
	return color.NRGBAModel.Convert(col).(color.NRGBA)
}
