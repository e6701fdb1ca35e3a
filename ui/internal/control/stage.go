package control

import "fyne.io/fyne/v2"

// A Staging says how panels suit themselves to a projector.
type Staging int

// The stagings.
const (
	OffStage   Staging = iota
	AllOnStage         // without their buttons
	FewOnStage         // and only the first row, of one or two
)

// SetStaging changes the staging, if it differs.
func (g *Panels) SetStaging(staging Staging) {
	if staging == g.staging {
		return
	}
	if g.staging == FewOnStage {
		g.Layout = g.offStageLayout
	}
	g.staging, g.offStageLayout = staging, g.Layout
	if staging == FewOnStage {
		g.Layout = sideBySide{}
	}
	for _, p := range g.panels {
		SetVisible(p.buttons, staging == OffStage)
	}
	g.showPanels()
}

// shown is how many of the first panels show, unless one fills the grid.
func (g *Panels) shown() int {
	if g.staging != FewOnStage {
		return len(g.panels)
	}
	if rows, ok := g.offStageLayout.(PanelRows); ok {
		return min(2, len(rows[0].Widths))
	}
	return 2
}

// sideBySide gives the visible panels equal widths.
type sideBySide struct{}

func (sideBySide) MinSize([]fyne.CanvasObject) fyne.Size { return leastPanels }

func (sideBySide) Layout(cards []fyne.CanvasObject, size fyne.Size) {
	var visible []fyne.CanvasObject
	for _, card := range cards {
		if card.Visible() {
			visible = append(visible, card)
		}
	}
	row := PanelRow{Height: 1}
	for range visible {
		row.Widths = append(row.Widths, 1/float32(len(visible)))
	}
	PanelRows{row}.Layout(visible, size)
}
