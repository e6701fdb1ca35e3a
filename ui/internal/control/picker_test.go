package control

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

// unpaintedApp knows no control's canvas, as the real driver does not before the control's first frame.
type unpaintedApp struct{ fyne.App }

type unpaintedDriver struct{ fyne.Driver }

func (a unpaintedApp) Driver() fyne.Driver                            { return unpaintedDriver{a.App.Driver()} }
func (unpaintedDriver) CanvasForObject(fyne.CanvasObject) fyne.Canvas { return nil }

func TestAPickerOpensOnlyOnceItIsPainted(t *testing.T) {
	app, p := test.NewTempApp(t), NewPicker([]string{"a", "b"}, func(string) {})
	overlays := test.NewTempWindow(t, p).Canvas().Overlays()
	fyne.SetCurrentApp(unpaintedApp{app})
	p.Tapped(&fyne.PointEvent{})
	p.TypedKey(&fyne.KeyEvent{Name: fyne.KeySpace})
	fyne.SetCurrentApp(app)
	if overlays.Top() != nil {
		t.Error("it opened before it was painted")
	}
	if p.Tapped(&fyne.PointEvent{}); overlays.Top() == nil {
		t.Error("it did not open")
	}
}
