package picture

import (
	"fmt"
	"math"
	"strconv"

	"kronoscope/model/words"
)

// A HeatMap shows a matrix with a colour bar. NaN leaves a cell empty.
type HeatMap struct {
	Values Matrix
	// Scale is the colours. The zero value centres on zero in the style's palette.
	Scale Scale
	// Stretch fills the box. Otherwise cells are square.
	Stretch bool
	// StretchInPrint does so in print alone, where room is short. It suits a matrix that is no image.
	StretchInPrint bool
	// Thinned suits a large matrix that is no image: see [Canvas.TileThinned].
	Thinned bool
	// Bulk ends the centred scale at the [Bulk] of the values.
	Bulk bool
	// RowNames and ColNames label the cells, and may be nil.
	RowNames, ColNames []string
	// RowTitle and ColTitle name the axes.
	RowTitle, ColTitle string
	// BarLabels, from the foot to the top, replace the colour bar's numbers.
	BarLabels []string
	// Text, if set, gives what is written in a cell where there is room.
	Text func(row, col int) string
	// Tip, if set, gives the lines under the pointer, in place of the value.
	Tip func(row, col int) []string
	// Inset, if set, gives a picture to draw in a cell, or nil.
	Inset func(row, col int) Picture

	noBar bool // it shares one with others
}

// Draw implements [Picture]. The spot is the cell.
func (m HeatMap) Draw(c *Canvas, box Rect) {
	rows, cols := m.Values.Rows, m.Values.Cols
	if rows == 0 || cols == 0 {
		return
	}
	if m.Bulk {
		m.Scale = c.Signed(Bulk(m.Values.Data))
	} else if m.Scale == (Scale{}) {
		m.Scale = c.Signed(Extreme(m.Values.Data))
	}
	box = box.Inset(0, 0, m.labelOverhang(c), 0)
	axes := m.layout(c, box)
	grid := axes.grid
	if grid.W <= 0 || grid.H <= 0 {
		return
	}
	c.MarkData(grid)
	m.drawCells(c, grid)
	m.drawAxes(c, axes)
	if m.BarLabels == nil {
		m.BarLabels = m.Scale.labels()
	}
	block := grid
	if c.Style.Print {
		block.H += axes.below + axes.title
	}
	if !m.noBar {
		c.colourBar(block, m.Scale.Palette, m.BarLabels...)
	}
	if row, col, ok := c.PointedCell(grid, rows, cols); ok {
		c.Frame(m.cell(grid, row, col), c.Ink.Text, 1.5)
		if m.Tip != nil {
			c.Tip(m.Tip(row, col)...)
		} else {
			c.Tip(words.Number(float64(m.Values.Row(row)[col]), 4), fmt.Sprintf("%s, %s",
				cellName(m.RowTitle, "row", m.RowNames, row), cellName(m.ColTitle, "column", m.ColNames, col)))
		}
	}
}

func cellName(title, untitled string, names []string, i int) string {
	if title == "" {
		title = untitled
	}
	if names == nil {
		return title + " " + strconv.Itoa(i+1)
	}
	return title + " " + names[i]
}

func (m HeatMap) cell(grid Rect, row, col int) Rect {
	w, h := grid.W/float64(m.Values.Cols), grid.H/float64(m.Values.Rows)
	return Rect{grid.X + float64(col)*w, grid.Y + float64(row)*h, w, h}
}

// heatAxes is the room that a heat map's cells and names have.
type heatAxes struct {
	grid        Rect
	left, below float64 // for the names of rows and columns
	title       float64 // for that of the columns
	font        Font
	upwards     bool // the columns' names are turned
}

func (m HeatMap) layout(c *Canvas, box Rect) heatAxes {
	rows, cols := float64(m.Values.Rows), float64(m.Values.Cols)
	a := heatAxes{font: c.Small()}
	if !m.noBar {
		box = c.lessColourBar(box)
	}
	if m.RowTitle != "" {
		box = box.Inset(c.space(1.4, 1.3), 0, 0, 0)
	}
	if m.ColTitle != "" {
		a.title = c.space(1.4, 1.2)
		box.H -= a.title
	}
	a.font.Size = max(c.Em(0.68), c.Style.LeastText, min(a.font.Size, box.H*0.85/rows))
	namesW, namesH := box.W/4, box.H/5
	if c.Style.Print {
		namesW, namesH = max(box.W/6.5, min(box.W/3, c.Em(3))), min(box.W, box.H)/7.5
	}
	place := func() {
		area := box.Inset(a.left, 0, 0, a.below)
		w, h := area.W, area.H
		if stretched := m.Stretch || m.StretchInPrint && c.Style.Print; !stretched {
			w, h = c.fitTile(w, h, m.Values.Rows, m.Values.Cols)
		}
		a.grid = c.centred(area, w, h)
	}
	if m.RowNames != nil {
		a.left = min(a.font.widest(m.RowNames), namesW) + c.Em(0.5)
	}
	if m.ColNames != nil {
		a.below = c.Em(1.4)
	}
	place()
	if widest := a.font.widest(m.ColNames); widest > max(a.grid.W/cols-2, c.Em(1.3)) {
		a.upwards, a.below = true, min(widest, namesH)+c.Em(0.5)
		place()
	}
	return a
}

func (m HeatMap) drawAxes(c *Canvas, a heatAxes) {
	f, grid, pad := a.font, a.grid, c.Em(0.4)
	// Where names would collide, every n-th is written.
	every := func(need, pitch float64) int { return max(1, int(math.Ceil(need/pitch))) }
	first := m.cell(grid, 0, 0)
	for i := 0; i < len(m.RowNames); i += every(f.Size*0.95, first.H) {
		c.Text(Point{grid.X - pad, m.cell(grid, i, 0).Centre().Y}, Right, f, c.shortenName(f, m.RowNames[i], a.left-pad))
	}
	f.Upwards = a.upwards
	if f.Upwards {
		for i := 0; i < len(m.ColNames); i += every(f.Size*0.95, first.W) {
			x := min(m.cell(grid, 0, i).Centre().X, c.bounds.W-0.6*f.Size)
			c.Text(Point{x, grid.Bottom() + pad}, Right, f, c.shortenName(f, m.ColNames[i], a.below-pad))
		}
	} else {
		for i, step := 0, every(f.widest(m.ColNames)+2, first.W); i < len(m.ColNames); i += step {
			c.Text(Point{m.cell(grid, 0, i).Centre().X, grid.Bottom() + c.Em(0.8)}, Centre, f, m.ColNames[i])
		}
	}
	f = c.Small()
	c.Text(Point{grid.Centre().X, grid.Bottom() + a.below + c.space(0.8, 0.6)}, Centre, f, f.Shorten(m.ColTitle, grid.W+a.left))
	f.Upwards = true
	c.Text(Point{grid.X - a.left - c.space(0.9, 0.8), grid.Centre().Y}, Centre, f, f.Shorten(m.RowTitle, grid.H+c.Em(2)))
}

func (m HeatMap) drawCells(c *Canvas, grid Rect) {
	if m.Thinned {
		c.TileThinned(grid, m.Values, m.Scale)
		return
	}
	first := m.cell(grid, 0, 0)
	if m.Text == nil && m.Inset == nil && m.RowNames == nil || min(first.W, first.H) < 6 {
		c.Tile(grid, m.Values, m.Scale)
		return
	}
	f, least := Font{Serif: c.Style.Serif, Size: min(c.TextSize(1.1), first.H*0.5)}, max(minCellText, c.Style.LeastText)
	padding := 3.0
	if c.Style.LeastText > 0 { // type that may not shrink takes more of its cell
		f.Size, padding = min(c.TextSize(1.1), first.H*0.8), 1
	}
	texts := make([]string, len(m.Values.Data))
	if m.Text != nil && f.Size >= least {
		for i := range texts {
			texts[i] = m.Text(i/m.Values.Cols, i%m.Values.Cols)
		}
		f.Size *= min(1, (first.W-padding)/f.widest(texts))
	}
	if c.Style.LeastText > 0 && first.H*0.8 >= least {
		f.Size = max(f.Size, least) // and a number that is then too wide gives way alone
	}
	gap := min(c.gap(first.W), c.hairline())
	for i, v := range m.Values.Data {
		row, col := i/m.Values.Cols, i%m.Values.Cols
		cell, colour := m.cell(grid, row, col).Inset(0, 0, gap, gap), c.Ink.Raised
		if !math.IsNaN(float64(v)) {
			colour = c.Colour(m.Scale, v)
		}
		c.Fill(cell, colour)
		if m.Inset != nil {
			drawIfFits(c, m.Inset(row, col), cell.Grow(-2))
		}
		f.Colour = legible(colour)
		for _, text := range []string{texts[i], inThousands(texts[i])} {
			if f.Size >= least && f.Width(text) <= first.W-padding+1e-6 {
				c.Text(cell.Centre(), Centre, f, text)
				break
			}
		}
	}
}

// inThousands shortens a large count, since a cell without one reads as empty.
func inThousands(text string) string {
	if n, err := strconv.Atoi(text); err == nil && n >= 1000 {
		return strconv.Itoa((n+500)/1000) + "k"
	}
	return text
}

// minCellText is the size in points below which a cell's text cannot be read.
const minCellText = 5.5
