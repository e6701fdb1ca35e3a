package control

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// A Banner tells the user something without standing in the way.
type Banner struct {
	// Box is the banner, to put in a container.
	Box *fyne.Container
	// Label says what happened, and Button offers what to do about it.
	Label  *widget.Label
	Button *Button

	relayout func()
}

// NewBanner makes a hidden banner. It calls relayout when it comes or goes.
func NewBanner(colour fyne.ThemeColorName, relayout func()) *Banner {
	b := &Banner{Label: widget.NewLabel(""), Button: NewButton("", nil, nil), relayout: relayout}
	b.Label.Wrapping = fyne.TextWrapWord
	b.Button.Importance = widget.HighImportance
	dismiss := NewButton("", theme.CancelIcon(), b.Hide)
	dismiss.Importance = widget.LowImportance
	buttons := container.NewCenter(container.NewHBox(b.Button, dismiss))
	card := NewCard(Pad(6, 4, container.NewBorder(nil, nil, nil, buttons, b.Label)))
	card.Colour = colour
	b.Box = container.New(layout.NewCustomPaddedLayout(0, Gutter, 0, 0), card)
	b.Box.Hide()
	return b
}

// Show says text, with a button for the action unless that is nil.
func (b *Banner) Show(text, button string, action func()) {
	b.Label.SetText(text)
	b.Button.OnTapped = func() {
		b.Hide()
		action()
	}
	b.Button.SetText(button)
	SetVisible(b.Button, action != nil)
	b.Box.Show()
	b.relayout()
}

// Hide takes the banner away.
func (b *Banner) Hide() {
	wasShown := SetVisible(b.Box, false)
	if wasShown {
		b.relayout()
	}
}
