package picture

import (
	"math"

	"kronoscope/model/words"
)

// A NamedTiles shows signed matrices of one shape, each above its name, on one scale.
type NamedTiles struct {
	Tiles []Matrix
	Names []string
}

// Draw implements [Picture].
func (s NamedTiles) Draw(c *Canvas, box Rect) {
	if len(s.Tiles) == 0 {
		return
	}
	var g Gallery
	var extreme, squares float32
	for i, tile := range s.Tiles {
		peak := Extreme(tile.Data)
		extreme = max(extreme, peak)
		for _, v := range tile.Data {
			squares += v * v / float32(len(s.Tiles)*len(tile.Data))
		}
		g.Columns = append(g.Columns, GalleryColumn{
			Images: []Matrix{tile}, Caption: s.Names[i], Tip: []string{s.Names[i], "largest magnitude " + words.Number(float64(peak), 3)},
		})
	}
	// A few strong values must not wash out the rest.
	scale := c.Signed(min(extreme, 3*float32(math.Sqrt(float64(squares)))))
	labels := scale.labels()
	if scale.Hi < extreme {
		labels[0], labels[2] = "≤"+labels[0], "≥"+labels[2]
	}
	g.Rows, box = []GalleryRow{{Signed: true, Extreme: scale.Hi}}, c.lessColourBar(box)
	g.Draw(c, box)
	c.colourBar(box, scale.Palette, labels...)
}

// Encoded shows an image with values in [0, 1], an arrow, and a heat map that was made from it.
type Encoded struct {
	Image Matrix
	Map   HeatMap
}

// Draw implements [Picture]. The spot is the cell of the map.
func (e Encoded) Draw(c *Canvas, box Rect) {
	arrow, area := c.space(2.4, 1.5), c.lessColourBar(box)
	half := (area.W - arrow) / 2
	if half <= 0 {
		return
	}
	w, h := c.fitTile(half, area.H, e.Image.Rows, e.Image.Cols)
	c.Tile(c.centred(Rect{box.X, box.Y, half, area.H}, w, h), e.Image, Pixels)
	c.Text(Point{box.X + half + arrow/2, area.Centre().Y}, Centre, Font{Size: c.TextSize(1.4), Colour: c.Ink.Muted}, "→")
	e.Map.Draw(c, box.Inset(half+arrow, 0, 0, 0))
}
