package ui

import (
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"kronoscope/data"
	"kronoscope/model/runtest"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/picture"
)

// openingWindow shows digits at the size at which the window first opens.
func openingWindow(t *testing.T, choices ...string) *window {
	t.Helper()
	d, err := data.Open(t.Context(), data.Source{Data: "mnist", TrainPerClass: 20}, nil)
	if err != nil {
		t.Fatal(err)
	}
	w := openWith(t, Options{Run: runtest.Trained(t, d, append(choices, "hidden=15x15", "epochs=1")...), Data: d}, "")
	usual := loadPreferences("")
	w.Resize(fyne.NewSize(float32(usual.Width), float32(usual.Height)-menuBarHeight))
	return w
}

// measured lays out the pictures on show.
func measured(t *testing.T, w *window) map[string]*picture.Boxes {
	t.Helper()
	for range 2 { // a panel's picture follows its size
		w.tick(w.kit.Now.Add(time.Minute))
		w.Content().Refresh()
	}
	if err := w.settle(t.Context()); err != nil {
		t.Fatal(err)
	}
	boxes := map[string]*picture.Boxes{}
	for _, p := range w.tabs.current.Panels.All() {
		if page := (picture.Page{Width: float64(p.Size().Width), Height: float64(p.Size().Height)}); p.Card.Visible() {
			boxes[p.Title.String()] = picture.Measure(p.Picture(), page, p.Style())
		}
	}
	return boxes
}

func TestPicturesCoverTheTrainPanels(t *testing.T) {
	panels := measured(t, openingWindow(t))
	for title, boxes := range panels {
		// The gaps between tiles are part of a picture.
		left, top, right, foot := boxes.Page.W, boxes.Page.H, 0.0, 0.0
		for _, r := range boxes.Data {
			left, top, right, foot = min(left, r.X), min(top, r.Y), max(right, r.Right()), max(foot, r.Bottom())
		}
		share := max(right-left, 0) * max(foot-top, 0) / (boxes.Page.W * boxes.Page.H)
		if t.Logf("%s: %.0f%%", title, 100*share); share < 0.6 {
			t.Errorf("the picture covers too little of %s", title)
		}
	}
	if filter := panels["Filter bank U⊗V"].Data[0]; len(panels) != 4 || filter.W < 28 {
		t.Errorf("there are %d panels, and a filter is %g wide", len(panels), filter.W)
	}
}

func TestTheStageHasTwoPanelsAtMostAndNoSmallType(t *testing.T) {
	const least = 14
	w := openingWindow(t)
	w.presenter.toggle()
	w.Resize(fyne.NewSize(1280, 720))
	for _, place := range []string{"train", "understand-machine", "understand-try-it", "understand-one-step", "understand-energy", "inspect"} {
		for panel := range 5 {
			w.tabs.showPlace(place, panel-1)
			panels := measured(t, w)
			if len(panels) == 0 || len(panels) > 2 {
				t.Errorf("%s shows %d panels", place, len(panels))
			}
			for title, boxes := range panels {
				for _, text := range boxes.Texts {
					if text.Font.Size < least {
						t.Errorf("%s has %q at %.3g", title, text.Text, text.Font.Size)
						break
					}
				}
			}
		}
	}
	pressKeys(w, fyne.KeyPageDown, fyne.KeyPageDown, fyne.KeyPageDown, fyne.KeyPageUp)
	if page := w.tabs.current.Page; page != 1 {
		t.Errorf("the keys turned to page %d of Inspect", page)
	}
	if size := control.CurrentTheme().Size(theme.SizeNameCaptionText); size < least || w.presenter.name.String() != w.runTitle() {
		t.Errorf("captions are of %g, under the name %q", size, w.presenter.name)
	}
}
