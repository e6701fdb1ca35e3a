package ui

import (
	"math"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"

	"kronoscope/model/runtest"
	"kronoscope/ui/internal/control"
)

func TestTheRunWaitsWhileAPageShowsOneOfItsOwn(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	w.session.SetPace(paces[0])
	w.playOrPause()
	until(t, w, "played", func() bool { return w.session.Frame().Playing })

	w.tabs.show("understand-by-hand")
	until(t, w, "paused", func() bool { return !w.session.Frame().Playing })
	w.press(fyne.KeySpace)
	w.press(fyne.KeyUp)
	until(t, w, "learned", func() bool { return w.taught.Playground.Hand().Run().Steps() > 0 })
	if w.sidebar.place.Visible() || w.session.Frame().Playing || len(w.session.Run().Changes) > 0 {
		t.Error("the window's own run is on show, or has been steered")
	}

	w.tabs.show("train")
	until(t, w, "went on", func() bool { return w.session.Frame().Playing && w.sidebar.place.Visible() })
}

func TestNothingMovesFromUnderThePointerOnAPageWithItsOwnRun(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	place := func(page, words string) (at fyne.Position) {
		w.tabs.show(page)
		w.tick(w.kit.Now)
		w.tick(w.kit.Now)
		for _, o := range test.LaidOutObjects(w.Content()) {
			if text, ok := o.(*control.Text); ok && text.String() == words {
				at = w.app.Driver().AbsolutePositionForObject(text)
			}
		}
		return at
	}
	for _, words := range []string{"By hand", "leave"} { // the second is on the stage
		ordinary, own := place("understand-machine", words), place("understand-by-hand", words)
		if ordinary.IsZero() || math.Hypot(float64(own.X-ordinary.X), float64(own.Y-ordinary.Y)) > 4 {
			t.Errorf("%q moves from %v to %v", words, ordinary, own)
		}
		w.Canvas().Capture() // as the screenshot command does, whose painter refuses some things that OpenGL's takes
		w.presenter.toggle()
	}
	w.presenter.toggle()
	if gap := place("understand-by-hand", "The machine").Y - place("understand-by-hand", "leave").Y; gap > 4*theme.TextSize() {
		t.Errorf("on the stage, the panels begin %v below the knobs", gap)
	}
}
