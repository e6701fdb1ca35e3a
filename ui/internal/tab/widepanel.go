package tab

import (
	"fyne.io/fyne/v2"

	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/picture"
)

// A WidePanel is the one panel of a tab, and pictures several runs at once.
type WidePanel struct {
	*control.Panel
	host Host
	Grid *control.Panels
	name string // for an exported file
}

// NewWidePanel makes an empty panel. The name is offered for an exported file.
func NewWidePanel(h Host, name, help string) *WidePanel {
	p := &WidePanel{Panel: control.NewPanel(h.Kit().Help, help), host: h, name: name}
	p.Grid = control.NewPanels(nil, p.Panel)
	p.SetFigure(picture.Titled{Picture: picture.Message("")}, nil)
	return p
}

// HideOnFill makes a card of the tab give way while the panel fills the window.
func (p *WidePanel) HideOnFill(card fyne.CanvasObject, content *fyne.Container) {
	p.OnFill = func() {
		p.Grid.Toggle(p.Panel)
		control.SetVisible(card, !card.Visible())
		content.Refresh()
	}
}

// SetFigure changes the picture. Records, unless nil, gives its numbers.
func (p *WidePanel) SetFigure(t picture.Titled, records func() [][]string) {
	p.Title.Set(t.Title)
	p.SetPicture(picture.Titled{Caption: t.Caption, Picture: t.Picture})
	p.OnExport = func() {
		var table [][]string
		if records != nil {
			table = records()
		}
		p.host.Exporter().AskPicture(p.name, t, table, 0.56)
	}
}
