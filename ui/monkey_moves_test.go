//go:build e2e && linux

package ui

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"kronoscope/ui/internal/control"
)

// A monkey finds what to press by looking through the window, so it needs no word of a new tab or dialog.
type monkey struct {
	*realWindow
	rng       *rand.Rand
	droppable []string

	menuOrder []int // the menu items that it has yet to try, this time round
	moves     []string
	visited   map[string]int // moves, by tab or dialog
	patient   bool           // it does nothing until the window's task has ended
	panicked  bool
	freezes   []freeze
	longest   time.Duration // gap between the window's turns
}

var (
	monkeyKeys = strings.Fields(`space space period Left Right Up Down minus equal plus 1 2 3 4 5 6 Prior Next F1 F5 Escape Escape
		Return Return
		Tab Tab shift+Tab BackSpace Delete Home End ctrl+a b c d e f g h i j k l m n o p q r s t u v w x y z`)
	// None leads out of the working folder.
	monkeyWords = strings.Fields(`0 1 2 3 7 40 -1 0.5 0.01 1e-9 1e99 99999999999 NaN 3x4 1x1 0x0 9999x9999
		0.1,0.2 1..3 2,,x abc % =x none first`)
)

func pick[T any](m *monkey, from []T) T { return from[m.rng.IntN(len(from))] }

// move looks at the window, and acts up to three times. A later act does not wait for the one before to be painted.
func (m *monkey) move() {
	var place, script string
	m.inWindow(func() {
		m.panicked = m.w.recovery.outcome != nil
		m.patient = m.patient && m.w.session.Jobs.Task() != nil
		if !m.panicked && !m.patient {
			place = m.where()
			m.visited[place]++
			script = m.choose()
		}
	})
	if script != "" {
		m.moves = append(m.moves, "in "+place+": "+script)
		m.xdotool("%s", script)
	}
}

// where names the tab or the dialog on top.
func (m *monkey) where() string {
	place := tabName(m.w.tabs.kinds[max(0, slices.Index(m.w.tabs.built, m.w.tabs.current))].Title)
	if top := m.w.Canvas().Overlays().Top(); top != nil {
		place = "a menu"
		walk(top, fyne.Position{}, func(o fyne.CanvasObject, _ fyne.Position) {
			if title, ok := o.(*widget.Label); ok && title.TextStyle.Bold && place == "a menu" {
				place = "“" + title.Text + "”"
			}
		})
	}
	return place
}

// choose returns a script for xdotool, or acts itself where that has no way to.
func (m *monkey) choose() string {
	targets, browsing := m.targets()
	if !browsing && len(targets) > 0 {
		if script, chosen := m.crossRuns(targets); chosen {
			return script
		}
	}
	roll := m.rng.IntN(100)
	switch covered := m.w.kit.Covered(); {
	case browsing || len(targets) == 0: // a file browser leads anywhere on the disk
		m.w.kit.Unfocus() // so that Escape reaches the window
		return "mousemove 700 450 click 5 key Escape"
	case covered && roll < 10:
		return "key Escape"
	case !covered && roll < 2: // upscaling has no place in the tab bar
		return "key ctrl+u"
	case !covered && roll < 14, roll < 12:
		return m.useMenu(targets)
	case !covered && roll < 16:
		path := pick(m, m.droppable)
		m.moves = append(m.moves, "drop "+path)
		m.w.files.openPath(path)
		return ""
	case roll < 35 && !holdsPath(m.w.Canvas().Focused()):
		return "key " + pick(m, monkeyKeys) + " " + m.click(pick(m, targets))
	}
	target := pick(m, targets)
	_, typable := target.object.(interface{ SelectedText() string })
	switch _, draggable := target.object.(fyne.Draggable); {
	case typable && !holdsPath(target.object):
		// The keys go one by one, since xdotool's type would take the rest of the script for text.
		script := m.click(target) + " key ctrl+a"
		for _, r := range pick(m, monkeyWords) {
			script += fmt.Sprintf(" %#x", r)
		}
		return script + pick(m, []string{" Return", " Tab", " " + m.click(pick(m, targets))})
	case typable:
		return ""
	case draggable && roll < 70:
		return fmt.Sprintf("%s mousedown 1 %s %s mouseup 1", m.pointAt(target), m.pointAt(target),
			m.pointAt(pick(m, []place{target, pick(m, targets)})))
	case draggable && roll < 80:
		return m.pointAt(target) + " click " + pick(m, []string{"4", "5"})
	case roll < 42 && !m.w.kit.Covered():
		return m.click(target) + " " + m.click(pick(m, targets)) + " " + m.click(pick(m, targets))
	case roll < 50:
		return m.click(target) + " " + m.click(pick(m, targets))
	}
	return m.click(target)
}

// crossRuns now and then chooses a move that tends to span a change of run, which plain chance seldom does:
// it opens a list, waits for a load with whatever is open, or turns to a tab as if for the first time.
func (m *monkey) crossRuns(targets []place) (script string, chosen bool) {
	loading, covered := m.w.session.Jobs.Task() != nil, m.w.kit.Covered()
	lists := among(targets, func(o fyne.CanvasObject) bool {
		_, list := o.(*control.Picker)
		return list
	})
	tabs := among(targets, func(o fyne.CanvasObject) bool {
		chip, _ := o.(*control.Chip)
		return slices.Contains(m.w.tabs.chips, chip)
	})
	switch roll := m.rng.IntN(100); {
	case loading && (covered && roll < 60 || roll < 15):
		m.moves, m.patient = append(m.moves, "wait for "+m.w.session.Jobs.Task().Status()), true
		return "", true
	case lists != nil && (loading && roll < 50 || roll < 6):
		return m.click(pick(m, lists)), true
	case tabs != nil && roll >= 82:
		m.forgetTabs()
		return m.click(pick(m, tabs)), true
	}
	return "", false
}

// forgetTabs has the window make some of its hidden tabs again, since a tab has only one first visit otherwise.
func (m *monkey) forgetTabs() {
	tabs := m.w.tabs
	for i, built := range tabs.built {
		// a sweep would outlive its tab
		inUse := built == tabs.current || tabs.kinds[i].Title == "Explore" && m.w.session.Jobs.Busy()
		if m.rng.IntN(2) == 0 && !inUse {
			tabs.built[i] = nil
		}
	}
}

func among(targets []place, wanted func(fyne.CanvasObject) bool) (found []place) {
	for _, p := range targets {
		if wanted(p.object) {
			found = append(found, p)
		}
	}
	return found
}

// useMenu takes the main menu's items in a shuffled order, so that each gets its turn.
func (m *monkey) useMenu(targets []place) string {
	var items []*fyne.MenuItem
	var gather func(*fyne.Menu)
	gather = func(menu *fyne.Menu) {
		for _, item := range menu.Items {
			if item.ChildMenu != nil {
				gather(item.ChildMenu)
			} else if item.Action != nil && !item.IsQuit && !item.Disabled && item.Label != "Full screen" { // that needs a window manager
				items = append(items, item)
			}
		}
	}
	for _, menu := range m.w.MainMenu().Items {
		gather(menu)
	}
	if len(m.menuOrder) == 0 {
		m.menuOrder = m.rng.Perm(len(items))
	}
	item := items[m.menuOrder[0]%len(items)]
	m.menuOrder = m.menuOrder[1:]
	if s, ok := item.Shortcut.(fyne.KeyboardShortcut); ok && len(s.Key()) == 1 {
		return fmt.Sprintf("key ctrl+%s %s", strings.ToLower(string(s.Key())), m.click(pick(m, targets)))
	}
	if !m.w.kit.Covered() {
		m.moves = append(m.moves, "menu "+item.Label)
		item.Action()
	}
	return ""
}

// holdsPath tells a field in which typing could name any folder on the disk.
func holdsPath(o any) (holds bool) {
	field, ok := o.(fyne.CanvasObject)
	if !ok {
		return false
	}
	walk(field, fyne.Position{}, func(o fyne.CanvasObject, _ fyne.Position) {
		if text, ok := o.(*widget.RichText); ok && strings.HasPrefix(text.String(), "/") {
			holds = true
		}
	})
	return holds
}

// A place is something that answers to the pointer, and where it lies.
type place struct {
	object fyne.CanvasObject
	at     fyne.Position
}

// targets lists what can be pressed in the topmost layer, and tells whether that is a file browser.
func (m *monkey) targets() (all []place, browsing bool) {
	root, origin := m.w.Canvas().Overlays().Top(), fyne.Position{}
	if root == nil {
		root = m.w.Content()
	}
	walk(root, origin, func(o fyne.CanvasObject, at fyne.Position) {
		switch o.(type) {
		case *widget.GridWrap:
			browsing = true
		case *widget.Hyperlink, *widget.PopUp:
		case fyne.Tappable, fyne.Draggable:
			if at.Y >= 0 && at.Y < screenHeight && o.Size().Width > 0 {
				all = append(all, place{o, at})
			}
		}
	})
	return all, browsing
}

// pointAt keeps below the menu bar, where a stray click could choose Quit.
func (m *monkey) pointAt(p place) string {
	size := p.object.Size()
	x, y := p.at.X+m.rng.Float32()*size.Width, p.at.Y+m.rng.Float32()*size.Height
	return fmt.Sprintf("mousemove %d %d", min(max(int(x), 0), screenWidth-1), min(max(int(y), menuHeight+10), screenHeight-1))
}

func (m *monkey) click(p place) string { return m.pointAt(p) + " mousedown 1 mouseup 1" }
