package picture

import "image/color"

// OrdinaryText is the size in points of ordinary text at a [Style.TextScale] of 1.
const OrdinaryText = 11

// greySeries stand in for the series' hues, from the darkest that a white ground allows.
var greySeries = [...]uint8{0x00, 0x68, 0x30, 0x98, 0x18, 0x58, 0x80}

// greyed is the shade of the i-th line or class where there is no colour.
func (s Style) greyed(i int) color.NRGBA {
	shade := greySeries[i%len(greySeries)]
	if s.dark() {
		shade = 0xff - shade
	}
	return color.NRGBA{shade, shade, shade, 0xff}
}

// colourless reports whether everything is to be grey, and not the signed values and curves alone.
func (s Style) colourless() bool { return s.Print && s.Palette == Grey }

// dashes reports whether lines must be told apart without their colours.
func (s Style) dashes() bool { return s.Print || s.Palette == Grey }

func (s Style) printInk(ink Ink) Ink {
	ink.Text, ink.Muted = s.greyed(0), s.greyed(2)
	if !s.colourless() {
		return ink
	}
	ink.Accent, ink.Good, ink.Bad = s.greyed(2), ink.Text, ink.Text
	for _, col := range []*color.NRGBA{&ink.Ground, &ink.Rule, &ink.Raised} {
		*col = nrgba(color.GrayModel.Convert(*col))
	}
	for i := range ink.series {
		ink.series[i] = s.greyed(i)
	}
	return ink
}

// TextSize is the size of type that is so many ems high on a screen. In print all type has one size.
func (c *Canvas) TextSize(ems float64) float64 {
	if c.Style.Print {
		return c.Em(1)
	}
	return max(c.Em(ems), c.Style.LeastText)
}

// space is a length in ems: the first on a screen, and the second in print.
func (c *Canvas) space(screen, inPrint float64) float64 {
	if c.Style.Print {
		return c.Em(inPrint)
	}
	return c.Em(screen)
}

// hairline is the width of axes and rules.
func (c *Canvas) hairline() float64 {
	if c.Style.Print {
		return 0.5
	}
	return 1
}

// body is the page without its margins.
func (c *Canvas) body() Rect {
	if c.Style.Print {
		return c.bounds.Grow(-1)
	}
	return c.bounds.Inset(c.Em(1), c.Em(0.7), c.Em(1), c.Em(0.4))
}

// dashPatterns tell lines apart, in widths of the line. Their number shares no factor with that of the colours.
var dashPatterns = [...]Pen{
	{},
	{Dash: 3.6, Gap: 1.8},
	{Dash: 1, Gap: 1.3},
	{Dash: 4.5, Gap: 1.3, Dots: 1},
	{Dash: 8, Gap: 2},
	{Dash: 4, Gap: 1.1, Dots: 2},
}

// dashed gives the pen the pattern of the i-th line.
func (p Pen) dashed(i int) Pen {
	pattern := dashPatterns[i%len(dashPatterns)]
	p.Dash, p.Gap, p.Dots = pattern.Dash*p.Width, pattern.Gap*p.Width, pattern.Dots
	return p
}

// pattern lists the lengths of ink and of space in turn, or nothing for a solid line.
func (p Pen) pattern() []float64 {
	switch {
	case p.Dash <= 0:
		return nil
	case p.Gap <= 0:
		return []float64{p.Dash}
	}
	lengths := []float64{p.Dash, p.Gap}
	for range p.Dots {
		lengths = append(lengths, p.Width, p.Gap)
	}
	return lengths
}
