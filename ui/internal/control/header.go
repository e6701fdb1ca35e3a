package control

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// header lays out a panel's title, options and buttons in a row. Where that
// would cut the title, the options fold on to a row of their own.
type header struct {
	title  *Text
	folded bool
}

const titleInset = 8

// MinSize implements [fyne.Layout]. The height is that of the last layout.
func (h *header) MinSize(objects []fyne.CanvasObject) fyne.Size {
	title, options, buttons := objects[0].MinSize(), objects[1].MinSize(), objects[2].MinSize()
	buttons.Height = max(buttons.Height, title.Height)
	size := fyne.NewSize(max(title.Width+buttons.Width, options.Width), max(buttons.Height, options.Height))
	if h.folded {
		size.Height = buttons.Height + options.Height
	}
	return size
}

// Layout implements [fyne.Layout].
func (h *header) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	place := func(o fyne.CanvasObject, x, y, width, height float32) {
		o.Move(fyne.NewPos(x, y))
		o.Resize(fyne.NewSize(width, height))
	}
	if f, ok := objects[1].(*fyne.Container).Layout.(*flow); ok {
		f.limit = size.Width
	}
	title, options, buttons := objects[0].MinSize(), objects[1].MinSize(), objects[2].MinSize()
	buttons.Height = max(buttons.Height, title.Height)
	left := size.Width - buttons.Width
	h.folded = options.Width > 0 && max(title.Width, h.title.wholeWidth()+2*titleInset)+options.Width+theme.Padding() > left
	row := max(buttons.Height, options.Height)
	if h.folded {
		row = buttons.Height
		place(objects[1], 0, row, options.Width, options.Height)
	}
	place(objects[2], left, 0, buttons.Width, row)
	if !h.folded {
		left -= options.Width + theme.Padding()
		place(objects[1], left, 0, options.Width, row)
	}
	place(objects[0], 0, 0, left, row)
}

// flow lays objects in a row, and begins another where that would pass the limit. A limit of 0 is none.
type flow struct{ limit float32 }

// places gives the row and the left edge of each visible object, and the extent of them all, in points and rows.
func (f *flow) places(objects []fyne.CanvasObject, place func(o fyne.CanvasObject, x, row float32)) (width, rows float32) {
	var x float32
	for _, o := range objects {
		if !o.Visible() {
			continue
		}
		if rows == 0 || f.limit > 0 && x+o.MinSize().Width > f.limit {
			x, rows = 0, rows+1
		}
		place(o, x, rows-1)
		width = max(width, x+o.MinSize().Width)
		x += o.MinSize().Width + theme.Padding()
	}
	return width, rows
}

// MinSize implements [fyne.Layout].
func (f *flow) MinSize(objects []fyne.CanvasObject) fyne.Size {
	var height float32
	width, rows := f.places(objects, func(o fyne.CanvasObject, _, _ float32) { height = max(height, o.MinSize().Height) })
	return fyne.NewSize(width, rows*height)
}

// Layout implements [fyne.Layout].
func (f *flow) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	_, rows := f.places(objects, func(fyne.CanvasObject, float32, float32) {})
	f.places(objects, func(o fyne.CanvasObject, x, row float32) {
		o.Move(fyne.NewPos(x, row*size.Height/rows))
		o.Resize(fyne.NewSize(o.MinSize().Width, size.Height/rows))
	})
}
