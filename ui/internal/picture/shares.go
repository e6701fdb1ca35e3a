package picture

import "fmt"

// Shares shows parts of a whole as named bars. The last is what the others leave, and is drawn faintly.
type Shares struct {
	Names  []string
	Values []float64
}

// Draw implements [Picture].
func (s Shares) Draw(c *Canvas, box Rect) {
	f, most := c.Plain(), 1e-9
	for _, v := range s.Values {
		most = max(most, v)
	}
	step := min(box.H/float64(len(s.Names)), c.Em(2.6))
	f.Size = min(f.Size, 0.9*step)
	area := box.Inset(f.widest(s.Names)+c.Em(0.6), 0, f.Width("100%")+c.Em(0.5), 0)
	area.Y, area.H = area.Centre().Y-step*float64(len(s.Names))/2, step*float64(len(s.Names))
	c.MarkData(area)
	for i, name := range s.Names {
		bar, colour := Rect{area.X, area.Y + (float64(i)+0.15)*step, max(area.W*s.Values[i]/most, 0), 0.7 * step}, c.Ink.Series(0)
		if i == len(s.Names)-1 {
			colour = Fade(c.Ink.Muted, 0.4)
		}
		c.Fill(bar, colour)
		c.Text(Point{area.X - c.Em(0.5), bar.Centre().Y}, Right, f, name)
		c.Text(Point{bar.Right() + c.Em(0.4), bar.Centre().Y}, Left, f, fmt.Sprintf("%.0f%%", 100*s.Values[i]))
	}
}
