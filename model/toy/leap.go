package toy

import (
	"math"
	"math/rand/v2"
	"slices"

	"kronoscope/model"
)

// A Gibbs chain seldom crosses high ground. So persistent chains cannot tell which of two distant valleys is the
// deeper, and training leaves their shares of the probability to chance. Leaps carry the chains across.

// leapEvery is the number of training steps between leaps, and also of leaps that each chain then tries.
const leapEvery = 5

// Leaps reports whether the chains of a plane's machine leap whenever they are persistent.
func (r *Run) Leaps() bool { return r.leaps }

// Leaping reports whether they do so now.
func (r *Run) Leaping() bool { return r.leaps && r.Settings().Persistent }

// WithLeaps lets them leap, or not.
func (r *Run) WithLeaps(leaps bool) *Run {
	next := *r
	next.leaps = leaps
	return &next
}

// Leap has a chain at each of some places try so many Metropolis moves, and returns where they end. Each move is by the
// difference of two training points, and so as likely as the way back: it leaves the machine's density as it is.
func (r *Run) Leap(places []float32, tries int, rng *rand.Rand) []float32 {
	places, to := slices.Clone(places), make([]float32, len(places))
	F, points := r.Model().FreeEnergy(places), len(r.examples)/2
	for range tries {
		for i := 0; i < len(to); i += 2 {
			a, b := r.examples[2*rng.IntN(points):], r.examples[2*rng.IntN(points):]
			to[i], to[i+1] = places[i]+a[0]-b[0], places[i+1]+a[1]-b[1]
		}
		for i, there := range r.Model().FreeEnergy(to) {
			if rng.Float64() < math.Exp(F[i]-there) {
				F[i], places[2*i], places[2*i+1] = there, to[2*i], to[2*i+1]
			}
		}
	}
	return places
}

// withChainsLeapt moves training's own chains, which the model keeps in its own units.
func (r *Run) withChainsLeapt() (*Run, error) {
	scaled := func(places []float32, factor float32) []float32 {
		for i := range places {
			places[i] *= factor
		}
		return places
	}
	all := r.Model().Arrays()
	chains := all[slices.IndexFunc(all, func(a model.Array) bool { return a.Name == "chains" })]
	rng := NewRand(r.Settings().Seed, uint64(r.Steps())<<8)
	chains.Values = scaled(r.Leap(scaled(chains.Values, planeScale), leapEvery, rng), 1/planeScale)
	return r.withArrays(chains)
}
