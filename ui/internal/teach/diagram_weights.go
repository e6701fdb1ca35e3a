package teach

import (
	"fmt"

	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// drawWeights shows the unit's filter and, under it, all the weights at one scale, so that their areas compare.
func (d diagram) drawWeights(c *picture.Canvas, box picture.Rect) {
	k, l, line := d.unit/d.hidden.Cols, d.unit%d.hidden.Cols, c.Em(1.5)
	write := func(x, y float64, text string) {
		c.Text(picture.Point{X: x, Y: y + line/2}, picture.Left, c.Small(), c.Small().Shorten(text, box.Right()+c.Em(0.8)-x))
	}
	write(box.X, box.Y, fmt.Sprintf("%s (%d, %d)", filterName(d.blended), k+1, l+1))
	d.drawFilter(c, picture.Rect{X: box.X, Y: box.Y + line, W: box.W, H: box.H*0.5 - line}, k, l)

	rest := box.Inset(0, box.H*0.5+c.Em(0.5), 0, 0)
	W := picture.Matrix{Rows: len(d.hidden.Data), Cols: d.someOfW.Cols}
	zoom := min(rest.W/float64(W.Cols), (rest.H-3.5*line)/float64(W.Rows+d.U.Rows+d.V.Rows))
	if zoom <= 0 {
		return
	}
	// place draws a matrix to scale, and marks one of its rows.
	place := func(y float64, m, shown picture.Matrix, row int) picture.Rect {
		r := picture.Rect{X: rest.X, Y: y, W: zoom * float64(m.Cols), H: zoom * float64(m.Rows)}
		c.TileThinned(r, shown, c.Signed(picture.Bulk(shown.Data)))
		c.Frame(r, c.Ink.Muted, 0.7)
		c.Dot(picture.Point{X: r.X - c.Em(0.4), Y: cell(r, m, row, 0).Centre().Y}, c.Em(0.18), c.Ink.Text)
		return r
	}
	size := func(name string, m picture.Matrix) string {
		return fmt.Sprintf("%s: %s×%s = %s", name, words.Count(m.Rows), words.Count(m.Cols), words.Count(m.Rows*m.Cols))
	}
	write(rest.X, rest.Y, size("W", W))
	y := place(rest.Y+line, W, d.someOfW, d.unit).Bottom() + line/3
	if d.U.Data == nil {
		return
	}
	r := place(y+line/4, d.U, d.U, k)
	write(r.Right()+c.Em(0.5), y, size("U", d.U)+", to scale")
	y += max(line, r.H+line/3)
	r = place(y+line/4, d.V, d.V, l)
	write(r.Right()+c.Em(0.5), y, size("V", d.V))
}

// drawFilter draws a filter with the rows of U and V that it is the product of on its margins.
func (d diagram) drawFilter(c *picture.Canvas, room picture.Rect, k, l int) {
	filter, margin := d.filter(d.unit), c.Em(1.1)
	r := fitted(room.Inset(margin, margin, c.Em(5), 0), filter.Rows, filter.Cols)
	r.X = room.X + margin
	c.Tile(r, filter, c.Signed(picture.Extreme(filter.Data)))
	c.Frame(r, c.Ink.Rule, 1)
	if d.U.Data == nil || d.shape.Terms > 1 {
		return
	}
	u, v := d.U.Row(k), d.V.Row(l)
	c.Tile(picture.Rect{X: r.X - margin, Y: r.Y, W: 0.7 * margin, H: r.H}, picture.Matrix{Rows: len(u), Cols: 1, Data: u},
		c.Signed(picture.Extreme(u)))
	c.Tile(picture.Rect{X: r.X, Y: r.Y - margin, W: r.W, H: 0.7 * margin}, picture.Matrix{Rows: 1, Cols: len(v), Data: v},
		c.Signed(picture.Extreme(v)))
	for i, text := range []string{fmt.Sprintf("U's row %d", k+1), "times", fmt.Sprintf("V's row %d", l+1)} {
		c.Text(picture.Point{X: r.Right() + c.Em(0.6), Y: r.Centre().Y + c.Em(1.3)*float64(i-1)}, picture.Left, c.Small(), text)
	}
}
