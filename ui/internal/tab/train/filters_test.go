package train

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"kronoscope/model/runtest"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
	"kronoscope/ui/internal/tab"
	"kronoscope/ui/internal/tab/tabtest"
)

func TestTheBankZoomsPansPicksAndOpensAFilter(t *testing.T) {
	d := runtest.Bars(t, true)
	h := tabtest.New(t, runtest.Trained(t, d, "hidden=8x8"), d, "")
	p := newFilterPanel(h)
	h.Show(&tab.Tab{Content: p.Card, Update: p.Update})
	shown := func() []int {
		h.Until("drew", func() bool { return !p.Urgent() })
		return p.Picture().(picture.Titled).Picture.(picture.FilterBank).Shown
	}
	shown()
	p.Card.Resize(fyne.NewSize(500, 400))
	middle := picture.Point{X: 230, Y: 180}
	zoomed := shown()
	for range 4 {
		under, _ := p.SpotAt(middle)
		before := len(zoomed)
		p.zoom(middle, 10)
		zoomed = shown()
		if len(zoomed) >= before || !slices.Contains(zoomed, under.Row*8+under.Col) {
			t.Fatalf("zooming in on %v shows %v", under, zoomed)
		}
	}
	p.grab(middle)(picture.Point{X: -5000, Y: -5000})
	if panned := shown(); len(panned) != len(zoomed) || panned[len(panned)-1] != 63 {
		t.Errorf("dragging far up and left shows %v", panned)
	}
	for range 8 {
		p.zoom(middle, -10)
		shown()
	}
	if len(shown()) != 64 {
		t.Errorf("zooming out shows %v", shown())
	}

	p.picking = true
	for _, spot := range []picture.Spot{{Row: 2, Col: 1}, {Row: 0, Col: 0}, {Row: 7, Col: 3}, {Row: 0, Col: 0}} {
		p.tapped(spot, true)
	}
	if units := p.Plot.ForExport(p.Drawn).Bank.Units; units != "3,2+8,4" {
		t.Errorf("an export would hold %q", units)
	}

	p.picking, p.bank.Order = false, plot.ByUse
	p.tapped(picture.Spot{Row: 1, Col: 2}, true)
	h.Until("studied the filter", func() bool { return p.Drawn.Detail != nil && p.Drawn.Use != nil && p.detail.Of.past > 1 })
	if title := p.Title.String(); title != "Filter (2, 3) = u⊗v" {
		t.Errorf("the panel shows %q", title)
	}
}
