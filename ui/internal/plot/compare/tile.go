package compare

import (
	"context"
	"image/color"
	"math"
	"path/filepath"
	"slices"

	"kronoscope/model/explore"
	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

// tile is what is drawn in one cell of a sweep's map.
type tile struct {
	text           string
	best, diverged bool
	value          float32 // NaN if the cell has no colour
	scale          picture.Scale

	filters []picture.Matrix
}

// Draw implements [picture.Picture].
func (t tile) Draw(c *picture.Canvas, box picture.Rect) {
	f := picture.Font{Serif: c.Style.Serif, Size: c.TextSize(0.95), Colour: c.Ink.Muted, Bold: t.best}
	if !math.IsNaN(float64(t.value)) {
		f.Colour = contrasting(c.Colour(t.scale, t.value))
	}
	f.Size *= min(1, box.W/max(f.Width(t.text)+c.Em(0.5), 1))
	if t.diverged {
		f.Colour = c.Ink.Bad
	}
	if t.diverged || box.H < c.Em(2.8) {
		c.Text(box.Centre(), picture.Centre, f, t.text)
		return
	}
	c.Text(picture.Point{X: box.Right() - c.Em(0.3), Y: box.Y + c.Em(0.7)}, picture.Right, f, t.text)
	area := box.Inset(c.Em(0.3), c.Em(1.4), c.Em(0.3), c.Em(0.2))
	if t.filters != nil {
		drawFilters(c, t.filters, area)
	}
}

func contrasting(ground color.NRGBA) color.NRGBA {
	if color.GrayModel.Convert(ground).(color.Gray).Y > 125 {
		return color.NRGBA{A: 255}
	}
	return color.NRGBA{255, 255, 255, 255}
}

// A thumbnail is the top left corner of a bank.
const thumbnailRows, thumbnailCols = 2, 4

// drawFilters draws as much of a thumbnail as fits.
func drawFilters(c *picture.Canvas, filters []picture.Matrix, area picture.Rect) {
	rows := min(max(int(area.H/c.Em(2)), 1), thumbnailRows)
	aspect := float64(filters[0].Cols) / float64(filters[0].Rows)
	h := min(area.H/float64(rows), area.W/aspect)
	cols := min(max(int(math.Round(area.W/(h*aspect))), 1), thumbnailCols)
	w := min(h*aspect, area.W/float64(cols))
	h = w / aspect
	for i := range rows * cols {
		m := filters[i/cols*thumbnailCols+i%cols]
		at := picture.Rect{X: area.X + float64(i%cols)*w, Y: area.Y + float64(i/cols)*h, W: w - 1, H: h - 1}
		c.Tile(at, m, c.Signed(picture.Extreme(m.Data)))
	}
}

// Thumbnails holds a few filters of each run.
type Thumbnails map[*train.Run][]picture.Matrix

// For returns thumbnails of the runs that a folder's map shows. It reads only those that t lacks.
func (t Thumbnails) For(ctx context.Context, f *explore.Folder) Thumbnails {
	all := Thumbnails{}
	if !(SweepMap{Folder: f}).Suits() {
		return all
	}
	for _, g := range f.Groups() {
		c, done := FirstDone(g)
		if !done || ctx.Err() != nil {
			continue
		}
		if known, ok := t[c.Run]; ok {
			all[c.Run] = known
		} else {
			all[c.Run] = SomeFilters(c.Run, filepath.Join(f.Dir, c.File()))
		}
	}
	return all
}

// SomeFilters gives a few filters of a run, from its file if it lacks its weights. It is nil if that cannot be read.
func SomeFilters(r *train.Run, path string) []picture.Matrix {
	if r.Model == nil {
		var err error
		if r, err = train.Open(path); err != nil {
			return nil
		}
	}
	bank, filters := plot.FilterBank(r.Model.OnPrincipalAxes(), 0), make([]picture.Matrix, thumbnailRows*thumbnailCols)
	for n := range filters {
		filters[n] = bank.Filter(n/thumbnailCols%bank.K, n%thumbnailCols%bank.L)
		filters[n].Data = slices.Clone(filters[n].Data) // or a row of W would keep all of W
	}
	return filters
}
