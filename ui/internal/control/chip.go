package control

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// A Chip is a small control that is a word. A button has a ground, a switch a box to tick, one of
// several choices a dot, and a tab nothing until it is lit.
type Chip struct {
	widget.BaseWidget
	OnTapped func()

	label, mark *Text
	look        chipLook
	help        *Help // whose explanation a click dismisses
	on, hovered bool
	focused     bool
}

type chipLook int

const (
	buttonLook chipLook = iota
	tabLook
	switchLook
	choiceLook
)

// chipMarks stand before the word, when it is off and when it is on.
var chipMarks = map[chipLook][2]string{switchLook: {"☐", "☑"}, choiceLook: {"○", "◉"}}

// NewChip makes a button in the text size of that name.
func NewChip(label string, size fyne.ThemeSizeName, tapped func()) *Chip {
	c := &Chip{OnTapped: tapped, label: NewText(label), mark: NewText("")}
	c.label.SizeName, c.mark.SizeName = size, size
	c.mark.Hide()
	c.ExtendBaseWidget(c)
	return c
}

// NewTabChip makes the chip of a tab or a page.
func NewTabChip(label string, tapped func()) *Chip {
	c := NewChip(label, theme.SizeNameText, tapped)
	c.look = tabLook
	return c
}

// AsSwitch gives a new chip the look of something that is on or off.
func (c *Chip) AsSwitch() *Chip { return c.marked(switchLook) }

// AsChoice gives a new chip the look of one of several.
func (c *Chip) AsChoice() *Chip { return c.marked(choiceLook) }

func (c *Chip) marked(look chipLook) *Chip {
	c.look, c.mark.text = look, chipMarks[look][0]
	c.mark.Show()
	return c
}

// NewToggle makes a small chip that a click turns on and off.
func NewToggle(label string, on bool, changed func(on bool)) *Chip {
	c := NewChip(label, theme.SizeNameCaptionText, nil).AsSwitch()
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
func (c *Chip) SetOn(on bool) { c.change(&c.on, on) }

func (c *Chip) change(state *bool, value bool) {
	if *state != value {
		*state = value
		c.Refresh()
	}
}

// CreateRenderer implements [fyne.Widget].
func (c *Chip) CreateRenderer() fyne.WidgetRenderer {
	ground, content := &canvas.Rectangle{CornerRadius: 5}, container.NewCenter(container.New(layout.NewCustomPaddedHBoxLayout(1), c.mark, container.NewCenter(c.label)))
	r := &renderer{objects: []fyne.CanvasObject{ground, content}}
	r.minSize = func() fyne.Size {
		em := theme.Size(c.label.SizeName)
		size := c.label.MinSize().AddWidthHeight(1.6*em, 0.8*em)
		if c.mark.Visible() {
			size.Width += c.mark.MinSize().Width - em // the mark parts it from its neighbour
		}
		return size
	}
	r.layout = func(size fyne.Size) {
		c.label.Colour, ground.FillColor, ground.StrokeWidth = theme.ColorNameForeground, nil, 0
		c.mark.Colour, c.mark.text = ColourMuted, chipMarks[c.look][0]
		switch {
		case c.on && c.mark.Visible():
			c.mark.Colour, c.mark.text = theme.ColorNamePrimary, chipMarks[c.look][1]
		case c.on:
			c.label.Colour, ground.FillColor = theme.ColorNamePrimary, theme.Color(ColourNotice)
		case c.hovered:
			ground.FillColor = theme.Color(theme.ColorNameHover)
		case c.look == buttonLook:
			ground.FillColor = theme.Color(theme.ColorNameButton)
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
func (c *Chip) Tapped(*fyne.PointEvent) {
	if c.help != nil {
		c.help.Dismiss()
	}
	c.OnTapped()
}

// MouseIn implements [desktop.Hoverable].
func (c *Chip) MouseIn(*desktop.MouseEvent) { c.change(&c.hovered, true) }

// MouseMoved implements [desktop.Hoverable].
func (*Chip) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements [desktop.Hoverable].
func (c *Chip) MouseOut() { c.change(&c.hovered, false) }

// FocusGained implements [fyne.Focusable].
func (c *Chip) FocusGained() { c.change(&c.focused, true) }

// FocusLost implements [fyne.Focusable].
func (c *Chip) FocusLost() { c.change(&c.focused, false) }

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
