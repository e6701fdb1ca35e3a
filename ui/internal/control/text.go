package control

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/ui/internal/picture"
)

// Text is one line without padding. Unlike a label, it repaints only when it
// changes, and can keep its size whatever it says, so that nothing jumps.
type Text struct {
	widget.BaseWidget
	Colour   fyne.ThemeColorName
	SizeName fyne.ThemeSizeName
	Bold     bool
	// Ems, if positive, is the least width in ems; a text too long for its room is shortened.
	Ems float32

	text string
}

// NewText makes a line of ordinary text.
func NewText(text string) *Text {
	t := &Text{Colour: theme.ColorNameForeground, SizeName: theme.SizeNameText, text: text}
	t.ExtendBaseWidget(t)
	return t
}

// NewCaption makes a line of small, muted text.
func NewCaption(text string) *Text {
	t := NewText(text)
	t.Colour, t.SizeName = ColourMuted, theme.SizeNameCaptionText
	return t
}

// String is what the text says.
func (t *Text) String() string { return t.text }

// Set changes what the text says.
func (t *Text) Set(text string) { t.SetColoured(text, t.Colour) }

// SetColoured changes what the text says and its colour.
func (t *Text) SetColoured(text string, colour fyne.ThemeColorName) {
	if text != t.text || colour != t.Colour {
		t.text, t.Colour = text, colour
		t.Refresh()
	}
}

func (t *Text) font() picture.Font {
	return picture.Font{Size: float64(theme.Size(t.SizeName)), Bold: t.Bold}
}

func (t *Text) wholeWidth() float32 { return float32(t.font().Width(t.text)) }

// CreateRenderer implements [fyne.Widget].
func (t *Text) CreateRenderer() fyne.WidgetRenderer {
	line := canvas.NewText("", nil)
	r := &renderer{objects: []fyne.CanvasObject{line}}
	r.minSize = func() fyne.Size {
		f := t.font()
		if t.Ems > 0 {
			return fyne.NewSize(t.Ems*float32(f.Size), float32(f.Size)*1.3)
		}
		return fyne.NewSize(t.wholeWidth(), float32(f.Size)*1.3)
	}
	r.layout = func(size fyne.Size) {
		line.Text, line.Color, line.TextSize, line.TextStyle.Bold = t.text, theme.Color(t.Colour), theme.Size(t.SizeName), t.Bold
		if t.Ems > 0 {
			line.Text = t.font().Shorten(t.text, float64(size.Width))
		}
		line.Resize(size)
	}
	return r.of(t)
}

// renderer is a widget renderer made of functions. Its layout also applies the theme.
type renderer struct {
	widget  fyne.Widget
	objects []fyne.CanvasObject
	minSize func() fyne.Size
	layout  func(fyne.Size)
}

func (r *renderer) of(w fyne.Widget) *renderer {
	r.widget = w
	r.layout(w.Size())
	return r
}

func (r *renderer) Destroy()                     {}
func (r *renderer) Layout(size fyne.Size)        { r.layout(size) }
func (r *renderer) MinSize() fyne.Size           { return r.minSize() }
func (r *renderer) Objects() []fyne.CanvasObject { return r.objects }

func (r *renderer) Refresh() {
	r.layout(r.widget.Size())
	for _, o := range r.objects {
		o.Refresh()
	}
}
