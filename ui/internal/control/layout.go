package control

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"
)

// Column lays objects one above another.
func Column(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedVBoxLayout(gap), objects...)
}

// WithSide puts a column of controls to the right of a modal's main content.
func WithSide(main, side fyne.CanvasObject) fyne.CanvasObject {
	return container.NewBorder(nil, nil, nil, Wide(23, container.NewVScroll(Pad(Gutter, 0, side))), main)
}

// Rows are controls with their labels on the left.
type Rows struct{ *fyne.Container }

// NewRows makes an empty form.
func NewRows() Rows { return Rows{container.New(layout.NewFormLayout())} }

// Append adds a row.
func (r Rows) Append(label string, content fyne.CanvasObject) {
	r.Add(widget.NewLabel(label))
	r.Add(content)
}

// Stacked lays one card above another. The first has its share of the height, or
// with none as much as it needs. Most, unless it is 0, bounds that share, in points.
type Stacked struct{ Share, Most float32 }

// MinSize implements [fyne.Layout].
func (Stacked) MinSize([]fyne.CanvasObject) fyne.Size { return leastPanels }

// Layout implements [fyne.Layout].
func (l Stacked) Layout(cards []fyne.CanvasObject, size fyne.Size) {
	var y float32
	if top := cards[0]; top.Visible() {
		top.Resize(fyne.NewSize(size.Width, float32(int(max(min(l.Share*size.Height, cmp.Or(l.Most, size.Height)), top.MinSize().Height)))))
		y = top.Size().Height + Gutter
	}
	cards[1].Move(fyne.NewPos(0, y))
	cards[1].Resize(size.SubtractWidthHeight(0, y))
}

// SetVisibleIn is [SetVisible] for an object whose parent must then be laid out again.
func SetVisibleIn(parent, o fyne.CanvasObject, visible bool) {
	changed := SetVisible(o, visible)
	if changed {
		parent.Refresh()
	}
}
