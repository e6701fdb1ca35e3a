package control

import (
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"
)

func newWindow(t *testing.T, content fyne.CanvasObject) fyne.Window {
	test.NewTempApp(t).Settings().SetTheme(Theme{})
	w := test.NewTempWindow(t, content)
	w.Resize(fyne.NewSize(800, 600))
	return w
}

func TestTrackGivesRoundValues(t *testing.T) {
	for _, c := range []struct {
		track       Track
		place, want float64
	}{
		{Track{Min: 1e-4, Max: 1, Log: true}, 0.5, 0.01},
		{Track{Min: 1e-4, Max: 1, Log: true}, 0.67, 0.048},
		{Track{Max: 0.99}, 0.91, 0.9},
		{Track{Min: 1, Max: 1024, Log: true, Whole: true}, 0.7, 128},
	} {
		if got := c.track.value(c.place); got != c.want || math.Abs(c.track.place(got)-c.place) > 0.01 {
			t.Errorf("%+v at %g is %g, which lies at %g; want %g", c.track, c.place, got, c.track.place(got), c.want)
		}
	}
}

func TestDisplayCallsNothing(t *testing.T) {
	s := NewSlider(Track{Max: 1})
	s.OnMoved = func(float64) { t.Error("Display was taken for the user") }
	newWindow(t, s)
	s.Display(0.25)
	if s.Value != 25 {
		t.Errorf("the slider is at %g", s.Value)
	}
}

func TestFieldKeepsWhatIsTypedUntilEnterOrEscape(t *testing.T) {
	var committed []string
	f := NewField(func(text string) { committed = append(committed, text) })
	w := newWindow(t, f)
	for _, key := range []fyne.KeyName{fyne.KeyEscape, fyne.KeyReturn} {
		w.Canvas().Focus(f)
		f.TypedRune('7')
		f.Display("0.05")
		f.TypedKey(&fyne.KeyEvent{Name: key})
	}
	if len(committed) != 1 || committed[0] != "7" {
		t.Errorf("committed %q", committed)
	}
}

func TestHelpWaitsForThePointerToRest(t *testing.T) {
	h := NewHelp()
	content := h.On(widget.NewLabel("α"), "the rate").(*fyne.Container)
	newWindow(t, container.NewStack(container.NewCenter(content), h.Layer))
	area := content.Objects[1].(desktop.Hoverable)
	area.MouseIn(&desktop.MouseEvent{})
	h.Tick(h.since)
	if h.card.Visible() {
		t.Error("shown at once")
	}
	h.Tick(h.since.Add(time.Second))
	if !h.card.Visible() || h.label.Text != "the rate" {
		t.Error("not shown after a second")
	}
	area.MouseOut()
	if h.card.Visible() {
		t.Error("shown after the pointer left")
	}
}

func TestAskSaveAsksBeforeReplacing(t *testing.T) {
	w := newWindow(t, widget.NewLabel(""))
	files := Files{Dialogs: &Dialogs{Window: w}, Folder: t.TempDir()}
	var chosen []string
	ask := func() {
		files.AskSave("Save", "run", []string{".npz"}, func(path string) { chosen = append(chosen, path) })
		w.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	}
	want := filepath.Join(files.Folder, "run.npz")
	ask()
	if len(chosen) != 1 || chosen[0] != want {
		t.Fatalf("chose %q", chosen)
	}
	if err := os.WriteFile(want, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	ask()
	if len(chosen) != 1 || w.Canvas().Overlays().Top() == nil {
		t.Errorf("chose %q without asking", chosen)
	}
}
