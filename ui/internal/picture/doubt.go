package picture

// A Span is a stretch of X in which there is nothing to draw, and says why.
type Span struct {
	Label    string
	From, To float64
}

// drawSpans covers the lines that would otherwise join across each span.
func (ch Chart) drawSpans(c *Canvas, a axes) {
	f := c.Small()
	f.Colour = c.Ink.Bad
	for _, s := range ch.Spans {
		from, to := max(a.x(s.From), a.area.X), min(a.x(s.To), a.area.Right())
		if from > to {
			continue
		}
		box := Rect{from, a.area.Y, max(to-from, 2), a.area.H}
		c.Fill(box, Fade(c.Ink.Ground, 0.8))
		c.Fill(box, Fade(c.Ink.Bad, 0.12))
		if f.Width(s.Label) < box.W {
			c.Text(box.Centre(), Centre, f, s.Label)
		}
	}
}

// drawEstimates marks each point of a series of estimates: a dot if it is trusted, a
// ring if it is not, and an arrowhead if it lies below the floor.
func (ch Chart) drawEstimates(c *Canvas, a axes, s Series) {
	colour, radius := s.pen(c).Colour, c.Em(0.3)
	for i, doubtful := range s.Doubtful {
		switch at := (Point{a.x(s.X[i]), a.y(s.Y[i])}); {
		case !ch.shows(s.Y[i]) || s.X[i] < a.plot.X.Min || s.X[i] > a.plot.X.Max || s.Y[i] > a.plot.Y.Max:
		case s.Y[i] < a.plot.Y.Min:
			c.Polygon(colour, at, Point{at.X - 1.3*radius, at.Y - 2*radius}, Point{at.X + 1.3*radius, at.Y - 2*radius})
		case doubtful:
			c.Dot(at, radius, colour)
			c.Dot(at, 0.62*radius, c.Ink.Raised)
		default:
			c.Dot(at, radius, colour)
		}
	}
}
