package ui

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/runtest"
	"kronoscope/model/train"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/tab/tabtest"
)

// openWindow opens a window at full pace on a run that has taken no step. Tests drive its frames.
func openWindow(t *testing.T, d *data.Dataset, folder string, choices ...string) *window {
	t.Helper()
	return openWith(t, Options{Run: runtest.Untrained(t, d, choices...), Data: d}, folder)
}

func openWith(t testing.TB, o Options, folder string) *window {
	t.Helper()
	w, err := newWindow(test.NewTempApp(t), o, folder)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = w.finish()
		if w.recovery.outcome != nil {
			t.Error(w.recovery.outcome)
		}
	})
	w.session.SetPace(0)
	return w
}

// until draws frames until something is so.
func until(t *testing.T, w *window, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		w.tick(w.kit.Now.Add(control.TextEvery))
		if done() {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("never %s; the banner says %q", what, w.notices.failure.Label.Text)
		}
	}
}

func trainToEnd(t *testing.T, w *window) {
	t.Helper()
	epochs := w.session.Run().Epoch()
	test.Tap(w.toolbar.play)
	until(t, w, "finished", func() bool { return w.session.Finished() && w.session.Run().Epoch() > epochs && !w.session.Jobs.Busy() })
}

func typeInto(w *window, name, text string) {
	field := w.sidebar.knobs[name].Field
	w.Canvas().Focus(field)
	field.SetText(text)
	field.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
}

func pickModel(w *window, kind model.Kind) {
	picker := w.sidebar.pickers.model
	picker.SetSelectedIndex(slices.IndexFunc(picker.Options, func(line string) bool { return strings.HasPrefix(line, kind.Title()+" ") }))
}

func TestEveryModelFillsEveryPanel(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	for _, kind := range model.Kinds() {
		pickModel(w, kind)
		until(t, w, "started "+string(kind), func() bool { return w.session.Run().Settings.Model == kind })
		w.session.Pause()
		test.Tap(w.toolbar.transport[1])
		until(t, w, "measured", func() bool { return w.session.Run().Step > 0 && !w.session.Frame().Playing && !w.session.Jobs.Busy() })
		if n := messages(w); n != 0 || w.notices.failure.Box.Visible() {
			t.Errorf("%s: %d panels are empty; the banner says %q", kind, n, w.notices.failure.Label.Text)
		}
		if got := w.sidebar.knobs["cd"].Content.Visible(); got != w.session.Run().Shape().Generates() {
			t.Errorf("%s: the knob for CD steps is visible: %v", kind, got)
		}
	}
}

func TestUnlabelledDataTrainsButRefusesAClassifier(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, false), "")
	trainToEnd(t, w)
	if n := messages(w); n != 1 {
		t.Errorf("%d panels are empty; want only the confusion matrix", n)
	}
	pickModel(w, model.ClassMVRBM)
	w.tick(w.kit.Now)
	if said := w.notices.failure.Label.Text; !strings.Contains(said, "labels") ||
		!strings.HasPrefix(w.sidebar.pickers.model.Selected, "MVGRBM") {
		t.Errorf("the banner says %q, and the picker %q", said, w.sidebar.pickers.model.Selected)
	}
}

func TestRaceKnobsChangeAtRandomWhileItTrains(t *testing.T) {
	d := runtest.Bars(t, true)
	w := openWindow(t, d, "", "epochs=100000")
	test.Tap(w.toolbar.play)
	rng := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		name := []string{"lr", "momentum", "hidden", "decay", "batch", "cd", "noise"}[rng.IntN(7)]
		sliders := w.sidebar.knobs[name].Sliders
		slider := sliders[rng.IntN(len(sliders))]
		slider.SetValue(rng.Float64() * slider.Max * 0.6)
		if rng.IntN(8) == 0 || !w.session.Frame().Playing {
			w.typedKey(&fyne.KeyEvent{Name: fyne.KeySpace})
		}
		time.Sleep(time.Millisecond)
		w.tick(w.kit.Now.Add(control.TextEvery))
	}
	w.session.Pause()
	steered := w.session.Latest()()
	if len(steered.Changes) < 30 {
		t.Fatalf("only %d changes reached the run", len(steered.Changes))
	}
	replay, err := train.Replay(d, steered, train.Options{NoCurve: true})
	if err != nil {
		t.Fatal(err)
	}
	defer replay.Close()
	want, _ := steered.Model.Array("U")
	if got, _ := replay.Train(t.Context(), nil).Model.Array("U"); !slices.Equal(got.Values, want.Values) {
		t.Error("a replay of the steered run ends with other weights")
	}
}

func TestTypedValues(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	typeInto(w, "lr", "0,02")
	typeInto(w, "hidden", "3×5")
	typeInto(w, "momentum", "2")
	until(t, w, "changed", func() bool { return len(w.session.Run().Changes) == 2 })
	if s := w.session.Run().Settings; s.Rate != 0.02 || s.Hidden != (data.Size{Rows: 3, Cols: 5}) {
		t.Errorf("settings are %+v", s)
	}
	if said, shown := w.notices.failure.Label.Text, w.sidebar.knobs["momentum"].Field.Text; !strings.Contains(said, "0.999") ||
		shown != "0.9" {
		t.Errorf("after a bad momentum the banner says %q and the field %q", said, shown)
	}
}

func TestOneClickMendsADivergence(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "", "preset=paper", "variances=fixed", "lr=1000", "epochs=20")
	test.Tap(w.toolbar.play)
	banner := w.notices.diverged
	until(t, w, "diverged", banner.Box.Visible)
	curves := w.tabs.current.Panels.All()[3]
	until(t, w, "shown the damage", func() bool { return strings.HasSuffix(curves.Title.String(), "ruined") })
	errors := curves.Picture().(picture.Titled).Picture.(picture.Chart).Series[1].Y
	if good := w.session.Run().Curve; errors[len(errors)-1] <= good[len(good)-1].Test {
		t.Errorf("the curve %v has no spike", errors)
	}
	test.Tap(banner.Button)
	until(t, w, "finished", w.session.Finished)
	until(t, w, "mended", func() bool { return !strings.HasSuffix(curves.Title.String(), "ruined") })
	if rate := w.session.Run().Settings.Rate; rate >= 1000 || banner.Box.Visible() {
		t.Errorf("the rate is %g, and the banner says %q", rate, banner.Label.Text)
	}
}

func TestPlayTrainsAFinishedRunFurther(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "", "epochs=3")
	trainToEnd(t, w)
	trainToEnd(t, w)
	if got := w.toolbar.epoch.String(); got != "6.00 / 6" {
		t.Errorf("the toolbar says epoch %q", got)
	}
}

func TestClickingACellShowsItsImages(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	trainToEnd(t, w)
	panel := w.tabs.current.Panels.All()[2]
	test.TapAt(panel.View, fyne.NewPos(panel.Size().Width/2, panel.Size().Height*0.4))
	w.tick(w.kit.Now.Add(time.Second))
	if !strings.Contains(panel.Title.String(), "taken for") {
		t.Errorf("the panel is %q", panel.Title)
	}
	test.Tap(panel.View)
	w.tick(w.kit.Now.Add(time.Second))
	if panel.Title.String() != "Confusion" {
		t.Errorf("after another click the panel is %q", panel.Title)
	}
}

func TestEveryPanelExports(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	w.kit.Files.Folder = t.TempDir()
	trainToEnd(t, w)
	for i, p := range w.tabs.current.Panels.All() {
		p.OnExport()
		test.Tap(w.kit.Modal.Confirm)
		test.Type(w.Canvas().Focused(), []string{"a.svg", "b.svg", "c.csv", "d"}[i]) // the last is a PNG
		w.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	}
	until(t, w, "written", func() bool { return !w.session.Jobs.Busy() })
	if files, _ := filepath.Glob(filepath.Join(w.kit.Files.Folder, "*")); len(files) != 4 || filepath.Base(files[3]) != "d.png" {
		t.Errorf("wrote %q", files)
	}
}

func TestTheLastRunIsOfferedAtTheNextStart(t *testing.T) {
	d, folder := runtest.Bars(t, true), t.TempDir()
	first := openWindow(t, d, folder)
	trainToEnd(t, first)
	first.switchTheme()
	if err := first.finish(); err != nil {
		t.Fatal(err)
	}
	second := openWindow(t, d, folder)
	second.files.offerLastRun()
	test.Tap(second.notices.news.Button)
	until(t, second, "reopened", func() bool { return second.session.Run().Step == first.session.Run().Step })
	if second.prefs.Theme == "" || second.prefs.Theme != first.prefs.Theme {
		t.Errorf("the theme %q came back as %q", first.prefs.Theme, second.prefs.Theme)
	}
}

func TestADamagedFileLeavesTheRunAlone(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	path := filepath.Join(t.TempDir(), "run.npz")
	if err := w.session.Run().Save(path); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(path, 500); err != nil {
		t.Fatal(err)
	}
	w.files.openPath(path)
	until(t, w, "refused", w.notices.failure.Box.Visible)
	if said := w.notices.failure.Label.Text; w.session.Serial() != 1 || !strings.Contains(said, "run.npz") {
		t.Errorf("run %d; the banner says %q", w.session.Serial(), said)
	}
}

func TestARunWithoutItsDataShowsFiltersAndCurves(t *testing.T) {
	w := openWith(t, Options{Run: runtest.Trained(t, runtest.Bars(t, true)), DataError: os.ErrNotExist}, "")
	if n := messages(w); n != 2 || !w.toolbar.play.Disabled() || !w.notices.failure.Box.Visible() {
		t.Errorf("%d panels are empty; the banner says %q", n, w.notices.failure.Label.Text)
	}
}

func TestPreferencesOfFormat1(t *testing.T) {
	want := preferences{Format: 1, Theme: "dark", Width: 1400, Height: 900, LastRun: "runs/last.npz"}
	want.Recent = []data.Source{{Data: "/faces", Size: data.Size{Rows: 32, Cols: 32}}}
	if got := loadPreferences("testdata"); !reflect.DeepEqual(got, want) {
		t.Errorf("read %+v", got)
	}
}

func TestFyneIsLeftNothingToQueueOnTheWayOut(t *testing.T) {
	app := test.NewTempApp(t)
	lifecycle := app.Lifecycle().(interface {
		SetOnStoppedHookExecuted(func())
		OnStopped() func()
	})
	lifecycle.SetOnStoppedHookExecuted(func() {})
	dropExitHook(app)
	if lifecycle.OnStopped() != nil {
		t.Error("the hook is still there")
	}
}

func messages(w *window) int { return tabtest.EmptyPanels(w.tabs.current) }
