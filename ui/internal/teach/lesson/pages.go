package lesson

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"kronoscope/ui/internal/teach/explain"
	"kronoscope/ui/internal/teach/tryit"
)

// Pages is the state of the tabs that a step can set up.
type Pages struct {
	TryIt   tryit.State
	Explain explain.State
}

// Explaining is how a step sets up the Explain tab.
type Explaining struct {
	Weights explain.Weights
	Stage   int
	Walk    int // steps of the small machine's chain
}

func (e Explaining) setUp(s *explain.State) {
	s.Weights, s.Stage, s.Walk = e.Weights, e.Stage, explain.Walk{}
	s.Walk.Hurry(e.Walk)
}

func (p *parser) weights(rest string) error {
	name := strings.ToUpper(rest)
	p.step.Tab, p.step.Explaining.Weights = "explain-machine", explain.Weights(slices.Index(explain.WeightNames, name))
	return among("matrix of weights", name, explain.WeightNames)
}

func (p *parser) stage(rest string) error {
	var names []string
	for _, s := range explain.ContrastiveStages {
		names = append(names, s.Name)
	}
	name := strings.ToLower(rest)
	p.step.Tab, p.step.Explaining.Stage = "explain-one-step", slices.Index(names, name)
	return among("stage", name, names)
}

func (p *parser) walk(rest string) error {
	const most = 10_000_000
	steps, err := strconv.Atoi(rest)
	if err != nil || steps < 0 || steps > most {
		return fmt.Errorf("@walk takes a number of steps up to %d, in digits alone, not %q", most, rest)
	}
	p.step.Tab, p.step.Explaining.Walk = "explain-small-machine", steps
	return nil
}

// explainedFigures are read from the Explain and Generate tabs. Each asks for its own measurement.
var explainedFigures = []figure{
	ofEnergies("noise-gap", func(e *explain.Energies) float64 { return e.Noise.Mean() - e.Real.Mean() }),
	ofEnergies("sample-gap", func(e *explain.Energies) float64 { return e.Samples.Mean() - e.Real.Mean() }),
	ofStep("bits", (*explain.Step).Bits),
	ofStep("luck", (*explain.Step).Luck),
	ofStep("nearness", (*explain.Step).Nearness),
	ofStep("speckle", (*explain.Step).Speckle),
	ofStep("data-shift", (*explain.Step).DataShift),
	ofStep("model-shift", (*explain.Step).ModelShift),
	ofStep("disagreement", (*explain.Step).Disagreement),
	ofStep("moved", (*explain.Step).Moved),
	ofWalk("on-data", func(_ *explain.Walk, d *explain.Distribution) float64 {
		probability, _ := d.OnData()
		return probability
	}),
	ofWalk("staying", func(_ *explain.Walk, d *explain.Distribution) float64 { return d.Staying() }),
	ofWalk("mismatch", func(w *explain.Walk, _ *explain.Distribution) float64 { return w.Mismatch() }),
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

func ofEnergies(name string, of func(*explain.Energies) float64) figure {
	return awaited(name, func(s observed) (float64, bool) {
		if energies, current := s.Explain.Energies(s.session); current {
			return of(energies), true
		}
		return math.NaN(), false
	})
}

func ofStep(name string, of func(*explain.Step) float64) figure {
	return awaited(name, func(s observed) (float64, bool) {
		if step, current := s.Explain.Step(s.session); current {
			return of(step), true
		}
		return math.NaN(), false
	})
}

func ofWalk(name string, of func(*explain.Walk, *explain.Distribution) float64) figure {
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
