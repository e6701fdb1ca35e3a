package train

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
	"kronoscope/ui/internal/tab"
)

// Inspect is the tab that looks inside the model.
var Inspect = tab.Paged("Inspect", "Look inside the model.",
	inspectPage("Units", "What the hidden layer makes of images.", newUnitPanels),
	inspectPage("Parameters", "The model's arrays, and how their values are spread.", newParameterPanels),
	inspectPage("Signals", "How healthy training has been along the run. The advice below goes by these.", newSignalPanels),
)

// inspectTab shows those of a page's panels that suit the model.
type inspectTab struct {
	tab.Tab
	host       tab.Host
	body       *fyne.Container
	all, shown []*tab.RunPanel
	turn       int
}

func inspectPage(title, help string, panels func(tab.Host) []*tab.RunPanel) tab.Kind {
	return tab.Kind{Title: title, Help: help, New: func(h tab.Host) *tab.Tab {
		t := &inspectTab{host: h, body: container.NewStack(), all: panels(h)}
		t.Tab = tab.Tab{Content: t.body, Update: t.update}
		t.arrange()
		return &t.Tab
	}}
}

func (t *inspectTab) arrange() {
	t.shown = t.suited()
	var panels []*control.Panel
	for _, p := range t.shown {
		panels = append(panels, p.Panel)
	}
	t.Panels = control.NewPanels(nil, panels...)
	t.Panels.Toggle(nil) // one may have been left filling the page
	t.body.Objects = []fyne.CanvasObject{t.Panels.Container}
	t.body.Refresh()
}

// suited lists the page's first four panels that have anything to show of the model.
func (t *inspectTab) suited() []*tab.RunPanel {
	var panels []*tab.RunPanel
	r := t.host.Session().Run()
	for _, p := range t.all {
		if p.Figure.Suits(r.Shape()) && (p.Figure.Idle == nil || !p.Figure.Idle(r)) && len(panels) < 4 {
			panels = append(panels, p)
		}
	}
	return panels
}

func (t *inspectTab) update() {
	s := t.host.Session()
	if !slices.Equal(t.suited(), t.shown) {
		t.arrange()
	}
	// While the model trains, the panels take turns, so a frame costs one picture.
	t.turn++
	for i, p := range t.shown {
		if !s.Frame().Playing || i == t.turn%len(t.shown) || p.Urgent() {
			p.Update()
		}
	}
}

func newUnitPanels(h tab.Host) []*tab.RunPanel {
	hidden := tab.NewRunPanel(h, plot.Hidden, "The mean of each hidden unit for one held-out image: the features that stand for it.\n"+
		"Click for the next image, or click a point among the features.")
	plane := tab.NewRunPanel(h, plot.Projection,
		"Each point is a held-out image, placed by the two directions in which the hidden means vary most. "+
			"Classes that lie apart here are easy to tell apart.\nPoint at one to see it, and click to see its hidden matrix.")
	units := tab.NewRunPanel(h, plot.Units,
		"Each row is an image and each column a hidden unit. A column of one colour is a unit that tells "+
			"nothing about the image: saturated if it is always on, and dead otherwise.")

	choose := func(image int) { hidden.Plot.Image, plane.Plot.Image, plane.Plot.Ringed = image, image, true }
	hidden.OfferRawAxes()
	for i, label := range []string{"‹ previous", "next ›"} {
		hidden.Options.Add(control.NewChip(label, theme.SizeNameCaptionText, func() { choose(hidden.Plot.Image + 2*i - 1) }))
	}
	hidden.OnTapped = func(picture.Spot, bool) { choose(hidden.Plot.Image + 1) }
	plane.Prepare = func(plot.Input) { h.Session().Metrics.Project() }
	plane.OnTapped = func(spot picture.Spot, onPoint bool) {
		if onPoint && plane.Drawn.Plane != nil {
			choose(plane.Drawn.Plane.Indices[spot.Col])
		}
	}
	return []*tab.RunPanel{hidden, plane, units}
}

func newParameterPanels(h tab.Host) []*tab.RunPanel {
	weights := tab.NewRunPanel(h, plot.Weights,
		"What couples the pixels to the hidden units. A matrix model computes U X Vᵀ, and a dense one W x.")
	weights.OfferRawAxes()
	return []*tab.RunPanel{
		weights,
		tab.NewRunPanel(h, plot.Histograms, "How the weights are spread, and how the last step changed them, both as trained. "+
			"In a healthy run the updates are a hundredth to a thousandth of the weights."),
		tab.NewRunPanel(h, plot.Biases, "What each unit tends to with no input, as trained."),
		tab.NewRunPanel(h, plot.Deviations,
			"The noise of each Gaussian unit. They all stay at one value unless the variances are learned."),
		tab.NewRunPanel(h, plot.Labels,
			"Each class adds its own matrix to the hidden units' input. The class that raises the active units most is predicted."),
	}
}

func newSignalPanels(h tab.Host) []*tab.RunPanel {
	return []*tab.RunPanel{
		tab.NewRunPanel(h, plot.UpdateRatio, "How far each step moves the weights. "+
			"Without Adam, staying at the cap means that the rate is too high. "+
			"Far below 0.001 while the error is still large, it is too low."),
		tab.NewRunPanel(h, plot.Capped,
			"A step may move a weight matrix by 5% at most. Under Adam that is usual until the schedule has lowered the rate. "+
				"Otherwise, if most steps are cut short, the rate is too high. The paper preset has no cap."),
		tab.NewRunPanel(h, plot.LoopGain, "How much a trip up to the hidden layer and down again magnifies its strongest pattern. "+
			"Well above 1, the model's own samples grow without end."),
		tab.NewRunPanel(h, plot.EnergyGap, "How much less likely the model finds held-out images than those it trains on. "+
			"The two samples differ by chance, so watch the trend and not the level."),
		tab.NewRunPanel(h, plot.ErrorGap, "How much worse the model does on held-out images than on those it trains on."),
	}
}
