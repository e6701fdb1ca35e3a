package play

import (
	"math"

	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"

	"kronoscope/model/toy"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/playground"
)

func buildHand(p *page) (space func()) {
	hand := p.machines.Hand
	p.eachFrame(func() { p.machines.WorkOn(hand(), p.host.Jobs(), p.host.Kit().Now) })
	space = p.addPlay("Learn", "Learn the ticked patterns by contrastive divergence, from the weights as they are.",
		func() bool { return hand().Playing() }, func() error { return hand().Learn() }, func() { hand().Pause() })
	p.addMainKnobs(learner{
		training: func() *playground.Training { return &hand().Training }, setHidden: func(n int) { hand().SetHidden(n) }, changed: func() {},
		rates: control.Track{Min: 0.01, Max: 10, Log: true}, mostHidden: toy.MostHidden,
	})
	p.addKnob(knob{
		name: "Temperature", help: "T divides the energy. Cold, the machine keeps to its lowest states; hot, all are alike. It always learns at 1.",
		track: control.Track{Min: playground.LeastTemperature, Max: playground.MostTemperature, Log: true},
		get:   func() float64 { return hand().Temperature() }, set: func(T float64) { hand().SetTemperature(T) },
	})

	graph := p.newPanel("hand-machine", "Visible units x below, and hidden units y above. Orange weights are positive, and blue ones negative. "+
		"Each unit has a bias too.\nA weight counts in the energy only while both its units are on.")
	p.addButton(graph.Options, "example", "Weights under which each hidden unit likes one pair of the visible ones.", func() { hand().Example() })
	p.addButton(graph.Options, "blank", "Make every weight and bias zero.", func() { hand().Blank() })
	p.addButton(graph.Options, "random", "Small weights at random, as learning begins with.", func() { hand().Randomise() })
	dragWeights(graph, hand)

	states := p.newPanel("hand-states", "A bar for every state of the machine: x along, and y down. Under them is each x's sum over y.\n"+
		"Click a state to go to it, or a sum to have that pattern learned.")
	p.addSwitch(states.Options, "walk", "Let a Gibbs chain hop among the states.", func() *bool { return &hand().Walking })
	p.addButton(states.Options, "hop", "Draw one layer, given the other.", func() { hand().Hop() })
	p.addButton(states.Options, "10,000 steps", "Take that many quickly. The count starts again whenever the probabilities change.",
		func() { hand().Hurry(10_000) })

	for _, each := range []*panel{graph, states} {
		each.CursorOn = func(spot picture.Spot) desktop.Cursor {
			if _, onTerm := playground.TermAt(spot); onTerm {
				return desktop.VResizeCursor
			}
			return desktop.PointerCursor
		}
		each.OnTapped = func(spot picture.Spot, onPart bool) {
			if onPart {
				hand().Click(spot)
			}
		}
	}
	p.panels = control.NewPanels(nil, graph.Panel, states.Panel)
	var drawn playground.HandView
	p.eachFrame(func() {
		if view := hand().View(); !view.Equal(drawn) {
			graph.set(view.DrawGraph())
			states.set(view.DrawStates())
			drawn = view
		}
	})
	return space
}

// dragWeights lets a drag or the wheel change the weight under the pointer, in tenths. Up and right are more.
func dragWeights(graph *panel, hand func() *playground.Hand) {
	const emsPerUnit = 2.5
	set := func(t toy.Term, value float64) { hand().SetWeight(t, math.Round(10*value)/10) }
	gestures := graph.onDrag(func(at picture.Point) func(picture.Point) {
		spot, onPart := graph.SpotAt(at)
		t, onTerm := playground.TermAt(spot)
		if !onTerm {
			graph.OnTapped(spot, onPart) // a click that slipped
			return func(picture.Point) {}
		}
		was := hand().Weights().Value(t)
		return func(to picture.Point) { set(t, was+(at.Y-to.Y+to.X-at.X)/(emsPerUnit*float64(theme.TextSize()))) }
	})
	gestures.OnWheel = func(at picture.Point, distance float64) {
		spot, _ := graph.SpotAt(at)
		if t, onTerm := playground.TermAt(spot); onTerm && distance != 0 {
			set(t, hand().Weights().Value(t)+math.Copysign(0.1, distance))
		}
	}
}
