package picture

import (
	"cmp"
	"fmt"

	"kronoscope/model/words"
)

// A LabelledMatrix is one step of a calculation: a matrix under a heading. A [Grid] of one row makes them a chain.
type LabelledMatrix struct {
	Heading, Note string
	Follows       bool // an arrow leads to it from the step on its left

	Values Matrix
	Scale  Scale // the zero value centres on zero, in the style's palette
	// Extreme is the end of that centred scale; 0 is the largest value.
	Extreme float32
	// Frame is the rows and columns of the space that the matrix is fitted in, so
	// that matrices of other shapes line up. Zero is the matrix's own.
	Frame [2]int
	// Marked is the index of the cell to outline, plus one.
	Marked int
	// Fine, if above 1, makes the spot count so many parts of a cell, and shows no value under the pointer.
	Fine int

	// Instead, if set, is drawn in place of the matrix.
	Instead Picture
}

// Draw implements [Picture]. The spot is the cell.
func (s LabelledMatrix) Draw(c *Canvas, box Rect) {
	heading, note := c.Plain(), c.Small()
	heading.Bold = true
	above, below := c.Em(1.8), c.Em(1.8)
	rows, cols := cmp.Or(s.Frame[0], s.Values.Rows), cmp.Or(s.Frame[1], s.Values.Cols)
	body := box.Inset(c.Em(0.4), above, c.Em(0.4), below)
	if body.W <= 0 || body.H <= 0 {
		return
	}
	w, h := c.fitTile(body.W, body.H, rows, cols)
	area := c.centred(body, w, h)
	middle := area.Centre()
	c.Text(Point{middle.X, area.Y - above*0.55}, Centre, heading, heading.Shorten(s.Heading, box.W))
	c.Text(Point{middle.X, area.Bottom() + below*0.6}, Centre, note, note.Shorten(s.Note, box.W+c.Em(1)))
	if s.Follows {
		c.Text(Point{box.X - c.Em(0.6), middle.Y}, Centre, Font{Size: c.TextSize(1.5), Colour: c.Ink.Muted}, "→")
	}
	if s.Instead != nil {
		drawIfFits(c, s.Instead, Rect{body.X, area.Y, body.W, area.H})
		return
	}
	w, h = c.fitTile(w, h, s.Values.Rows, s.Values.Cols)
	s.drawValues(c, c.centred(area, w, h))
}

func (s LabelledMatrix) drawValues(c *Canvas, tile Rect) {
	m, fine := s.Values, max(s.Fine, 1)
	if s.Extreme == 0 {
		s.Extreme = Extreme(m.Data)
	}
	if s.Scale == (Scale{}) {
		s.Scale = c.Signed(s.Extreme)
	}
	c.Tile(tile, m, s.Scale)
	c.Frame(tile, c.Ink.Rule, 1)
	if s.Marked > 0 {
		cell := HeatMap{Values: m}.cell(tile, (s.Marked-1)/m.Cols, (s.Marked-1)%m.Cols)
		c.Frame(cell.Grow(1.5), c.Ink.Ground, 1)
		c.Frame(cell, c.Ink.Text, 1.5)
	}
	if row, col, ok := c.PointedCell(tile, m.Rows*fine, m.Cols*fine); ok && fine == 1 {
		c.Tip(words.Number(float64(m.Row(row)[col]), 3), fmt.Sprintf("row %d, column %d", row+1, col+1))
	}
}

// Probabilities shows the probability of each class as a bar. Where all do not fit, it shows the likeliest, and counts the rest.
type Probabilities struct {
	Names []string
	P     []float32
	Order []int // the classes, likeliest first
}

// Draw implements [Picture].
func (o Probabilities) Draw(c *Canvas, box Rect) {
	f := c.Small()
	const mostOfMany = 10
	n := len(o.P)
	if fit := int(box.H / f.Size); n > fit {
		n = max(1, min(int(box.H/(1.3*f.Size))-1, mostOfMany))
		box.H -= 1.3 * f.Size
		c.Text(Point{box.Centre().X, box.Bottom() + 0.65*f.Size}, Centre, f, f.Shorten(fmt.Sprintf("and %s more", words.Count(len(o.P)-n)), box.W))
	}
	decimals := 0
	if o.P[o.Order[0]] < 0.095 { // or they would all read alike
		decimals = 1
	}
	pitch := min(box.H/float64(n), c.Em(2.2))
	names := min(f.widest(o.Names), box.W*0.45)
	track := box.Inset(names+c.Em(0.5), (box.H-pitch*float64(n))/2, f.Width(" 100%"), 0)
	for row := range n {
		class, font, colour := row, f, Fade(c.Ink.Accent, 0.5)
		if n < len(o.P) {
			class = o.Order[row]
		}
		if class == o.Order[0] {
			font.Colour, colour = c.Ink.Text, c.Ink.Accent
		}
		bar := Rect{track.X, track.Y + pitch*(float64(row)+0.15), track.W, pitch * 0.7}
		c.Fill(bar, c.Ink.Raised)
		c.Fill(Rect{bar.X, bar.Y, bar.W * float64(o.P[class]), bar.H}, colour)
		c.Text(Point{bar.X - c.Em(0.5), bar.Centre().Y}, Right, font, font.Shorten(o.Names[class], names))
		c.Text(Point{box.Right(), bar.Centre().Y}, Right, font, fmt.Sprintf("%.*f%%", decimals, 100*o.P[class]))
	}
}
