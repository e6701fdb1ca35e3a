package playground

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"kronoscope/model/toy"
)

// The limits of what may be set by hand.
const (
	MostWeight       = 8
	LeastTemperature = 0.1
	MostTemperature  = 10
)

// Hand is an RBM of a few units, in a state that the user or a Gibbs chain has put it in.
type Hand struct {
	Training
	// Walking lets the chain hop by itself.
	Walking bool

	state       toy.State
	clamped     toy.State
	temperature float64
	patterns    []toy.State // to learn, in order
	rng         *rand.Rand

	counted   counted     // what the visits are for
	visits    []int       // to each state
	trail     []toy.State // the chain's latest states, oldest first
	drewY     bool        // so X is drawn next
	owed      int         // half-steps, in a hurry
	lastHop   time.Time
	weightsOf *toy.Run
	weights   toy.Hand
}

type counted struct {
	weights    toy.Hand
	conditions toy.Conditions
}

func newHand(seed uint64) *Hand {
	h := &Hand{state: 0b01_0011, temperature: 1, patterns: []toy.State{0b0011, 0b1100}, rng: toy.NewRand(seed, 0)}
	h.run = must(toy.NewHandRun(example(), h.patterns, seed))
	return h
}

// example has two hidden units, of which each likes one pair of the visible ones and dislikes the other.
func example() toy.Hand {
	h := toy.Hand{Hidden: 2}
	for _, t := range h.Terms() {
		switch {
		case t.From >= toy.Visible:
			h = h.With(t, -1)
		case t.From == t.To:
		case t.From/2 == t.To-toy.Visible:
			h = h.With(t, 2)
		default:
			h = h.With(t, -2)
		}
	}
	return h
}

// Weights are the machine's, as they stand.
func (h *Hand) Weights() toy.Hand {
	if h.weightsOf != h.run {
		h.weights, h.weightsOf = h.run.Hand(), h.run
	}
	return h.weights
}

// edit changes the weights, also while it learns.
func (h *Hand) edit(to func(toy.Hand) toy.Hand) {
	_ = h.change(func(r *toy.Run) (*toy.Run, error) { return r.WithHand(to(r.Hand())) }) // they are finite, and it has room for them
	h.dropLostUnits()
}

func (h *Hand) dropLostUnits() {
	all := toy.State(1)<<h.Weights().Units() - 1
	h.state, h.clamped = h.state&all, h.clamped&all
}

// SetWeight sets a weight or a bias, within [MostWeight] either way. It ignores a term that the machine has lost.
func (h *Hand) SetWeight(t toy.Term, value float64) {
	h.edit(func(w toy.Hand) toy.Hand { return w.With(t, min(max(value, -MostWeight), MostWeight)) })
}

// Example gives it the weights that it began with.
func (h *Hand) Example() { h.edit(func(toy.Hand) toy.Hand { return example() }) }

// Blank makes every weight and bias zero.
func (h *Hand) Blank() { h.edit(func(w toy.Hand) toy.Hand { return toy.Hand{Hidden: w.Hidden} }) }

// Randomise gives it small weights at random, and begins a round.
func (h *Hand) Randomise() {
	h.Blank()
	h.jostle(0.3)
	h.beginRound()
}

// jostle adds noise to the weights.
func (h *Hand) jostle(deviation float64) {
	seed := h.rng.Uint64()
	h.edit(func(w toy.Hand) toy.Hand {
		rng := toy.NewRand(seed, 0)
		for _, t := range w.Terms()[:toy.Visible*w.Hidden] {
			w = w.With(t, w.Value(t)+deviation*rng.NormFloat64())
		}
		return w
	})
}

// SetHidden changes the number of hidden units. New ones have no weights.
func (h *Hand) SetHidden(units int) {
	h.edit(func(w toy.Hand) toy.Hand {
		w.Hidden = units
		return w
	})
}

// Learn has it learn the patterns, from its weights as they are.
func (h *Hand) Learn() error {
	if len(h.patterns) == 0 {
		return errors.New("there is no pattern to learn: tick one or more under the bars")
	}
	h.jostle(0.005) // too little to show, but hidden units that are exactly alike would stay so
	h.Play()
	return nil
}

// TogglePattern adds a pattern to those that it learns, or takes it away.
func (h *Hand) TogglePattern(x toy.State) {
	others := slices.DeleteFunc(slices.Clone(h.patterns), func(p toy.State) bool { return p == x })
	if len(others) == len(h.patterns) {
		others = append(others, x)
	}
	h.setPatterns(others)
}

func (h *Hand) setPatterns(patterns []toy.State) {
	h.patterns = slices.Compact(slices.Sorted(slices.Values(patterns)))
	patterns = h.patterns
	if h.change(func(r *toy.Run) (*toy.Run, error) { return r.OnPatterns(patterns) }) != nil { // there are none
		h.Pause()
	}
}

// Flip turns a unit on or off, even one that is clamped.
func (h *Hand) Flip(unit int) { h.GoTo(h.state ^ 1<<unit) }

// GoTo puts the machine in a state. Clamped units are then held at their new values.
func (h *Hand) GoTo(s toy.State) {
	if int(s) < 1<<h.Weights().Units() {
		h.state, h.trail = s, nil
	}
}

// ToggleClamp holds a unit at its value, or lets it go.
func (h *Hand) ToggleClamp(unit int) {
	if unit < h.Weights().Units() {
		h.clamped ^= 1 << unit
	}
}

// Temperature divides the energy. Learning is always at 1.
func (h *Hand) Temperature() float64 { return h.temperature }

// SetTemperature changes it.
func (h *Hand) SetTemperature(T float64) {
	h.temperature = min(max(T, LeastTemperature), MostTemperature)
}

func (h *Hand) conditions() toy.Conditions {
	return toy.Conditions{Temperature: h.temperature, Clamped: h.clamped, Held: h.state & h.clamped}
}

// recount starts the count of visits again if the probabilities have changed.
func (h *Hand) recount() {
	if now := (counted{h.Weights(), h.conditions()}); now != h.counted {
		if now.weights.Hidden != h.counted.weights.Hidden {
			h.trail = nil
		}
		h.counted, h.visits = now, make([]int, 1<<now.weights.Units())
	}
}

// Hop takes half a step of the chain: it draws one layer, given the other.
func (h *Hand) Hop() {
	const remembered = 6
	h.recount()
	layer := ^toy.VisibleUnits
	if h.drewY {
		layer = toy.VisibleUnits
	}
	h.trail = append(h.trail[max(0, len(h.trail)-remembered+1):], h.state)
	h.state, h.drewY = h.counted.weights.Draw(layer, h.state, h.counted.conditions, h.rng), !h.drewY
	h.visits[h.state]++
}

// Hurry has the chain take so many whole steps over the next frames.
func (h *Hand) Hurry(steps int) { h.owed = 2 * steps }

func (h *Hand) work(f frame) {
	const hopEvery, atOnce = 450 * time.Millisecond, 5000
	if h.playing {
		h.takeTurn(f, func(*toy.Run) func() { return func() {} })
	}
	hops := min(h.owed, atOnce)
	h.owed -= hops
	if h.Walking && hops == 0 && f.now.Sub(h.lastHop) >= hopEvery {
		hops, h.lastHop = 1, f.now
	}
	for range hops {
		h.Hop()
	}
}

func (h *Hand) busy() bool { return h.playing || h.working || h.owed > 0 }

// A HandView is a moment of the machine, with its exact probabilities. It does not change.
type HandView struct {
	weights    toy.Hand
	conditions toy.Conditions
	state      toy.State
	patterns   []toy.State
	trail      []toy.State
	drewY      bool

	p, visited []float64 // of each state
	logZ       float64
	hops       int
}

// View returns this moment.
func (h *Hand) View() HandView {
	h.recount()
	v := HandView{
		weights: h.counted.weights, conditions: h.counted.conditions, state: h.state,
		patterns: h.patterns, trail: slices.Clone(h.trail), drewY: h.drewY,
	}
	v.p, v.logZ = v.weights.Distribution(v.conditions)
	for _, n := range h.visits {
		v.hops += n
	}
	for _, n := range h.visits {
		v.visited = append(v.visited, float64(n)/float64(max(v.hops, 1)))
	}
	return v
}

// Equal reports whether two views look the same.
func (v HandView) Equal(w HandView) bool {
	return v.weights == w.weights && v.conditions == w.conditions && v.state == w.state && v.hops == w.hops &&
		slices.Equal(v.patterns, w.patterns)
}

// ofPatterns gives the probability of each pattern that is ticked.
func (v HandView) ofPatterns() (p []float64) {
	visible := toy.OverVisible(v.p)
	for _, x := range v.patterns {
		p = append(p, visible[x])
	}
	return p
}

func (v HandView) rarest() float64 {
	if len(v.patterns) == 0 {
		return math.NaN()
	}
	return slices.Min(v.ofPatterns())
}

// chance is that of a unit's being on, given the other layer.
func (v HandView) chance(unit int) float64 {
	return v.weights.Chance(unit, v.state, v.conditions.Temperature)
}

// mismatch is the total variation distance of the chain's visits from the probabilities.
func (v HandView) mismatch() float64 {
	if v.hops == 0 {
		return math.NaN()
	}
	return floats.Distance(v.visited, v.p, 1) / 2
}
