package picture

import (
	"fmt"
	"slices"
)

type legendEntry struct {
	name string
	pen  Pen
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
