// Package upscale is the tab that shows a run of super-resolution at work.
package upscale

import (
	"os"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"kronoscope/model/superres"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
	"kronoscope/ui/internal/tab"
)

// Kind is the tab, for the window's list.
var Kind = tab.Kind{
	Title: "Upscale", Upscaling: true,
	Help: "Watch a multimodal model learn to sharpen a photograph. It has a run of its own, and the other run waits.",
	New:  func(h tab.Host) *tab.Tab { return &newTab(h).Tab },
}

// upscaleTab shows a super-resolution run at work on a photograph.
type upscaleTab struct {
	tab.Tab
	host             tab.Host
	sparse, accurate *rival
	experts          *superres.Mixture // what the patches' panel shows in their place, if anything
	photograph       *photographPanel
	psnr             *psnrPanel
	patches, filters *tab.RunPanel
}

func newTab(h tab.Host) *upscaleTab {
	t := &upscaleTab{host: h, psnr: newPSNRPanel(h), patches: newPatchPanel(h), filters: newLayerPanel(h)}
	t.sparse, t.accurate = newRival(h, superres.SparseCoding, "sparse coding"), newRival(h, superres.MixtureOfRBMs, "accurate")
	t.photograph = newPhotographPanel(h, t.sparse, t.accurate, t.open,
		h.Kit().Help.On(t.accurate.toggle,
			"Show a mixture of RBMs in the model's place, with an expert for each look of patch. It is much sharper. "+
				"It first learns from the same photographs, and Save doubled… keeps it."),
		h.Kit().Help.On(t.sparse.toggle,
			"Compare the model with sparse coding, the paper's baseline. It first learns a dictionary from the same "+
				"photographs. Save doubled… keeps that; drop the file on the window to use it again."))
	grid := control.NewPanels(nil, t.photograph.Panel, t.psnr.Panel, t.patches.Panel, t.filters.Panel)
	grid.Layout = upscaleLayout{grid.Layout}
	t.Tab = tab.Tab{Content: grid.Container, Panels: grid, Update: t.update, Open: t.open, Summary: t.psnr.summary}
	return t
}

func (t *upscaleTab) update() {
	t.sparse.update()
	t.accurate.update()
	t.photograph.update()
	t.psnr.update(t.photograph.view.Photograph, t.sparse.shown(), t.accurate.shown())
	if m, _ := t.accurate.shown().(*superres.Mixture); m != t.experts {
		t.experts, t.patches.Figure, t.patches.Plot.Page, t.patches.Drawn = m, plot.Patches, 0, plot.Input{}
		if m != nil {
			t.patches.Figure = plot.Experts(m)
		}
	}
	t.patches.Update()
	t.filters.Update()
}

// open takes a folder to train on, a mixture or a dictionary to compare with, or a photograph to show.
func (t *upscaleTab) open(path string) {
	switch info, err := os.Stat(path); {
	case err == nil && info.IsDir():
		t.host.Session().LoadPhotographs(path)
	case t.accurate.Wrote(path):
		t.accurate.open(path)
	case t.sparse.Wrote(path):
		t.sparse.open(path)
	default:
		t.photograph.open(path)
	}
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

func newPatchPanel(h tab.Host) *tab.RunPanel {
	p := tab.NewRunPanel(h, plot.Patches,
		"What the model learns from. Each column is one patch of a photograph, as five visible layers that share "+
			"the hidden one: the residual, which is what bicubic misses, and four derivatives of the bicubic image. "+
			"To upscale, the model infers the first from the others.\nWith a mixture, each column is an expert: its colour, its typical patch, "+
			"and its filters for the four quarters of the middle pixel.\nClick for others.")
	p.OnTapped = func(picture.Spot, bool) { p.Plot.Page++ }
	return p
}

func newLayerPanel(h tab.Host) *tab.RunPanel {
	p := tab.NewRunPanel(h, plot.LayerFilters, "Each visible layer has its own U and V, and so its own bank of filters. The same place in "+
		"every bank is the same hidden unit.\nPoint at a filter to enlarge it.")
	// A layer leans on few of the hidden units, so one scale would drown some filters and hide the rest.
	p.Plot.Bank.Contrast = plot.OwnContrast
	var chips []*control.Chip
	add := func(label, help string) {
		page := len(chips)
		chip := control.NewChip(label, theme.SizeNameCaptionText, func() { p.Plot.Page = page })
		chips = append(chips, chip)
		p.Options.Add(h.Kit().Help.On(chip, help))
	}
	for i, name := range superres.LayerNames() {
		add(strconv.Itoa(i+1), name+".")
	}
	add("all", "Every layer's bank, side by side.")
	p.Options.Layout = layout.NewCustomPaddedHBoxLayout(0)
	p.Prepare = func(plot.Input) {
		for page, chip := range chips {
			chip.SetOn(page == p.Plot.Page)
		}
	}
	return p
}
