package control

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// header lays out a panel's title, options and buttons in a row. Where that
// would be too tight, the options fold on to a row of their own.
type header struct{ folded bool }

// MinSize implements [fyne.Layout]. The height is that of the last layout.
func (h *header) MinSize(objects []fyne.CanvasObject) fyne.Size {
	title, options, buttons := objects[0].MinSize(), objects[1].MinSize(), objects[2].MinSize()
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
	title, options, buttons := objects[0].MinSize(), objects[1].MinSize(), objects[2].MinSize()
	left := size.Width - buttons.Width
	h.folded = options.Width > 0 && title.Width+options.Width+theme.Padding() > left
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
