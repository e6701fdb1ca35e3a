package advice

import (
	"slices"

	"kronoscope/model/train"
)

// leastSteps must pass under the present settings before they are judged.
// Healthy runs take long steps, or make no progress, for about half as many.
const leastSteps = 150

// evidence is what the rules go by.
type evidence struct {
	Input
	usual train.Settings // the defaults for this model and data

	steps int64 // measured since the settings last changed
	// first is the untrained model's point. The others are means over the second
	// half of those steps, and over the quarter before it.
	first, lately, earlier train.Point
}

// gather reports false while it is too soon to judge.
func gather(s Input, usual train.Settings) (evidence, bool) {
	s = withoutTestImages(s)
	var changed int64
	for _, c := range s.Run.Changes {
		if !c.Is(train.Epochs) {
			changed = c.Step
		}
	}
	// A point's signals cover the steps since the one before, so the first to follow the change is only a start.
	curve := s.Run.Curve
	start := slices.IndexFunc(curve, func(p train.Point) bool { return p.Step >= changed })
	if start < 0 || start == len(curve)-1 {
		return evidence{}, false
	}
	last := curve[len(curve)-1].Step
	e := evidence{Input: s, usual: usual, steps: last - changed, first: curve[0]}
	e.lately = mean(curve[start:], last-e.steps/2, last)
	e.earlier = mean(curve[start:], last-3*e.steps/4, last-e.steps/2)
	return e, e.steps >= leastSteps
}

// withoutTestImages puts the training images' figures in place of the held-out ones, where those are test images.
func withoutTestImages(s Input) Input {
	if s.Run.Validates() {
		return s
	}
	run := *s.Run
	run.Curve = slices.Clone(run.Curve)
	for i, p := range run.Curve {
		run.Curve[i].Test, run.Curve[i].EnergyGap = p.Train, 0
	}
	s.Run, s.Limit = &run, s.TrainLimit
	return s
}

// mean averages the curve over the steps from one to another. Each point stands
// for the steps that led up to it. The result is zero if none is in range.
func mean(curve []train.Point, from, to int64) train.Point {
	var m train.Point
	from = max(from, curve[0].Step)
	for i, p := range curve[1:] {
		if steps := min(p.Step, to) - max(curve[i].Step, from); steps > 0 {
			w := float64(steps) / float64(to-from)
			m.Train, m.Test, m.EnergyGap = m.Train+w*p.Train, m.Test+w*p.Test, m.EnergyGap+w*p.EnergyGap
			m.Rate, m.UpdateRatio, m.Capped = m.Rate+w*p.Rate, m.UpdateRatio+w*p.UpdateRatio, m.Capped+w*p.Capped
		}
	}
	return m
}

func (e evidence) latest() train.Point { return e.Run.Curve[len(e.Run.Curve)-1] }

// toGo is the share of the way that is left, from the untrained model's error
// to the linear limit or, for a model that predicts, to no mistake on training images.
func (e evidence) toGo() (share float64, known bool) {
	if e.Run.Shape().Predicts() {
		return e.latest().Train / e.first.Train, e.first.Train > 0
	}
	if e.Limit == nil || e.first.Test <= *e.Limit {
		return 0, false
	}
	return (e.latest().Test - *e.Limit) / (e.first.Test - *e.Limit), true
}

// decayRules reports whether weight decay alone, at a fair rate, accounts for long steps.
func (e evidence) decayRules() bool {
	s := e.Run.Settings
	return s.Decay > e.usual.Decay && pace(s)*s.Decay > 0.01 && e.nearUsualPace()
}

func (e evidence) nearUsualPace() bool { return pace(e.Run.Settings) < 3*pace(e.usual) }

// pace is how far a steady gradient moves the weights in a step, momentum included.
func pace(s train.Settings) float64 { return s.Rate / (1 - s.Momentum) }
