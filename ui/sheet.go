package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"kronoscope/ui/internal/control"
)

// A sheet is a large dialog that follows the frames. Enter confirms it, and
// Escape closes it. A window shows one at a time.
type sheet struct {
	w       *window
	dialog  *dialog.CustomDialog
	confirm *control.Button
	// update, if set, is called every frame, and closed once the sheet has gone.
	update, closed func()
}

// newSheet makes a sheet whose button does the action. Without one it only closes.
func newSheet(w *window, title, button string, content fyne.CanvasObject, action func()) *sheet {
	s := &sheet{w: w, dialog: dialog.NewCustomWithoutButtons(title, content, w.Window)}
	s.confirm = control.NewButton(button, nil, func() {
		if s.close(); action != nil {
			action()
		}
	})
	s.confirm.Importance = widget.HighImportance
	if action == nil {
		s.dialog.SetButtons([]fyne.CanvasObject{s.confirm})
	} else {
		s.dialog.SetButtons([]fyne.CanvasObject{control.NewButton("Cancel", nil, s.close), s.confirm})
	}
	return s
}

func (s *sheet) show() {
	if s.w.sheet != nil {
		s.w.sheet.close()
	}
	s.w.sheet = s
	room := s.w.Canvas().Size()
	s.dialog.Resize(fyne.NewSize(min(room.Width-40, 1100), min(room.Height-60, 720)))
	s.dialog.Show()
	s.w.Canvas().Unfocus()
}

func (s *sheet) close() {
	s.w.Canvas().Unfocus() // a field commits now, and not after the sheet has gone
	s.w.sheet = nil
	s.dialog.Hide()
	if s.closed != nil {
		s.closed()
	}
}

func (s *sheet) typedKey(e *fyne.KeyEvent) {
	switch {
	case e.Name == fyne.KeyEscape:
		s.close()
	case (e.Name == fyne.KeyReturn || e.Name == fyne.KeyEnter) && !s.confirm.Disabled():
		s.confirm.OnTapped()
	}
}

// withSide puts a column of controls to the right of a sheet's main content.
func withSide(main, side fyne.CanvasObject) fyne.CanvasObject {
	return container.NewBorder(nil, nil, nil, control.Wide(23, container.NewVScroll(control.Pad(control.Gutter, 0, side))), main)
}

// rows are controls with their labels on the left.
type rows struct{ *fyne.Container }

func newRows() rows { return rows{container.New(layout.NewFormLayout())} }

func (r rows) add(label string, content fyne.CanvasObject) {
	r.Add(widget.NewLabel(label))
	r.Add(content)
}
