package picture

// Flagged is a heat map with a strip above it that singles out some columns.
type Flagged struct {
	Map   HeatMap
	Flags []Flag
}

// A Flag is a set of columns that have something in common.
type Flag struct {
	Name    string // for the legend
	Columns []int
	Colour  int // see [Ink.Series]
}

// Draw implements [Picture]. The spot is the cell.
func (f Flagged) Draw(c *Canvas, box Rect) {
	var entries []legendEntry
	for _, flag := range f.Flags {
		entries = append(entries, legendEntry{flag.Name, Pen{Colour: c.Ink.Series(flag.Colour), Width: c.space(0.16, 0.5)}})
	}
	height := c.snap(c.Em(0.6))
	box = box.Inset(0, c.legend(box, entries)+height, 0, 0)
	grid := f.Map.layout(c, box).grid
	if grid.W <= 0 || grid.H <= 0 {
		return
	}
	strip := Rect{grid.X, grid.Y - height - 2, grid.W, height}
	c.Fill(strip, c.Ink.Rule)
	for _, flag := range f.Flags {
		for _, col := range flag.Columns {
			cell := f.Map.cell(grid, 0, col)
			c.Fill(Rect{cell.X, strip.Y, cell.W, strip.H}, c.Ink.Series(flag.Colour))
		}
	}
	f.Map.Draw(c, box)
}
