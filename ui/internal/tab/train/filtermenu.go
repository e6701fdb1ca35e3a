package train

import (
	"fmt"

	"fyne.io/fyne/v2"

	"kronoscope/ui/internal/plot"
)

// viewMenu offers the bank's choices, with those in force ticked.
func (p *filterPanel) viewMenu() *fyne.Menu {
	b := p.bank
	item := func(label string, ticked bool, choose func()) *fyne.MenuItem {
		return &fyne.MenuItem{Label: label, Checked: ticked, Action: func() {
			b.Detail = nil
			choose()
		}}
	}
	some := func(label string, units plot.UnitList, top int) *fyne.MenuItem {
		return item(label, b.Units == units && b.Top == top, func() { b.Units, b.Top, b.Zoom = units, top, plot.Block{} })
	}
	group := func(label string, items ...*fyne.MenuItem) *fyne.MenuItem {
		return &fyne.MenuItem{Label: label, ChildMenu: fyne.NewMenu("", items...)}
	}

	shown := []*fyne.MenuItem{some("As many as can be made out", "", 0), some("All", plot.AllUnits, 0)}
	for _, top := range []int{6, 12, 24, 48, 96} {
		if top < p.hidden.Rows*p.hidden.Cols {
			shown = append(shown, some(fmt.Sprint("Top ", top), "", top))
		}
	}
	var orders, contrasts, terms []*fyne.MenuItem
	for i, label := range []string{"As in the hidden layer", "By strength", "By use", "By likeness"} {
		orders = append(orders, item(label, b.Order == plot.Order(i), func() { b.Order = plot.Order(i) }))
	}
	orders[plot.ByUse].Disabled = p.host.Session().Data() == nil
	for i, label := range []string{"To suit the model", "One scale for all", "Each its own"} {
		contrasts = append(contrasts, item(label, b.Contrast == plot.Contrast(i), func() { b.Contrast = plot.Contrast(i) }))
	}
	menu := fyne.NewMenu("", group("Show", shown...), group("Order", orders...), group("Contrast", contrasts...))

	if count := p.host.Session().Run().Shape().Terms; count > 1 {
		term := func(label string, term int) {
			terms = append(terms, item(label, b.Term == term, func() { b.Term = term }))
		}
		term("Their sum", 0)
		term("The sum beside each", plot.EachTerm)
		for r := 1; r <= count; r++ {
			term(fmt.Sprint("Term ", r), r)
		}
		menu.Items = append(menu.Items, group("Terms", terms...))
	}

	only := item("Show only the picked", false, func() { b.Units, b.Top, b.Picked, b.Zoom = b.Picked, 0, "", plot.Block{} })
	none := item("Pick none", false, func() { b.Picked = "" })
	pick := item("Pick filters to export, by clicking", p.picking, func() { p.picking = !p.picking })
	menu.Items = append(menu.Items, fyne.NewMenuItemSeparator(), pick)
	if b.Picked != "" {
		menu.Items = append(menu.Items, only, none)
	}
	return menu
}
