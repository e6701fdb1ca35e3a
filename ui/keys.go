package ui

import (
	"cmp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/teach/lesson"
)

// A hotkey binds some plain keys. The sheet of shortcuts is made from these and from the menus.
type hotkey struct {
	keys []fyne.KeyName
	help string
	do   func(nth int) // is told which of the keys it was
}

func onKey(key fyne.KeyName, help string, do func()) hotkey {
	return hotkey{[]fyne.KeyName{key}, help, func(int) { do() }}
}

// hotkeys lists the plain keys that work on every tab.
func (w *window) hotkeys() []hotkey {
	return []hotkey{
		onKey(fyne.KeySpace, "Play or pause", w.unlessHidden(lesson.Training, w.playOrPause)),
		onKey(fyne.KeyPeriod, "Single step", w.unlessHidden(lesson.Training, w.try(w.session.Step))),
		{[]fyne.KeyName{fyne.KeyLeft, fyne.KeyRight}, "Go back or on along the timeline", func(nth int) { w.report(w.session.Skip(2*nth - 1)) }},
		{[]fyne.KeyName{fyne.KeyDown, fyne.KeyUp}, "Halve or double the rate", w.scaleRate},
		{[]fyne.KeyName{fyne.KeyMinus, fyne.KeyEqual}, "Shrink or grow the hidden layer", w.stepHidden},
		{[]fyne.KeyName{fyne.Key1, fyne.Key2, fyne.Key3, fyne.Key4, fyne.Key5, fyne.Key6}, "One panel, or all", w.togglePanel},
		{[]fyne.KeyName{fyne.KeyPageUp, fyne.KeyPageDown}, "A lesson's previous or next step", func(nth int) { w.lessons.turn(2*nth - 1) }},
		onKey(fyne.KeyF5, "Presenter mode", w.presenter.toggle),
		onKey(fyne.KeyK, "All the knobs, when presenting", w.presenter.toggleKnobs),
		onKey(fyne.KeyEscape, "Stop presenting, or show all panels", w.escape),
		onKey(fyne.KeyF1, "This sheet", w.showShortcuts),
	}
}

// typedKey answers the plain keys, while no field has the keyboard.
func (w *window) typedKey(e *fyne.KeyEvent) {
	if overlays := len(w.Canvas().Overlays().List()); overlays > 0 {
		if overlays == 1 && w.sheet != nil {
			w.sheet.typedKey(e)
		} else if e.Name == fyne.KeyEscape {
			w.dialogs.Cancel()
		}
		return
	}
	for _, h := range slices.Concat(w.tabs.current.keys, w.hotkeys()) {
		if nth := slices.Index(h.keys, e.Name); nth >= 0 {
			h.do(nth)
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

func (w *window) togglePanel(index int) {
	if panels := w.tabs.current.panels; panels != nil {
		panels.ToggleNth(index)
	}
}

func (w *window) escape() {
	if w.Canvas().Unfocus(); w.presenter.on {
		w.presenter.toggle()
	} else {
		w.togglePanel(-1)
	}
}

// turnKnob sets a knob from the keyboard, unless a lesson has hidden it.
func (w *window) turnKnob(name, value string) {
	w.unlessHidden(name, func() { w.sidebar.knobs[name].set(value) })()
}

func (w *window) scaleRate(up int) {
	rate := w.session.Run().Settings.Rate * []float64{0.5, 2}[up]
	w.turnKnob("lr", strconv.FormatFloat(rate, 'g', 3, 64))
}

func (w *window) stepHidden(up int) {
	hidden := w.session.Run().Settings.Hidden
	w.turnKnob("hidden", resized(hidden, max(1, hidden.Rows+2*up-1), true, true).String())
}

// A keyGroup is a part of the sheet of shortcuts. Each row is some keys, and what they do.
type keyGroup struct {
	title string
	rows  [][2]string
}

var keyLabels = strings.NewReplacer("Prior", "PgUp", "Next", "PgDn", "Escape", "Esc", "Up", "↑", "Down", "↓", "Left", "←", "Right", "→", "1 2 3 4 5 6", "1 to 6")

func describeKeys(title string, keys []hotkey) keyGroup {
	g := keyGroup{title: title}
	for _, h := range keys {
		var names []string
		for _, key := range h.keys {
			names = append(names, string(key))
		}
		g.rows = append(g.rows, [2]string{keyLabels.Replace(strings.Join(names, " ")), h.help})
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
	try := &tryTab{w: w, trial: &w.trial}
	groups := []keyGroup{anywhere, describeKeys("On "+tryTitle, try.hotkeys())}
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
		if t.Colour, t.Bold = colour, bold; w.presenter.on { // whose ordinary type is too large for a whole sheet
			t.SizeName = theme.SizeNameCaptionText
		}
		return t
	}
	columns := []*fyne.Container{column(12), column(12), column(12)}
	for _, g := range w.shortcuts() {
		keys, meanings := column(3), column(3)
		for _, row := range g.rows {
			keys.Add(text(row[0], theme.ColorNamePrimary, false))
			meanings.Add(text(row[1], theme.ColorNameForeground, false))
		}
		shortest := slices.MinFunc(columns, func(a, b *fyne.Container) int { return cmp.Compare(a.MinSize().Height, b.MinSize().Height) })
		shortest.Add(column(4, text(g.title, theme.ColorNameForeground, true), container.NewHBox(keys, control.Pad(6, 0, meanings))))
	}
	all := container.New(layout.NewCustomPaddedHBoxLayout(20), columns[0], columns[1], columns[2])
	s := newSheet(w, "Keyboard shortcuts", "Close", container.NewScroll(container.NewCenter(all)), nil)
	s.show()
	frame := fyne.NewSize(4*theme.TextSize(), 9*theme.TextSize())
	s.dialog.Resize(all.MinSize().Add(frame).Min(w.Canvas().Size()))
}
