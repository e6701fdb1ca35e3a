package explore

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/explore"
	"kronoscope/model/runtest"
	"kronoscope/model/train"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot/compare"
	"kronoscope/ui/internal/tab/tabtest"
)

func openTab(t testing.TB, r *train.Run, d *data.Dataset, folder string) (*tabtest.Host, *exploreTab) {
	t.Helper()
	h := tabtest.New(t, r, d, folder)
	c := newTab(h)
	h.Show(&c.Tab)
	return h, c
}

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

func rowAt(c *exploreTab, path string) compare.Row {
	rows := c.table.rows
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
	h, c := openTab(t, runtest.Untrained(t, d), d, folder)
	h.Until("measured", func() bool {
		return len(c.table.rows) == 4 && !slices.ContainsFunc(c.table.rows, func(r compare.Row) bool {
			return r.Run != nil && r.Run.Result == nil
		})
	})
	if chart := c.panel.Picture().(picture.Titled).Picture.(picture.Chart); len(chart.Series) != 3 || h.Failure != "" {
		t.Errorf("%d curves; the failure is %q", len(chart.Series), h.Failure)
	}

	c.table.click(rowAt(c, paths[0]), false)
	c.table.click(rowAt(c, paths[1]), true)
	c.panel.kind = len(comparedKinds) - 1
	h.Until("side by side", func() bool { return c.panel.drawn.subjects[0].Score != nil && c.panel.drawn.subjects[1].Score != nil })
	if got, want := c.panel.drawn.subjects[1].Score.Accuracy(), *rowAt(c, paths[1]).Run.Result.Accuracy; got != want {
		t.Errorf("the matrix has accuracy %v, and the table %v", got, want)
	}

	c.table.click(rowAt(c, paths[0]), true)
	c.actions.rename(c.table.ticked[0], "second")
	h.Until("named", func() bool { return c.table.ticked[0].Title() == "second" })
	test.Tap(c.actions.open)
	h.Until("opened", func() bool { return h.Session().File() == paths[1] && h.Tab == host.TrainTab })
	h.Until("listed once", func() bool { return rowAt(c, paths[1]).Open && len(c.table.rows) == 3 })
}

func TestTwoWindowsKeepAndSeeEachOthersRuns(t *testing.T) {
	d, folder := runtest.Bars(t, true), t.TempDir()
	first, left := openTab(t, runtest.Trained(t, d), d, folder)
	second, right := openTab(t, runtest.Trained(t, d, "seed=2"), d, folder)
	left.actions.rename(left.table.rows[0], "left")
	right.actions.rename(right.table.rows[0], "right")
	for h, c := range map[*tabtest.Host]*exploreTab{first: left, second: right} {
		h.Until("saw both", func() bool {
			rows := c.table.rows
			return len(rows) == 2 && rows[0].Path != "" && rows[0].Open != rows[1].Open
		})
	}
	err := errors.Join(first.Close(), second.Close())
	if kept, _ := filepath.Glob(filepath.Join(folder, "runs", "*.npz")); err != nil || len(kept) != 2 {
		t.Errorf("kept %v: %v", kept, err)
	}
}

func TestASweepIsListedInPlaceOfTheKeptRuns(t *testing.T) {
	d := runtest.Bars(t, true)
	h, c := openTab(t, runtest.Untrained(t, d), d, "")
	c.Open(runtest.Sweep(t, d, "lr=0.01,0.02,0.03,0.04"))
	h.Until("ticked the sweep's runs", func() bool { return len(c.table.ticked) == 4 && len(c.table.rows) == 4 })
}

func TestTheBestOfASweepAtARelativePathAreTicked(t *testing.T) {
	d := runtest.Bars(t, true)
	h, c := openTab(t, runtest.Untrained(t, d), d, "")
	t.Chdir(runtest.Sweep(t, d, "lr=0.01,0.02"))
	f, err := explore.OpenFolder(".")
	if err != nil {
		t.Fatal(err)
	}
	c.ShowSweep(f)
	h.Until("ticked the best", func() bool { return c.ticksFollow != nil && len(c.table.ticked) == 2 })
}

// BenchmarkCompare has 10,000 runs in the library.
func BenchmarkCompare(b *testing.B) {
	d, folder := runtest.Bars(b, true), b.TempDir()
	r := *runtest.Trained(b, d, "epochs=50")
	// The tab would measure any figure that the runs lack, and that would be timed too.
	r.Result = &train.Result{
		Accuracy: new(0.9), ReconError: new(0.1), Untrained: &train.Result{},
		Likelihood: &model.Likelihood{Nats: new(-20.0), Method: "exact"},
	}
	fillLibrary(b, folder, r, 10_000)
	h, c := openTab(b, &r, d, folder)
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			c.listing.Value, c.edits = nil, c.edits+1
			for c.listing.Cancel(); c.listing.Of.edits != c.edits; time.Sleep(time.Millisecond) {
				h.Advance(0)
			}
		}
	})
	for name, work := range map[string]func(){
		"frame":   func() { h.Advance(0) },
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

func TestARunFromElsewhereIsCopiedInAndTicked(t *testing.T) {
	d, elsewhere := runtest.Bars(t, true), filepath.Join(t.TempDir(), "theirs.npz")
	if err := runtest.Trained(t, d, "seed=3").Save(elsewhere); err != nil {
		t.Fatal(err)
	}
	h, c := openTab(t, runtest.Trained(t, d), d, t.TempDir())
	h.Until("listed", func() bool { return len(c.table.ticked) == 1 })
	c.add(elsewhere)
	h.Until("ticked", func() bool { return len(c.table.ticked) == 2 })
	if added := c.table.ticked[1]; added.Title() != "theirs" || added.Path == elsewhere || added.Run.Settings.Seed != 3 {
		t.Errorf("the row is %q, at %s", added.Title(), added.Path)
	}
	if err := runtest.Trained(t, d, "seed=4").Save(elsewhere + ".npz"); err != nil {
		t.Fatal(err)
	}
	c.add(filepath.Dir(elsewhere))
	h.Until("added a folder", func() bool { return len(c.table.ticked) == 4 })
	c.add(elsewhere + ".missing")
	h.Until("refused", func() bool { return h.Failure != "" })
}

func TestNoColumnIsCutAtTheEdge(t *testing.T) {
	d := runtest.Bars(t, true)
	_, c := openTab(t, runtest.Trained(t, d, "epochs=1"), d, "")
	for width := float32(300); width < 700; width += 37 {
		c.table.Layout(nil, fyne.NewSize(width, 100))
		var left float32
		for i, column := range c.table.spread {
			if left < width-0.5 && left+column > width+0.5 || column < c.table.widths[i] {
				t.Errorf("in a table of %v, column %d runs from %v to %v, and needs %v", width, i, left, left+column, c.table.widths[i])
			}
			left += column + theme.Padding()
		}
		if left < width {
			t.Fatalf("all the columns fit in %v", width)
		}
	}
}
