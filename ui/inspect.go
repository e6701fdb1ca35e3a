package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"kronoscope/model"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/plot/picture"
	"kronoscope/ui/internal/plot/runplot"
)

// inspectPages divides the Inspect tab, so that no page has more than four panels.
var inspectPages = []struct {
	title, help string
	panels      func(*window) []*runPanel
}{
	{"Units", "What the hidden layer makes of images.", newUnitPanels},
	{"Parameters", "The model's arrays, and how their values are spread.", newParameterPanels},
	{"Signals", "How healthy training has been along the run. The advice below goes by these.", newSignalPanels},
}

// inspectTab shows one page at a time, with those of its panels that suit the model.
type inspectTab struct {
	w     *window
	chips []*control.Chip
	body  *fyne.Container
	built [][]*runPanel // by page

	page  int
	model model.Kind // that the page is laid out for
	shown []*runPanel
	grid  *control.Panels
	turn  int
}

func newInspectTab(w *window) tab {
	t := &inspectTab{w: w, body: container.NewStack(), built: make([][]*runPanel, len(inspectPages))}
	bar := container.NewHBox()
	for i, page := range inspectPages {
		t.chips = append(t.chips, control.NewChip(page.title, theme.SizeNameText, func() { t.show(i) }))
		bar.Add(w.help.On(t.chips[i], page.help))
	}
	t.show(0)
	return tab{content: container.New(control.Above{}, control.Pad(0, 2, bar), t.body), update: t.update, turnPage: t.show}
}

func (t *inspectTab) show(page int) {
	if t.built[page] == nil {
		t.built[page] = inspectPages[page].panels(t.w)
	}
	t.page, t.model, t.shown = page, t.w.session.Run().Settings.Model, nil
	var panels []*control.Panel
	for _, p := range t.built[page] {
		if p.kind.Suits(t.model) && len(panels) < 4 {
			t.shown, panels = append(t.shown, p), append(panels, p.Panel)
		}
	}
	for i, chip := range t.chips {
		chip.SetOn(i == page)
	}
	t.grid = control.NewPanels(nil, panels...)
	t.grid.Toggle(nil) // one may have been left filling the page
	t.body.Objects = []fyne.CanvasObject{t.grid.Container}
	t.body.Refresh()
}

func (t *inspectTab) update() {
	s := t.w.session
	if s.Run().Settings.Model != t.model {
		t.show(t.page)
	}
	t.w.tabs.current.panels = t.grid
	// While the model trains, the panels take turns, so a frame costs one picture.
	t.turn++
	for i, p := range t.shown {
		if !s.Frame().Playing || i == t.turn%len(t.shown) || p.options != p.drawnOptions || p.drawn.Run == nil {
			p.update()
		}
	}
}

func newUnitPanels(w *window) []*runPanel {
	hidden := newRunPanel(w, runplot.Hidden, "The mean of each hidden unit for one test image: the features that stand for it.\n"+
		"Click for the next image, or click a point among the features.")
	plane := newRunPanel(w, runplot.Projection, "Each point is a test image, placed by the two directions in which the hidden means vary most. "+
		"Classes that lie apart here are easy to tell apart.\nPoint at one to see it, and click to see its hidden matrix.")
	units := newRunPanel(w, runplot.Units, "Each row is an image and each column a hidden unit. A column of one colour is a unit that tells "+
		"nothing about the image: saturated if it is always on, and dead otherwise.")

	choose := func(image int) { hidden.options.Image, plane.options.Image, plane.options.Ringed = image, image, true }
	hidden.offerRawAxes()
	for i, label := range []string{"‹ previous", "next ›"} {
		hidden.Options.Add(control.NewChip(label, theme.SizeNameCaptionText, func() { choose(hidden.options.Image + 2*i - 1) }))
	}
	hidden.OnTapped = func(picture.Spot, bool) { choose(hidden.options.Image + 1) }
	plane.prepare = func(runplot.Input) { w.session.Figures.Project() }
	plane.OnTapped = func(spot picture.Spot, onPoint bool) {
		if onPoint && plane.drawn.Plane != nil {
			choose(plane.drawn.Plane.Indices[spot.Col])
		}
	}
	return []*runPanel{hidden, plane, units}
}

func newParameterPanels(w *window) []*runPanel {
	weights := newRunPanel(w, runplot.Weights, "What couples the pixels to the hidden units. A matrix model computes U X Vᵀ, and a dense one W x.")
	weights.offerRawAxes()
	return []*runPanel{
		weights,
		newRunPanel(w, runplot.Histograms, "How the weights are spread, and how the last step changed them, both as trained. "+
			"In a healthy run the updates are a hundredth to a thousandth of the weights."),
		newRunPanel(w, runplot.Biases, "What each unit tends to with no input, as trained."),
		newRunPanel(w, runplot.Deviations, "The noise of each Gaussian unit. They all stay at one value unless the variances are learned."),
		newRunPanel(w, runplot.Labels, "Each class adds its own matrix to the hidden units' input. The class that raises the active units most is predicted."),
	}
}

func newSignalPanels(w *window) []*runPanel {
	return []*runPanel{
		newRunPanel(w, runplot.UpdateRatio, "How far each step moves the weights. Staying at the cap means that the rate is too high. "+
			"Far below 0.001 while the error is still large, it is too low."),
		newRunPanel(w, runplot.Capped, "A step may move a weight matrix by 5% at most. If most steps are cut short, the rate is too high. "+
			"The paper preset has no cap."),
		newRunPanel(w, runplot.LoopGain, "How much a trip up to the hidden layer and down again magnifies its strongest pattern. "+
			"Well above 1, the model's own samples grow without end."),
		newRunPanel(w, runplot.EnergyGap, "How much less likely the model finds held-out images than those it trains on. "+
			"The two samples differ by chance, so watch the trend and not the level."),
		newRunPanel(w, runplot.ErrorGap, "How much worse the model does on held-out images than on those it trains on."),
	}
}
