package lesson

import (
	"fmt"
	"math"
	"strconv"

	"kronoscope/ui/internal/teach"
)

// A Try is something that a step does on the Try it tab.
type Try struct {
	Action string
	Image  int // which test image to pick, from 1
}

type action struct {
	name string
	do   func(t *teach.TryIt, image int)
}

var actions = []action{
	{"image", func(t *teach.TryIt, image int) { t.Pick(image - 1) }},
	{"clear", func(t *teach.TryIt, _ int) { t.Clear() }},
	{"noise", func(t *teach.TryIt, _ int) { t.AddNoise() }},
	{"cut", func(t *teach.TryIt, _ int) { t.Cut() }},
	{"half", func(t *teach.TryIt, _ int) { t.CutHalf() }},
	{"scribble", func(t *teach.TryIt, _ int) { t.Scribble() }},
	{"restore", func(t *teach.TryIt, _ int) { t.Restore() }},
	{"chain", func(t *teach.TryIt, _ int) { t.Running = true }},
}

func findAction(name string) (action, error) {
	return find("action", name, actions, func(a action) string { return a.name })
}

func (p *parser) try(rest string) error {
	p.step.Tab = tryTab
	for list := splitList(rest); len(list) > 0; list = list[1:] {
		try := Try{Action: list[0]}
		if _, err := findAction(try.Action); err != nil {
			return err
		}
		if try.Action == "image" {
			list = list[1:]
			if len(list) > 0 {
				try.Image, _ = strconv.Atoi(list[0])
			}
			if try.Image < 1 {
				return fmt.Errorf(`image takes the number of a test image, as in "image 1", and %q has none`, rest)
			}
		}
		p.step.Tries = append(p.step.Tries, try)
	}
	return nil
}

// setUp does a step's tries, starting each time from the first test image.
func (s *Step) setUp(t *teach.TryIt) {
	t.Release()
	t.ResetChain()
	t.Pick(0)
	t.AsDrawn = false
	for _, try := range s.Tries {
		a, _ := findAction(try.Action) // the parser has found it before
		a.do(t, try.Image)
	}
}

// triedFigures are read from the Try it tab.
var triedFigures = []figure{
	{name: "damage", write: decimals(2), of: func(s observed) float64 { return s.TryIt.ImageError() }},
	{name: "residue", write: decimals(2), of: func(s observed) float64 { return s.TryIt.ReconstructionError(s.Run.Model) }},
	{name: "excess", write: teach.Energy, of: func(s observed) float64 { return s.TryIt.EnergyExcess(s.Run.Model) }},
	ofCompletions("fill-error", func(c *teach.Completions) float64 { return c.Error }),
	ofCompletions("fill-baseline", func(c *teach.Completions) float64 { return c.MeanImageError }),
	ofPass("least-hidden", nil, func(p *teach.Pass) float64 {
		least, _ := p.HiddenRange()
		return least
	}),
	ofPass("most-hidden", nil, func(p *teach.Pass) float64 {
		_, most := p.HiddenRange()
		return most
	}),
	ofPass("distortion", percent(0), (*teach.Pass).Distortion),
	ofPass("confidence", percent(0), (*teach.Pass).Confidence),
	ofPass("ink-to-sway", count, (*teach.Pass).InkToSway),
	ofPass("drift", decimals(2), (*teach.Pass).Drift),
}

func ofPass(name string, write func(float64) string, of func(*teach.Pass) float64) figure {
	return figure{name: name, write: write, of: func(s observed) float64 {
		return of(s.TryIt.Through(s.Run.Model, s.Run.Data.Classes))
	}}
}

func ofCompletions(name string, of func(*teach.Completions) float64) figure {
	return awaited(name, decimals(2), func(s observed) (float64, bool) {
		completions, current := s.TryIt.Completions(s.session)
		if completions == nil {
			return math.NaN(), current
		}
		return of(completions), current
	})
}
