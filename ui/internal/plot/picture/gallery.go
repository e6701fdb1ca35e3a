package picture

import "strings"

// A Gallery shows cases side by side, each a column of images under one
// another, such as an input, its reconstruction and their difference. The
// columns wrap into bands to fill the box.
type Gallery struct {
	Rows    []GalleryRow
	Columns []GalleryColumn
	Least   int // how many cases must show; more do where there is room. 0 is all.
}

// A GalleryRow describes one image of every case.
type GalleryRow struct {
	Label   string
	Signed  bool    // centred on zero in the style's palette; otherwise grey on [0, 1]
	Extreme float32 // the end of a signed scale; 0 scales each image to its own
}

// A GalleryColumn is one column of a gallery. All images have one shape.
type GalleryColumn struct {
	Images  []Matrix // one for each row
	Caption string
	Wrong   bool     // the caption reports a mistake
	Tip     []string // shown under the pointer
}

// galleryLayout is the measures of a gallery.
type galleryLayout struct {
	bands, cols         int
	tileW, tileH        float64
	gap, caption, apart float64 // between tiles; under a case; between bands
}

func (l galleryLayout) bandHeight(rows int) float64 {
	return float64(rows)*(l.tileH+l.gap) - l.gap + l.caption
}

// layout finds the number of bands that gives the largest tiles.
func (g Gallery) layout(c *Canvas, box Rect) galleryLayout {
	least, rows, shape := len(g.Columns), len(g.Rows), g.Columns[0].Images[0]
	if g.Least > 0 {
		least = min(least, g.Least)
	}
	l := galleryLayout{gap: c.gap(c.Em(3.5))}
	if g.Columns[0].Caption != "" {
		l.caption = c.snap(c.Em(1.4))
	}
	l.apart = l.gap
	if rows > 1 {
		l.apart = c.snap(c.Em(0.7))
	}
	for bands := 1; bands <= least; bands++ {
		w := (box.W+l.gap)/float64(ceilDiv(least, bands)) - l.gap
		h := ((box.H+l.apart)/float64(bands)-l.apart-l.caption+l.gap)/float64(rows) - l.gap
		w, h = c.fitTile(min(w, box.W/3), h, shape.Rows, shape.Cols)
		if w > l.tileW {
			l.bands, l.tileW, l.tileH = bands, w, h
		}
	}
	l.cols = max(1, min(len(g.Columns), int((box.W+l.gap)/(l.tileW+l.gap))))
	l.bands = max(1, min(ceilDiv(len(g.Columns), l.cols), int((box.H+l.apart)/(l.bandHeight(rows)+l.apart))))
	return l
}

// Draw implements [Picture]. The spot's Col is the index of the case.
func (g Gallery) Draw(c *Canvas, box Rect) {
	if len(g.Columns) == 0 {
		return
	}
	f := c.Small()
	var margin float64
	for _, row := range g.Rows {
		if row.Label != "" {
			margin = max(margin, c.snap(f.Width(row.Label)+c.Em(0.7)))
		}
	}
	l := g.layout(c, box.Inset(margin, 0, 0, 0))
	band := l.bandHeight(len(g.Rows))
	block := c.centred(box, margin+float64(l.cols)*(l.tileW+l.gap)-l.gap, float64(l.bands)*(band+l.apart)-l.apart)
	for i := range min(len(g.Columns), l.bands*l.cols) {
		column := Rect{block.X + margin + float64(i%l.cols)*(l.tileW+l.gap), block.Y + float64(i/l.cols)*(band+l.apart), l.tileW, band}
		if i%l.cols == 0 {
			for r, row := range g.Rows {
				c.Text(Point{column.X - c.Em(0.6), column.Y + float64(r)*(l.tileH+l.gap) + l.tileH/2}, Right, f, row.Label)
			}
		}
		g.drawColumn(c, column, l, i)
	}
}

func (g Gallery) drawColumn(c *Canvas, column Rect, l galleryLayout, i int) {
	one := g.Columns[i]
	for r, row := range g.Rows {
		scale := Pixels
		if row.Signed && row.Extreme > 0 {
			scale = c.Signed(row.Extreme)
		} else if row.Signed {
			scale = c.Signed(Extreme(one.Images[r].Data))
		}
		c.Tile(Rect{column.X, column.Y + float64(r)*(l.tileH+l.gap), l.tileW, l.tileH}, one.Images[r], scale)
	}
	f := c.Small()
	if one.Wrong {
		f.Colour, f.Bold = c.Ink.Bad, true
	}
	if f.Width(one.Caption) > l.tileW { // half a figure would mislead
		one.Caption, _, _ = strings.Cut(one.Caption, " · ")
	}
	c.Text(Point{column.Centre().X, column.Bottom() - l.caption*0.45}, Centre, f, f.Shorten(one.Caption, l.tileW))
	if _, ok := c.Pointer(column); ok {
		c.spot = &Spot{Part: c.part, Col: i}
		if len(one.Tip) > 0 {
			c.Frame(column.Inset(0, 0, 0, l.caption), c.Ink.Accent, 2)
			c.Tip(one.Tip...)
		}
	}
}
