package control

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/widget"
)

// A Modal is a large dialog that follows the frames. Enter confirms it, and
// Escape closes it. A window shows one at a time.
type Modal struct {
	kit     *Kit
	Dialog  *dialog.CustomDialog
	Confirm *Button
	// Waiting says that Confirm was pressed, but a field that was still being edited then disabled it.
	Waiting bool
	// Update, if set, is called every frame, and Closed once the modal has gone.
	Update, Closed func()
}

// NewModal makes a modal whose button does the action. Without one it only closes.
func (k *Kit) NewModal(title, button string, content fyne.CanvasObject, action func()) *Modal {
	m := &Modal{kit: k, Dialog: dialog.NewCustomWithoutButtons(title, content, k.Window)}
	m.Confirm = NewButton(button, nil, func() {
		k.Unfocus() // a field commits now, which may leave nothing to confirm yet
		m.Waiting = m.Confirm.Disabled()
		if m.Waiting {
			return
		}
		m.Close()
		if action != nil {
			action()
		}
	})
	m.Confirm.Importance = widget.HighImportance
	if action == nil {
		m.Dialog.SetButtons([]fyne.CanvasObject{m.Confirm})
	} else {
		m.Dialog.SetButtons([]fyne.CanvasObject{NewButton("Cancel", nil, m.Close), m.Confirm})
	}
	return m
}

// NewModalEntry makes an entry in which Escape closes the modal.
func (k *Kit) NewModalEntry(placeHolder string) *DialogEntry {
	e := newDialogEntry("", func() { k.Modal.Close() })
	e.PlaceHolder = placeHolder
	return e
}

// Show opens the modal, in place of any other.
func (m *Modal) Show() {
	if m.kit.Modal != nil {
		m.kit.Modal.Close()
	}
	m.kit.Modal = m
	room := m.kit.Window.Canvas().Size()
	m.Dialog.Resize(fyne.NewSize(min(room.Width-40, 1100), min(room.Height-40, 720)))
	m.Dialog.Show()
	m.kit.Window.Canvas().Unfocus()
}

// Shown reports whether the modal is open.
func (m *Modal) Shown() bool { return m.kit.Modal == m }

// Close takes the modal away.
func (m *Modal) Close() {
	m.kit.Window.Canvas().Unfocus() // a field commits now, and not after the modal has gone
	m.kit.Modal = nil
	m.Dialog.Hide()
	if m.Closed != nil {
		m.Closed()
	}
}

func (m *Modal) typedKey(e *fyne.KeyEvent) {
	switch {
	case e.Name == fyne.KeyEscape:
		m.Close()
	case (e.Name == fyne.KeyReturn || e.Name == fyne.KeyEnter) && !m.Confirm.Disabled():
		m.Confirm.OnTapped()
	}
}
