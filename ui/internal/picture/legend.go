package picture

import (
	"fmt"
	"slices"
)

type legendEntry struct {
	name string
	pen  Pen
}

// A LegendPlace is where a chart's legend lies.
type LegendPlace int

// The places. The corners are inside the axes.
const (
	LegendAbove LegendPlace = iota
	LegendTopRight
	LegendTopLeft
	LegendBottomRight
	LegendBottomLeft
	NoLegend
)

// legendInside lists as many entries as fit in a corner of the axes, if the place is one.
func (c *Canvas) legendInside(area Rect, place LegendPlace, entries []legendEntry) {
	if place == LegendAbove || place == NoLegend || len(entries) == 0 {
		return
	}
	f, swatch, pad, pitch := c.Plain(), c.Em(2), c.Em(0.4), c.Em(1.25)
	area = area.Grow(-pad)
	fitting := min(len(entries), max(0, int(area.H/pitch)))
	c.markOmitted(len(entries) - fitting)
	box := Rect{area.X, area.Y, 0, float64(fitting) * pitch}
	for _, e := range entries[:fitting] {
		box.W = min(area.W, max(box.W, swatch+3*pad+f.Width(e.name)))
	}
	if place == LegendTopRight || place == LegendBottomRight {
		box.X = area.Right() - box.W
	}
	if place == LegendBottomRight || place == LegendBottomLeft {
		box.Y = area.Bottom() - box.H
	}
	c.Fill(box, Fade(c.Ink.Ground, 0.85))
	for i, e := range entries[:fitting] {
		x, y := box.X+pad, box.Y+(float64(i)+0.5)*pitch
		c.Line(e.pen, Point{x, y}, Point{x + swatch, y})
		c.Text(Point{x + swatch + pad, y}, Left, f, f.Shorten(e.name, box.W-swatch-2*pad))
	}
}

// legend writes the entries that have names along the top of a box, and returns
// the height that they take. Those that would crowd the plot give way to a count of them.
func (c *Canvas) legend(box Rect, entries []legendEntry) float64 {
	const mostShare, mostOnScreen = 0.3, 3 // of the height; lines
	entries = slices.DeleteFunc(entries, func(e legendEntry) bool { return e.name == "" })
	f, swatch, apart := c.Small(), c.Em(1.5), c.space(1.3, 0.8)
	f.Colour = c.Ink.Text
	pitch := f.Size * lineHeight
	most := min(int(mostShare*box.H/pitch), mostOnScreen)
	if c.Style.Print {
		pitch = c.Em(1.2)
		most = int(mostShare * box.H / pitch)
	}
	if c.Style.dashes() {
		swatch = c.Em(2)
	}

	var places []Rect
	at, lines := Point{box.X, box.Y + f.Size/2}, 1
	for i, e := range entries {
		entries[i].name = f.Shorten(e.name, box.W-2*swatch)
		width := swatch + c.Em(0.4) + f.Width(entries[i].name)
		if i > 0 && at.X+width > box.Right() {
			at, lines = Point{box.X, at.Y + pitch}, lines+1
		}
		if lines <= most {
			places = append(places, Rect{X: at.X, Y: at.Y, W: width})
		}
		at.X += width + apart
	}
	if len(places) < len(entries) {
		c.markOmitted(len(entries) - len(places))
		places = c.countTheRest(box, places, len(entries))
	}
	for i, r := range places {
		c.Line(entries[i].pen, Point{r.X, r.Y}, Point{r.X + swatch, r.Y})
		c.Text(Point{r.Right(), r.Y}, Right, f, entries[i].name)
	}
	if len(entries) == 0 {
		lines = 0
	}
	return float64(max(0, min(lines, most)))*pitch + c.space(0.5, 0.3)
}

// countTheRest ends a legend with the number of entries left out, and returns the places that remain.
func (c *Canvas) countTheRest(box Rect, places []Rect, entries int) []Rect {
	if len(places) == 0 {
		return nil
	}
	f, last := c.Small(), places[len(places)-1]
	if last.Right()+f.Width(fmt.Sprint(" +", entries, " more")) > box.Right() {
		places = places[:len(places)-1]
	}
	c.Text(Point{box.Right(), last.Y}, Right, f, fmt.Sprint("+", entries-len(places), " more"))
	return places
}
