package picture

import "kronoscope/model/words"

// colourBarWidth is the room that a colour bar takes on a screen, in ems. It is
// fixed so that the picture beside it keeps still while the numbers change.
const colourBarWidth = 5.4

// colourBarHeight is the room that one takes in print, where it lies under the picture.
const colourBarHeight = 2.1

// lessColourBar is what a colour bar leaves of a box.
func (c *Canvas) lessColourBar(box Rect) Rect {
	if c.Style.Print {
		return box.Inset(0, 0, 0, c.Em(colourBarHeight))
	}
	return box.Inset(0, 0, c.Em(colourBarWidth), 0)
}

// colourBar draws a scale to the right of a block, or in print under it, with
// labels from its low end to its high one, and returns the bar.
func (c *Canvas) colourBar(beside Rect, p Palette, labels ...string) Rect {
	if c.Style.Print {
		return c.colourBarUnder(beside, p, labels)
	}
	h := c.snap(min(beside.H, c.Em(20)))
	bar := c.centred(Rect{beside.Right() + c.Em(1), beside.Y, c.Em(0.8), beside.H}, c.snap(c.Em(0.8)), h)
	c.paintBar(bar, Matrix{Rows: barSteps, Cols: 1}, Scale{1, 0, p})
	f := c.Small()
	for i, label := range labels {
		y := bar.Bottom() - f.Size/3 - (bar.H-f.Size*2/3)*float64(i)/float64(len(labels)-1)
		c.Text(Point{bar.Right() + c.Em(0.4), y}, Left, f, label)
	}
	return bar
}

func (c *Canvas) colourBarUnder(block Rect, p Palette, labels []string) Rect {
	f := c.Small()
	width := min(block.W, c.Em(16))
	if len(labels) > 2 && float64(len(labels))*(f.widest(labels)+c.Em(0.3)) > width {
		labels = []string{labels[0], labels[len(labels)-1]}
	}
	if len(labels) == 2 {
		width = max(width, f.Width(labels[0])+f.Width(labels[1])+c.Em(0.6))
	}
	bar := Rect{min(block.Centre().X-width/2, block.Right()-width), block.Bottom() + c.Em(0.45), width, c.Em(0.5)}
	bar.X = max(bar.X, c.body().X)
	c.paintBar(bar, Matrix{Rows: 1, Cols: barSteps}, Scale{0, 1, p})
	for i, label := range labels {
		along := float64(i) / float64(len(labels)-1)
		c.Text(Point{bar.X + along*bar.W, bar.Bottom() + c.Em(0.65)}, Align(along), f, label)
	}
	return bar
}

const barSteps = 128

// paintBar fills a bar with steps that rise from 0 to 1.
func (c *Canvas) paintBar(bar Rect, steps Matrix, s Scale) {
	steps.Data = make([]float32, barSteps)
	for i := range steps.Data {
		steps.Data[i] = float32(i) / (barSteps - 1)
	}
	c.Tile(bar, steps, s)
	c.Frame(bar, c.Ink.Rule, c.hairline())
	c.markKey(bar)
}

// pointEnds marks a colour bar as one that some values go beyond.
func (c *Canvas) pointEnds(bar Rect, s Scale) {
	if c.Style.Print {
		y := bar.Centre().Y
		c.Polygon(c.Colour(s, s.Lo), Point{bar.X, bar.Y}, Point{bar.X - bar.H, y}, Point{bar.X, bar.Bottom()})
		c.Polygon(c.Colour(s, s.Hi), Point{bar.Right(), bar.Y}, Point{bar.Right() + bar.H, y}, Point{bar.Right(), bar.Bottom()})
		return
	}
	x, top, foot := bar.Centre().X, bar.Y-1, bar.Bottom()+1
	c.Polygon(c.Colour(s, s.Hi), Point{bar.X, top}, Point{x, top - 0.7*bar.W}, Point{bar.Right(), top})
	c.Polygon(c.Colour(s, s.Lo), Point{bar.X, foot}, Point{x, foot + 0.7*bar.W}, Point{bar.Right(), foot})
}

// labels gives the ends and the middle, to as many digits as tell them apart.
func (s Scale) labels() []string {
	const mostDigits = 6
	for digits := 2; ; digits++ {
		lo, hi := words.Number(float64(s.Lo), digits), words.Number(float64(s.Hi), digits)
		middle := words.Number(float64(s.Lo+s.Hi)/2, digits)
		if lo != middle && middle != hi || s.Lo == s.Hi || digits == mostDigits {
			return []string{lo, middle, hi}
		}
	}
}

// labelOverhang is the room that a map's own labels need beyond [colourBarWidth].
func (m HeatMap) labelOverhang(c *Canvas) (overhang float64) {
	const labelRoom = 3.3 // ems
	for _, label := range m.BarLabels {
		if !c.Style.Print && !m.noBar {
			overhang = max(overhang, c.Small().Width(label)-c.Em(labelRoom))
		}
	}
	return overhang
}
