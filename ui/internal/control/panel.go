package control

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/ui/internal/picture"
)

// A Panel is a card that holds a picture under its title and options, with
// buttons to export it and to let it fill the window.
type Panel struct {
	*View
	Title *Text
	// Options is the place in the header for the panel's own controls.
	Options *fyne.Container
	// Card is the whole panel, to put in a container.
	Card fyne.CanvasObject
	// OnExport and OnFill answer the two buttons.
	OnExport, OnFill func()

	help         *Help
	fill, more   *widget.Button
	buttons      *fyne.Container
	body         *fyne.Container // the view, and anything over it
	menu         []func() []*fyne.MenuItem
	fillsTheRoom bool
}

// NewPanel makes a panel. The explanation shows when the pointer rests on its title.
func NewPanel(help *Help, explanation string) *Panel {
	p := &Panel{View: NewView(), help: help, Title: NewText(""), Options: container.New(new(flow))}
	p.Title.Bold, p.Title.Ems = true, 5.4
	_, export := help.Button(theme.DownloadIcon(), "Export this panel as a figure.", func() { p.OnExport() })
	var fill fyne.CanvasObject
	p.fill, fill = help.Button(theme.ViewFullScreenIcon(), "Let this panel fill the window, or put it back.", func() { p.OnFill() })
	p.buttons = container.NewHBox(export, fill)
	top := container.New(&header{title: p.Title}, Pad(titleInset, 0, help.Term(p.Title, p.Title, explanation)), p.Options, container.NewStack(p.buttons))
	p.body = container.NewStack(p.View)
	content := container.New(Above{}, container.New(layout.NewCustomPaddedLayout(4, 0, 3, 4), top), p.body)
	card := NewCard(container.New(layout.NewCustomPaddedLayout(0, cardRadius, 0, 0), content))
	card.opaque, p.Card = p.View, card
	return p
}

// AddOffer gives the panel a button that leads out of its having nothing to show. The button
// stands under the [picture.Message] that says why, for as long as show was last told so.
func (p *Panel) AddOffer(label, explanation string, accept func()) (show func(bool)) {
	button, explained := p.help.Button(nil, explanation, accept)
	button.Text, button.Importance = label, widget.HighImportance
	offer := container.New(underMessage{}, explained)
	offer.Hide()
	p.body.Add(offer)
	return func(shown bool) { SetVisibleIn(p.body, offer, shown) }
}

type underMessage struct{}

func (underMessage) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (underMessage) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	button := objects[0].MinSize()
	objects[0].Resize(button)
	objects[0].Move(fyne.NewPos((size.Width-button.Width)/2, min(size.Height/2+2.6*theme.TextSize(), size.Height-button.Height)))
}

// AddToMenu puts rare choices behind the panel's one menu. The items are asked for each time that it opens.
func (p *Panel) AddToMenu(items func() []*fyne.MenuItem) {
	p.menu = append(p.menu, items)
	if p.more != nil {
		return
	}
	var explained fyne.CanvasObject
	p.more, explained = p.help.Button(theme.MoreHorizontalIcon(), "More ways to draw this panel.", func() {
		ShowMenu(p.Menu(), explained) // p.more is only embedded in what the canvas holds
	})
	p.buttons.Objects = append([]fyne.CanvasObject{explained}, p.buttons.Objects...)
}

// Menu is the panel's menu as it stands.
func (p *Panel) Menu() *fyne.Menu {
	menu := fyne.NewMenu("")
	for _, items := range p.menu {
		menu.Items = append(menu.Items, items()...)
	}
	return menu
}

// Enlarged reports whether the panel has been made to fill its tab.
func (p *Panel) Enlarged() bool { return p.fillsTheRoom }

// leastPanels is the least room that the panels of a tab ask for.
var leastPanels = fyne.NewSize(400, 260)

// Panels lays panels out in two columns, or one of them alone.
type Panels struct {
	*fyne.Container
	panels  []*Panel
	heights []float32
	chosen  []*Panel // those that show alone, side by side; nil for all

	staging        Staging
	offStageLayout fyne.Layout
}

// NewPanels makes a grid of panels, given in reading order. The panels of a
// column share its height in the proportions of their heights, which are 1 if not given.
func NewPanels(heights []float32, panels ...*Panel) *Panels {
	g := &Panels{panels: panels, heights: heights}
	for len(g.heights) < len(panels) {
		g.heights = append(g.heights, 1)
	}
	g.Container = container.New(panelLayout{g})
	for _, p := range panels {
		g.Add(p.Card)
		p.OnFill = func() { g.Toggle(p) }
	}
	return g
}

// All lists the panels in reading order.
func (g *Panels) All() []*Panel { return g.panels }

// Toggle lets p fill the grid, or puts it back if it does. With nil it shows all.
func (g *Panels) Toggle(p *Panel) {
	if p == nil || p.fillsTheRoom {
		g.ShowOnly()
	} else {
		g.ShowOnly(slices.Index(g.panels, p))
	}
}

// ShowOnly gives the grid to the panels at some indices, side by side. If there are no such panels, it shows all.
func (g *Panels) ShowOnly(indices ...int) {
	g.chosen = nil
	for i, p := range g.panels {
		if slices.Contains(indices, i) {
			g.chosen = append(g.chosen, p)
		}
	}
	g.showPanels()
}

func (g *Panels) showPanels() {
	for i, each := range g.panels {
		chosen := slices.Contains(g.chosen, each)
		each.fillsTheRoom = chosen && len(g.chosen) == 1
		SetVisible(each.Card, g.chosen == nil && i < g.shown() || chosen)
		if each.fillsTheRoom {
			each.fill.SetIcon(theme.ViewRestoreIcon())
		} else {
			each.fill.SetIcon(theme.ViewFullScreenIcon())
		}
	}
	g.Refresh()
}

// ToggleNth is Toggle for the panel at an index. If there is none, it shows all.
func (g *Panels) ToggleNth(i int) {
	if i >= 0 && i < len(g.panels) {
		g.Toggle(g.panels[i])
	} else {
		g.Toggle(nil)
	}
}

type panelLayout struct{ *Panels }

func (g panelLayout) MinSize([]fyne.CanvasObject) fyne.Size { return leastPanels }

func (g panelLayout) Layout(cards []fyne.CanvasObject, size fyne.Size) {
	if g.chosen != nil {
		sideBySide{}.Layout(cards, size)
		return
	}
	var total, y [2]float32
	for i, h := range g.heights {
		total[i%2] += h
	}
	// Whole numbers keep the pictures on the screen's pixels.
	w := float32(int((size.Width + Gutter) / float32(min(2, len(cards)))))
	var used [2]float32
	for i, card := range cards {
		column := i % 2
		used[column] += g.heights[i]
		foot := float32(int((size.Height + Gutter) * used[column] / total[column]))
		card.Move(fyne.NewPos(float32(column)*w, y[column]))
		card.Resize(fyne.NewSize(w-Gutter, foot-y[column]-Gutter))
		y[column] = foot
	}
}

// SetTitled shows a picture, with its title in the header.
func (p *Panel) SetTitled(t picture.Titled) {
	if t.Title != p.Title.String() {
		p.Title.Set(t.Title)
		p.Card.Refresh() // the options may have to fold
	}
	t.Title = ""
	p.SetPicture(t)
}
