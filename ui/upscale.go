package ui

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"kronoscope/model/superres"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/plot/picture"
	"kronoscope/ui/internal/plot/runplot"
)

const upscaleTitle = "Upscale"

// upscaleTab shows a super-resolution run at work on a photograph.
type upscaleTab struct {
	photograph       *photographPanel
	psnr             *psnrPanel
	patches, filters *runPanel
}

func newUpscaleTab(w *window) tab {
	t := &upscaleTab{photograph: newPhotographPanel(w), psnr: newPSNRPanel(w), patches: newPatchPanel(w), filters: newLayerPanel(w)}
	w.upscale = t
	grid := control.NewPanels(nil, t.photograph.Panel, t.psnr.Panel, t.patches.Panel, t.filters.Panel)
	grid.Layout = upscaleLayout{grid.Layout}
	return tab{content: grid.Container, panels: grid, update: func() {
		t.photograph.update()
		t.psnr.update(t.photograph.view.Photograph)
		t.patches.update()
		t.filters.update()
	}}
}

// upscaleLayout gives the photograph the whole width, above the other three panels.
type upscaleLayout struct{ grid fyne.Layout }

func (l upscaleLayout) MinSize(cards []fyne.CanvasObject) fyne.Size { return l.grid.MinSize(cards) }

func (l upscaleLayout) Layout(cards []fyne.CanvasObject, size fyne.Size) {
	if !cards[0].Visible() || !cards[1].Visible() { // one fills the window
		l.grid.Layout(cards, size)
		return
	}
	// Whole numbers keep the pictures on the screen's pixels.
	share := func(length, part float32) float32 { return float32(int((length + control.Gutter) * part)) }
	x, y := float32(0), share(size.Height, 0.53)
	cards[0].Move(fyne.Position{})
	cards[0].Resize(fyne.NewSize(size.Width, y-control.Gutter))
	for i, end := range []float32{0.36, 0.63, 1} {
		next := share(size.Width, end)
		cards[i+1].Move(fyne.NewPos(x, y))
		cards[i+1].Resize(fyne.NewSize(next-x-control.Gutter, size.Height-y))
		x = next
	}
}

func newPatchPanel(w *window) *runPanel {
	p := newRunPanel(w, runplot.Patches, "What the model learns from. Each column is one patch of a photograph, as five visible layers that share "+
		"the hidden one: the residual, which is what bicubic misses, and four derivatives of the bicubic image. To upscale, the model infers the "+
		"first from the others.\nClick for other patches.")
	p.OnTapped = func(picture.Spot, bool) { p.options.Page++ }
	return p
}

func newLayerPanel(w *window) *runPanel {
	p := newRunPanel(w, runplot.LayerFilters, "Each visible layer has its own U and V, and so its own bank of filters. The same place in "+
		"every bank is the same hidden unit.\nPoint at a filter to enlarge it.")
	// A layer leans on few of the hidden units, so one scale would drown some filters and hide the rest.
	p.Restyle = func(style *picture.Style) { style.PerFilter = true }
	var chips []*control.Chip
	add := func(label, help string) {
		page := len(chips)
		chip := control.NewChip(label, theme.SizeNameCaptionText, func() { p.options.Page = page })
		chips = append(chips, chip)
		p.Options.Add(w.help.On(chip, help))
	}
	for i, name := range superres.LayerNames() {
		add(strconv.Itoa(i+1), name+".")
	}
	add("all", "Every layer's bank, side by side.")
	p.Options.Layout = layout.NewCustomPaddedHBoxLayout(0)
	p.prepare = func(runplot.Input) {
		for page, chip := range chips {
			chip.SetOn(page == p.options.Page)
		}
	}
	return p
}
