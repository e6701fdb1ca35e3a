package ui

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"

	"kronoscope/model"
	"kronoscope/model/runtest"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/lesson"
	"kronoscope/ui/internal/picture"
)

// pressKeys types plain keys as the driver does, with a frame after each.
func pressKeys(w *window, keys ...fyne.KeyName) {
	for _, key := range keys {
		if e, focused := (&fyne.KeyEvent{Name: key}), w.Canvas().Focused(); focused != nil {
			focused.TypedKey(e)
		} else {
			w.typedKey(e)
		}
		if len(key) == 1 && w.Canvas().Focused() == nil {
			w.typedRune(rune(key[0]))
		}
		w.tick(w.kit.Now.Add(time.Second))
	}
}

func stageOf(w *window, panel, nth int) picture.LabelledMatrix {
	return w.tabs.current.Panels.All()[panel].Picture().(picture.Titled).Picture.(picture.Grid).Pictures[nth].(picture.LabelledMatrix)
}

func TestTryItFollowsEveryModelAndAnswersEveryKey(t *testing.T) {
	for _, kind := range model.Kinds() {
		d := runtest.Bars(t, true)
		w := openWith(t, Options{Run: runtest.Untrained(t, d, "model="+string(kind)), Data: d, Tab: "try-it"}, "")
		if note := stageOf(w, 0, 0).Note; !strings.HasPrefix(note, "image 1") {
			t.Errorf("%s: the tab opens on %q", kind, note)
		}
		filter := stageOf(w, 1, 0).Values.Data
		trainToEnd(t, w)
		w.tick(w.kit.Now.Add(time.Minute))
		if slices.Equal(filter, stageOf(w, 1, 0).Values.Data) {
			t.Errorf("%s: the filter did not follow the training", kind)
		}
		for _, h := range w.tabs.current.Keys {
			pressKeys(w, h.Keys...)
		}
		if note := stageOf(w, 1, 0).Note; !strings.HasPrefix(note, "held") || messages(w) != 0 {
			t.Errorf("%s: the unit is %q, and %d panels are empty", kind, note, messages(w))
		}
	}
}

func TestDraggingDrawsOnXAndMovesAUnitOfY(t *testing.T) {
	w := openWith(t, Options{Run: runtest.Trained(t, runtest.Bars(t, true)), DataError: os.ErrNotExist, Tab: "try-it"}, "")
	stages := w.tabs.current.Panels.All()[0]
	drag := func(share, up float32) {
		size, gestures := stages.Card.Size(), stages.Card.(*control.Gestures)
		gestures.Dragged(&fyne.DragEvent{
			PointEvent: fyne.PointEvent{Position: fyne.NewPos(size.Width*share, size.Height/2-up)}, Dragged: fyne.NewDelta(0, -up),
		})
		gestures.DragEnd()
		w.tick(w.kit.Now.Add(time.Second))
	}
	drag(1.0/8+0.01, 40)
	if slices.Max(stageOf(w, 0, 0).Values.Data) < 0.5 || stageOf(w, 0, 0).Values.Data[0] != 0 {
		t.Errorf("after a stroke X is %v", stageOf(w, 0, 0).Values.Data)
	}
	before := stageOf(w, 0, 2).Values.Data
	drag(5.0/8, 40)
	if !(stageOf(w, 0, 2).Values.Data[w.taught.TryIt.Unit] > before[w.taught.TryIt.Unit]) {
		t.Errorf("Y went from %v to %v", before, stageOf(w, 0, 2).Values.Data)
	}
}

func TestADroppedLessonSetsTheWindowUpAndPutsItBack(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	w.lessons.Hurry = true
	path := filepath.Join(t.TempDir(), "mine.txt")
	drop := func(steps string) {
		if err := os.WriteFile(path, []byte("Kronoscope lesson, format 1\n"+steps), 0o600); err != nil {
			t.Fatal(err)
		}
		w.files.openPath(path)
	}
	drop("## a\n@tab nowhere")
	if !strings.Contains(w.notices.failure.Label.Text, "mine.txt, line 3") || w.lessons.Lesson() != nil {
		t.Errorf("the banner says %q", w.notices.failure.Label.Text)
	}
	drop("@data fashion-sample train-per-class=5\n## a\nWords.\n@until 2\n@hide lr data\n@panel filters\n@expect epoch > 5\n## " +
		"b\n@show lr\n@try noise")
	over := func() bool { return w.lessons.Begun() && !w.session.Jobs.Busy() && !w.session.Frame().Playing }
	until(t, w, "broke its promise", func() bool { return strings.Contains(w.lessons.Note.Text, "line 8") })
	pressKeys(w, fyne.KeyUp)
	if panels := w.tabs.current.Panels.All(); panels[0].Card.Visible() || !panels[1].Card.Visible() ||
		w.sidebar.knobs["lr"].Content.Visible() ||
		w.lessons.Text.String() != "Words." || len(w.session.Latest()().Changes) != 0 {
		t.Error("the first step should show its words and the filters alone, and keep the rate out of reach")
	}
	pressKeys(w, fyne.KeyPageDown)
	until(t, w, "reached the second step", over)
	if !(w.taught.TryIt.ImageError() > 0) || w.tabs.current.Keys == nil || !w.sidebar.knobs["lr"].Content.Visible() ||
		w.session.Run().Epoch() != 2 {
		t.Error("the second step should try a noisy image at epoch 2, and show the rate")
	}
	test.Tap(w.lessons.Next)
	w.tick(w.kit.Now)
	if w.session.Run().Data.Name != "bars" || w.lessons.Content.Visible() ||
		!w.sidebar.pickers.content.(*fyne.Container).Objects[0].Visible() {
		t.Error("the window is not as it was before the lesson")
	}
}

func TestALessonIsOfferedNoRemedy(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	w.lessons.Hurry = true
	l, err := lesson.Parse("a.txt",
		[]byte("Kronoscope lesson, format 1\n@data fashion-sample train-per-class=20\n## a\n@start preset=paper lr=1\n@until 50"), nil)
	if err != nil {
		t.Fatal(err)
	}
	w.lessons.Begin(l)
	until(t, w, "diverged", w.notices.diverged.Box.Visible)
	w.tick(w.kit.Now.Add(time.Minute))
	if w.notices.diverged.Button.Visible() || w.status.remedy.Visible() {
		t.Error("a button would take the run off the lesson's path")
	}
}

func TestTheHeadlineErrorIsTheCurvesEvenOnceTheRunIsScored(t *testing.T) {
	d := runtest.Bars(t, true)
	r := runtest.Trained(t, d, "model=classmvrbm")
	w := openWith(t, Options{Run: r, Data: d}, "")
	until(t, w, "scored", func() bool { return w.session.Subject().Score != nil })
	w.tick(w.kit.Now.Add(time.Second))
	var wrong float64
	_, err := fmt.Sscanf(w.toolbar.testError.String(), "%f%%", &wrong)
	if want := 100 * r.Curve[len(r.Curve)-1].Test; err != nil || math.Abs(wrong-want) > 0.051 {
		t.Errorf("the error is %s, and the curve ends at %g%%", w.toolbar.testError, want)
	}
}

func TestACopyOfALessonOpens(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	w.kit.Files.Folder = t.TempDir()
	for _, l := range lesson.BuiltIn() {
		w.lessons.Begin(l)
		items := w.lessons.Menu().Items
		items[slices.IndexFunc(items, func(i *fyne.MenuItem) bool { return strings.HasPrefix(i.Label, "Save a copy") })].Action()
		w.lessons.End()
		pressKeys(w, fyne.KeyReturn)
		until(t, w, "saved", func() bool { return !w.session.Jobs.Busy() })
		if again, err := lesson.Open(filepath.Join(w.kit.Files.Folder, l.File), lessonPlaces()); err != nil ||
			len(again.Steps) != len(l.Steps) {
			t.Errorf("%s: %v", l.File, err)
		}
	}
}

func TestPresentingEnlargesTheTypeAndKeepsTheKnobs(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	usual, rate := theme.TextSize(), w.session.Run().Settings.Rate
	pressKeys(w, fyne.KeyF5, fyne.KeyUp, fyne.Key2)
	w.presenter.knobs[1].Slider.SetValue(0)
	if s := w.session.Latest()().Settings; s.Rate != 2*rate || s.Momentum != 0 {
		t.Errorf("the settings are %+v", s)
	}
	if size := w.presenter.content.MinSize(); !w.FullScreen() || theme.TextSize() < 1.3*usual || size.Width > 1280 ||
		w.sidebar.place.Visible() {
		t.Errorf("the type is %g, in a window that needs %v", theme.TextSize(), size)
	}
	w.Canvas().Focus(w.presenter.play)
	pressKeys(w, fyne.KeyEscape)
	if w.FullScreen() || theme.TextSize() != usual || !w.sidebar.place.Visible() {
		t.Error("Esc did not leave")
	}
}

// Two tabs may use one key, since only one of them is ever on show.
func TestNoKeyIsBoundTwice(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	onTab := func(g keyGroup) bool { return strings.HasPrefix(g.title, "On ") && g.title != "On every tab" }
	kinds := slices.Clone(w.tabs.kinds)
	for _, k := range w.tabs.kinds {
		kinds = append(kinds, k.Pages...)
	}
	for _, k := range kinds {
		bound := map[string]string{}
		for _, group := range slices.DeleteFunc(w.shortcuts(), func(g keyGroup) bool { return onTab(g) && g.title != "On "+k.Title }) {
			for _, row := range group.rows {
				for key := range strings.FieldsSeq(row[0]) {
					if other, taken := bound[key]; taken {
						t.Errorf("on %s, %s is both %q and %q", k.Title, key, other, row[1])
					}
					bound[key] = row[1]
				}
			}
		}
		if bound["Space"] == "" || k.Title == "Try it" && bound["N"] == "" || bound["Ctrl+S"]+bound["⌘S"] == "" {
			t.Errorf("the list for %s has only %v", k.Title, bound)
		}
	}
}

func TestEscapeCancelsOneDialogAtATime(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	proceed := func() { t.Error("a cancelled dialog went ahead") }
	w.kit.Files.AskSave("Save", "run", []string{".npz"}, func(string) { proceed() })
	w.kit.Files.AskFolder(func(string) { proceed() })
	w.kit.Dialogs.ConfirmDeletion("a run", "1 B", proceed)
	for left := 2; left >= 0; left-- {
		w.typedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
		if open := len(w.Canvas().Overlays().List()); open != left {
			t.Fatalf("%d dialogs are open, want %d", open, left)
		}
	}
}

func TestHomeworkIsDoneHandedInAndMarkedByDroppingItsFolder(t *testing.T) {
	w, folder := openWindow(t, runtest.Bars(t, true), ""), t.TempDir()
	w.lessons.Hurry, w.kit.Files.Folder = true, folder
	path := filepath.Join(folder, "few.txt")
	text := "Kronoscope lesson, format 3\n@data bars-and-stripes\n## a\n@start preset=features model=rbm hidden=4x4 epochs=2\n@goal weights < 40"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	w.files.openPath(path)
	goal := w.lessons.Goal
	until(t, w, "judged", func() bool { return goal.Parts.Text == "✗ weights 144, needs < 40" })
	typeInto(w, "hidden", "2x2")
	until(t, w, "met", func() bool { return goal.Status.String() == "✓ Goal met" })
	if w.lessons.Note.Visible() {
		t.Errorf("a student who has succeeded is told %q", w.lessons.Note.Text)
	}
	test.Tap(goal.HandIn)
	test.Type(w.Canvas().Focused(), "=A/B")
	pressKeys(w, fyne.KeyReturn, fyne.KeyReturn)
	until(t, w, "saved", func() bool { return !w.session.Jobs.Busy() })
	w.lessons.End()
	w.files.openPath(folder)
	until(t, w, "marked", func() bool { return w.kit.Modal != nil })
	shown := test.RenderObjectToMarkup(w.Canvas().Overlays().Top())
	for _, want := range []string{">=A/B<", ">1 of 1<", "✓ weights 36", "=A_B - few.handin"} {
		if !strings.Contains(shown, want) {
			t.Errorf("the marks lack %q", want)
		}
	}
}

func TestAStepShowsTwoPanelsOrTwoRuns(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	w.lessons.Hurry = true
	l, err := lesson.Parse("a.txt", []byte("Kronoscope lesson, format 3\n@data bars-and-stripes\n"+
		"## a\n@start preset=features model=rbm hidden=2x2\n@until 1\n@name few\n@panel curves, filters\n"+
		"## b\n@again hidden=3x3\n@until 1\n@name more\n@beside samples of few\n{{weights of few}} and {{weights}}"), nil)
	if err != nil {
		t.Fatal(err)
	}
	titles := func() (shown []string) {
		until(t, w, "ended", func() bool {
			over, _ := w.lessons.Outcome()
			return over && !w.session.Jobs.Busy() && messages(w) <= 2
		})
		w.tick(w.kit.Now.Add(time.Minute))
		for _, p := range w.tabs.current.Panels.All() {
			if p.Card.Visible() && p.Card.Size().Width < w.tabs.content.Size().Width/2 {
				shown = append(shown, p.Title.String())
			}
		}
		return shown
	}
	w.lessons.Give(l)
	if got := titles(); len(got) != 2 || !strings.Contains(got[0], "Filter") || !strings.Contains(got[1], "error") {
		t.Errorf("the first step shows %q", got)
	}
	pressKeys(w, fyne.KeyPageDown)
	if got := titles(); !slices.Equal(got, []string{"Samples: few", "Samples: more"}) || messages(w) > 0 ||
		w.lessons.Text.String() != "36 and 81" {
		t.Errorf("the second shows %q, and says %q", got, w.lessons.Text)
	}
	test.Tap(w.lessons.Next)
	w.tick(w.kit.Now)
	if w.tabs.current != w.tabs.built[0] {
		t.Error("the two runs outlasted their lesson")
	}
}

func TestAPageThatNeedsAnotherRunStartsOneWithAClick(t *testing.T) {
	for tab, label := range map[string]string{"understand-small-machine": "Train a small machine", "understand-energy": "Train one that generates"} {
		d := runtest.Bars(t, true)
		w := openWith(t, Options{Run: runtest.Untrained(t, d, "model=classmvrbm"), Data: d, Tab: tab}, "")
		offers := func(b *control.Button) bool { return b.Text == label }
		test.Tap(find(t, w.Content(), offers))
		if err := w.settle(t.Context()); err != nil {
			t.Fatal(err)
		}
		w.tick(w.kit.Now.Add(time.Minute))
		if !w.session.Run().Shape().Generates() {
			t.Errorf("%s: the run still only classifies", tab)
		}
		walk(w.Content(), fyne.Position{}, func(o fyne.CanvasObject, _ fyne.Position) {
			if b, ok := o.(*control.Button); ok && offers(b) {
				t.Errorf("%s: the offer stays", tab)
			}
		})
	}
}
