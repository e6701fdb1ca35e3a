//go:build e2e && linux

package ui

import (
	"errors"
	"image"
	"regexp"
	"testing"

	"fyne.io/fyne/v2"

	"kronoscope/ui/internal/jobs"
)

func TestE2EPanicsLeaveTheRealWindowOpen(t *testing.T) {
	r := openRealWindow(t)
	w := r.w
	awaitInWindow := func(what string, done func() bool) {
		t.Helper()
		r.await(what, func() (is bool) {
			r.inWindow(func() { is = done() })
			return is
		})
	}
	pointAt := func(o fyne.CanvasObject) {
		var centre image.Point
		r.inWindow(func() {
			at := w.app.Driver().AbsolutePositionForObject(o)
			centre = image.Pt(int(at.X+o.Size().Width/2), int(at.Y+o.Size().Height/2))
		})
		r.xdotool("mousemove %d %d", centre.X, centre.Y)
	}
	awaitInWindow("a step", func() bool { return w.session.Run().Step > 0 })
	slider, panel := w.sidebar.knobs["lr"].Sliders[0], w.tabs.current.Panels.All()[0]

	faults := []struct {
		name     string
		sabotage func()
		target   fyne.CanvasObject
		script   string
	}{
		{"click", func() { w.toolbar.play.OnTapped = func() { panic("broken click") } }, w.toolbar.play, "click 1"},
		{
			"drag", func() { slider.OnMoved = func(float64) { panic("broken drag") } },
			slider, "mousedown 1 mousemove_relative 20 0 mousemove_relative 20 0 mouseup 1",
		},
		{"drawing", func() { w.tabs.current.Update = func() { panel.SetPicture(faulty{}) } }, panel.View, "mousemove_relative 5 5"},
	}
	for _, fault := range faults {
		r.inWindow(fault.sabotage)
		pointAt(fault.target)
		r.xdotool("%s", fault.script)
		awaitInWindow("word of the "+fault.name, func() bool {
			said := w.notices.failure.Label.Text
			return regexp.MustCompile("broken " + fault.name + ".*The run is kept in .*A report is in ").MatchString(said)
		})
	}

	pointAt(w.tabs.chips[1])
	r.xdotool("click 1")
	awaitInWindow("another tab", func() bool { return w.tabs.current == w.tabs.built[1] })
	if err, reports := r.close(), r.reports(); !errors.As(err, new(*jobs.Panic)) || len(reports) != len(faults) {
		t.Errorf("the window ended with %v, and these reports: %q", err, reports)
	}
}
