package lesson

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"kronoscope/model/words"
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

// explainedFigures are read from the pages of Understand. Each asks for its own measurement.
var explainedFigures = []figure{
	ofEnergies("noise-gap", teach.Energy, func(e *teach.Energies) float64 { return e.Noise.Mean() - e.Real.Mean() }),
	ofEnergies("sample-gap", teach.Energy, func(e *teach.Energies) float64 { return e.Samples.Mean() - e.Real.Mean() }),
	ofEnergies("variety", percent(0), (*teach.Energies).Variety),
	ofStep("bits", percent(0), (*teach.Step).Bits),
	ofStep("luck", nil, (*teach.Step).Luck),
	ofStep("nearness", nil, (*teach.Step).Nearness),
	ofStep("speckle", nil, (*teach.Step).Speckle),
	ofStep("data-shift", nil, (*teach.Step).DataShift),
	ofStep("model-shift", nil, (*teach.Step).ModelShift),
	ofStep("disagreement", percent(0), (*teach.Step).Disagreement),
	ofStep("moved", func(share float64) string { return words.Number(100*share, 2) + "%" }, (*teach.Step).Moved),
	ofDistribution("on-data", func(d *teach.Distribution) float64 {
		probability, _ := d.OnData()
		return probability
	}),
	ofDistribution("rarest", (*teach.Distribution).Rarest),
	ofWalk("staying", percent(0), func(_ *teach.Walk, d *teach.Distribution) float64 { return d.Staying() }),
	ofWalk("mismatch", words.Percent, func(w *teach.Walk, _ *teach.Distribution) float64 { return w.Mismatch() }),
}

// awaited makes a figure of a measurement that gives its latest value, and says whether that is up to date.
func awaited(name string, write func(float64) string, latest func(observed) (float64, bool)) figure {
	return figure{
		name: name, write: write,
		of: func(s observed) float64 {
			value, _ := latest(s)
			return value
		},
		ready: func(s observed) bool {
			_, current := latest(s)
			return current
		},
	}
}

func ofEnergies(name string, write func(float64) string, of func(*teach.Energies) float64) figure {
	f := awaited(name, write, func(s observed) (float64, bool) {
		if energies, current := s.Explain.Energies(s.session); energies != nil {
			return of(energies), current
		}
		return math.NaN(), false
	})
	f.measure = func(ctx context.Context, t trained) (float64, error) {
		return of(teach.MeasureEnergies(ctx, t.Run, t.parts, t.threads)), ctx.Err()
	}
	return f
}

func ofStep(name string, write func(float64) string, of func(*teach.Step) float64) figure {
	return awaited(name, write, func(s observed) (float64, bool) {
		if step, current := s.Explain.Step(s.session); step != nil {
			return of(step), current
		}
		return math.NaN(), false
	})
}

func ofWalk(name string, write func(float64) string, of func(*teach.Walk, *teach.Distribution) float64) figure {
	return awaited(name, write, func(s observed) (float64, bool) {
		walk := &s.Explain.Walk
		distribution := walk.Follow(s.Run, s.Parts)
		if distribution == nil {
			return math.NaN(), true
		}
		done := walk.CatchUp()
		return of(walk, distribution), done
	})
}

// ofDistribution makes a figure of the small machine that needs no chain.
func ofDistribution(name string, of func(*teach.Distribution) float64) figure {
	f := ofWalk(name, words.Percent, func(_ *teach.Walk, d *teach.Distribution) float64 { return of(d) })
	f.measure = func(_ context.Context, t trained) (float64, error) {
		if teach.WhyNotSmall(t.Shape()) != "" {
			return math.NaN(), nil
		}
		return of(teach.NewDistribution(t.Model, t.parts.Train)), nil
	}
	return f
}
