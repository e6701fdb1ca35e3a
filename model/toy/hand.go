package toy

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kronoscope/model"
	"kronoscope/model/train"
)

// The size of the machine to work by hand. Its units are numbered from 0, the visible ones first.
const (
	Visible    = 4
	MostHidden = 3
)

// A State has a bit for each unit, which is set if the unit is on. It also serves as a set of units.
type State uint8

// VisibleUnits is the set of them all. A state's x is state & VisibleUnits.
const VisibleUnits State = 1<<Visible - 1

// Has reports whether the unit is on.
func (s State) Has(unit int) bool { return s>>unit&1 == 1 }

// A Term is a weight between two units. It adds minus its value to the energy when both are on.
// A bias is a term whose two units are the same.
type Term struct{ From, To int }

// Active reports whether the term counts in a state.
func (t Term) Active(s State) bool { return s.Has(t.From) && s.Has(t.To) }

// Hand is the parameters of an RBM of a few binary units:
//
//	E(x, y) = −Σ W_ji x_i y_j − Σ B_i x_i − Σ C_j y_j      p(x, y) = exp(−E/T)/Z
type Hand struct {
	Hidden int
	values [Visible + MostHidden][Visible + MostHidden]float64 // by a term's From and To
}

// Units counts those of both layers.
func (h Hand) Units() int { return Visible + h.Hidden }

// Terms lists the weights, a hidden unit at a time, and then every unit's bias: the order of the model's W, B and C.
func (h Hand) Terms() (terms []Term) {
	for hidden := Visible; hidden < h.Units(); hidden++ {
		for visible := range Visible {
			terms = append(terms, Term{visible, hidden})
		}
	}
	for unit := range h.Units() {
		terms = append(terms, Term{unit, unit})
	}
	return terms
}

// Value is a term's weight or bias.
func (h Hand) Value(t Term) float64 { return h.values[t.From][t.To] }

// With returns the machine with another value for one of its terms.
func (h Hand) With(t Term, value float64) Hand {
	h.values[t.From][t.To] = value
	return h
}

// Energy is E(x, y).
func (h Hand) Energy(s State) (E float64) {
	for from := range h.Units() {
		for to := from; to < h.Units(); to++ {
			if (Term{from, to}).Active(s) {
				E -= h.values[from][to]
			}
		}
	}
	return E
}

// Conditions are what the machine is put under.
type Conditions struct {
	Temperature float64
	// Clamped units keep the values that they have in Held.
	Clamped, Held State
}

// Allows reports whether a state agrees with the clamps.
func (c Conditions) Allows(s State) bool { return (s^c.Held)&c.Clamped == 0 }

// Distribution gives the probability of every state, and the log of Z, the sum of exp(−E/T) over those that are allowed.
func (h Hand) Distribution(c Conditions) (p []float64, logZ float64) {
	p = make([]float64, 1<<h.Units())
	for s := range p {
		p[s] = math.Inf(-1)
		if c.Allows(State(s)) {
			p[s] = -h.Energy(State(s)) / c.Temperature
		}
	}
	logZ = floats.LogSumExp(p)
	for s := range p {
		p[s] = math.Exp(p[s] - logZ)
	}
	return p, logZ
}

// OverVisible sums the hidden units out of a distribution over states.
func OverVisible(p []float64) []float64 {
	sums := make([]float64, VisibleUnits+1)
	for s, share := range p {
		sums[State(s)&VisibleUnits] += share
	}
	return sums
}

// Chance is the probability that a unit is on, given the other layer.
func (h Hand) Chance(unit int, s State, temperature float64) float64 {
	bit := State(1) << unit
	return 1 / (1 + math.Exp((h.Energy(s|bit)-h.Energy(s&^bit))/temperature))
}

// Draw is half a step of a Gibbs chain: it draws those of the units, all of one layer, that are not clamped.
func (h Hand) Draw(units, s State, c Conditions, rng *rand.Rand) State {
	for unit := range h.Units() {
		if !(units &^ c.Clamped).Has(unit) {
			continue
		}
		s &^= 1 << unit
		if rng.Float64() < h.Chance(unit, s, c.Temperature) {
			s |= 1 << unit
		}
	}
	return s
}

// Staying is the chance that a whole step of a settled chain ends on the x that it began with: Σ p(x, y)·p(x | y).
func (h Hand) Staying(c Conditions) (chance float64) {
	p, _ := h.Distribution(c)
	for row := range slices.Chunk(p, int(VisibleUnits)+1) {
		if sum := floats.Sum(row); sum > 0 {
			chance += floats.Dot(row, row) / sum
		}
	}
	return chance
}

// handBatch is how many examples each step learns from. The patterns repeat to fill it.
const handBatch = 240

// NewHandRun begins a run that is to learn some patterns, from a machine's weights.
// It takes the papers' plain update, so that a step is the rate times the difference of two statistics.
func NewHandRun(h Hand, patterns []State, seed uint64) (*Run, error) {
	examples, err := examplesOf(patterns)
	if err != nil {
		return nil, err
	}
	r, err := newRun(examples, Visible, seed,
		train.Model.To(string(model.RBM)), train.Preset.To(train.PresetPaper), hiddenUnits(h.Hidden),
		train.Rate.To("0.5"), train.Decay.To("0.001"), train.CD.To("10"), train.Persistent.To("false"),
		train.Batch.ToNumber(handBatch), train.Epochs.To("900"))
	if err != nil {
		return nil, err
	}
	return r.WithHand(h)
}

func examplesOf(patterns []State) (examples []float32, err error) {
	if len(patterns) == 0 {
		return nil, errors.New("there is no pattern to learn")
	}
	for _, x := range patterns {
		for unit := range Visible {
			examples = append(examples, float32(x>>unit&1))
		}
	}
	return spread(examples, Visible, handBatch), nil
}

// OnPatterns gives a run from [NewHandRun] other patterns to learn.
func (r *Run) OnPatterns(patterns []State) (*Run, error) {
	examples, err := examplesOf(patterns)
	if err != nil {
		return r, err
	}
	return r.on(examples)
}

// Hand reads the weights of a run from [NewHandRun].
func (r *Run) Hand() Hand {
	h, w := Hand{Hidden: r.Hidden()}, r.Weights()
	all := slices.Concat(w.W, w.B, w.C)
	for i, t := range h.Terms() {
		h = h.With(t, float64(all[i]))
	}
	return h
}

// WithHand gives such a run the hidden units and the weights of h.
func (r *Run) WithHand(h Hand) (*Run, error) {
	var all []float32
	for _, t := range h.Terms() {
		all = append(all, float32(h.Value(t)))
	}
	W, biases := all[:Visible*h.Hidden], all[Visible*h.Hidden:]
	return r.WithWeights(Weights{W, biases[:Visible], biases[Visible:]})
}
