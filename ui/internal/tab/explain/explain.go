// Package explain is the tab that shows how the model works.
package explain

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/tab"
	"kronoscope/ui/internal/teach"
)

// Kind is the tab, for the window's list. Lessons set its state up too.
func Kind(state *teach.Explain) tab.Kind {
	k := tab.Kind{
		Title: "Explain", Help: "See how the model works: its layers, one step of training, and its energy.",
		Keys: new(explainTab).hotkeys(),
		New:  func(h tab.Host) *tab.Tab { return &newTab(h, state).Tab },
	}
	for _, p := range pages {
		k.Pages = append(k.Pages, p.title)
	}
	return k
}

// A page is some panels, and what brings them up to date in each frame.
type page struct {
	panels *control.Panels
	update func()
}

const stepPage = 1

var pages = []struct {
	title, help string
	build       func(*explainTab) page
}{
	{"Machine", "The two layers, and the weights between them.", (*explainTab).newMachinePage},
	stepPage: {"One step", "The run's next step of training, a stage at a time.", (*explainTab).newStepPage},
	{"Energy", "What the model thinks of real images, of its own, and of noise.", (*explainTab).newEnergyPage},
	{"Small machine", "A machine so small that every image can be listed with its probability.", (*explainTab).newSmallPage},
}

type explainTab struct {
	tab.Tab
	host  tab.Host
	state *teach.Explain
	chips []*control.Chip
	pages []page
	shown int
}

func newTab(h tab.Host, state *teach.Explain) *explainTab {
	t := &explainTab{host: h, state: state}
	bar, body := container.NewHBox(), container.NewStack()
	for i, p := range pages {
		t.chips = append(t.chips, control.NewChip(p.title, theme.SizeNameText, func() { t.show(i) }))
		bar.Add(h.Kit().Help.On(t.chips[i], p.help))
		t.pages = append(t.pages, p.build(t))
		body.Add(t.pages[i].panels.Container)
	}
	t.Tab = tab.Tab{
		Content: container.New(control.Above{}, control.Pad(0, 2, bar), body), TurnPage: t.show, Keys: t.hotkeys(),
		Update: func() { t.pages[t.shown].update() },
	}
	t.show(0)
	return t
}

func (t *explainTab) show(index int) {
	t.shown, t.Panels = index, t.pages[index].panels
	for i, p := range t.pages {
		t.chips[i].SetOn(i == index)
		control.SetVisible(p.panels.Container, i == index)
	}
	t.Content.Refresh()
}

func (t *explainTab) hotkeys() []tab.Hotkey {
	return []tab.Hotkey{{
		Keys: []fyne.KeyName{fyne.KeyBackspace, fyne.KeyReturn}, Help: "The stage before, or the next",
		Do: func(nth int) { t.turnStage(2*nth - 1) },
	}}
}

// A panel keeps its picture whole, title and all, to export it.
type panel struct {
	*control.Panel
	whole picture.Titled
}

func (t *explainTab) newPanel(name, help string) *panel {
	p := &panel{Panel: control.NewPanel(t.host.Kit().Help, help)}
	p.set(teach.Unavailable("", ""))
	p.OnExport = func() {
		t.host.Exporter().AskPicture(words.FileName(t.host.Session().Run())+"-"+name, p.whole, nil, 0.56)
	}
	return p
}

func (p *panel) set(t picture.Titled) {
	p.whole = t
	p.SetTitled(t)
}

// addChip gives the panel a chip, and returns it with its place in the header.
func (t *explainTab) addChip(p *panel, label, help string, tapped func()) (*control.Chip, fyne.CanvasObject) {
	chip := control.NewChip(label, theme.SizeNameCaptionText, tapped)
	explained := t.host.Kit().Help.On(chip, help)
	p.Options.Add(explained)
	return chip, explained
}
