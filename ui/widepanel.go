package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/plot/picture"
)

// A widePanel is the one panel of a tab, and pictures several runs at once.
type widePanel struct {
	*control.Panel
	w    *window
	grid *control.Panels
	name string // for an exported file
}

func newWidePanel(w *window, name, help string) *widePanel {
	p := &widePanel{Panel: control.NewPanel(w.help, help), w: w, name: name}
	p.grid = control.NewPanels(nil, p.Panel)
	p.show(picture.Titled{Picture: picture.Message("")}, nil)
	return p
}

// hideOnFill makes a card of the tab give way while the panel fills the window.
func (p *widePanel) hideOnFill(card fyne.CanvasObject, tab *fyne.Container) {
	p.OnFill = func() {
		p.grid.Toggle(p.Panel)
		control.SetVisible(card, !card.Visible())
		tab.Refresh()
	}
}

// show changes the picture. Records, unless nil, gives its numbers.
func (p *widePanel) show(t picture.Titled, records func() [][]string) {
	p.Title.Set(t.Title)
	p.SetPicture(picture.Titled{Caption: t.Caption, Picture: t.Picture})
	p.OnExport = func() {
		var table [][]string
		if records != nil {
			table = records()
		}
		p.w.exportPicture(p.name, t, table, 0.56)
	}
}

// chipChoice makes a row of small chips, of which one is lit: that at the index in chosen.
func (w *window) chipChoice(help string, chosen *int, labels ...string) fyne.CanvasObject {
	row, chips := container.New(layout.NewCustomPaddedHBoxLayout(0), control.Pad(3, 6, widget.NewSeparator())), make([]*control.Chip, len(labels))
	for i, label := range labels {
		chips[i] = control.NewChip(label, theme.SizeNameCaptionText, func() {
			chips[*chosen].SetOn(false)
			*chosen = i
			chips[i].SetOn(true)
		})
		chips[i].SetOn(i == *chosen)
		row.Add(w.help.On(chips[i], help))
	}
	return row
}
