package control

import (
	"os"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
)

// TextEvery is how often running figures may change. More could not be read,
// and each new text costs Fyne a texture.
const TextEvery = 250 * time.Millisecond

// A Kit is what the controls of one window share.
type Kit struct {
	Window  fyne.Window
	Help    *Help
	Dialogs *Dialogs
	Files   *Files
	// Modal is the large dialog that is open, or nil.
	Modal *Modal

	// OnStage says that the window is being presented.
	OnStage bool

	// Now is the time of this frame.
	Now time.Time
	// TextDue is true in one frame of each [TextEvery].
	TextDue bool

	lastText time.Time
	unfocus  bool // at the next frame, once a picker's menu has closed
}

// NewKit makes the kit of a window.
func NewKit(window fyne.Window) *Kit {
	k := &Kit{Window: window, Help: NewHelp(), Dialogs: &Dialogs{Window: window}, Now: time.Now()}
	k.Files = &Files{Dialogs: k.Dialogs}
	k.Files.Folder, _ = os.Getwd() // without it, the user types a folder
	return k
}

// BeginFrame sets the clock that the controls go by.
func (k *Kit) BeginFrame(now time.Time) {
	k.Now, k.TextDue = now, now.Sub(k.lastText) >= TextEvery
	if k.TextDue {
		k.lastText = now
	}
}

// EndFrame updates what lies over the window: the modal and the help.
func (k *Kit) EndFrame() {
	if k.Modal != nil && k.Modal.Update != nil {
		k.Modal.Update()
	}
	if k.Covered() {
		k.Help.Dismiss()
	} else if k.unfocus {
		k.unfocus = false
		k.Unfocus()
	}
	k.Help.Tick(k.Now)
}

// Covered reports whether a dialog or a menu lies over the window.
func (k *Kit) Covered() bool { return k.Window.Canvas().Overlays().Top() != nil }

// Unfocus gives the keyboard back to the window.
func (k *Kit) Unfocus() { k.Window.Canvas().Unfocus() }

// TypedKey gives a key to the dialog that covers the window.
func (k *Kit) TypedKey(e *fyne.KeyEvent) {
	if k.Modal != nil && len(k.Window.Canvas().Overlays().List()) == 1 {
		k.Modal.typedKey(e)
	} else if e.Name == fyne.KeyEscape {
		k.Dialogs.Cancel()
	}
}

// NewPicker makes a picker that gives the keyboard back once it has been used, so that space still pauses.
func (k *Kit) NewPicker(options []string, picked func(string)) *Picker {
	return NewPicker(options, func(option string) {
		picked(option)
		k.unfocus = true
	})
}

// NewChoicePicker is [Kit.NewPicker] for options that change. Give them with [Picker.SetChoices].
func (k *Kit) NewChoicePicker() (p *Picker) {
	return k.NewPicker(nil, func(label string) { p.pick(label) })
}

// FlatButton adds a button with its explanation to a bar.
func (k *Kit) FlatButton(bar *fyne.Container, label, help string, tapped func()) *Button {
	button := NewButton(label, nil, func() {
		k.Help.Dismiss() // the button may be about to leave the window
		tapped()
	})
	bar.Add(k.Help.On(button, help))
	return button
}

// ChipChoice makes a row of small chips, of which one is lit: that at the index in chosen.
func (k *Kit) ChipChoice(help string, chosen *int, labels ...string) fyne.CanvasObject {
	row, chips := container.New(layout.NewCustomPaddedHBoxLayout(0)), make([]*Chip, len(labels))
	for i, label := range labels {
		chips[i] = NewChip(label, theme.SizeNameCaptionText, func() {
			chips[*chosen].SetOn(false)
			*chosen = i
			chips[i].SetOn(true)
		}).AsChoice()
		chips[i].SetOn(i == *chosen)
		row.Add(k.Help.On(chips[i], help))
	}
	return row
}
