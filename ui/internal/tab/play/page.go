// Package play has the pages of the Understand tab on which a user touches a small machine. Each has
// a run of its own, apart from the session's, and a bar of controls for it.
package play

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/playground"
	"kronoscope/ui/internal/tab"
)

// Pages are for the window's list, in a lecture's order. Lessons set their state up too.
func Pages(machines *playground.Machines) []tab.Kind {
	kind := func(title, help string, build func(*page) (space func())) tab.Kind {
		return tab.Kind{Title: title, Help: help, New: func(h tab.Host) *tab.Tab {
			p := &page{host: h, machines: machines, left: container.NewHBox(), knobs: container.NewGridWithRows(1), right: container.NewHBox()}
			return p.tab(build(p))
		}}
	}
	return []tab.Kind{
		kind("Memory", "Store patterns, damage one, and watch it come back.", buildMemory),
		kind("By hand", "A machine of a few units: flip them, drag its weights, and see every state.", buildHand),
		kind("Plane", "Points of two values, with the exact density that a machine learns for them.", buildPlane),
	}
}

// A page is a bar of controls over some panels.
type page struct {
	host               tab.Host
	machines           *playground.Machines
	left, knobs, right *fyne.Container // of the bar
	panels             *control.Panels
	keys               []tab.Hotkey
	updates            []func()
}

// eachFrame adds to what brings the page up to date.
func (p *page) eachFrame(update func()) { p.updates = append(p.updates, update) }

func (p *page) tab(space func()) *tab.Tab {
	p.onKeys(func(int) { space() }, fyne.KeySpace)
	// These would steer the session's run, unseen. The page's own come first.
	p.onKeys(func(int) {}, fyne.KeyPeriod, fyne.KeyLeft, fyne.KeyRight, fyne.KeyDown, fyne.KeyUp, fyne.KeyMinus, fyne.KeyEqual, fyne.KeyK)
	own := &tab.OwnRun{Transport: container.NewStack(p.left)}
	own.Bar = container.NewStack(container.NewBorder(nil, nil, own.Transport, p.right, p.knobs))
	return &tab.Tab{
		Content: container.New(control.Above{}, own.Bar, p.panels.Container), Panels: p.panels, OwnRun: own,
		Keys: p.keys,
		Update: func() {
			for _, update := range p.updates {
				update()
			}
		},
	}
}

// A panel keeps its picture whole, title and all, to export it.
type panel struct {
	*control.Panel
	whole picture.Titled
}

func (p *page) newPanel(name, help string) *panel {
	made := &panel{Panel: control.NewPanel(p.host.Kit().Help, help)}
	made.set(picture.Titled{Picture: picture.Message("")})
	made.OnExport = func() { p.host.Exporter().AskPicture(name, made.whole, nil, 0.9) }
	return made
}

func (p *panel) set(t picture.Titled) {
	p.whole = t
	p.SetTitled(t)
}

// onDrag lets a panel answer to drags. Grabbed is told where one begins, and returns what follows the pointer.
func (p *panel) onDrag(grabbed func(at picture.Point) (move func(to picture.Point))) *control.Gestures {
	g := control.AddGestures(p.Panel)
	g.OnGrabbed, g.OnWheel = grabbed, func(picture.Point, float64) {}
	return g
}

// addPlay puts the page's main button on the bar, and returns what a press does.
func (p *page) addPlay(label, help string, playing func() bool, play func() error, pause func()) func() {
	press := func() {
		if playing() {
			pause()
		} else {
			p.host.Report(play())
		}
	}
	button := control.NewButton(label, theme.MediaPlayIcon(), press)
	button.Importance = widget.HighImportance
	p.left.Add(container.NewCenter(control.Wide(6.5, p.host.Kit().Help.On(button, help+" Key: space."))))
	p.eachFrame(func() {
		text, icon := label, theme.MediaPlayIcon()
		if playing() {
			text, icon = "Pause", theme.MediaPauseIcon()
		}
		if text != button.Text {
			button.Text = text
			button.SetIcon(icon)
		}
	})
	return press
}

// addButton adds a chip to a part of the bar, or to a panel's options.
func (p *page) addButton(to *fyne.Container, label, help string, tapped func()) *control.Chip {
	chip := control.NewChip(label, theme.SizeNameCaptionText, tapped)
	to.Add(p.host.Kit().Help.On(chip, help))
	return chip
}

// addSwitch adds one that turns something on and off. That is asked for each time, since a lesson replaces the machine.
func (p *page) addSwitch(to *fyne.Container, label, help string, on func() *bool) {
	chip := p.addButton(to, label, help, func() { *on() = !*on() }).AsSwitch()
	p.eachFrame(func() { chip.SetOn(*on()) })
}

// addChoice adds one of several.
func (p *page) addChoice(to *fyne.Container, label, help string, chosen func() bool, choose func()) {
	chip := p.addButton(to, label, help, choose).AsChoice()
	p.eachFrame(func() { chip.SetOn(chosen()) })
}

// sideColumn lays the first card beside a column of the other two, unless one fills the page.
type sideColumn struct {
	first float32 // its share of the width
	upper float32 // the second's share of the height
}

// MinSize implements [fyne.Layout].
func (sideColumn) MinSize(cards []fyne.CanvasObject) fyne.Size {
	return control.PanelRows{}.MinSize(cards)
}

// Layout implements [fyne.Layout].
func (l sideColumn) Layout(cards []fyne.CanvasObject, size fyne.Size) {
	control.PanelRows{{Height: 1, Widths: []float32{l.first, 1 - l.first, 0}}}.Layout(cards, size)
	if upper, lower := cards[1], cards[2]; upper.Visible() && lower.Visible() {
		width, height := upper.Size().Width, float32(int(l.upper*size.Height))
		upper.Resize(fyne.NewSize(width, height))
		lower.Move(upper.Position().AddXY(0, height+control.Gutter))
		lower.Resize(fyne.NewSize(width, size.Height-height-control.Gutter))
	}
}

// onKeys takes keys over from the window.
func (p *page) onKeys(do func(nth int), keys ...fyne.KeyName) {
	p.keys = append(p.keys, tab.Hotkey{Keys: keys, Do: do})
}
