package plot

import (
	"slices"
	"strings"

	"kronoscope/model"
	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
)

// These show how healthy training has been along the run, and need only the run.
var (
	UpdateRatio = signal{
		name: "update-ratio", title: "Update-to-weight ratio", axis: "‖Δw‖ / ‖w‖", log: true,
		caption: "The length of a step beside that of the weights, averaged between points",
		value:   func(p train.Point) float64 { return p.UpdateRatio },
		limit:   picture.Limit{Name: "the cap on a step, 0.05", Y: 0.05},
	}.kind()
	Capped = signal{
		name: "capped", title: "Capped steps", axis: "share capped",
		caption: "The share of the weights whose step was cut short, averaged between points",
		value:   func(p train.Point) float64 { return p.Capped },
		limit:   picture.Limit{Name: "all of them", Y: 1},
		idle: func(r *train.Run) bool {
			return !slices.ContainsFunc(r.Curve, func(p train.Point) bool { return p.Capped > 0 })
		},
	}.kind()
	LoopGain = signal{
		name: "loop-gain", title: "Loop gain", axis: "ρ", only: model.Shape.Linear,
		caption: "The largest singular value of Γ⁻¹(U⊗V)Σ⁻¹. Healthy runs settle close to 1.",
		value:   func(p train.Point) float64 { return p.LoopGain },
		limit:   picture.Limit{Name: "the edge of stability", Y: 1},
	}.kind()
	EnergyGap = signal{
		name: "energy-gap", title: "Gap in free energy", axis: "held-out − training", only: model.Shape.Generates,
		caption: "Mean free energy on up to 500 images of each part. It is overfitting if the likelihood keeps falling as it widens.",
		value:   func(p train.Point) float64 { return p.EnergyGap },
		limit:   picture.Limit{Name: "no gap"},
	}.kind()
	ErrorGap = signal{
		name: "error-gap", title: "Gap in error", axis: "held-out − training",
		caption: "The distance between the two error curves. It is overfitting if the upper one keeps rising.",
		value:   func(p train.Point) float64 { return p.Test - p.Train },
		limit:   picture.Limit{Name: "no gap"},
	}.kind()
)

// A signal is one figure of each point of the curve.
type signal struct {
	name, title, axis, caption string

	value func(train.Point) float64
	limit picture.Limit
	log   bool
	only  func(model.Shape) bool
	idle  func(*train.Run) bool
}

func (g signal) kind() Kind {
	return Kind{Name: g.name, Draw: g.draw, Table: g.table, Only: g.only, Idle: g.idle, Aspect: 0.55}
}

func (g signal) draw(s Input, _ Options) picture.Titled {
	if g.only != nil && !g.only(s.Run.Shape()) {
		return unsuited(g.title, s, "no "+g.name+" to measure")
	}
	g.axis = strings.Replace(g.axis, "held-out", HeldOutName(s.Run), 1)
	chart := picture.Chart{
		Series: []picture.Series{Along(s.Run.Curve, g.value)}, Limits: []picture.Limit{g.limit},
		XLabel: "epoch", YLabel: g.axis, LogY: g.log,
	}
	chart.Series[0].Name = g.axis
	s.placeInTime(&chart, g.value)
	return picture.Titled{Title: g.title, Caption: g.caption, Picture: chart}
}

func (g signal) table(s Input, _ Options) [][]string {
	rows := [][]string{{"step", "epoch", g.name}}
	for _, p := range s.Run.Curve {
		rows = append(rows, pointRow(p, g.value(p)))
	}
	return rows
}
