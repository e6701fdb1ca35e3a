package playground

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kronoscope/model/toy"
)

func (h *Hand) do(a action) error {
	const mostSteps = 1_000_000
	verbs := append(h.verbs(h.Learn),
		plain("example", h.Example), plain("blank", h.Blank), plain("random", h.Randomise), plain("walk", func() { h.Walking = true }),
		whole("hidden", 1, toy.MostHidden, h.SetHidden), whole("steps", 1, mostSteps, h.Hurry),
		h.layerVerb("x", 0, toy.Visible), h.layerVerb("y", toy.Visible, h.Weights().Hidden),
		verb{"clamp", h.clampNamed}, verb{"patterns", h.readPatterns},
		verb{"temperature", func(a action) (err error) {
			h.temperature, err = a.number(LeastTemperature, MostTemperature)
			return err
		}})
	for _, t := range h.Weights().Terms() {
		verbs = append(verbs, verb{termWord(t), func(a action) error {
			value, err := a.number(-MostWeight, MostWeight)
			h.SetWeight(t, value)
			return err
		}})
	}
	return a.among(verbs)
}

// unitWord is a unit's name in a script: x1 to x4, and then y1 on.
func unitWord(unit int) string {
	if unit < toy.Visible {
		return fmt.Sprint("x", unit+1)
	}
	return fmt.Sprint("y", unit-toy.Visible+1)
}

// termWord is a term's: w13 joins y1 and x3, b3 is the bias of x3, and c1 that of y1.
func termWord(t toy.Term) string {
	switch from, to := unitWord(t.From)[1:], unitWord(t.To)[1:]; {
	case t.From != t.To:
		return "w" + to + from
	case t.From < toy.Visible:
		return "b" + from
	default:
		return "c" + from
	}
}

// readBits reads the values of a layer of so many units, the first unit first.
func readBits(text string, units int) (s toy.State, err error) {
	err = fmt.Errorf("give %d digits, each 0 or 1, and not %q", units, text)
	if len(text) != units {
		return 0, err
	}
	for unit, digit := range text {
		if digit != '0' && digit != '1' {
			return 0, err
		}
		s |= toy.State(digit-'0') << unit
	}
	return s, nil
}

func (h *Hand) layerVerb(word string, first, units int) verb {
	return verb{word, func(a action) error {
		bits, err := readBits(a.text(), units)
		h.GoTo(h.state&^((1<<units-1)<<first) | bits<<first)
		return err
	}}
}

func (h *Hand) clampNamed(a action) error {
	var names []string
	for unit := range h.Weights().Units() {
		names = append(names, unitWord(unit))
	}
	if len(a.rest) == 0 || slices.ContainsFunc(a.rest, func(name string) bool { return !slices.Contains(names, name) }) {
		return fmt.Errorf("clamp takes some of the units %v", names)
	}
	for _, name := range a.rest {
		h.clamped |= 1 << slices.Index(names, name)
	}
	return nil
}

func (h *Hand) readPatterns(a action) error {
	var patterns []toy.State
	for _, text := range a.rest {
		x, err := readBits(text, toy.Visible)
		if err != nil {
			return err
		}
		patterns = append(patterns, x)
	}
	if patterns == nil {
		return errors.New("patterns takes one or more, such as 1100 0011")
	}
	h.setPatterns(patterns)
	return nil
}

func (h *Hand) load(w *Work) error {
	h.temperature, h.clamped = 1, 0
	if err := h.loadWeights(w, toy.MostHidden); err != nil {
		return err
	}
	h.dropLostUnits()
	return nil
}

func (*Hand) measure() error { return nil } // each view works its figures out

var handFigures = []Figure{
	{Name: "hand-energy", Of: ofHand(func(v HandView) float64 { return v.weights.Energy(v.state) })},
	{Name: "hand-probability", Share: true, Of: ofHand(func(v HandView) float64 { return v.p[v.state] })},
	{Name: "hand-visible", Share: true, Of: ofHand(func(v HandView) float64 { return toy.OverVisible(v.p)[v.state&toy.VisibleUnits] })},
	{Name: "hand-chance", Share: true, Of: ofHand(func(v HandView) float64 { return v.chance(toy.Visible) })},
	{Name: "hand-mismatch", Share: true, Of: ofHand(HandView.mismatch)},
	{Name: "hand-hidden", Measured: true, Of: ofHand(func(v HandView) float64 { return float64(v.weights.Hidden) })},
	{Name: "hand-on-patterns", Share: true, Measured: true, Of: ofHand(func(v HandView) float64 { return floats.Sum(v.ofPatterns()) })},
	{Name: "hand-rarest", Share: true, Measured: true, Of: ofHand(HandView.rarest)},
	{Name: "hand-staying", Share: true, Measured: true, Of: ofHand(func(v HandView) float64 { return v.weights.Staying(v.conditions) })},
}

func ofHand(of func(HandView) float64) func(*Machines) float64 {
	return func(m *Machines) float64 { return of(m.Hand().View()) }
}
