package picture

import (
	"cmp"
	"slices"
	"strings"
)

// A Gallery shows cases side by side, each a column of images under one
// another, such as an input, its reconstruction and their difference. The
// columns wrap into bands to fill the box.
type Gallery struct {
	Rows    []GalleryRow
	Columns []GalleryColumn
	Least   int  // how many cases must show; more do where there is room. 0 is all.
	OneBand bool // the columns do not wrap
	Fills   bool // in a panel, fewer than the Least will do, if they fill the height and more would be tiny
}

// A GalleryRow describes one image of every case.
type GalleryRow struct {
	Label   string
	Signed  bool    // centred on zero in the style's palette; otherwise grey on [0, 1]
	Extreme float32 // the end of a signed scale; 0 scales each image to its own
	Scale   Scale   // of a row that is not signed, in place of grey
	Framed  bool    // for images whose edges may be white
}

// A GalleryColumn is one column of a gallery. All images have one shape.
type GalleryColumn struct {
	Images  []Matrix // one for each row
	Caption string
	Note    string   // a second line, under the caption
	Wrong   bool     // the caption reports a mistake
	Tip     []string // shown under the pointer
}

// galleryLayout is the measures of a gallery.
type galleryLayout struct {
	bands, cols         int
	tileW, tileH        float64
	gap, caption, apart float64 // between tiles; under a case; between bands
	note                float64 // the part of caption that is for a second line
	terse               bool    // some caption is too wide, and half a figure would mislead, so all go without theirs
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
	mostBands := len(g.Columns)
	if g.OneBand {
		mostBands = 1
	}
	if c.Style.Print && g.Least > 0 { // fewer and larger
		least = min(least, max(2, min(mostBands, 2)*int(box.W/c.Em(4.8))))
	}
	if c.Style.Panel && g.Least > 0 && box.H < c.Em(5.5*float64(rows*shape.Rows)/float64(shape.Cols)) { // too low for two bands, so one fills it
		least = min(least, max(2, int(box.W*float64(rows*shape.Rows)/(box.H*float64(shape.Cols)))+1))
	}
	l := galleryLayout{gap: c.gap(c.Em(3.5))}
	if g.Columns[0].Caption != "" {
		l.caption = c.snap(c.space(1.4, 1.25))
	}
	if g.Columns[0].Note != "" {
		l.note = c.snap(c.Em(1.2))
		l.caption += l.note
	}
	l.apart = l.gap
	if rows > 1 {
		l.apart = c.snap(c.space(0.7, 0.5))
	}
	height := func(bands int) float64 {
		return ((box.H+l.apart)/float64(bands)-l.apart-l.caption+l.gap)/float64(rows) - l.gap
	}
	for bands := 1; g.Fills && c.Style.Panel && bands <= mostBands && height(bands) > 0; bands++ {
		w := height(bands) * float64(shape.Cols) / float64(shape.Rows)
		if shown := bands * int((box.W+l.gap)/(w+l.gap)+0.5); 2*shown >= g.Least || shown > 2 && height(bands+1) < c.Em(3) {
			least = min(shown, len(g.Columns))
			break
		}
	}
	for bands := 1; bands <= min(least, mostBands); bands++ {
		w := (box.W+l.gap)/float64(ceilDiv(least, bands)) - l.gap
		w, h := c.fitTile(min(w, box.W/3), height(bands), shape.Rows, shape.Cols)
		if w > l.tileW {
			l.bands, l.tileW, l.tileH = bands, w, h
		}
	}
	l.cols = max(1, min(len(g.Columns), int((box.W+l.gap)/(l.tileW+l.gap))))
	l.bands = max(1, min(ceilDiv(len(g.Columns), l.cols), mostBands, int((box.H+l.apart)/(l.bandHeight(rows)+l.apart))))
	return l
}

// Draw implements [Picture]. The spot's Col is the index of the case.
func (g Gallery) Draw(c *Canvas, box Rect) {
	if len(g.Columns) == 0 {
		return
	}
	f, margin := g.labelFont(c, box)
	l := g.layout(c, box.Inset(margin, 0, 0, 0))
	band := l.bandHeight(len(g.Rows))
	l.terse = slices.ContainsFunc(g.Columns, func(one GalleryColumn) bool {
		return strings.Contains(one.Caption, " · ") && c.Small().Width(one.Caption) > l.tileW
	})
	block := c.centred(box, margin+float64(l.cols)*(l.tileW+l.gap)-l.gap, float64(l.bands)*(band+l.apart)-l.apart)
	for i := range min(len(g.Columns), l.bands*l.cols) {
		column := Rect{block.X + margin + float64(i%l.cols)*(l.tileW+l.gap), block.Y + float64(i/l.cols)*(band+l.apart), l.tileW, band}
		if i%l.cols == 0 {
			for r, row := range g.Rows {
				drawRowLabel(c, Rect{column.X - margin, column.Y + float64(r)*(l.tileH+l.gap), margin, l.tileH}, f, row.Label)
			}
		}
		g.drawColumn(c, column, l, i)
	}
}

// labelFont gives the font of the rows' labels, and the margin that they need. In
// print they are turned, if each then fits beside its row.
func (g Gallery) labelFont(c *Canvas, box Rect) (Font, float64) {
	f := c.Small()
	var widest float64
	for _, row := range g.Rows {
		widest = max(widest, f.Width(row.Label))
	}
	if widest == 0 {
		return f, 0
	}
	turned := c.snap(c.Em(1.3))
	if c.Style.Print && widest <= g.layout(c, box.Inset(turned, 0, 0, 0)).tileH {
		f.Upwards = true
		return f, turned
	}
	return f, c.snap(min(widest, max(box.W/5, c.Em(5))) + c.Em(0.7))
}

// drawRowLabel writes a label in the margin beside its row, on as many lines as it needs and has room for.
func drawRowLabel(c *Canvas, margin Rect, f Font, label string) {
	if f.Upwards {
		c.Text(Point{margin.X + c.Em(0.5), margin.Centre().Y}, Centre, f, label)
		return
	}
	width, pitch := margin.W-c.Em(0.7)+1/c.scale, 1.15*f.Size
	lines := f.Wrap(label, width)
	if most := max(1, int(margin.H/pitch)); len(lines) > most {
		c.markOmitted(1)
		lines = append(lines[:most-1], c.shortenName(f, strings.Join(lines[most-1:], " "), width))
	}
	for i, line := range lines {
		c.Text(Point{margin.Right() - c.Em(0.6), margin.Centre().Y + (float64(i)-float64(len(lines)-1)/2)*pitch}, Right, f, line)
	}
}

func (g Gallery) drawColumn(c *Canvas, column Rect, l galleryLayout, i int) {
	one := g.Columns[i]
	for r, row := range g.Rows {
		scale := cmp.Or(row.Scale, Pixels)
		if row.Signed && row.Extreme > 0 {
			scale = c.Signed(row.Extreme)
		} else if row.Signed {
			scale = c.Signed(Extreme(one.Images[r].Data))
		}
		tile := Rect{column.X, column.Y + float64(r)*(l.tileH+l.gap), l.tileW, l.tileH}
		c.Tile(tile, one.Images[r], scale)
		if row.Framed {
			c.Frame(tile, c.Ink.Muted, 1)
		}
	}
	f := c.Small()
	if one.Wrong {
		f.Colour, f.Bold = c.Ink.Bad, true
	}
	if l.terse {
		one.Caption, _, _ = strings.Cut(one.Caption, " · ")
	}
	c.Text(Point{column.Centre().X, column.Bottom() - l.note - (l.caption-l.note)*0.45}, Centre, f, c.shortenName(f, one.Caption, l.tileW))
	if one.Note != "" && c.Small().Width(one.Note) <= l.tileW {
		c.Text(Point{column.Centre().X, column.Bottom() - l.note/2}, Centre, c.Small(), one.Note)
	}
	if _, ok := c.Pointer(column); ok {
		c.spot = &Spot{Part: c.part, Col: i}
		if len(one.Tip) > 0 {
			c.Frame(column.Inset(0, 0, 0, l.caption), c.Ink.Accent, 2)
			c.Tip(one.Tip...)
		}
	}
}
