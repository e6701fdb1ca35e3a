package model

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kronoscope/data"
	"kronoscope/model/internal/team"
)

// A stack's likelihood cannot be summed, but has a variational bound (Salakhutdinov and Murray, "On the Quantitative
// Analysis of Deep Belief Networks"). With Y drawn from the lower layer's p(Y | X),
//
//	log p(X) ≥ E[log p(X | Y) − log p(Y | X) + log p_top(Y)]
//
// and so on up. The expectation is taken over draws.

// methodVariational is the [Likelihood.Method] of a stack.
const methodVariational = "variational bound"

// IsVariational reports whether the figure is a stack's lower bound on log p(X). Chains, Reverse and Error are then of the top's Z.
func (l *Likelihood) IsVariational() bool { return l.Method == methodVariational }

// ErrMismatched is why a stack that draws images may have no likelihood: see [Shape.HasLikelihood].
var ErrMismatched = errors.New("this stack has binary units on Gaussian ones, or Gaussian on binary, so it gives images no probability")

// variationalBounds is [Model.Likelihoods] for a stack.
func (m *Model) variationalBounds(ctx context.Context, train *data.Set, sets []*data.Set, o LikelihoodOptions) ([]*Likelihood, error) {
	all := make([]*Likelihood, len(sets))
	for k := range all {
		all[k] = &Likelihood{Warning: ErrMismatched.Error()}
	}
	var err error
	if m.Shape().HasLikelihood() {
		all, err = m.boundsAbovePixels(ctx, train, sets, o)
		if err != nil {
			return nil, err
		}
	}
	lowest := m.Layers()[0]
	fitted := lowest.pixelMomentsOf(train)
	for k, l := range all {
		l.Method, l.Baseline = methodVariational, lowest.independentPixels(fitted, lowest.pixelMomentsOf(sets[k]))
	}
	return all, ctx.Err()
}

// boundsAbovePixels gives the figures of variationalBounds, without their baselines.
func (m *Model) boundsAbovePixels(ctx context.Context, train *data.Set, sets []*data.Set, o LikelihoodOptions) ([]*Likelihood, error) {
	inputs, err := m.below.InputsOf(m.shape.Kind, train)
	if err != nil {
		return nil, err
	}
	drawn, ratios := make([]*data.Set, len(sets)), make([][]float64, len(sets))
	for k, set := range sets {
		if drawn[k], ratios[k], err = m.below.drawHiddenOf(ctx, set, o.Threads); err != nil {
			return nil, err
		}
	}
	all, err := m.Top().Likelihoods(ctx, inputs, drawn, o)
	if err != nil {
		return nil, err
	}
	for k, l := range all {
		ratio := stat.Mean(ratios[k], nil)
		if l.Nats == nil {
			continue
		} else if math.IsNaN(0 * ratio) {
			all[k] = &Likelihood{Warning: ofOverflow}
			continue
		}
		l.Nats = new(*l.Nats + ratio)
		if l.Reverse != nil {
			l.Reverse = new(*l.Reverse + ratio)
		}
		floats.Sub(ratios[k], m.Top().FreeEnergy(sampleOf(drawn[k], drawn[k].Len())))
		l.DataError = errorOverImages(ratios[k], sets[k].Len())
	}
	return all, nil
}

// errorOverImages is the standard error of the mean of some figures, of which each image has as many, side by side.
func errorOverImages(figures []float64, images int) float64 {
	if images == 1 {
		return 0
	}
	var means []float64
	for own := range slices.Chunk(figures, len(figures)/images) {
		means = append(means, stat.Mean(own, nil))
	}
	return stat.StdErr(stat.StdDev(means, nil), float64(images))
}

// drawHiddenOf draws every layer of m given each image, several times over if the images are few. It returns the highest
// layer's draws, and their [climb.ratios].
func (m *Model) drawHiddenOf(ctx context.Context, set *data.Set, threads int) (*data.Set, []float64, error) {
	const unitsDrawn, mostDraws = 1 << 22, 50_000
	units, repeats := m.hidden.size, 1+min(unitsDrawn/m.widestLayer(), mostDraws)/set.Len()
	states, ratios := make([]float32, repeats*set.Len()*units), make([]float64, repeats*set.Len())
	err := team.Each(ctx, threads, (set.Len()+binarisedTogether-1)/binarisedTogether, func(part int) {
		l := newLadder(m, binarisedTogether)
		for repeat := range repeats {
			l[0].loadBinarised(set, part)
			c := climb{drawn: true, step: uint64(repeat), stream: uint64(part), ratios: make([]float64, l[0].n)}
			drawn := l.up(c)
			for slot, ratio := range c.ratios {
				at := (part*binarisedTogether+slot)*repeats + repeat
				ratios[at] = ratio
				copy(nth(states, at, units), nth(drawn, slot, units))
			}
		}
	})
	if err != nil {
		return nil, nil, err
	}
	drawn, err := data.NewSet(m.shape.Hidden, states, nil, nil)
	if err != nil {
		return nil, nil, fmt.Errorf("the layers below overflow on these images: %w", err)
	}
	return drawn, ratios, nil
}

// freeEnergyOfStack is the negative of the bound, up to log Z, with each hidden layer's means in place of its draws.
// A stack that has no likelihood gives the top's free energy of its input.
func (m *Model) freeEnergyOfStack(images []float32) []float64 {
	if !m.Shape().HasLikelihood() {
		return m.Top().FreeEnergy(m.Input(images))
	}
	size, F := m.Shape().pixels(), []float64{}
	l := newLadder(m.below, min(rung, max(count(images, size), 1)))
	for some := range slices.Chunk(images, rung*size) {
		l[0].use(len(some) / size)
		for slot := range l[0].n {
			l[0].put(slot, nth(some, slot, size))
		}
		ratios := make([]float64, l[0].n)
		top := m.Top().FreeEnergy(l.up(climb{ratios: ratios}))
		F = append(F, floats.SubTo(top, top, ratios)...)
	}
	return F
}
