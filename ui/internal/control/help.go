package control

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/ui/internal/picture"
)

// An explanation comes after a delay. It goes in the end, since Fyne does not say when the pointer has left the window.
const helpDelay, helpLasts = 550 * time.Millisecond, 25 * time.Second

// Help explains a control when the pointer rests on it. A window has one.
type Help struct {
	// Layer goes over the window's content. Unlike a pop-up, it takes no clicks.
	Layer *fyne.Container
	// Sidebar, if set, is a column of controls whose explanations show to its right, where they cover none.
	Sidebar fyne.CanvasObject
	// LookUp, if set, opens the glossary at the terms of a text.
	LookUp func(text string)

	label *widget.Label
	card  *Card
	over  *helped
	since time.Time
	at    fyne.Position // of over, when the pointer came to it
}

// NewHelp makes a window's help.
func NewHelp() *Help {
	h := &Help{label: widget.NewLabel("")}
	h.card = NewCard(Pad(3, 1, h.label))
	h.card.Colour, h.card.Outline = ColourRaised, true
	h.card.Hide()
	h.Layer = container.NewWithoutLayout(h.card)
	return h
}

// On gives content with an explanation.
func (h *Help) On(content fyne.CanvasObject, text string) fyne.CanvasObject {
	if chip, ok := content.(*Chip); ok {
		chip.help = h
	}
	area := &helped{help: h, content: content, text: text}
	area.ExtendBaseWidget(area)
	area.shown = area
	return container.NewStack(content, area)
}

// Term is [Help.On] for content that takes no clicks of its own and shows a name.
// A click looks up the terms of the name and of the explanation.
func (h *Help) Term(content fyne.CanvasObject, name *Text, text string) fyne.CanvasObject {
	area := &term{helped: helped{help: h, content: content, text: text + "\nClick the name for the glossary."}, name: name}
	area.ExtendBaseWidget(area)
	area.shown = area
	return container.NewStack(content, area)
}

// Button makes a flat button that is an icon alone, with its explanation.
func (h *Help) Button(icon fyne.Resource, text string, tapped func()) (*widget.Button, fyne.CanvasObject) {
	b := NewButton("", icon, func() {
		h.Dismiss()
		tapped()
	})
	b.Importance = widget.LowImportance
	return &b.Button, h.On(b, text)
}

// Slider gives a slider with its explanation. Its track runs to the edges of
// its place, in line with what is above it.
func (h *Help) Slider(s *Slider, text string) fyne.CanvasObject {
	const slack = 8
	return Pad(-slack, 0, Accented(h.On(s, text)))
}

// Dismiss hides the explanation until the pointer comes to another control.
func (h *Help) Dismiss() {
	h.over = nil
	SetVisible(h.card, false)
}

// Tick shows the explanation once it is due. Call it every frame.
func (h *Help) Tick(now time.Time) {
	// Fyne tells a control that the pointer has left only when the pointer moves.
	if h.over != nil && (h.over.position() != h.at || !h.over.content.Visible() || now.Sub(h.since) > helpLasts) {
		h.Dismiss()
	}
	if h.over == nil || h.card.Visible() || now.Sub(h.since) < helpDelay {
		return
	}
	f := picture.Font{Size: float64(theme.TextSize())}
	h.label.SetText(strings.Join(f.Wrap(h.over.text, 26*f.Size), "\n"))
	h.card.Resize(h.card.MinSize())
	h.card.Move(h.place(h.card.Size()))
	h.card.Show()
	h.Layer.Refresh()
}

// place finds room for an explanation, near the control that it is about.
func (h *Help) place(size fyne.Size) fyne.Position {
	driver, room := fyne.CurrentApp().Driver(), h.Layer.Size()
	corner := func(o fyne.CanvasObject) fyne.Position {
		return driver.AbsolutePositionForObject(o).Subtract(driver.AbsolutePositionForObject(h.Layer))
	}
	control := corner(h.over.shown)
	at := control.AddXY(0, h.over.Size().Height+4)
	if h.Sidebar != nil && h.Sidebar.Visible() {
		if column := corner(h.Sidebar).AddXY(h.Sidebar.Size().Width, 0); control.X < column.X && control.Y >= column.Y {
			at = fyne.NewPos(column.X+4, control.Y)
		}
	}
	if at.Y+size.Height > room.Height {
		at.Y = control.Y - size.Height - 4
	}
	at.X = max(0, min(at.X, room.Width-size.Width-Gutter))
	return at
}

// helped lies over a control to notice the pointer, and passes its events on to the control.
type helped struct {
	widget.BaseWidget
	help    *Help
	content fyne.CanvasObject
	text    string
	shown   fyne.CanvasObject // the widget that this is, or is part of
}

func (a *helped) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewWithoutLayout())
}

// position is in the window, or zero if the control is hidden or gone.
func (a *helped) position() fyne.Position {
	return fyne.CurrentApp().Driver().AbsolutePositionForObject(a.shown)
}

func (a *helped) MouseIn(e *desktop.MouseEvent) {
	if e.Button == 0 {
		a.help.over, a.help.since, a.help.at = a, time.Now(), a.position()
	}
	if h, ok := a.content.(desktop.Hoverable); ok {
		h.MouseIn(e)
	}
}

func (a *helped) MouseMoved(e *desktop.MouseEvent) {
	if e.Button != 0 {
		a.help.Dismiss()
	}
}

func (a *helped) MouseOut() {
	a.help.Dismiss()
	if h, ok := a.content.(desktop.Hoverable); ok {
		h.MouseOut()
	}
}

// term is a name that leads to the glossary.
type term struct {
	helped
	name *Text
}

func (*term) Cursor() desktop.Cursor { return desktop.PointerCursor }

func (t *term) Tapped(*fyne.PointEvent) {
	if t.help.LookUp != nil {
		t.help.LookUp(t.name.String() + ". " + t.text)
	}
}
