package ui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"

	"kronoscope/ui/internal/runtest"
)

func TestReproducingStopsAndGoesOnInALaterWindowRace(t *testing.T) {
	t.Setenv("HOME", t.TempDir()) // so that nothing has been fetched
	t.Setenv("XDG_CACHE_HOME", "")
	folder, out := t.TempDir(), filepath.Join(t.TempDir(), "report")
	open := func() (*window, *reproducer) {
		w := openWindow(t, runtest.Bars(t, true), folder)
		w.showReproduce()
		w.reproducer.experiments = []string{"epochs"}
		return w, w.reproducer
	}
	w, r := open()
	r.out.Entry.SetText(out)
	r.data.Entry.SetText(filepath.Join(folder, "nowhere"))
	test.Tap(r.run)
	until(t, w, "refused", func() bool { return strings.Contains(r.news.Text, "Cannot read the data folder") })

	frames := t.TempDir()
	runtest.Frames(t, filepath.Join(frames, "ballet"), 8, 201, 1)
	r.data.Entry.SetText(frames)
	r.length.SetSelected(fullLength)
	test.Tap(r.run)
	test.Tap(r.run)
	until(t, w, "stopped", func() bool { return r.run.Text == "Go on" })
	test.Tap(r.run)
	if err := w.finish(); err != nil {
		t.Fatal(err)
	}

	w, r = open()
	if r.run.Text != "Go on" || r.out.Path() != out || r.data.Path() != frames || r.length.Selected != fullLength {
		t.Fatalf("the dialog offers %q with %+v", r.run.Text, w.prefs.Reproduce)
	}
	r.data.Entry.SetText("")
	test.Tap(r.run)
	r.sheet.close()
	until(t, w, "finished", w.notices.news.Box.Visible)
	if _, err := os.Stat(filepath.Join(out, "report.md")); err != nil || r.run.Text != "Start" || !strings.Contains(r.news.Text, "kronoscope fetch eth80") {
		t.Errorf("the dialog says %q (%v)", r.news.Text, err)
	}
}
