package ui

import (
	"time"

	"fyne.io/fyne/v2"

	"kronoscope/ui/internal/control"
)

// handle answers a click, a key or a drop, and survives a panic in it.
//
// Several can come between two frames, and each may change the run or what can be pressed.
// So the window first catches up with the one before, and no event meets a view that is out of date.
func (w *window) handle(event func()) {
	if w.behind {
		w.tick(time.Now())
	}
	w.session.Jobs.Guard(event)
	w.behind = true
}

// catchDrawingFaults lets the window survive a panic in drawing a picture, until stop is called.
func (w *window) catchDrawingFaults() (stop func()) {
	control.OnDrawingFault = func(fault error) {
		fyne.Do(func() { w.report(fault) }) // the banner must wait until the painting is over
	}
	return func() { control.OnDrawingFault = nil }
}

// guarded sends the menu's actions through handle. On macOS they come from the system, and not by way of a click.
func (w *window) guarded(main *fyne.MainMenu) *fyne.MainMenu {
	var guard func(*fyne.Menu)
	guard = func(menu *fyne.Menu) {
		for _, item := range menu.Items {
			if action := item.Action; action != nil {
				item.Action = func() { w.handle(action) }
			}
			if item.ChildMenu != nil {
				guard(item.ChildMenu)
			}
		}
	}
	for _, menu := range main.Items {
		guard(menu)
	}
	return main
}
