package ui

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"

	"kronoscope/data"
	"kronoscope/model/runtest"
	"kronoscope/model/superres"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/tab/upscale"
)

func TestDownloadReportsFailureAndTrainsOnSuccess(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	entry := data.Entry{Name: "fashion-sample", Title: "A sample"} // which opens with no download
	w.files.fetch = func(context.Context, string, data.Progress) error { return errors.New("put a copy in the cache") }
	w.files.download(entry)
	until(t, w, "reported it", func() bool { return strings.Contains(w.notices.failure.Label.Text, "copy in the cache") })

	w.files.fetch = func(context.Context, string, data.Progress) error { return nil }
	w.files.download(entry)
	until(t, w, "trained on it", func() bool { return w.session.Run().Data.Source.Data == entry.Name })
}

func TestRecentDataOpensAsItWasRead(t *testing.T) {
	folder, frames := t.TempDir(), t.TempDir()
	runtest.Frames(t, frames, 3, 10, 1)
	w := openWindow(t, runtest.Bars(t, true), folder)
	w.session.Load(data.Source{Data: frames, TrainPerClass: 4, Size: data.Size{Rows: 6, Cols: 9}})
	until(t, w, "trained on it", func() bool { return w.session.Serial() == 2 })
	if err := w.finish(); err != nil {
		t.Fatal(err)
	}

	later := openWindow(t, runtest.Bars(t, true), folder)
	later.files.recentItem().ChildMenu.Items[0].Action()
	until(t, later, "reopened it", func() bool { return later.session.Serial() == 2 })
	if got := later.session.Run().Data; got.Train != 12 || got.Image.String() != "6x9" {
		t.Errorf("the recent file opened as %+v", got)
	}
}

func onTab(w *window, title string) bool {
	l, err := locate(title)
	return err == nil && w.tabs.current == w.tabs.built[l.tab] && (l.page < 0 || l.page == w.tabs.current.Page)
}

func onUpscale(w *window) bool { return onTab(w, upscale.Kind.Title) }

func TestADroppedSweepOpensAtItsTab(t *testing.T) {
	d := runtest.Bars(t, true)
	w := openWindow(t, d, "")
	w.files.openPath(runtest.Sweep(t, d, "lr=0.01,0.02"))
	if !onTab(w, "Sweep") || w.kit.Modal != nil {
		t.Error("the folder was not taken for a sweep")
	}
}

func TestASavedUpscaleRunOpensAtItsTab(t *testing.T) {
	d, err := superres.Patches(t.Context(), data.SuperResolution, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "sharp.npz")
	if err := runtest.Untrained(t, d, "hidden=6x6").Save(path); err != nil {
		t.Fatal(err)
	}
	w := openWindow(t, runtest.Bars(t, true), "")
	w.files.openPath(path)
	until(t, w, "opened", func() bool { return onUpscale(w) && !w.session.Jobs.Busy() })
	if messages(w) != 0 || w.session.Data() == nil || !strings.Contains(w.tabs.summary(), "dB") {
		t.Errorf("%d panels are empty, and the tab says %q", messages(w), w.tabs.summary())
	}
}

func TestUpscaleHasARunOfItsOwn(t *testing.T) {
	folder := t.TempDir()
	w := openWindow(t, runtest.Bars(t, true), folder, "epochs=1000000")
	test.Tap(w.toolbar.play)
	until(t, w, "began", func() bool { return w.session.Run().Step > 0 })
	first := w.session.Run()

	w.tabs.show(upscale.Kind.Title)
	until(t, w, "upscaled", func() bool { return onUpscale(w) && w.session.Run().Step > 0 })
	test.Tap(w.toolbar.play)
	typeInto(w, "lr", "0.013")
	until(t, w, "steered", func() bool { return w.session.Run().Settings.Rate == 0.013 && !w.session.Frame().Playing })
	second := w.session.Run()

	w.tabs.show(host.TrainTab)
	until(t, w, "went on", func() bool { return w.session.Frame().Playing })
	if r := w.session.Run(); onUpscale(w) || r.Step < first.Step || r.Settings != first.Settings ||
		w.sidebar.pickers.data.Selected != first.Data.Name {
		t.Errorf("back on Train, the run is at step %d with %+v", r.Step, r.Settings)
	}
	w.tabs.show(upscale.Kind.Title)
	w.tick(w.kit.Now)
	if w.session.Run().Step != second.Step || w.session.Frame().Playing {
		t.Errorf("the paused run went from step %d to %d", second.Step, w.session.Run().Step)
	}
	if err := w.finish(); err != nil {
		t.Fatal(err)
	}
	if kept, _ := filepath.Glob(filepath.Join(folder, "runs", "*.npz")); len(kept) != 2 {
		t.Errorf("kept %q, want both runs", kept)
	}
}
