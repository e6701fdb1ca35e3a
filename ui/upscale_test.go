package ui

import (
	"bytes"
	"image"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"kronoscope/data"
	"kronoscope/model/superres"
	"kronoscope/model/train"
	"kronoscope/ui/internal/plot/picture"
	"kronoscope/ui/internal/runtest"
)

// upscaleRun is a short run of super-resolution, finished, with its data.
func upscaleRun(t *testing.T) Options {
	t.Helper()
	d, err := superres.Patches(t.Context(), "", nil)
	if err != nil {
		t.Fatal(err)
	}
	trainer, err := train.Resume(d, runtest.Untrained(t, d, "epochs=1", "batch=1000", "hidden=6x6"), train.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer trainer.Close()
	return Options{Run: trainer.Train(t.Context(), nil), Data: d}
}

// cutOut saves a part of the embedded photograph.
func cutOut(t *testing.T, path string, r image.Rectangle) {
	t.Helper()
	whole, err := superres.Photograph()
	if err == nil {
		err = superres.Save(t.Context(), path, whole.(*image.RGBA).SubImage(r))
	}
	if err != nil {
		t.Fatal(err)
	}
}

func idle(t *testing.T, w *window) {
	t.Helper()
	until(t, w, "idle", func() bool { return !w.session.Jobs.Busy() && !w.session.Frame().Playing })
}

func onUpscale(w *window) bool {
	return w.upscale != nil && w.tabs.current.panels != nil && w.tabs.current.panels.All()[0] == w.upscale.photograph.Panel
}

func TestUpscaleHasARunOfItsOwn(t *testing.T) {
	folder := t.TempDir()
	w := openWindow(t, runtest.Bars(t, true), folder, "epochs=1000000")
	test.Tap(w.toolbar.play)
	until(t, w, "began", func() bool { return w.session.Run().Step > 0 })
	first := w.session.Run()

	w.tabs.show(upscaleTitle)
	until(t, w, "upscaled", func() bool { return onUpscale(w) && w.session.Run().Step > 0 })
	test.Tap(w.toolbar.play)
	typeInto(w, "lr", "0.013")
	until(t, w, "steered", func() bool { return w.session.Run().Settings.Rate == 0.013 && !w.session.Frame().Playing })
	second := w.session.Run()

	w.tabs.show("Train")
	until(t, w, "went on", func() bool { return w.session.Frame().Playing })
	if r := w.session.Run(); onUpscale(w) || r.Step < first.Step || r.Settings != first.Settings || w.sidebar.pickers.data.Selected != first.Data.Name {
		t.Errorf("back on Train, the run is at step %d with %+v", r.Step, r.Settings)
	}
	w.tabs.show(upscaleTitle)
	if w.tick(w.now); w.session.Run().Step != second.Step || w.session.Frame().Playing {
		t.Errorf("the paused run went from step %d to %d", second.Step, w.session.Run().Step)
	}
	if err := w.finish(); err != nil {
		t.Fatal(err)
	}
	if kept, _ := filepath.Glob(filepath.Join(folder, "runs", "*.npz")); len(kept) != 2 {
		t.Errorf("kept %q, want both runs", kept)
	}
}

func TestASavedUpscaleRunOpensAtItsTabWithItsCurve(t *testing.T) {
	path := filepath.Join(t.TempDir(), "sharp.npz")
	if err := upscaleRun(t).Run.Save(path); err != nil {
		t.Fatal(err)
	}
	w := openWindow(t, runtest.Bars(t, true), "")
	w.openPath(path)
	until(t, w, "opened", func() bool { return onUpscale(w) && !w.session.Jobs.Busy() })
	table := w.upscale.psnr.known().Table()
	if messages(w) != 0 || w.session.Data() == nil || len(table) < 5 || table[1][0] != "0" || table[len(table)-1][0] != "10" {
		t.Errorf("%d panels are empty, and the curve is %q", messages(w), table)
	}
}

func TestAnUpscaleRunWithoutItsPhotographsStillUpscales(t *testing.T) {
	o := upscaleRun(t)
	o.Data, o.DataError = nil, os.ErrNotExist
	w := openWith(t, o, "")
	if idle(t, w); messages(w) != 1 || w.upscale.psnr.summary() == "" {
		t.Errorf("%d panels are empty; want only the patches", messages(w))
	}
}

func TestDroppedPhotographsAreShownSavedAndLearnedFrom(t *testing.T) {
	folder, o := t.TempDir(), upscaleRun(t)
	own, out := filepath.Join(folder, "own.png"), filepath.Join(t.TempDir(), "out.png")
	cutOut(t, own, image.Rect(200, 90, 241, 123))
	before, _ := os.ReadFile(own)
	w := openWith(t, o, "")
	p := w.upscale.photograph
	w.openPath(own)
	until(t, w, "shown", func() bool { return p.shown != nil && p.shown.Name == "own.png" })

	p.save(p.view.Photograph, out)
	idle(t, w)
	u, _ := superres.New(o.Run.Model)
	want, _ := u.Double(t.Context(), p.view.Whole, nil)
	got, err := data.ReadImage(out)
	if err != nil {
		t.Fatal(err)
	}
	if score, err := superres.Compare(got, want, 0); err != nil || score.PSNR < 100 || got.Bounds().Size() != image.Pt(82, 66) {
		t.Errorf("the saved image of %v scores %v: %v", got.Bounds(), score, err)
	}
	p.save(p.view.Photograph, own)
	idle(t, w)
	if after, _ := os.ReadFile(own); !bytes.Equal(before, after) || !strings.Contains(w.notices.failure.Label.Text, "the photograph itself") {
		t.Errorf("saving over the photograph: the banner says %q", w.notices.failure.Label.Text)
	}

	cutOut(t, out, image.Rect(0, 0, 1, 3))
	w.openPath(out)
	until(t, w, "shown a speck", func() bool { return p.shown != nil && p.shown.Name == "out.png" })
	test.Tap(p.halve)
	if idle(t, w); messages(w) != 1 || p.shown.Size() != image.Pt(2, 6) {
		t.Errorf("%d panels are empty; want only the PSNR", messages(w))
	}

	w.openPath(folder)
	until(t, w, "trained on the folder", func() bool { return w.session.Run().Data.Source.Data == folder })
}

func TestThePhotographFollowsThePointer(t *testing.T) {
	w := openWith(t, upscaleRun(t), "")
	p := w.upscale.photograph
	until(t, w, "shown", func() bool { return p.shown != nil })
	w.Canvas().Capture()
	locate := w.app.Driver().AbsolutePositionForObject
	event := func(at picture.Point) fyne.PointEvent {
		return fyne.PointEvent{Position: locate(p.View).Subtract(locate(p.gestures)).AddXY(float32(at.X), float32(at.Y))}
	}
	drag := func(from picture.Point, dx float64) {
		p.gestures.Dragged(&fyne.DragEvent{PointEvent: event(picture.Point{X: from.X + dx, Y: from.Y}), Dragged: fyne.NewDelta(float32(dx), 0)})
		p.gestures.DragEnd()
	}
	near := func(a, b picture.Point) bool { return math.Hypot(a.X-b.X, a.Y-b.Y) < 0.5 }

	lens := p.lens
	if drag(p.pane.Centre(), p.pane.W/4); math.Abs(p.divider-0.75) > 0.01 || p.lens != lens {
		t.Errorf("the divider is at %v, and the lens %v", p.divider, p.lens)
	}
	at := picture.Point{X: p.pane.X + 100, Y: p.pane.Y + 50}
	place := p.lens.Under(at, p.pane)
	if drag(at, -40); !near(p.lens.Under(picture.Point{X: at.X - 40, Y: at.Y}, p.pane), place) {
		t.Errorf("a pan moved the lens from %v to %v", lens, p.lens)
	}
	place = p.lens.Under(at, p.pane)
	p.gestures.Scrolled(&fyne.ScrollEvent{PointEvent: event(at), Scrolled: fyne.NewDelta(0, 40)})
	if p.lens.Zoom <= lens.Zoom || !near(p.lens.Under(at, p.pane), place) {
		t.Errorf("the wheel moved the lens from %v to %v", lens, p.lens)
	}
}
