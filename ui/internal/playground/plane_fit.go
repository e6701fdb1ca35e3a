package playground

import (
	"math"
	"slices"

	"kronoscope/model"
	"kronoscope/model/toy"
	"kronoscope/ui/internal/picture"
)

// A Fit is what has been measured of a moment of the plane's run. It does not change.
type Fit struct {
	model  *model.Model
	round  int
	points *toy.Points
	near   []bool // the cells near a point
	lines  []toy.Line
	err    error // why the machine has no density, if so

	machine, gaussian surface
	steps, curve      []float64 // the machine's likelihood along the run
}

// A surface is a density on the grid, with its figures. Those are NaN without points.
type surface struct {
	logs               []float64
	shades, heights    picture.Matrix // for the map and the landscape
	likelihood, astray float64
}

var noSurface = surface{likelihood: math.NaN(), astray: math.NaN()}

// measureFit takes what it can from the one before, which may be nil.
func measureFit(m *model.Model, points *toy.Points, before *Fit) *Fit {
	fit := &Fit{model: m, points: points, lines: toy.Lines(m), machine: noSurface, gaussian: noSurface}
	if before != nil && before.points == points {
		fit.near, fit.gaussian = before.near, before.gaussian
	} else if points.Len() > 0 {
		fit.near = planeGrid.Near(*points)
		fit.gaussian = fit.survey(toy.OneGaussian(*points))
	}
	var density toy.Density
	if density, fit.err = toy.DensityOf(m); fit.err == nil {
		fit.machine = fit.survey(density)
	}
	return fit
}

// extendCurve gives a new fit the curve of the one before, with a point of its own.
func (fit *Fit) extendCurve(r *toy.Run, before *Fit) {
	fit.round = r.Round()
	if step := float64(r.Steps()); before != nil {
		kept, _ := slices.BinarySearch(before.steps, step) // none, after a restart
		first := max(kept-mostCurvePoints, 0)
		fit.steps, fit.curve = slices.Clip(before.steps[first:kept]), slices.Clip(before.curve[first:kept])
	}
	fit.steps, fit.curve = append(fit.steps, float64(r.Steps())), append(fit.curve, fit.machine.likelihood)
}

// mostCurvePoints are about those of ten rounds.
const mostCurvePoints = 2000

func (fit *Fit) survey(d toy.Density) surface {
	const (
		leastPeak = 0.0 // in nats: a flatter density is not drawn as strongly, so that valleys are seen to deepen
		halfWay   = 5.0 // nats above the lowest energy, at which the landscape has risen most of the way
	)
	s := noSurface
	s.logs = d(planePlaces)
	if fit.near != nil {
		s.likelihood, s.astray = d.Likelihood(fit.points.HeldOut), planeGrid.Astray(s.logs, fit.near)
	}
	peak := max(slices.Max(s.logs), leastPeak)
	s.shades = picture.Matrix{Rows: gridSide, Cols: gridSide, Data: make([]float32, len(s.logs))}
	s.heights = picture.Matrix{Rows: gridSide, Cols: gridSide, Data: make([]float32, len(s.logs))}
	for i, log := range s.logs {
		s.shades.Data[i], s.heights.Data[i] = float32(math.Exp((log-peak)/2)), float32(math.Tanh((peak-log)/(2*halfWay)))
	}
	return s
}
