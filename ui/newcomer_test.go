package ui

import (
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"kronoscope/data"
	"kronoscope/model/runtest"
	"kronoscope/ui/internal/lesson"
)

func TestOnlyAPlainFirstStartIsWelcomed(t *testing.T) {
	d, err := data.Open(t.Context(), data.Source{Data: "bars-and-stripes"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	own, folder := runtest.Bars(t, true), t.TempDir()
	start := func(o Options, folder string) *window {
		o.Run = runtest.Untrained(t, o.Data)
		w := openWith(t, o, folder)
		w.welcomeNewcomer(o)
		return w
	}
	first := start(Options{Data: d}, folder)
	if !first.notices.news.Box.Visible() || strings.Count(first.notices.news.Label.Text, ".") != 3 {
		t.Fatalf("the first start says %q", first.notices.news.Label.Text)
	}
	test.Tap(first.notices.news.Button)
	if first.lessons.Lesson() != lesson.BuiltIn()[0] || first.finish() != nil {
		t.Error("the card did not start lesson 1")
	}
	for name, w := range map[string]*window{
		"the second start": start(Options{Data: d}, folder),
		"a run file":       start(Options{Data: d, Path: "run.npz"}, t.TempDir()),
		"the user's data":  start(Options{Data: own}, t.TempDir()),
	} {
		if w.notices.news.Box.Visible() {
			t.Errorf("%s is welcomed", name)
		}
	}
}

func TestUndoTurnsKnobsBackOneAtATime(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	usual, undo := w.session.Run().Settings, w.undoItem().Action
	typeInto(w, "lr", "0.02")
	w.tick(w.kit.Now.Add(time.Minute))
	for _, place := range []float64{70, 50, 30} { // one drag
		w.sidebar.knobs["momentum"].Sliders[0].SetValue(place)
	}
	typeInto(w, "momentum", "7") // refused
	undo()
	if s := w.session.Latest()().Settings; s.Momentum != usual.Momentum || s.Rate != 0.02 {
		t.Errorf("after one undo the settings are %+v", s)
	}
	undo()
	undo()
	if s := w.session.Latest()().Settings; s != usual || !strings.Contains(w.status.said, "no knob") {
		t.Errorf("after three the settings are %+v, and the window says %q", s, w.status.said)
	}
}

func TestAClickOnAKnobsNameLooksItUp(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	test.TapCanvas(w.Canvas(), w.app.Driver().AbsolutePositionForObject(w.sidebar.knobs["momentum"].Content).Add(fyne.NewPos(20, 12)))
	if w.kit.Modal == nil || !strings.Contains(test.RenderObjectToMarkup(w.Canvas().Overlays().Top()), "Momentum.") {
		t.Error("the glossary is not open at the term")
	}
}
