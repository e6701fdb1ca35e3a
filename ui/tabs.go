package ui

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"kronoscope/ui/internal/control"
)

// tabKinds lists the tabs, in order.
var tabKinds = []tabKind{
	{"Train", "Watch the model learn.", newTrainTab},
	{"Inspect", "Look inside the model.", newInspectTab},
	{"Compare", "Set the runs that were kept beside each other.", newCompareTab},
	{"Sweep", "Train every combination of some settings, and see which does best.", newSweepTab},
	{tryTitle, "Draw an image or pick one, and follow it through the model.", newTryTab},
	{upscaleTitle, "Watch a multimodal model learn to sharpen a photograph. It has a run of its own, and the other run waits.", newUpscaleTab},
}

type tabKind struct {
	title, help string
	build       func(*window) tab // called when the tab is first shown
}

// A tab is one page of the window.
type tab struct {
	content fyne.CanvasObject
	// update is called every frame while the tab is shown.
	update func()
	// panels, if the tab has any, lets the keyboard fill the window with one.
	panels *control.Panels
	// turnPage, if the tab has pages, shows one.
	turnPage func(index int)
	// keys work only while the tab is shown.
	keys []hotkey
}

// Tabs lists the names of the window's tabs.
func Tabs() []string {
	var names []string
	for _, k := range tabKinds {
		names = append(names, tabName(k.title))
	}
	return names
}

// tabName is a title as the command line spells it: "Try it" is "try-it".
func tabName(title string) string { return strings.ReplaceAll(strings.ToLower(title), " ", "-") }

func findTab(name string) (int, error) {
	for i, known := range Tabs() {
		if name == "" || tabName(name) == known {
			return i, nil
		}
	}
	return 0, fmt.Errorf("tab must be one of %s, not %q", strings.Join(Tabs(), ", "), name)
}

// tabSet shows one tab at a time.
type tabSet struct {
	w            *window
	kinds        []tabKind // tabKinds itself would be an initialisation cycle, since tabs turn to each other
	bar, content *fyne.Container
	chips        []*control.Chip
	built        []*tab
	current      *tab
	awaited      int // the tab that was chosen before there was a run for it
}

func newTabSet(w *window) *tabSet {
	t := &tabSet{w: w, kinds: tabKinds, bar: container.NewHBox(), content: container.NewStack(), built: make([]*tab, len(tabKinds))}
	for i, k := range tabKinds {
		t.chips = append(t.chips, control.NewChip(k.title, theme.SizeNameText, func() { t.choose(i) }))
		t.bar.Add(w.help.On(t.chips[i], k.help))
	}
	return t
}

// show turns to the tab with that title.
func (t *tabSet) show(title string) {
	if i := slices.IndexFunc(t.kinds, func(k tabKind) bool { return tabName(k.title) == tabName(title) }); i >= 0 {
		t.choose(i)
	}
}

func (t *tabSet) turnTo(index int) {
	if t.built[index] == nil {
		t.built[index] = new(t.kinds[index].build(t.w))
		t.content.Add(t.built[index].content) // it stays, hidden, so that a new theme reaches it
	}
	t.current = t.built[index]
	for _, content := range t.content.Objects {
		control.SetVisible(content, content == t.current.content)
	}
	for i, chip := range t.chips {
		chip.SetOn(i == index)
	}
	t.content.Refresh()
}

func (t *tabSet) update() {
	t.followRun()
	t.current.update()
}
