package explore

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2/test"

	"kronoscope/model/runtest"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot/compare"
	"kronoscope/ui/internal/tab/tabtest"
)

func TestRaceASweepIsStoppedResumedAndPickedFrom(t *testing.T) {
	d := runtest.Bars(t, true)
	h := tabtest.New(t, runtest.Untrained(t, d), d, t.TempDir())
	s := newTab(h)
	h.Show(&s.Tab)
	test.Tap(s.chooser.start)
	fill(s.form, map[string]string{"lr": "0.05, fast"})
	s.form.update()
	if !strings.Contains(s.form.note.String(), `"fast"`) || !s.form.Confirm.Disabled() {
		t.Errorf("the note says %q", s.form.note)
	}
	fill(s.form, map[string]string{"lr": "0.05, 1000,", "hidden": "2x2..4x4/2"})
	s.form.epochs.SetText("100")
	s.form.update()
	test.Tap(s.form.Confirm)
	test.Tap(s.chooser.stop)
	h.Until("stopped", func() bool { return s.running == nil && s.chooser.resume.Visible() })
	test.Tap(s.chooser.resume)
	h.Until("finished", func() bool { return settled(s) && s.chooser.shown() == 0 && !s.chooser.resume.Visible() })
	s.survey.view = slices.Index(compare.ViewNames(), "map")
	h.Advance(time.Second)
	if len(s.folder.Ranking()) != 2 || s.survey.scene.Grid.At(1, 0).Diverged != 1 {
		t.Fatalf("got %+v", s.folder.Groups())
	}

	s.survey.OnTapped(picture.Spot{Col: 1}, true)
	h.Until("trained further", func() bool { return h.Session().Run().Epoch() > 100 })
	if r := h.Session().Run(); r.Settings.Hidden.Rows != 4 || r.Settings.Batch != 10 || h.Tab != host.TrainTab {
		t.Errorf("the run has %+v", r.Settings)
	}
}

// fill ticks the settings that have values, and no others.
func fill(f *searchForm, values map[string]string) {
	for _, row := range f.rows {
		row.values.SetText(values[row.Name])
		row.varied.SetChecked(values[row.Name] != "")
	}
}

// settled reports whether no search is running, and the table and the survey show all of the folder.
func settled(t *exploreTab) bool {
	return t.running == nil && t.folder != nil && t.survey.surveying.Of.folder == t.folder &&
		t.survey.scene.Survey == t.survey.current().Survey && len(t.table.rows) == len(t.folder.Cells)
}

func TestASearchIsBrushedAndWidened(t *testing.T) {
	d := runtest.Bars(t, true)
	h := tabtest.New(t, runtest.Untrained(t, d), d, t.TempDir())
	s := newTab(h)
	h.Show(&s.Tab)
	test.Tap(s.chooser.start)
	fill(s.form, map[string]string{"lr": "1e-6..1e-4", "momentum": "0,0.5"})
	s.form.trials.SetText("8")
	s.form.rankBy.SetSelected("error")
	test.Tap(s.form.Confirm)
	h.Until("searched", func() bool { return settled(s) && s.chooser.widen.Visible() && len(s.table.ticked) == few })
	if text := fmt.Sprint(s.chooser.finding); !strings.Contains(text, "edge of the range of learning rate") {
		t.Errorf("it found that %q", text)
	}

	s.survey.area = picture.Rect{W: 200, H: 100}
	s.survey.grab(picture.Point{X: 3, Y: 50})(picture.Point{X: 9, Y: 130})
	for _, r := range s.table.rows {
		if slices.Contains(s.table.ticked, r) != (r.Run.Start.Rate <= 1e-5) {
			t.Errorf("the lower half of the rates ticks %d runs, and is wrong about %s", len(s.table.ticked), r.Path)
		}
	}

	test.Tap(s.chooser.widen)
	h.Until("widened", func() bool { return settled(s) && len(s.table.rows) == 12 })
	if best, _ := s.survey.scene.Best(); best.Run.Start.Rate <= 1e-4 || h.Failure != "" {
		t.Errorf("the best is %v, and the failure %q", best, h.Failure)
	}
}

func TestFindGoodSettingsMendsBadKnobs(t *testing.T) {
	d := runtest.Bars(t, true)
	h := tabtest.New(t, runtest.Untrained(t, d, "lr=1000", "momentum=0.999", "hidden=3x2", "epochs=20"), d, t.TempDir())
	s := newTab(h)
	h.Show(&s.Tab)
	s.Tune()
	h.Until("applied", func() bool { return h.Session().Serial() == 2 && h.Session().Finished() })
	if got := h.Session().Run().Settings; got.Rate > 10 || got.Momentum == 0.999 || got.Epochs != 20 || len(s.folder.Cells) < 12 {
		t.Errorf("after %d trials the run has %+v", len(s.folder.Cells), got)
	}
}

func TestSweepsOfEveryFormatOpen(t *testing.T) {
	d := runtest.Bars(t, true)
	h, s := openTab(t, runtest.Untrained(t, d), d, "")
	dirs, _ := filepath.Glob("../../../../model/explore/testdata/format*")
	for _, dir := range dirs {
		s.Open(dir)
		h.Until("read "+dir, func() bool {
			return s.folder != nil && s.survey.current().folder == s.folder && len(s.table.ticked) > 0
		})
		best, _ := s.survey.current().Best()
		if best.String() != s.folder.Ranking()[0].String() || s.survey.current().By != cmp.Or(s.folder.Sweep.RankBy, "accuracy") {
			t.Errorf("the best of %s is %v, by %s", dir, best, s.survey.current().By)
		}
	}
	if len(dirs) < 4 {
		t.Errorf("found only %v", dirs)
	}
}
