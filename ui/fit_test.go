package ui

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"kronoscope/model"
	"kronoscope/model/runtest"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/lesson"
)

// leastContent is what the least window leaves under its menus.
var leastContent = fyne.NewSize(leastWidth, leastHeight-menuBarHeight)

// misfits lists the controls and pictures under o that stick out of the room, or
// of a card, or have less than they need. What scrolls may be of any size.
func misfits(o fyne.CanvasObject, at fyne.Position, room fyne.Size) (found []string) {
	const slack = 9 // a slider's track runs to the edge of its place
	if !o.Visible() {
		return nil
	}
	at, size := at.Add(o.Position()), o.Size()
	var children []fyne.CanvasObject
	switch o := o.(type) {
	case *fyne.Container:
		children = o.Objects
	case *control.Card:
		children = test.WidgetRenderer(o).Objects()
		for _, child := range children {
			found = append(found, misfits(child, fyne.Position{}, size)...)
		}
	case *container.Scroll, fyne.Tappable, fyne.Focusable, *control.Text:
		outside := min(at.X, at.Y) < -slack || at.X+size.Width > room.Width+slack || at.Y+size.Height > room.Height+slack
		if least := o.MinSize(); outside || size.Width < least.Width-slack || size.Height < least.Height-slack {
			return []string{fmt.Sprintf("a %T that needs %v has %v at %v, in %v", o, least, size, at, room)}
		}
	case *widget.Label: // Fyne gives a dialog's title no size
	case fyne.Widget:
		children = test.WidgetRenderer(o).Objects()
	}
	for _, child := range children {
		found = append(found, misfits(child, at, room)...)
	}
	return found
}

func checkFit(t *testing.T, w *window, what string) {
	t.Helper()
	for range 2 {
		w.tick(w.kit.Now.Add(time.Second))
		w.Content().Refresh()
	}
	found := misfits(w.Content(), fyne.Position{}, leastContent)
	if popUp, ok := w.Canvas().Overlays().Top().(*widget.PopUp); ok {
		found = misfits(popUp.Content, fyne.Position{}, leastContent)
	}
	if size := w.Canvas().Size(); size != leastContent || w.Content().MinSize().Max(size) != size {
		t.Errorf("%s: the window is %v, and needs %v", what, size, w.Content().MinSize())
	}
	if found != nil {
		t.Errorf("%s does not fit the least window: %s", what, strings.Join(found[:min(len(found), 3)], "; "))
	}
}

func leastWindow(t *testing.T, choices ...string) *window {
	t.Helper()
	d := runtest.Bars(t, true)
	w := openWith(t, Options{Run: runtest.Trained(t, d, choices...), Data: d}, t.TempDir())
	w.Resize(leastContent)
	return w
}

// closeDialogs checks the dialogs that are open, and closes them.
func closeDialogs(t *testing.T, w *window, what string) {
	t.Helper()
	for range w.Canvas().Overlays().List() {
		checkFit(t, w, what)
		w.typedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
	}
	if w.kit.Covered() {
		t.Fatalf("Esc does not close %s", what)
	}
}

func TestEveryTabAndItsDialogsFitTheLeastWindow(t *testing.T) {
	w := leastWindow(t)
	for _, place := range Tabs() {
		w.tabs.showPlace(place)
		until(t, w, "turned to "+place, func() bool { return w.session.Upscaling() == (place == "upscale") })
		w.session.Pause()
		w.notices.failure.Hide()
		checkFit(t, w, place)
		w.report(errors.New("a banner takes a line"))
		checkFit(t, w, place+", under a banner")
		if panels := w.tabs.current.Panels; panels != nil {
			panels.All()[0].OnExport()
			closeDialogs(t, w, "the export dialog of "+place)
		}
	}
}

func TestEveryDialogOfTheMenusFitsTheLeastWindow(t *testing.T) {
	w := leastWindow(t)
	w.kit.Files.Folder = t.TempDir()
	for _, menu := range w.mainMenu().Items {
		for _, item := range menu.Items {
			if strings.HasSuffix(item.Label, "…") || menu.Label == "Help" {
				item.Action()
				closeDialogs(t, w, item.Label)
			}
		}
	}
}

func TestTheSidebarFoldsForALessonAndComesBack(t *testing.T) {
	w := leastWindow(t)
	l, err := lesson.Parse("a.txt", []byte("Kronoscope lesson, format 1\n@data fashion-sample train-per-class=5\n## a\nWords."), nil)
	if err != nil {
		t.Fatal(err)
	}
	w.lessons.Begin(l)
	until(t, w, "begun", w.lessons.Begun)
	checkFit(t, w, "a lesson")
	folded := !w.sidebar.place.Visible()
	pressKeys(w, fyne.KeyK)
	if !folded || !w.sidebar.place.Visible() {
		t.Errorf("the sidebar was folded: %v; after K it shows: %v", folded, w.sidebar.place.Visible())
	}
	pressKeys(w, fyne.KeyK, fyne.KeyF5)
	checkFit(t, w, "presenter mode")
}

func TestTheFirstWindowLeavesRoomOnEveryScreen(t *testing.T) {
	const titleAndTaskBars = 80
	// Fyne rounds a scale to tenths: 125% is 1.3, and 175% is 1.8.
	for _, screen := range []fyne.Size{
		{Width: 1366 / 1.3, Height: 768 / 1.3},
		{Width: 1280, Height: 720},
		{Width: 1920 / 1.8, Height: 600},
		{Width: 1024, Height: 768},
	} {
		usual := loadPreferences("")
		size := sizeOnScreen(fyne.NewSize(float32(usual.Width), float32(usual.Height)), screen, true)
		if size.Width > screen.Width || size.Height > screen.Height-titleAndTaskBars {
			t.Errorf("on %v the first window is %v", screen, size)
		}
		if kept := sizeOnScreen(screen, screen, false); kept != screen {
			t.Errorf("a window that the user made %v opens as %v", screen, kept)
		}
	}
}

func TestEveryModelsKnobsFitTheSidebar(t *testing.T) {
	for _, kind := range model.Kinds() {
		w := leastWindow(t, "model="+string(kind), "epochs=1")
		w.sidebar.more.Show()
		checkFit(t, w, string(kind))
	}
}
