package picture

import "slices"

// A Sheet shows many images of one shape in reading order, as large as they can be.
type Sheet struct {
	Cells []SheetCell
	// Period, if above 1, says that the cells' labels repeat after so many. Each column
	// then keeps to one label, which is written once above it.
	Period int
	// Cols and Rows, if set, fix the number of columns and limit that of rows.
	Cols, Rows int
	Least      int // how many cells must show; more do where there is room. 0 is all.
}

// A SheetCell is one image, or several side by side.
type SheetCell struct {
	Images []Matrix
	Label  string
	Tip    []string // shown under the pointer
}

// sheetLayout is the measures of a sheet.
type sheetLayout struct {
	rows, cols       int
	tileW, tileH     float64
	gap, apart       float64 // between the images of a cell; between cells
	heading, caption float64 // the room for labels above the sheet; under each cell
}

func (l sheetLayout) cellSize(images int) (w, h float64) {
	return float64(images)*(l.tileW+l.gap) - l.gap, l.tileH + l.caption
}

// columnCounts lists the widths to try for n cells. A sheet that must show them all has full rows, if it can without becoming a strip.
func (s Sheet) columnCounts(n, period int) []int {
	if s.Cols > 0 {
		return []int{min(s.Cols, n)}
	}
	var all, full []int
	for cols := period; cols < n+period; cols += period {
		if s.Rows > 0 && ceilDiv(n, cols) > s.Rows {
			continue
		}
		all = append(all, cols)
		if n%cols == 0 && s.Least == 0 {
			full = append(full, cols)
		}
	}
	const longest = 3 // times as wide as high, or as high as wide
	if slices.ContainsFunc(full, func(cols int) bool { return cols*cols <= longest*n && n <= longest*cols*cols }) {
		return full
	}
	return all
}

// layout finds the number of columns that gives the largest tiles.
func (s Sheet) layout(c *Canvas, box Rect) sheetLayout {
	images, shape := len(s.Cells[0].Images), s.Cells[0].Images[0]
	least, period := len(s.Cells), max(s.Period, 1)
	if s.Least > 0 {
		least = min(least, s.Least)
	}
	l := sheetLayout{gap: c.gap(c.Em(3.5)), cols: period}
	l.apart = l.gap
	if images > 1 {
		l.gap, l.apart = min(l.gap, 1), c.snap(c.Em(0.6))
	}
	if period > 1 {
		l.heading = c.snap(c.Em(1.5))
	} else if s.Cells[0].Label != "" {
		l.caption = c.snap(c.Em(1.4))
	}
	across, down := box.W+l.apart, box.H-l.heading+l.apart
	for _, cols := range s.columnCounts(least, period) {
		w := (across/float64(cols)-l.apart+l.gap)/float64(images) - l.gap
		h := down/float64(ceilDiv(least, cols)) - l.apart - l.caption
		w, h = c.fitTile(w, h, shape.Rows, shape.Cols)
		if w > l.tileW {
			l.cols, l.tileW, l.tileH = cols, w, h
		}
	}
	w, h := l.cellSize(images)
	l.rows = max(1, min(ceilDiv(len(s.Cells), l.cols), int(down/(h+l.apart))))
	if least < len(s.Cells) { // fill the room, with whole rows
		l.cols = max(l.cols, min(int(across/(w+l.apart)), len(s.Cells)/l.rows)/period*period)
		if l.rows*l.cols > len(s.Cells) && (l.rows-1)*l.cols >= least {
			l.rows--
		}
	}
	return l
}

// Draw implements [Picture]. The spot's Col is the index of the cell.
func (s Sheet) Draw(c *Canvas, box Rect) {
	if len(s.Cells) == 0 {
		return
	}
	if s.Cols > 0 && s.Rows > 0 {
		s.Cells = s.Cells[:min(len(s.Cells), s.Cols*s.Rows)]
	}
	l, f := s.layout(c, box), c.Small()
	w, h := l.cellSize(len(s.Cells[0].Images))
	block := c.centred(box, float64(l.cols)*(w+l.apart)-l.apart, l.heading+float64(l.rows)*(h+l.apart)-l.apart)
	for i, cell := range s.Cells[:min(len(s.Cells), l.rows*l.cols)] {
		place := Rect{block.X + float64(i%l.cols)*(w+l.apart), block.Y + l.heading + float64(i/l.cols)*(h+l.apart), w, l.tileH}
		for n, image := range cell.Images {
			c.Tile(Rect{place.X + float64(n)*(l.tileW+l.gap), place.Y, l.tileW, l.tileH}, image, Pixels)
		}
		if l.caption > 0 {
			c.Text(Point{place.Centre().X, place.Bottom() + 0.5*l.caption}, Centre, f, f.Shorten(cell.Label, w))
		} else if l.heading > 0 && i < l.cols {
			c.Text(Point{place.Centre().X, place.Y - 0.55*l.heading}, Centre, f, f.Shorten(cell.Label, w))
		}
		_, pointed := c.Pointer(place)
		if pointed {
			c.Frame(place.Grow(-1), c.Ink.Accent, 2)
			c.spot = &Spot{Part: c.part, Col: i}
		}
		if pointed && len(cell.Tip) > 0 {
			c.Tip(cell.Tip...)
		}
	}
}
