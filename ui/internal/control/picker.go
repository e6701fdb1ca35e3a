package control

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// A Picker is a drop-down list that leaves to the window the keys that it has no use for.
type Picker struct {
	widget.Select
	choices, listed []Choice // as they are now, and as they were when the list last opened
}

// A Choice is one line of a picker, with what picking it does.
type Choice struct {
	Label string
	Pick  func()
	// Group and Note, if set, are a heading above it and words after it, in the open list alone.
	Group, Note string
}

// NewPicker makes a picker whose options stay as they are. For others, see [Kit.NewChoicePicker].
func NewPicker(options []string, picked func(string)) *Picker {
	p := &Picker{Select: widget.Select{Options: options, OnChanged: picked}}
	p.ExtendBaseWidget(p)
	return p
}

// SetChoices replaces the options. A list that is open keeps the old ones, so each Pick
// must hold whatever has changed since it was made.
func (p *Picker) SetChoices(choices []Choice) {
	p.choices, p.Options = choices, nil
	for _, c := range choices {
		p.Options = append(p.Options, c.Label)
	}
}

func (p *Picker) pick(label string) {
	for _, c := range slices.Concat(p.choices, p.listed) {
		if c.Label == label {
			c.Pick()
			return
		}
	}
}

// Tapped implements [fyne.Tappable].
func (p *Picker) Tapped(e *fyne.PointEvent) {
	if !painted(p) {
		return
	}
	p.listed = p.choices
	if len(p.choices) == 0 || p.choices[0].Group == "" || p.Disabled() {
		p.Select.Tapped(e)
		return
	}
	menu, group := fyne.NewMenu(""), ""
	for _, c := range p.choices {
		if c.Group != group {
			if group != "" {
				menu.Items = append(menu.Items, fyne.NewMenuItemSeparator())
			}
			group, menu.Items = c.Group, append(menu.Items, &fyne.MenuItem{Label: c.Group, Disabled: true})
		}
		menu.Items = append(menu.Items,
			&fyne.MenuItem{Label: c.Label + c.Note, Checked: c.Label == p.Selected, Action: func() { p.OnChanged(c.Label) }})
	}
	widget.ShowPopUpMenuAtRelativePosition(menu, fyne.CurrentApp().Driver().CanvasForObject(p), fyne.NewPos(0, p.Size().Height), p)
}

// CreateRenderer implements [fyne.Widget].
func (p *Picker) CreateRenderer() fyne.WidgetRenderer {
	return &pickerRenderer{p.Select.CreateRenderer(), Style().Dark}
}

// pickerRenderer draws the arrow again for a new theme. Refreshing one of Fyne's icons does not.
type pickerRenderer struct {
	fyne.WidgetRenderer
	dark bool
}

func (r *pickerRenderer) Refresh() {
	if dark := Style().Dark; dark != r.dark {
		r.dark = dark
		for _, o := range r.Objects() {
			if arrow, ok := o.(*widget.Icon); ok {
				arrow.SetResource(nil) // the refresh below puts it back
			}
		}
	}
	r.WidgetRenderer.Refresh()
}

// TypedKey implements [fyne.Focusable].
func (p *Picker) TypedKey(e *fyne.KeyEvent) {
	switch e.Name {
	case fyne.KeySpace, fyne.KeyUp, fyne.KeyDown, fyne.KeyLeft, fyne.KeyRight:
		if p.listed = p.choices; painted(p) {
			p.Select.TypedKey(e)
		}
	default:
		passOn(p, e)
	}
}

// TypedRune implements [fyne.Focusable].
func (p *Picker) TypedRune(r rune) { passOnRune(p, r) }

// Display changes what a picker shows, and calls nothing.
func (p *Picker) Display(text string) {
	if p.Selected != text {
		p.Selected = text
		p.Refresh()
	}
}
