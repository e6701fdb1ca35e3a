package ui

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2/test"

	"kronoscope/model/train"
	"kronoscope/ui/internal/plot/compare"
	"kronoscope/ui/internal/plot/picture"
	"kronoscope/ui/internal/runtest"
)

// fillLibrary keeps copies of a run in a user's folder, each with another rate.
func fillLibrary(t testing.TB, folder string, r train.Run, copies int) (paths []string) {
	t.Helper()
	err := os.MkdirAll(filepath.Join(folder, "runs"), 0o755)
	for i := range copies {
		r.Settings.Rate = float64(i+1) / 1000
		r.Start = r.Settings
		paths = append(paths, filepath.Join(folder, "runs", fmt.Sprintf("20250101-120000-%d.npz", i)))
		err = errors.Join(err, r.Save(paths[i]))
	}
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func rowAt(w *window, path string) compare.Row {
	rows := w.compare.table.rows
	if i := slices.IndexFunc(rows, func(r compare.Row) bool { return r.Path == path }); i >= 0 {
		return rows[i]
	}
	return compare.Row{}
}

func TestCompareMeasuresShowsNamesAndOpensKeptRuns(t *testing.T) {
	d, folder := runtest.Bars(t, true), t.TempDir()
	paths := fillLibrary(t, folder, *runtest.Trained(t, d), 3)
	if err := os.Truncate(paths[2], 100); err != nil {
		t.Fatal(err)
	}
	w := openWindow(t, d, folder)
	w.tabs.show("Compare")
	c := w.compare
	until(t, w, "measured", func() bool {
		return len(c.table.rows) == 4 && !slices.ContainsFunc(c.table.rows, func(r compare.Row) bool { return r.Run != nil && r.Run.Result == nil })
	})
	if chart := c.panel.Picture().(picture.Titled).Picture.(picture.Chart); len(chart.Series) != 3 || w.notices.failure.Box.Visible() {
		t.Errorf("%d curves; the banner says %q", len(chart.Series), w.notices.failure.Label.Text)
	}

	c.table.click(rowAt(w, paths[0]), false)
	c.table.click(rowAt(w, paths[1]), true)
	c.panel.kind = len(comparedKinds) - 1
	until(t, w, "side by side", func() bool { return c.panel.drawn.subjects[0].Score != nil && c.panel.drawn.subjects[1].Score != nil })
	if got, want := c.panel.drawn.subjects[1].Score.Accuracy(), *rowAt(w, paths[1]).Run.Result.Accuracy; got != want {
		t.Errorf("the matrix has accuracy %v, and the table %v", got, want)
	}

	c.table.click(rowAt(w, paths[0]), true)
	c.actions.rename(c.table.ticked[0], "second")
	until(t, w, "named", func() bool { return c.table.ticked[0].Title() == "second" })
	test.Tap(c.actions.open)
	until(t, w, "opened", func() bool { return w.session.File() == paths[1] })
	w.tabs.show("Compare")
	until(t, w, "listed once", func() bool { return rowAt(w, paths[1]).Open && len(c.table.rows) == 3 })
}

func TestTwoWindowsKeepAndSeeEachOthersRuns(t *testing.T) {
	d, folder := runtest.Bars(t, true), t.TempDir()
	windows := []*window{openWith(t, Options{Run: runtest.Trained(t, d), Data: d}, folder), openWith(t, Options{Run: runtest.Trained(t, d, "seed=2"), Data: d}, folder)}
	for i, w := range windows {
		w.tabs.show("Compare")
		w.tick(w.now)
		w.compare.actions.rename(w.compare.table.rows[0], strconv.Itoa(i))
	}
	for _, w := range windows {
		until(t, w, "saw both", func() bool {
			rows := w.compare.table.rows
			return len(rows) == 2 && rows[0].Path != "" && rows[0].Open != rows[1].Open
		})
	}
	err := errors.Join(windows[0].finish(), windows[1].finish())
	if kept, _ := filepath.Glob(filepath.Join(folder, "runs", "*.npz")); err != nil || len(kept) != 2 {
		t.Errorf("kept %v: %v", kept, err)
	}
}

func TestRaceASweepIsStoppedResumedAndPickedFrom(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), t.TempDir())
	w.tabs.show("Sweep")
	w.tick(w.now)
	s := w.sweeps
	s.form.axes[0].values.SetText("0.05, fast")
	if w.tick(w.now.Add(time.Second)); !strings.Contains(s.form.note.String(), `"fast"`) {
		t.Errorf("the note says %q", s.form.note)
	}
	s.form.axes[0].values.SetText("0.05, 1000,")
	s.form.axes[1].values.SetText("2x2..4x4/2")
	s.form.epochs.SetText("100")
	test.Tap(s.form.button)
	test.Tap(s.form.button)
	until(t, w, "stopped", func() bool { return s.running == nil && !s.shelf.resume.Disabled() })
	test.Tap(s.shelf.resume)
	until(t, w, "finished", func() bool { return s.running == nil && s.shelf.shown() == 0 && s.heatMap.Folder == s.folder })
	if len(s.folder.Ranking()) != 2 || s.heatMap.At(0, 1).Diverged != 1 || !s.shelf.resume.Disabled() {
		t.Fatalf("got %+v", s.folder.Groups())
	}

	test.Tap(s.shelf.table)
	until(t, w, "compared", func() bool { return len(w.compare.table.ticked) == 4 })
	w.tabs.show("Sweep")
	s.panel.OnTapped(picture.Spot{Row: 1}, true)
	until(t, w, "trained further", func() bool { return w.session.Run().Epoch() > 100 })
	if r := w.session.Run(); r.Settings.Hidden.Rows != 4 || r.Settings.Batch != 10 || w.tabs.current != w.tabs.built[0] {
		t.Errorf("the run has %+v", r.Settings)
	}
}

func TestFindGoodSettingsMendsBadKnobs(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "", "lr=1000", "momentum=0.999", "hidden=3x2", "epochs=20")
	tuner := w.findGoodSettings()
	until(t, w, "applied", func() bool { return w.session.Serial() == 2 && w.session.Finished() })
	if s := w.session.Run().Settings; s.Rate > 10 || s.Momentum == 0.999 || s.Hidden.Rows != 3 || !strings.Contains(tuner.verdict.Text, "lr ") {
		t.Errorf("%s The run has %+v", tuner.verdict.Text, s)
	}
}

// BenchmarkCompare has 500 runs in the library.
func BenchmarkCompare(b *testing.B) {
	d, folder := runtest.Bars(b, true), b.TempDir()
	r := *runtest.Trained(b, d, "epochs=50")
	r.Result = &train.Result{Accuracy: new(0.9), ReconError: new(0.1)}
	fillLibrary(b, folder, r, 500)
	w := openWith(b, Options{Run: &r, Data: d, Tab: "compare"}, folder)
	c := w.compare
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			c.listing.Value, c.edits = nil, c.edits+1
			for c.listing.Cancel(); c.listing.Of.edits != c.edits; time.Sleep(time.Millisecond) {
				w.tick(time.Now())
			}
		}
	})
	for name, work := range map[string]func(){
		"frame":   func() { w.tick(time.Now()) },
		"rebuild": func() { c.table.setRows(c.rows()) },
		"sort":    func() { c.table.sortBy("lr", !c.table.falling) },
		"tick all": func() {
			c.table.tick(nil)
			c.table.tick(c.table.rows)
			c.panel.update()
		},
	} {
		b.Run(name, func(b *testing.B) {
			c.table.tick(c.table.rows[:4])
			for b.Loop() {
				work()
			}
		})
	}
}
