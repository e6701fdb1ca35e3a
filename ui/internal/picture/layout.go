package picture

// lineHeight is the distance between lines of text, in ems.
const lineHeight = 1.4

// A Message stands in for a picture, and says why there is none.
type Message string

// Draw implements [Picture].
func (m Message) Draw(c *Canvas, box Rect) {
	f := Font{Serif: c.Style.Serif, Size: c.TextSize(1.1), Colour: c.Ink.Muted}
	lines := f.Wrap(string(m), min(box.W, c.Em(34)))
	at := box.Centre()
	at.Y -= float64(len(lines)-1) * f.Size * lineHeight / 2
	for _, line := range lines {
		c.Text(at, Centre, f, line)
		at.Y += f.Size * lineHeight
	}
}

// Titled is a picture with a title above it and a caption below. Either may be empty.
type Titled struct {
	Title, Caption string
	Picture        Picture
}

// Draw implements [Picture]. A caption that would crowd the picture is cut short.
func (t Titled) Draw(c *Canvas, box Rect) {
	const captionShare = 0.25 // of the height, at most
	height := box.H
	if t.Title != "" {
		f := Font{Serif: c.Style.Serif, Size: c.TextSize(1.1), Colour: c.Ink.Text, Bold: !c.Style.Print}
		at, align := Point{box.X, box.Y + f.Size/2}, Left
		if c.Style.Print {
			at.X, align = box.Centre().X, Centre
		}
		c.Text(at, align, f, f.Shorten(t.Title, box.W))
		box = box.Inset(0, c.space(2, 1.3), 0, 0)
	}
	f := c.Small()
	if c.Style.Panel { // a caption says what a figure was measured on, and must not be missed
		f.Colour = c.Ink.Text
	}
	lines := f.Wrap(t.Caption, box.W)
	captionHeight := captionShare * height
	if c.Style.Panel {
		captionHeight = min(captionHeight, height-c.Em(10))
	}
	if most := int(captionHeight / (f.Size * lineHeight)); len(lines) > max(most, 0) {
		c.markOmitted(1)
		lines = lines[:max(most, 0)]
		if most > 0 {
			lines[most-1] = f.Shorten(lines[most-1]+" …", box.W)
		}
	}
	if len(lines) > 0 {
		box.H -= float64(len(lines))*f.Size*lineHeight + c.Em(0.3)
		for i, line := range lines {
			c.Text(Point{box.X, box.Bottom() + c.Em(1.1) + float64(i)*f.Size*lineHeight}, Left, f, line)
		}
	}
	drawIfFits(c, t.Picture, box)
}

// A Grid lays pictures out in reading order. A nil one leaves its place empty.
type Grid struct {
	Cols     int // 0 chooses the number that makes the parts squarest
	Pictures []Picture
	// Reflows lets print, where a column is narrow, choose the number of columns whatever Cols is.
	Reflows bool
}

// Draw implements [Picture].
func (g Grid) Draw(c *Canvas, box Rect) {
	n, cols := len(g.Pictures), g.Cols
	if n == 0 {
		return
	}
	if g.Reflows && c.Style.Print {
		cols = 0
	}
	if cols == 0 {
		side := func(cols int) float64 { return min(box.W/float64(cols), box.H/float64(ceilDiv(n, cols))) }
		for try := 1; try <= n; try++ {
			if cols == 0 || side(try) > side(cols) {
				cols = try
			}
		}
	}
	gap := c.space(1.2, 0.7)
	w, h := (box.W+gap)/float64(cols), (box.H+gap)/float64(ceilDiv(n, cols))
	for i, p := range g.Pictures {
		c.part = i
		drawIfFits(c, p, Rect{box.X + float64(i%cols)*w, box.Y + float64(i/cols)*h, w - gap, h - gap})
	}
}

func drawIfFits(c *Canvas, p Picture, box Rect) {
	if p != nil && box.W > c.Em(2) && box.H > c.Em(2) {
		p.Draw(c, box)
	}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// Tip shows lines of text beside the pointer, over everything else. The first is a heading.
func (c *Canvas) Tip(lines ...string) {
	f, pad := c.Plain(), c.Em(0.6)
	heading := f
	heading.Bold = true
	w := min(max(heading.Width(lines[0]), f.widest(lines)), c.bounds.W-4*pad)
	c.popUp(w+2*pad, float64(len(lines))*f.Size*lineHeight+pad, func(card Rect) {
		for i, line := range lines {
			font := f
			font.Bold = i == 0
			c.Text(Point{card.X + pad, card.Y + pad/2 + (float64(i)+0.5)*f.Size*lineHeight}, Left, font, font.Shorten(line, w))
		}
	})
}

// popUp has a card of w×h drawn beside the pointer once the picture is done.
func (c *Canvas) popUp(w, h float64, draw func(card Rect)) {
	if c.pointer == nil {
		return
	}
	p, away := *c.pointer, c.Em(1.6)
	card := Rect{p.X + away, p.Y + away/2, w, h}
	if card.Right() > c.bounds.W-2 {
		card.X = max(2, p.X-away-w)
	}
	card.X, card.Y = c.snap(card.X), c.snap(max(2, min(card.Y, c.bounds.H-h-4)))
	c.overlays = append(c.overlays, func() {
		c.Fill(card.Inset(-2, -1, -2, -3), Fade(rgb(0), 0.1))
		c.Fill(card, c.Ink.Raised)
		c.Frame(card, Fade(c.Ink.Muted, 0.5), 1)
		draw(card)
	})
}
