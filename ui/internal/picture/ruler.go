package picture

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
)

// A Ruler is an axis whose owner has placed its values, from 0 to 1. So it suits lists and sizes as well as numbers.
type Ruler struct {
	Label string
	Ticks []Tick // in rising order
}

// A Tick names a place on a ruler.
type Tick struct {
	At    float64
	Label string
}

// NumberRuler makes a ruler from lo to hi, by ratios if log, and the function that places a number on it.
func NumberRuler(label string, lo, hi float64, log bool) (Ruler, func(float64) float64) {
	place := func(v float64) float64 { return min(max((v-lo)/(hi-lo), 0), 1) }
	var ticks plot.ConstantTicks
	switch {
	case !(hi > lo):
		ticks, place = plot.ConstantTicks{{Value: lo, Label: tickLabel(lo)}}, func(float64) float64 { return 0.5 }
	case log && lo > 0 && hi > 5*lo:
		ticks, place = logTicks(lo, hi, 7), func(v float64) float64 { return math.Log(v/lo) / math.Log(hi/lo) }
	default:
		ticks = roundTicks(lo, hi, 5)
	}
	r := Ruler{Label: label}
	for _, t := range ticks {
		r.Ticks = append(r.Ticks, Tick{place(t.Value), t.Label})
	}
	return r, place
}

// spaced returns the ticks that keep clear of each other on a ruler of some length, given the room that each label takes.
func (r Ruler) spaced(length float64, room func(label string) float64) (ticks []Tick) {
	free := math.Inf(-1)
	for _, t := range r.Ticks {
		if at, half := t.At*length, room(t.Label)/2; at-half >= free {
			ticks, free = append(ticks, t), at+half
		}
	}
	return ticks
}

func (r Ruler) widest(f Font) (width float64) {
	for _, t := range r.Ticks {
		width = max(width, f.Width(t.Label))
	}
	return width
}

// An Item is one of many things that are drawn as dots or lines. Later ones lie on top.
type Item struct {
	ID     int       // becomes the spot's Col
	At     []float64 // its place on each ruler
	Shade  float32   // from 0 to 1, along Viridis; NaN for none
	Faint  bool
	Marked bool
}

func (it Item) colour(c *Canvas) color.NRGBA {
	colour := c.Ink.Bad
	if !math.IsNaN(float64(it.Shade)) {
		colour = c.Colour(Scale{Lo: -0.35, Hi: 1.1, Palette: Viridis}, it.Shade) // without the ends, which a ground would swallow
	}
	if it.Faint {
		return Fade(c.Ink.Muted, 0.15)
	}
	return colour
}

// A Card tells of the item under the pointer: lines of text, the first a heading, over a row of signed tiles.
type Card struct {
	Lines []string
	Tiles []Matrix
}

// pointAt makes an item the spot, and shows its card if there is one.
func (c *Canvas) pointAt(it Item, cardOf func(id int) Card) {
	c.spot = &Spot{Part: c.part, Col: it.ID}
	if cardOf == nil {
		return
	}
	card := cardOf(it.ID)
	if card.Tiles == nil {
		c.Tip(card.Lines...)
		return
	}
	f, pad, n := c.Plain(), c.Em(0.6), float64(len(card.Tiles))
	heading := f
	heading.Bold = true
	w := min(max(heading.Width(card.Lines[0]), f.widest(card.Lines), c.Em(20)), c.bounds.W-4*pad)
	tileW, tileH := c.fitTile(w/n-2, c.Em(4), card.Tiles[0].Rows, card.Tiles[0].Cols)
	text := float64(len(card.Lines)) * f.Size * lineHeight
	c.popUp(w+2*pad, text+tileH+2*pad, func(box Rect) {
		for i, line := range card.Lines {
			f.Bold = i == 0
			c.Text(Point{box.X + pad, box.Y + pad/2 + (float64(i)+0.5)*f.Size*lineHeight}, Left, f, f.Shorten(line, w))
		}
		for i, m := range card.Tiles {
			c.Tile(Rect{box.X + pad + float64(i)*(tileW+2), box.Y + pad + text, tileW, tileH}, m, c.Signed(Extreme(m.Data)))
		}
	})
}
