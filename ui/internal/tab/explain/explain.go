// Package explain has the pages of the Understand tab that show how the model works.
package explain

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/tab"
	"kronoscope/ui/internal/teach"
)

// Pages are for the window's list. Lessons set their state up too.
func Pages(state *teach.Explain) []tab.Kind {
	kind := func(title, help string, build func(*explainTab) page) tab.Kind {
		return tab.Kind{Title: title, Help: help, New: func(h tab.Host) *tab.Tab {
			p := build(&explainTab{h, state})
			return &tab.Tab{Content: p.panels.Container, Panels: p.panels, Update: p.update, Keys: p.keys}
		}}
	}
	step := kind("One step", "The run's next step of training, a stage at a time.", (*explainTab).newStepPage)
	step.Keys = new(explainTab).stepKeys()
	return []tab.Kind{
		kind("Machine", "The two layers, and the weights between them.", (*explainTab).newMachinePage),
		step,
		kind("Energy", "What the model thinks of real images, of its own, and of noise.", (*explainTab).newEnergyPage),
		kind("Small machine", "A machine so small that every image can be listed with its probability.", (*explainTab).newSmallPage),
	}
}

// A page is some panels, their keys, and what brings them up to date in each frame.
type page struct {
	panels *control.Panels
	keys   []tab.Hotkey
	update func()
}

type explainTab struct {
	host  tab.Host
	state *teach.Explain
}

func (t *explainTab) stepKeys() []tab.Hotkey {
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
