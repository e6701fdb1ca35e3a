package toy

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kronoscope/model"
	"kronoscope/model/train"
)

// A Pattern is pixels that are 0 or 1.
type Pattern []float32

// RandomPattern tosses a coin for each pixel.
func RandomPattern(pixels int, rng *rand.Rand) Pattern {
	p := make(Pattern, pixels)
	for i := range p {
		p[i] = float32(rng.IntN(2))
	}
	return p
}

// Flipped returns the pattern with each of these pixels flipped in turn.
func (p Pattern) Flipped(pixels ...int) Pattern {
	p = slices.Clone(p)
	for _, i := range pixels {
		p[i] = 1 - p[i]
	}
	return p
}

// Damaged returns the pattern with a share of its pixels flipped.
func (p Pattern) Damaged(share float64, rng *rand.Rand) Pattern {
	return p.Flipped(rng.Perm(len(p))[:int(share*float64(len(p))+0.5)]...)
}

// Distance counts the pixels in which two patterns differ.
func (p Pattern) Distance(q Pattern) (pixels int) {
	for i := range p {
		if p[i] != q[i] {
			pixels++
		}
	}
	return pixels
}

// A Memory holds patterns as the valleys of an energy.
type Memory interface {
	Energy(Pattern) float64
	// descent returns a function that flips a pixel of its own copy of the pattern if that lowers the energy, and says whether it did.
	descent(from Pattern) func(pixel int) bool
}

// Recall lets a pattern fall to the bottom of its valley. It visits the pixels in a random order, over and over, and flips
// each whose flip lowers the energy. It returns those flips.
func Recall(m Memory, from Pattern, rng *rand.Rand) (flips []int) {
	flip := m.descent(from)
	for before := -1; len(flips) > before; {
		before = len(flips)
		for _, pixel := range rng.Perm(len(from)) {
			if flip(pixel) {
				flips = append(flips, pixel)
			}
		}
	}
	return flips
}

// A pattern counts as recalled if, from a copy with a share TrialDamage of its pixels flipped, no more than a share Tolerance
// end wrong, and no other pattern is as near.
const (
	TrialDamage = 0.1
	Tolerance   = 0.05
)

// A Trial is what a memory makes of a damaged copy of each of its patterns.
type Trial struct {
	Cues, Ends []Pattern
	Recalled   []bool
	Share      float64 // of those that are recalled
}

// Try puts some of a memory's patterns to the trial.
func Try(m Memory, patterns []Pattern, rng *rand.Rand) (t Trial) {
	var count float64
	for i, p := range patterns {
		cue := p.Damaged(TrialDamage, rng)
		end := cue.Flipped(Recall(m, cue, rng)...)
		wrong := p.Distance(end)
		recalled := float64(wrong) <= Tolerance*float64(len(p))
		for j, other := range patterns {
			recalled = recalled && (j == i || other.Distance(end) > wrong)
		}
		if recalled {
			count++
		}
		t.Cues, t.Ends, t.Recalled = append(t.Cues, cue), append(t.Ends, end), append(t.Recalled, recalled)
	}
	t.Share = count / float64(len(patterns))
	return t
}

// Hopfield stores patterns by Hebb's rule (Hopfield, "Neural Networks and Physical Systems with Emergent Collective
// Computational Abilities"). With each of N pixels as a spin s = ±1, and ξ for a stored pattern:
//
//	w_ij = Σ ξ_i ξ_j / N      w_ii = 0      E = −½ Σ w_ij s_i s_j
//
// The weights are never multiplied out. All follows from each pattern's overlap with the state, Σ ξ_i s_i.
type Hopfield struct {
	spins [][]float64 // for each pixel, its spin in each pattern
}

// NewHopfield stores one pattern or more, of one length.
func NewHopfield(patterns []Pattern) Hopfield {
	h := Hopfield{make([][]float64, len(patterns[0]))}
	for _, p := range patterns {
		for i, pixel := range p {
			h.spins[i] = append(h.spins[i], spin(pixel))
		}
	}
	return h
}

func spin(pixel float32) float64 { return float64(2*pixel - 1) }

func (h Hopfield) overlaps(p Pattern) []float64 {
	overlaps := make([]float64, len(h.spins[0]))
	for i, pixel := range p {
		floats.AddScaled(overlaps, spin(pixel), h.spins[i])
	}
	return overlaps
}

// Energy implements [Memory].
func (h Hopfield) Energy(p Pattern) float64 {
	overlaps := h.overlaps(p)
	return (float64(len(overlaps)) - floats.Dot(overlaps, overlaps)/float64(len(p))) / 2
}

func (h Hopfield) descent(from Pattern) func(int) bool {
	p, overlaps := slices.Clone(from), h.overlaps(from)
	return func(i int) bool {
		s := spin(p[i])
		input := floats.Dot(h.spins[i], overlaps) - s*float64(len(overlaps)) // N·Σ w_ij s_j
		if s*input >= 0 {
			return false
		}
		p[i] = 1 - p[i]
		floats.AddScaled(overlaps, -2*s, h.spins[i])
		return true
	}
}

// RBM is a memory whose energy is a trained model's free energy.
type RBM struct{ *model.Model }

// NewRBM trains one on a pattern or more, of one length. It has as many hidden units as
// it can with no more weights than Hopfield's memory of those pixels.
func NewRBM(patterns []Pattern, seed uint64) (RBM, error) {
	const batch = 60
	pixels := len(patterns[0])
	examples := spread(slices.Concat(patterns...), pixels, (batch+len(patterns)-1)/len(patterns)*len(patterns))
	r, err := newRun(examples, pixels, seed,
		train.Model.To(string(model.RBM)), hiddenUnits((pixels-1)/2), train.Adam.To("true"), train.Centred.To("true"),
		train.Persistent.To("false"), train.CD.To("5"), train.Rate.To("0.02"), train.Decay.To("0.002"),
		train.Batch.ToNumber(float64(len(examples)/pixels)), train.Epochs.To("400"))
	if err != nil {
		return RBM{}, err
	}
	r, err = r.Train(r.Round())
	return RBM{r.Model()}, err
}

// Energy implements [Memory].
func (m RBM) Energy(p Pattern) float64 { return m.FreeEnergy(p)[0] }

func (m RBM) descent(from Pattern) func(int) bool {
	p, energy := from, m.Energy(from)
	return func(i int) bool {
		next := p.Flipped(i)
		lower := m.Energy(next)
		if lower >= energy {
			return false
		}
		p, energy = next, lower
		return true
	}
}
