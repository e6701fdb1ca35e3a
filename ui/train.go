package ui

import (
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/plot/picture"
	"kronoscope/ui/internal/plot/runplot"
)

// newTrainTab makes the four live panels.
func newTrainTab(w *window) tab {
	panels := []*runPanel{newReconstructionPanel(w), newFilterPanel(w), newConfusionPanel(w), newCurvePanel(w)}
	// The filters and the confusion matrix are square, so each has the larger share of a column.
	grid := control.NewPanels([]float32{48, 59, 52, 41}, panels[0].Panel, panels[1].Panel, panels[2].Panel, panels[3].Panel)
	return tab{content: grid.Container, panels: grid, update: func() {
		for _, p := range panels {
			p.update()
		}
	}}
}

func newReconstructionPanel(w *window) *runPanel {
	p := newRunPanel(w, runplot.Reconstructions, "Test images, which the model never trains on. A generative model squeezes each through its "+
		"hidden layer and back. A classifier shows its prediction, and the pixels that would speak for it (orange) or against it (blue) if they were brighter.\n"+
		"Click for other images.")
	p.OnTapped = func(picture.Spot, bool) { p.options.Page++ }
	return p
}

func newFilterPanel(w *window) *runPanel {
	p := newRunPanel(w, runplot.Filters, "What each hidden unit looks for. In a matrix model, filter (k, l) is the outer product of "+
		"row k of U and row l of V, which lie along the margins.\nPoint at a filter to enlarge it.")
	p.offerRawAxes()
	var perFilter bool
	p.toggle("own scale", "Scale each filter to its own peak, so that faint ones show.", &perFilter)
	p.Restyle = func(style *picture.Style) { style.PerFilter = perFilter }
	return p
}

func newCurvePanel(w *window) *runPanel {
	p := newRunPanel(w, runplot.Curves, "The error on training images and on images that were held out. The dashed line is the level to "+
		"compare it with, and each upright line is a change of a knob.\nPoint at the curves to read them.")
	p.toggle("log", "Put the error on a logarithmic scale.", &p.options.LogY)
	return p
}

func newConfusionPanel(w *window) *runPanel {
	p := newRunPanel(w, runplot.Confusion, "Which class each test image is taken for. A model that is no classifier gives an image the class of "+
		"the training image whose hidden means are nearest (1-NN).\nClick a cell to see its images.")
	p.toggle("shares", "Write percentages of each true class in place of counts.", &p.options.Shares)
	p.toggle("all images", "Measure on every image whenever the run is paused. Otherwise that waits until it has finished.", &w.session.Figures.Thorough)
	p.OnTapped = func(spot picture.Spot, onCell bool) {
		if p.options.Pair != nil {
			p.options.Pair = nil
		} else if onCell {
			p.options.Pair = &runplot.ClassPair{True: spot.Row, Predicted: spot.Col}
		}
	}
	p.prepare = func(s runplot.Input) {
		if s.Score == nil {
			p.options.Pair = nil
		}
	}
	p.hint = func() string {
		if p.options.Pair == nil {
			return ""
		}
		return "\nClick to go back to the matrix"
	}
	return p
}
