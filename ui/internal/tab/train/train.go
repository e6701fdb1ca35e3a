// Package train has the tabs in which the user watches the model learn: Train and Inspect.
package train

import (
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
	"kronoscope/ui/internal/tab"
)

// Kind is the Train tab, for the window's list.
var Kind = tab.Kind{
	Title: host.TrainTab, Help: "Watch the model learn.",
	New: newTab,
}

// newTab makes the four live panels.
func newTab(h tab.Host) *tab.Tab {
	panels := []*tab.RunPanel{newReconstructionPanel(h), newFilterPanel(h).RunPanel, newConfusionPanel(h), newCurvePanel(h)}
	for _, p := range panels {
		p.ShowsRuin = p.Figure.Name != plot.Confusion.Name // which is measured on the last good state
	}
	grid := control.NewPanels([]float32{48, 55, 52, 45}, panels[0].Panel, panels[1].Panel, panels[2].Panel, panels[3].Panel)
	return &tab.Tab{Content: grid.Container, Panels: grid, Update: func() {
		for _, p := range panels {
			p.Update()
		}
	}}
}

func newReconstructionPanel(h tab.Host) *tab.RunPanel {
	p := tab.NewRunPanel(h, plot.Reconstructions,
		"Held-out images, which the model never trains on. A generative model squeezes each through its "+
			"hidden layer and back. A classifier shows its prediction and, unless it is generative too, "+
			"the pixels that would speak for it (orange) or against it (blue) if they were brighter.\n"+
			"Click for other images.")
	p.OnTapped = func(picture.Spot, bool) { p.Plot.Page++ }
	return p
}

func newCurvePanel(h tab.Host) *tab.RunPanel {
	p := tab.NewRunPanel(h, plot.Curves, "The error on training images and on images that were held out. The dashed line is the level to "+
		"compare it with, and each upright line is a change of a knob.\nPoint at the curves to read them.")
	p.Toggle("Evenly spaced epochs", &p.EvenEpochs)
	p.Toggle("Logarithmic error", &p.Plot.LogY)
	return p
}

func newConfusionPanel(h tab.Host) *tab.RunPanel {
	p := tab.NewRunPanel(h, plot.Confusion,
		"Which class each held-out image is taken for. A model that is no classifier gives an image the class of "+
			"the training image whose hidden means are nearest (1-NN).\nClick a cell to see its images.")
	p.Toggle("Accuracy over time", &p.Plot.OverTime)
	p.Toggle("Percentages of each class", &p.Plot.Shares)
	p.Toggle("Measure every image when paused", &h.Session().Metrics.Thorough)
	p.OnTapped = func(spot picture.Spot, onCell bool) {
		if p.Plot.Pair != nil {
			p.Plot.Pair = nil
		} else if onCell && !p.Plot.OverTime {
			p.Plot.Pair = &plot.ClassPair{True: spot.Row, Predicted: spot.Col}
		}
	}
	p.Prepare = func(s plot.Input) {
		if s.Score == nil {
			p.Plot.Pair = nil
		}
	}
	p.Hint = func() string {
		if p.Plot.Pair == nil {
			return ""
		}
		return "\nClick to go back to the matrix"
	}
	return p
}
