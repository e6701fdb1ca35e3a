package sweep

import (
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2/test"

	"kronoscope/model/runtest"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/tab/tabtest"
)

func TestRaceASweepIsStoppedResumedAndPickedFrom(t *testing.T) {
	d := runtest.Bars(t, true)
	h := tabtest.New(t, runtest.Untrained(t, d), d, t.TempDir())
	s := newTab(h)
	h.Show(&s.Tab)
	s.form.axes[0].values.SetText("0.05, fast")
	h.Advance(time.Second)
	if !strings.Contains(s.form.note.String(), `"fast"`) {
		t.Errorf("the note says %q", s.form.note)
	}
	s.form.axes[0].values.SetText("0.05, 1000,")
	s.form.axes[1].values.SetText("2x2..4x4/2")
	s.form.epochs.SetText("100")
	test.Tap(s.form.button)
	test.Tap(s.form.button)
	h.Until("stopped", func() bool { return s.running == nil && !s.chooser.resume.Disabled() })
	test.Tap(s.chooser.resume)
	h.Until("finished", func() bool { return s.running == nil && s.chooser.shown() == 0 && s.heatMap.Folder == s.folder })
	if len(s.folder.Ranking()) != 2 || s.heatMap.At(0, 1).Diverged != 1 || !s.chooser.resume.Disabled() {
		t.Fatalf("got %+v", s.folder.Groups())
	}

	test.Tap(s.chooser.table)
	if h.Tab != host.CompareTab || h.Opened != s.folder.Dir {
		t.Errorf("the tab %q was given %q", h.Tab, h.Opened)
	}
	s.panel.OnTapped(picture.Spot{Row: 1}, true)
	h.Until("trained further", func() bool { return h.Session().Run().Epoch() > 100 })
	if r := h.Session().Run(); r.Settings.Hidden.Rows != 4 || r.Settings.Batch != 10 || h.Tab != host.TrainTab {
		t.Errorf("the run has %+v", r.Settings)
	}
}
