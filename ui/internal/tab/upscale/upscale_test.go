package upscale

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
	"kronoscope/model/runtest"
	"kronoscope/model/superres"
	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
	"kronoscope/ui/internal/tab/tabtest"
)

// upscaleRun is a short run of super-resolution, finished, with its data.
func upscaleRun(t *testing.T) (*train.Run, *data.Dataset) {
	t.Helper()
	d, err := superres.Patches(t.Context(), data.SuperResolution, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	trainer, err := train.Resume(d, runtest.Untrained(t, d, "epochs=1", "batch=1000", "hidden=6x6"), train.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer trainer.Close()
	return trainer.Train(t.Context(), nil), d
}

// cutOut saves a part of the embedded photograph.
func cutOut(t *testing.T, path string, r image.Rectangle) {
	t.Helper()
	whole, err := superres.Photograph()
	if err == nil {
		err = superres.Save(t.Context(), path, whole.(*image.RGBA).SubImage(r), data.Metadata{})
	}
	if err != nil {
		t.Fatal(err)
	}
}

func idle(t *testing.T, h *tabtest.Host) {
	t.Helper()
	h.Until("idle", func() bool { return !h.Jobs().Busy() && !h.Session().Frame().Playing })
}

func openTab(t *testing.T, r *train.Run, d *data.Dataset) (*tabtest.Host, *upscaleTab) {
	t.Helper()
	h := tabtest.New(t, r, d, "")
	u := newTab(h)
	h.Show(&u.Tab)
	return h, u
}

func TestAFinishedRunHasItsWholeCurve(t *testing.T) {
	r, d := upscaleRun(t)
	h, u := openTab(t, r, d)
	idle(t, h)
	table := plot.PSNRTable(u.psnr.known())
	if tabtest.EmptyPanels(&u.Tab) != 0 || len(table) < 5 || table[1][0] != "0" || table[len(table)-1][0] != "10" {
		t.Errorf("%d panels are empty, and the curve is %q", tabtest.EmptyPanels(&u.Tab), table)
	}
}

func TestAnUpscaleRunWithoutItsPhotographsStillUpscales(t *testing.T) {
	r, _ := upscaleRun(t)
	h, u := openTab(t, r, nil)
	idle(t, h)
	if tabtest.EmptyPanels(&u.Tab) != 1 || u.psnr.summary() == "" {
		t.Errorf("%d panels are empty; want only the patches", tabtest.EmptyPanels(&u.Tab))
	}
}

func TestDroppedPhotographsAreShownSavedAndLearnedFrom(t *testing.T) {
	folder := t.TempDir()
	r, d := upscaleRun(t)
	own, out := filepath.Join(folder, "own.png"), filepath.Join(t.TempDir(), "out.png")
	cutOut(t, own, image.Rect(200, 90, 241, 123))
	before, _ := os.ReadFile(own)
	h, u := openTab(t, r, d)
	p := u.photograph
	u.Open(own)
	h.Until("shown", func() bool { return p.shown != nil && p.shown.Name == "own.png" })

	p.save(p.view.Photograph, out, h.Session().Run(), nil)
	idle(t, h)
	doubler, _ := superres.New(r.Data.Kind, r.Model)
	want, _ := doubler.Double(t.Context(), p.view.Whole, nil)
	got, err := data.ReadImage(out)
	if err != nil {
		t.Fatal(err)
	}
	if score, err := superres.Compare(got, want, 0); err != nil || score.PSNR < 100 || got.Bounds().Size() != image.Pt(82, 66) {
		t.Errorf("the saved image of %v scores %v: %v", got.Bounds(), score, err)
	}
	p.save(p.view.Photograph, own, h.Session().Run(), nil)
	idle(t, h)
	if after, _ := os.ReadFile(own); !bytes.Equal(before, after) || !strings.Contains(h.Failure, "the photograph itself") {
		t.Errorf("saving over the photograph: the failure is %q", h.Failure)
	}

	cutOut(t, out, image.Rect(0, 0, 1, 3))
	u.Open(out)
	h.Until("shown a speck", func() bool { return p.shown != nil && p.shown.Name == "out.png" })
	test.Tap(p.halve)
	idle(t, h)
	if tabtest.EmptyPanels(&u.Tab) != 1 || p.shown.Size() != image.Pt(2, 6) {
		t.Errorf("%d panels are empty; want only the PSNR", tabtest.EmptyPanels(&u.Tab))
	}

	u.Open(folder)
	h.Until("trained on the folder", func() bool { return h.Session().Run().Data.Source.Data == folder })
}

func TestThePhotographFollowsThePointer(t *testing.T) {
	r, d := upscaleRun(t)
	h, u := openTab(t, r, d)
	p := u.photograph
	h.Until("shown", func() bool { return p.shown != nil })
	h.Kit().Window.Canvas().Capture()
	locate := fyne.CurrentApp().Driver().AbsolutePositionForObject
	event := func(at picture.Point) fyne.PointEvent {
		return fyne.PointEvent{Position: locate(p.View).Subtract(locate(p.gestures)).AddXY(float32(at.X), float32(at.Y))}
	}
	drag := func(from picture.Point, dx float64) {
		p.gestures.Dragged(&fyne.DragEvent{
			PointEvent: event(picture.Point{X: from.X + dx, Y: from.Y}), Dragged: fyne.NewDelta(float32(dx), 0),
		})
		p.gestures.DragEnd()
	}
	near := func(a, b picture.Point) bool { return math.Hypot(a.X-b.X, a.Y-b.Y) < 0.5 }

	viewport := p.viewport
	drag(p.pane.Centre(), p.pane.W/4)
	if math.Abs(p.divider-0.75) > 0.01 || p.viewport != viewport {
		t.Errorf("the divider is at %v, and the viewport %v", p.divider, p.viewport)
	}
	at := picture.Point{X: p.pane.X + 100, Y: p.pane.Y + 50}
	place := p.viewport.Under(at, p.pane)
	drag(at, -40)
	if !near(p.viewport.Under(picture.Point{X: at.X - 40, Y: at.Y}, p.pane), place) {
		t.Errorf("a pan moved the viewport from %v to %v", viewport, p.viewport)
	}
	place = p.viewport.Under(at, p.pane)
	p.gestures.Scrolled(&fyne.ScrollEvent{PointEvent: event(at), Scrolled: fyne.NewDelta(0, 40)})
	if p.viewport.Zoom <= viewport.Zoom || !near(p.viewport.Under(at, p.pane), place) {
		t.Errorf("the wheel moved the viewport from %v to %v", viewport, p.viewport)
	}
}
