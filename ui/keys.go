package ui

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/lesson"
	"kronoscope/ui/internal/tab"
)

// hotkeys lists the plain keys that work on every tab.
func (w *window) hotkeys() []tab.Hotkey {
	return []tab.Hotkey{
		tab.OnKey(fyne.KeySpace, "Play or pause", w.unlessHidden(lesson.Training, w.playOrPause)),
		tab.OnKey(fyne.KeyPeriod, "Single step", w.unlessHidden(lesson.Training, w.try(w.session.Step))),
		{Keys: []fyne.KeyName{fyne.KeyLeft, fyne.KeyRight}, Help: "Go back or on along the timeline", Do: func(nth int) {
			w.report(w.session.Skip(2*nth - 1))
		}},
		{Keys: []fyne.KeyName{fyne.KeyDown, fyne.KeyUp}, Help: "Halve or double the rate", Do: w.sidebar.scaleRate},
		{Keys: []fyne.KeyName{fyne.KeyMinus, fyne.KeyEqual}, Help: "Shrink or grow the hidden layer", Do: w.sidebar.stepHidden},
		{
			Keys: []fyne.KeyName{fyne.Key1, fyne.Key2, fyne.Key3, fyne.Key4, fyne.Key5, fyne.Key6}, Help: "One panel, or all",
			Do: w.tabs.togglePanel,
		},
		{Keys: []fyne.KeyName{fyne.KeyPageUp, fyne.KeyPageDown}, Help: "A lesson's previous or next step, or else page", Do: func(nth int) {
			if w.lessons.Content.Visible() {
				w.lessons.Turn(2*nth - 1)
			} else {
				w.tabs.turnPage(2*nth - 1)
			}
		}},
		tab.OnKey(fyne.KeyF5, "Presenter mode", w.presenter.toggle),
		tab.OnKey(fyne.KeyK, "Show or fold the sidebar", w.sidebar.toggle),
		tab.OnKey(fyne.KeyEscape, "Stop presenting, or show all panels", w.escape),
		tab.OnKey(fyne.KeyF1, "This sheet", w.showShortcuts),
		tab.OnKey(fyne.KeyF2, "The glossary", w.showGlossary),
	}
}

// typedKey answers the plain keys, while no field has the keyboard.
func (w *window) typedKey(e *fyne.KeyEvent) {
	w.kit.Help.Dismiss()
	if w.kit.Covered() {
		w.kit.TypedKey(e)
	} else if !goesByCharacter(e.Name) {
		w.press(e.Name)
	}
}

// typedRune answers punctuation and digits. Other layouts have them on other keys, and often
// behind Shift or AltGr, so they go by the character that is typed and not by the key.
func (w *window) typedRune(r rune) {
	if r == '+' {
		r = '=' // the opposite of −, which shares a key with + on a US keyboard
	}
	if key := fyne.KeyName(r); goesByCharacter(key) && !w.kit.Covered() {
		w.press(key)
	}
}

func goesByCharacter(key fyne.KeyName) bool {
	return len(key) == 1 && key != " " && !unicode.IsLetter(rune(key[0]))
}

func (w *window) press(key fyne.KeyName) {
	for _, h := range slices.Concat(w.tabs.current.Keys, w.hotkeys()) {
		if nth := slices.Index(h.Keys, key); nth >= 0 {
			h.Do(nth)
			return
		}
	}
}

func (w *window) unlessHidden(name string, do func()) func() {
	return func() {
		if !w.lessons.Hides(name) {
			do()
		}
	}
}

func (w *window) escape() {
	w.Canvas().Unfocus()
	if w.presenter.on {
		w.presenter.toggle()
	} else {
		w.tabs.showAllPanels()
	}
}

// A keyGroup is a part of the list of shortcuts. Each row is some keys, and what they do.
type keyGroup struct {
	title string
	rows  [][2]string
}

var keyLabels = strings.NewReplacer("Prior", "PgUp", "Next", "PgDn", "Escape", "Esc", "Return", "Enter", "BackSpace", "⌫", "Up", "↑",
	"Down", "↓", "Left", "←", "Right", "→", "1 2 3 4 5 6", "1 to 6")

func describeKeys(title string, keys []tab.Hotkey) keyGroup {
	g := keyGroup{title: title}
	for _, h := range keys {
		var names []string
		for _, key := range h.Keys {
			names = append(names, string(key))
		}
		g.rows = append(g.rows, [2]string{keyLabels.Replace(strings.Join(names, " ")), h.Help})
	}
	return g
}

// shortcuts describes every binding.
func (w *window) shortcuts() []keyGroup {
	anywhere, modifier := describeKeys("On every tab", w.hotkeys()), "Ctrl+"
	// These two are Fyne's own.
	anywhere.rows = append(anywhere.rows, [2]string{"Tab", "Next control; arrows move a slider"})
	if runtime.GOOS == "darwin" {
		modifier = "⌘"
	} else {
		anywhere.rows = append(anywhere.rows, [2]string{"Alt", "Open the menus"})
	}
	groups := []keyGroup{anywhere}
	for _, k := range w.tabs.kinds {
		for _, page := range append([]tab.Kind{k}, k.Pages...) {
			if page.Keys != nil {
				groups = append(groups, describeKeys("On "+page.Title, page.Keys))
			}
		}
	}
	for _, menu := range w.mainMenu().Items {
		g := keyGroup{title: menu.Label + " menu"}
		for _, entry := range menu.Items {
			if s, ok := entry.Shortcut.(fyne.KeyboardShortcut); ok {
				g.rows = append(g.rows, [2]string{modifier + keyLabels.Replace(string(s.Key())), strings.TrimSuffix(entry.Label, "…")})
			}
		}
		if g.rows != nil {
			groups = append(groups, g)
		}
	}
	return groups
}

func (w *window) showShortcuts() {
	text := func(words string, colour fyne.ThemeColorName, bold bool) fyne.CanvasObject {
		t := control.NewText(words)
		t.Colour, t.Bold = colour, bold
		if w.presenter.on { // whose ordinary type is too large for a whole list
			t.SizeName = theme.SizeNameCaptionText
		}
		return t
	}
	var groups []fyne.CanvasObject
	for _, g := range w.shortcuts() {
		keys, meanings := control.Column(3), control.Column(3)
		for _, row := range g.rows {
			keys.Add(text(row[0], theme.ColorNamePrimary, false))
			meanings.Add(text(row[1], theme.ColorNameForeground, false))
		}
		groups = append(groups, control.Column(4, text(g.title, theme.ColorNameForeground, true),
			container.NewHBox(keys, control.Pad(6, 0, meanings))))
	}
	frame, all := fyne.NewSize(4*theme.TextSize(), 9*theme.TextSize()), inColumns(groups, 3)
	for n := 2; n > 0 && all.MinSize().Width+frame.Width > w.Canvas().Size().Width; n-- {
		all = inColumns(groups, n)
	}
	s := w.kit.NewModal("Keyboard shortcuts", "Close", container.NewScroll(container.NewCenter(all)), nil)
	s.Show()
	s.Dialog.Resize(all.MinSize().Add(frame).Min(w.Canvas().Size()))
}

// inColumns deals each group to the shortest of n columns.
func inColumns(groups []fyne.CanvasObject, n int) *fyne.Container {
	all := container.New(layout.NewCustomPaddedHBoxLayout(20))
	for range n {
		all.Add(control.Column(12))
	}
	for _, group := range groups {
		shortest := slices.MinFunc(all.Objects, func(a, b fyne.CanvasObject) int {
			return cmp.Compare(a.MinSize().Height, b.MinSize().Height)
		})
		shortest.(*fyne.Container).Add(group)
	}
	return all
}
