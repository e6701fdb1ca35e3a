package ui

import (
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/runtest"
	"kronoscope/ui/internal/control"
)

// These tests use the window across a change of run. A panic fails them, even one that the window survives.

func walk(o fyne.CanvasObject, parent fyne.Position, visit func(fyne.CanvasObject, fyne.Position)) {
	if o == nil || !o.Visible() {
		return
	}
	at := parent.Add(o.Position())
	visit(o, at)
	var children []fyne.CanvasObject
	switch o := o.(type) {
	case *fyne.Container:
		children = o.Objects
	case fyne.Widget:
		children = test.WidgetRenderer(o).Objects()
	}
	for _, child := range children {
		walk(child, at, visit)
	}
}

// find gives the first object of a type that shows, and that is wanted.
func find[T fyne.CanvasObject](t *testing.T, root fyne.CanvasObject, wanted func(T) bool) T {
	t.Helper()
	var found []T
	walk(root, fyne.Position{}, func(o fyne.CanvasObject, _ fyne.Position) {
		if o, ok := o.(T); ok && wanted(o) {
			found = append(found, o)
		}
	})
	if found == nil {
		t.Fatalf("there is no such %T", *new(T))
	}
	return found[0]
}

// pickFromOpenList clicks the line that starts so, in the list that is open.
func pickFromOpenList(t *testing.T, w *window, start string) {
	t.Helper()
	list := find(t, w.Canvas().Overlays().Top(), func(*widget.PopUpMenu) bool { return true })
	for _, line := range list.Items {
		found := false
		walk(line, fyne.Position{}, func(o fyne.CanvasObject, _ fyne.Position) {
			text, ok := o.(*canvas.Text)
			found = found || ok && strings.HasPrefix(text.Text, start)
		})
		if found {
			test.Tap(line.(fyne.Tappable))
			return
		}
	}
	t.Fatalf("no line starts with %q", start)
}

func framesFolder(t *testing.T) data.Source {
	t.Helper()
	folder := t.TempDir()
	runtest.Frames(t, folder, 3, 10, 1)
	return data.Source{Data: folder}
}

func awaitRun(t *testing.T, w *window) {
	t.Helper()
	until(t, w, "arrived", func() bool { return !w.session.Preparing() })
}

func TestEachTabCanBeFirstVisitedFromUpscale(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	w.session.SetPace(paces[0])
	w.tabs.show("Upscale")
	awaitRun(t, w)
	for _, name := range Tabs() {
		w.tabs.show(name)
		s := w.session.Subject()
		if s.Run.Data.Kind.Upscales() != (name == "upscale") || s.Parts.Train.Cols != s.Run.Shape().Image.Cols {
			t.Errorf("%s is given the run on %s, and images of %v", name, s.Run.Data.Name, s.Parts.Train.ImageSize())
		}
		w.tick(w.kit.Now)
		w.tabs.show("Upscale")
		w.tick(w.kit.Now)
	}
}

func TestAListOpenedDuringALoadIsAnsweredAfterIt(t *testing.T) {
	first, second := framesFolder(t), framesFolder(t)
	w := openWindow(t, runtest.Bars(t, true), "")
	across := func(picker *control.Picker, load data.Source, start string) {
		w.session.Load(load)
		test.Tap(picker)
		awaitRun(t, w)
		pickFromOpenList(t, w, start)
		awaitRun(t, w)
	}
	across(w.sidebar.pickers.model, first, model.ClassMVRBM.Title()+" ")
	if r := w.session.Run(); r.Settings.Model != model.ClassMVRBM || r.Data.Source.Data != first.Data {
		t.Fatalf("picking a model gave %s on %s", r.Settings.Model, r.Data.Name)
	}
	across(w.sidebar.pickers.data, second, w.session.Run().Data.Name)
	if r := w.session.Run(); r.Data.Source.Data != first.Data || w.sidebar.pickers.data.Selected != r.Data.Name {
		t.Errorf("picking the data from before gave %s, and the picker says %s", r.Data.Name, w.sidebar.pickers.data.Selected)
	}
}

func TestAModelPickedDuringALoadKeepsTheData(t *testing.T) {
	other := framesFolder(t)
	w := openWindow(t, runtest.Bars(t, true), "")
	w.session.Load(other)
	pickModel(w, model.Kinds()[0])
	awaitRun(t, w)
	if r := w.session.Run(); r.Settings.Model != model.Kinds()[0] || r.Data.Source.Data != other.Data {
		t.Errorf("got %s on %s", r.Settings.Model, r.Data.Name)
	}
}

func TestPickingThePresentDataGivesUpALoad(t *testing.T) {
	bars := runtest.Bars(t, true)
	w := openWindow(t, bars, "")
	w.session.Load(framesFolder(t))
	w.sidebar.pickers.data.SetSelected(bars.Name)
	until(t, w, "idle", func() bool { return w.session.Jobs.Task() == nil })
	if w.session.Data() != bars || w.session.Serial() != 1 {
		t.Errorf("run %d is on %s", w.session.Serial(), w.session.Data().Name)
	}
}

func TestAClassOfTheDataBeforeIsPassedOver(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "", "model=classmvrbm", "generative=0.5")
	w.tabs.show("Generate")
	w.tick(w.kit.Now)
	picker := find(t, w.tabs.current.Content, func(*control.Picker) bool { return true })
	lines := picker.Options
	w.session.Load(framesFolder(t))
	test.Tap(picker)
	awaitRun(t, w)
	pickFromOpenList(t, w, "foot")
	if picker.Selected != lines[0] {
		t.Errorf("the picker says %q", picker.Selected)
	}
}

func TestASearchLeavesARunOnOtherDataAlone(t *testing.T) {
	other := framesFolder(t)
	w := openWindow(t, runtest.Bars(t, true), t.TempDir())
	w.session.Load(other)
	w.tune()
	awaitRun(t, w)
	for w.session.Jobs.Busy() {
		time.Sleep(10 * time.Millisecond)
		w.handle(func() {})
	}
	if w.session.Run().Data.Source.Data != other.Data {
		t.Errorf("the search on bars has replaced the run with one on %s", w.session.Run().Data.Name)
	}
}

func TestAClickMeetsTheWindowAsTheClickBeforeLeftIt(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	w.handle(func() { w.tabs.show("Sweep") })
	// With no sweep on show there is none to resume, but a new tab has yet to say so.
	resume := find(t, w.tabs.current.Content, func(b *control.Button) bool { return b.Text == "Resume" })
	w.handle(func() { test.Tap(resume) })
	if resume.Visible() {
		t.Error("the tab had not been brought up to date")
	}
}
