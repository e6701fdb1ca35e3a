package ui

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"kronoscope/model"
	"kronoscope/model/runtest"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/tab/upscale"
)

// inspectAll visits every page of the Inspect tab, and lists the titles of the
// panels that have a picture and of those that have only words.
func inspectAll(t *testing.T, w *window) (drawn, empty []string) {
	t.Helper()
	for _, place := range Tabs() {
		if !strings.HasPrefix(place, "inspect-") {
			continue
		}
		w.tabs.show(place)
		if err := w.settle(t.Context()); err != nil {
			t.Fatal(err)
		}
		for _, p := range w.tabs.current.Panels.All() {
			titled := p.Picture().(picture.Titled)
			new(picture.Screen).Draw(titled, 500, 260, 1)
			if _, words := titled.Picture.(picture.Message); words || titled.Caption == "" {
				empty = append(empty, p.Title.String())
			} else {
				drawn = append(drawn, p.Title.String())
			}
		}
	}
	return drawn, empty
}

func TestInspectFollowsEveryModel(t *testing.T) {
	d := runtest.Bars(t, true)
	w := openWindow(t, d, "")
	for _, kind := range model.Kinds() {
		if err := w.session.Adopt(runtest.Trained(t, d, "model="+string(kind), "hidden=4x3"), d, ""); err != nil {
			t.Fatal(err)
		}
		drawn, empty := inspectAll(t, w)
		shape := w.session.Run().Shape()
		learned := shape.Has("Sigma") && w.session.Run().Settings.Variances == "learned"
		if len(empty) > 0 || len(drawn) < 9 || slices.Contains(drawn, "Label weights P") != shape.Has("P") ||
			slices.Contains(drawn, "Standard deviations") != learned || slices.Contains(drawn, "Loop gain") != shape.Linear() {
			t.Errorf("%s shows %q, and has nothing in %q", kind, drawn, empty)
		}
	}
}

func TestInspectMakesDoWithoutLabelsOrData(t *testing.T) {
	d := runtest.Bars(t, false)
	r := runtest.Trained(t, d)
	if _, empty := inspectAll(t, openWith(t, Options{Run: r, Data: d}, "")); len(empty) > 0 {
		t.Errorf("without labels there is nothing in %q", empty)
	}
	if drawn, empty := inspectAll(t, openWith(t, Options{Run: r}, "")); len(drawn) != 7 || len(empty) != 3 {
		t.Errorf("without data it shows %q, and has nothing in %q", drawn, empty)
	}
}

func TestDraggingTheTimelineThenAKnobBranches(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "", "holdout=0")
	trainToEnd(t, w)
	curves := func() picture.Chart {
		return w.tabs.current.Panels.All()[3].Picture().(picture.Titled).Picture.(picture.Chart)
	}
	timeline := w.status.timeline
	timeline.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(0.4*timeline.Size().Width, 5)}})
	until(t, w, "rewound", func() bool { return curves().Cursor != nil })
	if at := *curves().Cursor; at < 1.8 || at > 2.2 || w.toolbar.play.Text != "Play" ||
		!strings.Contains(w.status.state.String(), "rewound") {
		t.Errorf("the cursor is at epoch %v, the button says %q and the state %q", at, w.toolbar.play.Text, w.status.state)
	}
	typeInto(w, "lr", "0.01")
	until(t, w, "branched", func() bool { return curves().Cursor == nil })
	ancestor := curves().Series[len(curves().Series)-1]
	if r := w.session.Run(); r.Epoch() > 2.2 || r.Settings.Rate != 0.01 || !ancestor.Ghost || ancestor.X[len(ancestor.X)-1] != 5 {
		t.Errorf("the branch is at epoch %v with rate %v; its last series is %+v", r.Epoch(), r.Settings.Rate, ancestor)
	}

	if !strings.Contains(w.status.said, "branches") {
		t.Errorf("the status bar says %q", w.status.said)
	}
	w.tabs.show(upscale.Kind.Title)
	until(t, w, "upscaled", func() bool { return onUpscale(w) })
	w.status.said = ""
	w.tabs.show(host.TrainTab)
	until(t, w, "returned", func() bool { return !onUpscale(w) })
	if w.status.said != "" {
		t.Errorf("back from Upscale, the status bar says %q", w.status.said)
	}
}

func TestAdviceOffersItsRemedy(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "", "lr=0.0001", "epochs=20")
	trainToEnd(t, w)
	until(t, w, "advised", w.status.remedy.Visible)
	if said := w.status.sentence.String(); !strings.HasPrefix(said, "The rate is too low") {
		t.Fatalf("it says %q", said)
	}
	before := w.session.Run()
	test.Tap(w.status.remedy)
	until(t, w, "finished again", func() bool { return w.session.Finished() && w.session.Run().Step > before.Step })
	after := w.session.Run()
	if was, is := before.Curve[len(before.Curve)-1].Test, after.Curve[len(after.Curve)-1].Test; is > 0.8*was ||
		w.status.advice.Topic.Warns() {
		t.Errorf("the error went from %v to %v, and it says %q", was, is, w.status.sentence)
	}
}
