package control

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// A Chip is a word that is lit or not: a tab, or an option of a panel.
type Chip struct {
	widget.BaseWidget
	OnTapped func()

	label       *Text
	on, hovered bool
	focused     bool
}

// NewChip makes a chip in the text size of that name.
func NewChip(label string, size fyne.ThemeSizeName, tapped func()) *Chip {
	c := &Chip{OnTapped: tapped, label: NewText(label)}
	c.label.SizeName = size
	c.ExtendBaseWidget(c)
	return c
}

// NewTabChip makes the chip of a tab or a page.
func NewTabChip(label string, tapped func()) *Chip { return NewChip(label, theme.SizeNameText, tapped) }

// NewToggle makes a small chip that a click turns on and off.
func NewToggle(label string, on bool, changed func(on bool)) *Chip {
	c := NewChip(label, theme.SizeNameCaptionText, nil)
	c.on = on
	c.OnTapped = func() {
		c.SetOn(!c.on)
		changed(c.on)
	}
	return c
}

// SetLabel changes the chip's word. Its container must then be laid out again.
func (c *Chip) SetLabel(label string) { c.label.Set(label) }

// On reports whether the chip is lit.
func (c *Chip) On() bool { return c.on }

// SetOn lights the chip or puts it out, and calls nothing.
func (c *Chip) SetOn(on bool) { c.mark(&c.on, on) }

func (c *Chip) mark(state *bool, value bool) {
	if *state != value {
		*state = value
		c.Refresh()
	}
}

// CreateRenderer implements [fyne.Widget].
func (c *Chip) CreateRenderer() fyne.WidgetRenderer {
	ground, content := &canvas.Rectangle{CornerRadius: 5}, container.NewCenter(c.label)
	r := &renderer{objects: []fyne.CanvasObject{ground, content}}
	r.minSize = func() fyne.Size {
		em := theme.Size(c.label.SizeName)
		return c.label.MinSize().AddWidthHeight(1.6*em, 0.8*em)
	}
	r.layout = func(size fyne.Size) {
		c.label.Colour, ground.FillColor, ground.StrokeWidth = ColourMuted, nil, 0
		if c.on {
			c.label.Colour, ground.FillColor = theme.ColorNamePrimary, theme.Color(ColourNotice)
		} else if c.hovered {
			c.label.Colour, ground.FillColor = theme.ColorNameForeground, theme.Color(theme.ColorNameHover)
		}
		if c.focused {
			ground.StrokeColor, ground.StrokeWidth = theme.Color(theme.ColorNamePrimary), 1
		}
		height := min(size.Height, r.minSize().Height)
		ground.Resize(fyne.NewSize(size.Width, height))
		ground.Move(fyne.NewPos(0, (size.Height-height)/2))
		content.Resize(size)
	}
	return r.of(c)
}

// Tapped implements [fyne.Tappable].
func (c *Chip) Tapped(*fyne.PointEvent) { c.OnTapped() }

// MouseIn implements [desktop.Hoverable].
func (c *Chip) MouseIn(*desktop.MouseEvent) { c.mark(&c.hovered, true) }

// MouseMoved implements [desktop.Hoverable].
func (*Chip) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements [desktop.Hoverable].
func (c *Chip) MouseOut() { c.mark(&c.hovered, false) }

// FocusGained implements [fyne.Focusable].
func (c *Chip) FocusGained() { c.mark(&c.focused, true) }

// FocusLost implements [fyne.Focusable].
func (c *Chip) FocusLost() { c.mark(&c.focused, false) }

// TypedRune implements [fyne.Focusable].
func (c *Chip) TypedRune(r rune) { passOnRune(c, r) }

// TypedKey implements [fyne.Focusable].
func (c *Chip) TypedKey(e *fyne.KeyEvent) {
	if e.Name == fyne.KeySpace || e.Name == fyne.KeyReturn {
		c.OnTapped()
	} else {
		passOn(c, e)
	}
}
