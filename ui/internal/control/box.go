package control

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Gutter is the space between cards.
const Gutter = 8

const cardRadius = 7

// A Card is content on a rounded, coloured ground.
type Card struct {
	widget.BaseWidget
	Colour  fyne.ThemeColorName
	Outline bool
	content fyne.CanvasObject
	opaque  fyne.CanvasObject // if set, it spans the content's foot and needs no ground
}

// NewCard puts content on the colour of a panel.
func NewCard(content fyne.CanvasObject) *Card {
	c := &Card{Colour: ColourCard, content: content}
	c.ExtendBaseWidget(c)
	return c
}

// Refresh implements [fyne.Widget]. It may move the opaque part, and the ground must then follow.
func (c *Card) Refresh() {
	opaque := cmp.Or(c.opaque, c.content)
	before := opaque.Size()
	if c.BaseWidget.Refresh(); opaque.Size() != before {
		c.BaseWidget.Refresh()
	}
}

// CreateRenderer implements [fyne.Widget].
func (c *Card) CreateRenderer() fyne.WidgetRenderer {
	head, body, foot := &canvas.Rectangle{CornerRadius: cardRadius}, &canvas.Rectangle{}, &canvas.Rectangle{CornerRadius: cardRadius}
	edges := [4]*canvas.Rectangle{{}, {}, {}, {}}
	r := &renderer{
		objects: []fyne.CanvasObject{head, foot, body, c.content, edges[0], edges[1], edges[2], edges[3]}, minSize: c.content.MinSize,
	}
	r.layout = func(size fyne.Size) {
		c.content.Resize(size)
		head.FillColor = theme.Color(c.Colour)
		if c.Outline {
			head.StrokeColor, head.StrokeWidth = theme.Color(theme.ColorNameDisabled), 1
		}
		if c.Colour != ColourCard || c.Outline {
			head.Resize(size)
			return
		}
		if CurrentTheme().Flat {
			outline(edges, size)
			return
		}
		// Software OpenGL pays for rounded corners on every pixel of a shape,
		// so a large card has them only on a strip at each end.
		body.FillColor, foot.FillColor = head.FillColor, head.FillColor
		head.Resize(fyne.NewSize(size.Width, 2*cardRadius))
		foot.Resize(head.Size())
		foot.Move(fyne.NewPos(0, size.Height-2*cardRadius))
		size.Height -= 2 * cardRadius
		if c.opaque != nil {
			size.Height -= c.opaque.Size().Height - 1
		}
		body.Resize(size)
		body.Move(fyne.NewPos(0, cardRadius))
	}
	return r.of(c)
}

// outline lays hairlines along the edges. One rectangle with a stroke would cost as much as a filled one.
func outline(edges [4]*canvas.Rectangle, size fyne.Size) {
	across, down := fyne.NewSize(size.Width, 1), fyne.NewSize(1, size.Height)
	for i, edge := range edges {
		edge.FillColor = theme.Color(theme.ColorNameSeparator)
		edge.Resize([...]fyne.Size{across, across, down, down}[i])
		edge.Move([...]fyne.Position{1: {Y: size.Height - 1}, 3: {X: size.Width - 1}}[i])
	}
}

// Pad leaves x at the sides of content, and y above and below.
func Pad(x, y float32, content fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(y, y, x, x), content)
}

// Wide gives content a width in ems, whatever it asks for.
func Wide(ems float32, content fyne.CanvasObject) *fyne.Container {
	return container.New(wide(ems), content)
}

type wide float32

func (wide) Layout(objects []fyne.CanvasObject, size fyne.Size) { objects[0].Resize(size) }

func (w wide) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(float32(w)*theme.TextSize(), objects[0].MinSize().Height)
}

// Above lays out two objects: the first as high as it needs, even if that is
// nothing, and the second in the rest.
type Above struct{}

// Layout implements [fyne.Layout].
func (Above) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	var h float32
	for range 2 { // wrapped text that has just been shown knows its height only once it has been laid out
		if objects[0].Visible() {
			h = float32(int(objects[0].MinSize().Height))
		}
		objects[0].Resize(fyne.NewSize(size.Width, h))
	}
	objects[1].Move(fyne.NewPos(0, h))
	objects[1].Resize(size.SubtractWidthHeight(0, h))
}

// MinSize implements [fyne.Layout]. It leaves the first object out, so that a banner never resizes the window.
func (Above) MinSize(objects []fyne.CanvasObject) fyne.Size { return objects[1].MinSize() }

// SetVisible shows or hides an object, and reports whether that was a change.
// Fyne's own Show repaints the window even when it was not.
func SetVisible(o fyne.CanvasObject, visible bool) bool {
	switch {
	case o.Visible() == visible:
		return false
	case visible:
		o.Show()
	default:
		o.Hide()
	}
	return true
}

// SetEnabled enables or disables a widget, and repaints only if that is a change.
func SetEnabled(w fyne.Disableable, enabled bool) {
	if enabled && w.Disabled() {
		w.Enable()
	} else if !enabled && !w.Disabled() {
		w.Disable()
	}
}
