package dialog

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"

	"kronoscope/model/runtest"
	"kronoscope/ui/internal/host/hosttest"
)

func TestReproducingStopsAndGoesOnInALaterWindowRace(t *testing.T) {
	t.Setenv("HOME", t.TempDir()) // so that nothing has been fetched
	t.Setenv("XDG_CACHE_HOME", "")
	folder, out := t.TempDir(), filepath.Join(t.TempDir(), "report")
	var saved ReproducePreferences
	open := func() (*hosttest.Host, *Reproducer) {
		d := runtest.Bars(t, true)
		h, last := hosttest.New(t, runtest.Untrained(t, d), d, folder), saved
		r := NewReproducer(h, &last, func() error {
			saved = last
			return nil
		})
		r.experiments = []string{"epochs"}
		r.Show()
		return h, r
	}
	h, r := open()
	r.out.Entry.SetText(out)
	r.data.Entry.SetText(filepath.Join(folder, "nowhere"))
	test.Tap(r.run)
	h.Until("refused", func() bool { return strings.Contains(r.news.Text, "Cannot read the data folder") })

	frames := t.TempDir()
	runtest.Frames(t, filepath.Join(frames, "ballet"), 8, 201, 1)
	r.data.Entry.SetText(frames)
	r.length.SetSelected(fullLength)
	test.Tap(r.run)
	test.Tap(r.run)
	h.Until("stopped", func() bool { return r.run.Text == "Go on" })
	test.Tap(r.run)
	r.Stop()
	if err := h.Close(); err != nil {
		t.Fatal(err)
	}

	h, r = open()
	if r.run.Text != "Go on" || r.out.Path() != out || r.data.Path() != frames || r.length.Selected != fullLength {
		t.Fatalf("the dialog offers %q with %+v", r.run.Text, saved)
	}
	r.data.Entry.SetText("")
	test.Tap(r.run)
	r.modal.Close()
	if status := r.Status(); !strings.HasPrefix(status, "Reproducing the papers: ") {
		t.Errorf("the status is %q", status)
	}
	h.Until("finished", func() bool { return h.Offered != "" })
	if _, err := os.Stat(filepath.Join(out, "report.md")); err != nil || r.run.Text != "Start" ||
		!strings.Contains(r.news.Text, "kronoscope fetch eth80") {
		t.Errorf("the dialog says %q (%v)", r.news.Text, err)
	}
}
