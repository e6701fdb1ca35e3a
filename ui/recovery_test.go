package ui

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"kronoscope/model/runtest"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/library"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
	"kronoscope/ui/internal/tab"
)

// only returns the one file in a folder of the user's.
func only(t *testing.T, folder, pattern string) string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(folder, pattern))
	if len(paths) != 1 {
		t.Fatalf("%s matches %q", pattern, paths)
	}
	return paths[0]
}

// A faulty picture panics, with other words each time.
type faulty struct{}

func (faulty) Draw(*picture.Canvas, picture.Rect) { panic(fmt.Sprint("broken drawing ", rand.Int())) }

func TestAPanicKeepsTheRunAndSaysWhere(t *testing.T) {
	for name, provoke := range map[string]func(*window){
		"job":   func(w *window) { w.session.Jobs.Go(func() func() { panic("broken") }) },
		"frame": func(w *window) { w.tabs.current.Update = func() { panic("broken") } },
		"click": func(w *window) {
			w.toolbar.play.OnTapped = func() { panic("broken") }
			w.handle(func() { test.Tap(w.toolbar.play) })
		},
		"drawing": func(w *window) {
			defer w.catchDrawingFaults()()
			w.tabs.current.Panels.All()[0].SetPicture(faulty{})
			w.Canvas().Capture()
		},
		"key": func(w *window) {
			w.tabs.current.Keys = []tab.Hotkey{tab.OnKey(fyne.KeyZ, "", func() { panic("broken") })}
			w.Canvas().OnTypedKey()(&fyne.KeyEvent{Name: fyne.KeyZ})
		},
	} {
		folder := t.TempDir()
		w := openWindow(t, runtest.Bars(t, true), folder)
		trainToEnd(t, w)
		provoke(w)
		until(t, w, "told of the "+name, func() bool { return w.notices.failure.Box.Visible() })
		run, report, said := only(t, folder, "runs/*.npz"), only(t, folder, "reports/*"), w.notices.failure.Label.Text
		stack, _ := os.ReadFile(report)
		if !strings.Contains(said, run) || !strings.Contains(said, report) || !strings.Contains(string(stack), "recovery_test.go") {
			t.Errorf("%s: the banner says %q, and the report %q", name, said, stack)
		}
		if err := w.finish(); !errors.As(err, new(*jobs.Panic)) {
			t.Errorf("%s: the program ends with %v", name, err)
		}
		w.recovery.outcome = nil
	}
}

func TestAPanelThatPanicsInEveryFrameIsReportedOnceAndStopsNothingElse(t *testing.T) {
	folder := t.TempDir()
	w := openWindow(t, runtest.Bars(t, true), folder)
	broken := tab.NewRunPanel(w.host, plot.Kind{Draw: func(plot.Input, plot.Options) picture.Titled {
		faulty{}.Draw(nil, picture.Rect{})
		return picture.Titled{}
	}}, "")
	others := w.tabs.current.Update
	w.tabs.current.Update = func() {
		broken.Update()
		others()
	}
	trainToEnd(t, w)
	if !w.notices.failure.Box.Visible() || broken.Picture() != control.Undrawable {
		t.Errorf("the banner says %q, and the panel shows %v", w.notices.failure.Label.Text, broken.Picture())
	}
	if messages(w) != 0 || w.status.state.String() != "✓ finished" {
		t.Errorf("the status is %q, and %d other panels are empty", w.status.state, messages(w))
	}
	var told []bool
	for _, after := range []time.Duration{0, frameTime, frameTime, time.Minute} {
		w.notices.failure.Hide()
		w.tick(w.kit.Now.Add(after))
		told = append(told, w.notices.failure.Box.Visible())
	}
	if !slices.Equal(told, []bool{false, false, false, true}) {
		t.Errorf("the banner came back in the frames %v; want only after the pause", told)
	}
	only(t, folder, "reports/*")
	w.recovery.outcome = nil
}

func TestAfterAFatalPanicTheNextWindowOffersTheRun(t *testing.T) {
	folder, bars := t.TempDir(), runtest.Bars(t, true)
	w := openWindow(t, bars, folder)
	trainToEnd(t, w)
	err := w.recovery.abandon(&jobs.Panic{Text: "panic: broken"})
	run, report := only(t, folder, "runs/*.npz"), only(t, folder, "reports/*")

	next := openWindow(t, bars, folder)
	next.recovery.start()
	for _, said := range []string{err.Error(), next.notices.news.Label.Text} {
		if !strings.Contains(said, run) || !strings.Contains(said, report) {
			t.Errorf("it said %q", said)
		}
	}
	test.Tap(next.notices.news.Button)
	until(t, next, "opened the run", next.session.Finished)
}

func TestClearingSparesNamedRuns(t *testing.T) {
	folder, bars := t.TempDir(), runtest.Bars(t, true)
	dir, r := library.RunsDir(folder), *runtest.Trained(t, bars)
	failures := os.MkdirAll(dir, 0o755)
	for file, name := range map[string]string{"a": "", "b": "", "named": "mine", "named-later": "", "spared": ""} {
		r.Name = name
		failures = errors.Join(failures, r.Save(filepath.Join(dir, file+".npz")))
	}
	paths, size := library.Unnamed(dir, filepath.Join(dir, "spared.npz"))
	failures = errors.Join(failures, library.Rename(filepath.Join(dir, "named-later.npz"), "mine too"), library.DeleteUnnamed(paths...))
	left, _ := filepath.Glob(filepath.Join(dir, "[ns]*.npz"))
	gone, _ := filepath.Glob(filepath.Join(dir, "[ab].npz"))
	if failures != nil || len(paths) != 3 || size == 0 || len(left) != 3 || len(gone) != 0 {
		t.Errorf("of %q, %q and %q are left: %v", paths, left, gone, failures)
	}
}
