package ui

import (
	"testing"

	"fyne.io/fyne/v2"

	"kronoscope/model/runtest"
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
