package picture

// A Cloud shows items as dots between two rulers.
type Cloud struct {
	X, Y  Ruler
	Items []Item
	Front []Item            // joined by steps, from left to right
	Card  func(id int) Card // may be nil
}

// Draw implements [Picture]. The spot's Col is the ID of the nearest item.
func (s Cloud) Draw(c *Canvas, box Rect) {
	f, margin := c.Small(), c.Em(0.6)
	left := s.Y.widest(f) + c.Em(0.5)
	if s.Y.Label != "" {
		left += c.Em(1.4)
	}
	frame := box.Inset(left, c.Em(0.2), c.Em(0.6), c.Em(2.6))
	area := frame.Grow(-margin)
	if area.W <= 0 || area.H <= 0 {
		return
	}
	c.MarkData(frame)
	place := func(x, y float64) Point { return Point{area.X + x*area.W, area.Bottom() - y*area.H} }
	for _, t := range s.Y.spaced(area.H, func(string) float64 { return c.Em(1.3) }) {
		y := place(0, t.At).Y
		c.Line(Pen{Colour: c.Ink.Rule, Width: c.hairline()}, Point{frame.X, y}, Point{frame.Right(), y})
		c.Text(Point{frame.X - c.Em(0.4), y}, Right, f, t.Label)
	}
	pen := Pen{Colour: Fade(c.Ink.Muted, 0.6), Width: c.hairline()}
	c.Line(pen, Point{frame.X, frame.Y}, Point{frame.X, frame.Bottom()}, Point{frame.Right(), frame.Bottom()})
	for _, t := range s.X.spaced(area.W, func(label string) float64 { return f.Width(label) + c.Em(1.2) }) {
		x := place(t.At, 0).X
		c.Line(pen, Point{x, frame.Bottom()}, Point{x, frame.Bottom() + c.Em(0.3)})
		c.Text(Point{min(x, box.Right()-f.Width(t.Label)/2), frame.Bottom() + c.Em(0.9)}, Centre, f, t.Label)
	}
	c.Text(Point{frame.Centre().X, box.Bottom() - c.Em(0.6)}, Centre, f, f.Shorten(s.X.Label, frame.W))
	if f.Upwards = true; s.Y.Label != "" {
		c.Text(Point{box.X + c.Em(0.5), frame.Centre().Y}, Centre, f, f.Shorten(s.Y.Label, frame.H))
	}

	var steps []Point
	for i, it := range s.Front {
		if i > 0 {
			steps = append(steps, place(it.At[0], s.Front[i-1].At[1]))
		}
		steps = append(steps, place(it.At[0], it.At[1]))
	}
	if len(steps) > 1 {
		c.Line(Pen{Colour: c.Ink.Text, Width: c.Em(0.1)}, steps...)
	}
	dots, radius := make([]Point, len(s.Items)), c.Em(0.28)
	for i, it := range s.Items {
		dots[i] = place(it.At[0], it.At[1])
		if it.Marked {
			c.Dot(dots[i], radius+c.Em(0.13), c.Ink.Text)
		}
		c.Dot(dots[i], radius, it.colour(c))
	}
	if i := nearest(c, frame, dots); i >= 0 {
		c.Frame(Rect{X: dots[i].X, Y: dots[i].Y}.Grow(radius+2), c.Ink.Accent, 1.5)
		c.pointAt(s.Items[i], s.Card)
	}
}
