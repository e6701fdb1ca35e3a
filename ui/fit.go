package ui

import (
	"image"

	"fyne.io/fyne/v2"
)

// The least size of the window, in points. A 1366×768 screen at 125% has
// 1050×590, of which a title bar and a task bar take their share.
const (
	leastWidth, leastHeight = 960, 480
	mostSide                = 8192

	// menuBarHeight is the part of the window that Fyne keeps for the menus.
	menuBarHeight = 25
)

// fitScreen makes the window suit a screen of so many pixels, if it is the first
// or would run off it. The window must be showing, for its scale to be known.
func (w *window) fitScreen(pixels image.Point) {
	if pixels == (image.Point{}) {
		return
	}
	scale, size := w.Canvas().Scale(), w.Canvas().Size()
	screen := fyne.NewSize(float32(pixels.X)/scale, float32(pixels.Y)/scale)
	if fitted := sizeOnScreen(size, screen, w.prefs.firstStart); fitted != size {
		w.Resize(fitted)
		w.CenterOnScreen()
	}
}

// sizeOnScreen leaves room above and below a centred window for a title bar and a task bar.
// A size that the user chose stays, if the screen can hold it.
func sizeOnScreen(wanted, screen fyne.Size, first bool) fyne.Size {
	const border, bar = 8, 48
	if !first && wanted.Width <= screen.Width && wanted.Height <= screen.Height {
		return wanted
	}
	room := fyne.NewSize(float32(int(screen.Width)-2*border), float32(int(screen.Height)-2*bar))
	return wanted.Min(room).Max(fyne.NewSize(leastWidth, leastHeight))
}
