package lesson

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"kronoscope/ui/internal/playground"
	"kronoscope/ui/internal/teach"
)

// Pages is the state of the tabs that a step can set up.
type Pages struct {
	TryIt      teach.TryIt
	Explain    teach.Explain
	Playground playground.Machines
}

// Explaining is how a step sets up the Explain tab.
type Explaining struct {
	Weights teach.Weights
	Stage   int
	Walk    int // steps of the small machine's chain
}

func (e Explaining) setUp(s *teach.Explain) {
	s.Weights, s.Stage, s.Walk = e.Weights, e.Stage, teach.Walk{}
	s.Walk.Hurry(e.Walk)
}

func (p *parser) weights(rest string) error {
	name := strings.ToUpper(rest)
	p.step.Tab, p.step.Explaining.Weights = "understand-machine", teach.Weights(slices.Index(teach.WeightNames, name))
	return among("matrix of weights", name, teach.WeightNames)
}

func (p *parser) stage(rest string) error {
	var names []string
	for _, s := range teach.ContrastiveStages {
		names = append(names, s.Name)
	}
	name := strings.ToLower(rest)
	p.step.Tab, p.step.Explaining.Stage = "understand-one-step", slices.Index(names, name)
	return among("stage", name, names)
}

func (p *parser) walk(rest string) error {
	const most = 10_000_000
	steps, err := strconv.Atoi(rest)
	if err != nil || steps < 0 || steps > most {
		return fmt.Errorf("@walk takes a number of steps up to %d, in digits alone, not %q", most, rest)
	}
	p.step.Tab, p.step.Explaining.Walk = "understand-small-machine", steps
	return nil
}

// explainedFigures are read from the Explain and Generate tabs. Each asks for its own measurement.
var explainedFigures = []figure{
	ofEnergies("noise-gap", func(e *teach.Energies) float64 { return e.Noise.Mean() - e.Real.Mean() }),
	ofEnergies("sample-gap", func(e *teach.Energies) float64 { return e.Samples.Mean() - e.Real.Mean() }),
	ofStep("bits", (*teach.Step).Bits),
	ofStep("luck", (*teach.Step).Luck),
	ofStep("nearness", (*teach.Step).Nearness),
	ofStep("speckle", (*teach.Step).Speckle),
	ofStep("data-shift", (*teach.Step).DataShift),
	ofStep("model-shift", (*teach.Step).ModelShift),
	ofStep("disagreement", (*teach.Step).Disagreement),
	ofStep("moved", (*teach.Step).Moved),
	ofWalk("on-data", func(_ *teach.Walk, d *teach.Distribution) float64 {
		probability, _ := d.OnData()
		return probability
	}),
	ofWalk("staying", func(_ *teach.Walk, d *teach.Distribution) float64 { return d.Staying() }),
	ofWalk("mismatch", func(w *teach.Walk, _ *teach.Distribution) float64 { return w.Mismatch() }),
	awaited("likelihood", func(s observed) (float64, bool) {
		s.session.FollowLikelihood()
		point, measured := s.Likelihoods.Of(s.Run)
		return known(point.Nats), measured || !s.Run.Shape().Generates()
	}),
}

// awaited makes a figure of a measurement that says whether it is up to date.
func awaited(name string, measure func(observed) (float64, bool)) figure {
	return figure{
		name: name,
		of: func(s observed) float64 {
			value, _ := measure(s)
			return value
		},
		ready: func(s observed) bool {
			_, current := measure(s)
			return current
		},
	}
}

func ofEnergies(name string, of func(*teach.Energies) float64) figure {
	return awaited(name, func(s observed) (float64, bool) {
		if energies, current := s.Explain.Energies(s.session); current {
			return of(energies), true
		}
		return math.NaN(), false
	})
}

func ofStep(name string, of func(*teach.Step) float64) figure {
	return awaited(name, func(s observed) (float64, bool) {
		if step, current := s.Explain.Step(s.session); current {
			return of(step), true
		}
		return math.NaN(), false
	})
}

func ofWalk(name string, of func(*teach.Walk, *teach.Distribution) float64) figure {
	return awaited(name, func(s observed) (float64, bool) {
		walk := &s.Explain.Walk
		distribution := walk.Follow(s.Run, s.Parts)
		if distribution == nil {
			return math.NaN(), true
		}
		done := walk.CatchUp()
		return of(walk, distribution), done
	})
}
