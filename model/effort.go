package model

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"kronoscope/data"
)

// StepSeconds is about how long one core takes over one chain's step of annealing. It depends on the shape alone.
func (s Shape) StepSeconds() float64 {
	const perStep, perUnit, perProduct, perFlipped = 0.2e-6, 1.2e-9, 0.03e-9, 0.008e-9
	s = s.Top()
	units, products := float64(s.pixels()+2*area(s.Hidden)), float64(s.Weights())
	if !s.Has("W") {
		products = float64(s.channels() * max(s.Terms, 1) * s.Hidden.Rows * s.Image.Cols * (s.Image.Rows + s.Hidden.Cols))
	}
	each := 2 * perProduct
	if s.Has("W") && s.VisibleUnits().Bounded() && !s.Predicts() {
		each = perFlipped // only the units that flip cost anything
	}
	if s.Predicts() {
		units += float64(s.Classes*area(s.Hidden)) / 8
	}
	return perStep + perUnit*units + each*products
}

// tolerance is how many nats the forward and reverse estimates may differ by. A density
// of many Gaussian pixels runs to thousands of nats, and is allowed one for every 500 pixels.
func (s Shape) tolerance() float64 {
	if s.VisibleUnits().Bounded() {
		return 2
	}
	return max(2, float64(s.pixels())/500)
}

// annealPartition estimates Z in ever longer rounds, until one leaves no doubt and has a small error.
func (m *Model) annealPartition(ctx context.Context, meanImage []float32, test *data.Set, o LikelihoodOptions) (z partition, err error) {
	a, tolerance := m.newAnnealer(meanImage, test, o), m.shape.tolerance()
	rounds := o.rounds(o.Seconds / m.shape.StepSeconds() / float64(a.directions()))
	for _, e := range rounds {
		a.done.total += e.steps() * int64(a.directions())
	}
	for _, e := range rounds {
		z, err = a.round(ctx, e)
		overflows := math.IsNaN(0 * (z.logZ + z.gap()))
		if err != nil || overflows || z.doubt(tolerance) == "" && z.err <= tolerance/10 {
			break
		}
	}
	return z, err
}

// rounds shares out so many steps of single chains. Each round has four times the
// steps of the one before, and the last has all that are left.
func (o LikelihoodOptions) rounds(steps float64) []effort {
	const first, growth = 64_000, 4
	if o.Chains > 0 && o.Temperatures > 0 {
		return []effort{{o.Chains, o.Temperatures}}
	}
	var rounds []effort
	for next := min(first, steps/8); ; next *= growth {
		last := steps < 3*next
		if last {
			next = steps
		}
		if e := o.effortOf(next); len(rounds) == 0 || e != rounds[len(rounds)-1] {
			rounds = append(rounds, e)
		}
		steps -= next
		if last || math.IsInf(next, 0) {
			return rounds
		}
	}
}

// effortOf spends about so many steps on what the options leave open. Temperatures do more good than chains.
func (o LikelihoodOptions) effortOf(steps float64) effort {
	const fewestChains, usualChains, fewestTemperatures = 16, 256, 100
	if o.Temperatures > 0 {
		return effort{int(min(max(steps/float64(o.Temperatures), fewestChains), 16*usualChains)), o.Temperatures}
	}
	chains := cmp.Or(o.Chains, int(min(max(math.Exp2(math.Round(math.Log2(math.Sqrt(steps)/10))), fewestChains), usualChains)))
	return effort{chains, 100 * int(min(max(steps/float64(chains), fewestTemperatures), MostTemperatures)/100)}
}

// gap is how far the reverse estimate of the likelihood lies below the forward one, or 0 if there is none.
func (z partition) gap() float64 { return *cmp.Or(z.reverse, &z.logZ) - z.logZ }

// doubt says why an estimate cannot be trusted, if so.
func (z partition) doubt(tolerance float64) string {
	fewChains := z.effective < trustedChains
	if z.reverse != nil { // their agreement says more than the weights' spread does
		fewChains = z.effort.chains < trustedChains || z.err > tolerance/2
	}
	switch {
	case z.effort.chains == 0:
		return ""
	case math.Abs(z.gap()) > tolerance:
		return fmt.Sprintf("the forward and reverse estimates are %.1f nats apart, so the figure cannot be trusted", math.Abs(z.gap()))
	case fewChains:
		return fmt.Sprintf("the estimate rests on %.1f of its %d chains, so it cannot be trusted and is probably too high",
			z.effective, z.effort.chains)
	case z.reverse == nil && z.effort.temperatures < trustedTemperatures:
		return fmt.Sprintf("with only %d temperatures the estimate cannot be trusted, and may be too high", z.effort.temperatures)
	}
	return ""
}
