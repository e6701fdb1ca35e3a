package ui

import (
	"fmt"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"

	"kronoscope/model/runtest"
	"kronoscope/ui/internal/control"
)

// colours lists those of the text and the rectangles on show, each once.
func colours(o fyne.CanvasObject) (all []string) {
	if o == nil || !o.Visible() {
		return nil
	}
	var children []fyne.CanvasObject
	switch o := o.(type) {
	case *canvas.Text:
		if o.Text != "" {
			all = append(all, fmt.Sprint("text ", o.Color))
		}
	case *canvas.Rectangle:
		all = append(all, fmt.Sprint("rectangle ", o.FillColor))
	case *fyne.Container:
		children = o.Objects
	case fyne.Widget:
		children = test.WidgetRenderer(o).Objects()
	}
	for _, child := range children {
		all = append(all, colours(child)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func TestANewThemeReachesEveryTab(t *testing.T) {
	d := runtest.Bars(t, true)
	run, tabs := runtest.Trained(t, d, "model=classmvrbm"), Tabs()[:len(Tabs())-1] // the last trains a run of its own
	visit := func(w *window) (seen [][]string) {
		for _, name := range tabs {
			w.tabs.show(name)
			until(t, w, "settled", func() bool { return !w.session.Jobs.Busy() })
			seen = append(seen, colours(w.Content()))
		}
		return seen
	}
	dark := slices.Concat(visit(openWith(t, Options{Run: run, Data: d, Theme: themeDark}, ""))...)
	w := openWith(t, Options{Run: run, Data: d, Theme: themeLight}, "")
	visit(w)
	w.switchTheme()
	for i, seen := range visit(w) {
		for _, colour := range seen {
			if !slices.Contains(dark, colour) {
				t.Errorf("%s keeps a %s, which a window that began dark has nowhere", tabs[i], colour)
			}
		}
	}
}

func TestAFlatWindowStaysFlat(t *testing.T) {
	d := runtest.Bars(t, true)
	w := openWith(t, Options{Run: runtest.Untrained(t, d), Data: d, Theme: themeLight}, "")
	setTheme(w.app, w.Window, control.Theme{Flat: true})
	for _, change := range []func(){w.switchTheme, w.presenter.toggle, w.presenter.toggle, w.switchTheme} {
		change()
		if ground, card := theme.Color(theme.ColorNameBackground), theme.Color(control.ColourCard); ground != card {
			t.Fatalf("the window is %v, but its pictures lie on %v", ground, card)
		}
	}
}
