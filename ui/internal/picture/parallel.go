package picture

import "math"

// Parallel shows items in parallel coordinates: each is a line across upright rulers, of which there are at least two.
type Parallel struct {
	Rulers  []Ruler
	Items   []Item
	Brushes map[int]Range     // the stretch that is picked out of a ruler, by its index
	Card    func(id int) Card // may be nil
	// Placed, if set, is told of the area whose sides are the first ruler and the last, whenever it is drawn.
	Placed func(area Rect)
}

// Draw implements [Picture]. The spot's Col is the ID of the nearest item.
func (p Parallel) Draw(c *Canvas, box Rect) {
	f, last := c.Small(), len(p.Rulers)-1
	left := max(p.Rulers[0].widest(f)+c.Em(0.5), f.Width(p.Rulers[0].Label)/2)
	area := box.Inset(left, c.Em(2), p.Rulers[last].widest(f)+c.Em(0.5), c.Em(0.6))
	if area.W <= 0 || area.H <= 0 {
		return
	}
	c.MarkData(area)
	if p.Placed != nil {
		p.Placed(area)
	}
	gap := area.W / float64(last)
	place := func(ruler int, at float64) Point {
		return Point{area.X + float64(ruler)*gap, area.Bottom() - at*area.H}
	}
	line := func(it Item, pen Pen) {
		points := make([]Point, len(it.At))
		for j, at := range it.At {
			points[j] = place(j, at)
		}
		c.Line(pen, points...)
	}
	for _, it := range p.Items {
		pen := Pen{Colour: it.colour(c), Width: c.Em(0.08)}
		if it.Marked {
			pen.Width *= 2.2
		}
		line(it, pen)
	}
	for j, r := range p.Rulers {
		top, foot := place(j, 1), place(j, 0)
		if b, brushed := p.Brushes[j]; brushed {
			c.Fill(Rect{top.X - c.Em(0.4), place(j, b.Hi).Y, c.Em(0.8), (b.Hi - b.Lo) * area.H}, Fade(c.Ink.Accent, 0.4))
		}
		c.Line(Pen{Colour: c.Ink.Muted, Width: c.hairline()}, top, foot)
		heading := Font{Serif: c.Style.Serif, Size: f.Size, Colour: c.Ink.Text}
		label := heading.Shorten(r.Label, gap-c.Em(0.2))
		c.Text(Point{min(top.X, box.Right()-heading.Width(label)/2), box.Y + c.Em(0.6)}, Centre, heading, label)
		for _, t := range r.spaced(area.H, func(string) float64 { return c.Em(1.8) }) {
			at, width := place(j, t.At), f.Width(t.Label)
			if at.X -= width + c.Em(0.35); j == last {
				at.X = top.X + c.Em(0.35)
			}
			c.Fill(Rect{at.X - 1, at.Y - c.Em(0.5), width + 2, c.Em(1)}, Fade(c.Ink.Ground, 0.75))
			c.Text(at, Left, heading, t.Label)
		}
	}
	if at, over := c.Pointer(area.Grow(c.Em(0.5))); over {
		if i := p.nearest((at.X-area.X)/gap, (area.Bottom()-at.Y)/area.H, c.Em(0.6)/area.H); i >= 0 {
			line(p.Items[i], Pen{Colour: c.Ink.Accent, Width: c.Em(0.22)})
			c.pointAt(p.Items[i], p.Card)
		}
	}
}

// nearest is the index of the line that passes within reach of a height, x rulers from the first, or −1.
func (p Parallel) nearest(x, height, reach float64) int {
	best, j := -1, min(max(int(x), 0), len(p.Rulers)-2)
	for i, it := range p.Items {
		if d := math.Abs(it.At[j] + (x-float64(j))*(it.At[j+1]-it.At[j]) - height); d <= reach && !it.Faint {
			best, reach = i, d
		}
	}
	return best
}
