package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"kronoscope/data"
	"kronoscope/model/internal/team"
)

// LikelihoodOptions say how hard [Model.Likelihood] works where it must estimate.
// The zero value suits a figure that is to be published.
type LikelihoodOptions struct {
	Chains       int // from 2 to 65,536; 0 means 256. Fewer flatter the model
	Temperatures int // up to 10,000,000; 0 means 10,000
	Seed         uint64
	Threads      int                     // 0 means every core; the result does not depend on it
	Progress     func(done, total int64) // may be nil; one goroutine at a time calls it
}

// Likelihood says how probable a model finds some images, in nats for each.
// Binary pixels have a probability, and Gaussian ones a density on the scale of
// [0, 1], so the two cannot be compared.
type Likelihood struct {
	// Nats is the mean of log p(X). It is nil if the model has no density.
	Nats *float64 `json:"log_likelihood"`
	// Error is the standard error of the estimate of log Z, or 0 if that is exact.
	Error float64 `json:"log_likelihood_error"`
	// Baseline is the figure of independent pixels, fitted to the training images.
	Baseline float64 `json:"log_likelihood_baseline"`
	Method   string  `json:"likelihood_method"` // "exact" or "ais"
	// Warning says why there is no figure, or why it cannot be trusted.
	Warning string `json:"likelihood_warning,omitzero"`

	// The effort of annealed importance sampling, and how many of its chains count.
	Chains          int     `json:"likelihood_chains,omitzero"`
	Temperatures    int     `json:"likelihood_temperatures,omitzero"`
	EffectiveChains float64 `json:"likelihood_effective_chains,omitzero"`
}

const (
	mostChains       = 1 << 16
	mostTemperatures = 10_000_000
	// An estimate is trusted if it rests on this many chains, of at least these many temperatures.
	trustedChains       = 10
	trustedTemperatures = 1000
)

// Check says what is wrong with the options, if anything.
func (o LikelihoodOptions) Check() error {
	switch {
	case o.Chains < 0 || o.Chains == 1 || o.Chains > mostChains:
		return fmt.Errorf("chains must be from 2 to %d, not %d", mostChains, o.Chains)
	case o.Temperatures < 0 || o.Temperatures > mostTemperatures:
		return fmt.Errorf("temperatures must be from 1 to %d, not %d", mostTemperatures, o.Temperatures)
	}
	return nil
}

// Likelihood measures log p(X) on the test images. For binary visible units each
// shade is first drawn as black or white, always in the same way. A classifier's
// label is summed out.
//
// The result is exact for a linear model, and where a binary layer has 20 units or
// fewer. Otherwise it is estimated by annealed importance sampling.
func (m *Model) Likelihood(ctx context.Context, train, test *data.Set, o LikelihoodOptions) (*Likelihood, error) {
	if err := cmp.Or(m.checkGenerates(), m.shape.holds(train), m.shape.holds(test), o.Check()); err != nil {
		return nil, err
	}
	o.Chains, o.Temperatures = cmp.Or(o.Chains, 256), cmp.Or(o.Temperatures, 10_000)
	l := &Likelihood{Method: "exact"}
	var fitted, seen []pixelMoments
	var meanImage []float32
	passes := []func(){
		func() { fitted = m.pixelMomentsOf(train) },
		func() { seen, meanImage = m.pixelMomentsOf(test), MeanImage(train) },
	}
	if err := team.Each(ctx, o.Threads, len(passes), func(i int) { passes[i]() }); err != nil {
		return nil, err
	}
	for i, v := range m.visible {
		l.Baseline += v.units.independent(v.layer, fitted[i], seen[i])
	}

	var z partition
	var err error
	switch {
	case m.shape.Linear():
		z, err = m.integrate()
	case m.enumerable():
		z, err = m.sumStates(ctx, o)
	default:
		z, err = m.annealPartition(ctx, meanImage, o)
		l.Method, l.Chains, l.Temperatures = "ais", o.Chains, o.Temperatures
	}
	if errors.Is(err, ErrNoDensity) {
		l.Warning = err.Error()
		return l, nil
	} else if err != nil {
		return nil, err
	}
	F, err := m.meanFreeEnergy(ctx, test, o.Threads)
	if err != nil {
		return nil, err
	}
	if math.IsNaN(0 * (F + z.logZ + z.err)) {
		l.Warning = "the model's energies overflow"
		return l, nil
	}
	l.Nats, l.Error, l.EffectiveChains = new(-F-z.logZ), z.err, z.effective
	l.Warning = l.doubt()
	return l, nil
}

// doubt says why an estimate cannot be trusted, if so. AIS errs by missing part of Z.
func (l *Likelihood) doubt() string {
	switch {
	case l.Chains == 0:
		return ""
	case l.EffectiveChains < trustedChains:
		return fmt.Sprintf("the estimate rests on %.1f of its %d chains, so it cannot be trusted and is probably too high: use "+
			"more chains and temperatures",
			l.EffectiveChains, l.Chains)
	case l.Temperatures < trustedTemperatures:
		return fmt.Sprintf("with only %d temperatures the estimate cannot be trusted, and may be too high", l.Temperatures)
	}
	return ""
}

func (m *Model) checkGenerates() error {
	if !m.shape.Generates() {
		return fmt.Errorf("this %s learned only to classify, so it has no distribution over images: train it with a generative "+
			"weight above 0, or the generative preset",
			m.shape.Kind.Title())
	}
	return nil
}

// meanFreeEnergy averages the free energy of the images as the visible units take them.
func (m *Model) meanFreeEnergy(ctx context.Context, set *data.Set, threads int) (float64, error) {
	const each = 64
	F := make([]float64, set.Len())
	err := team.Each(ctx, threads, (len(F)+each-1)/each, func(part int) {
		first, n := part*each, min(each, len(F)-part*each)
		m.withBatch(n, func(b *batch) {
			b.loadAll(set, first, n)
			b.noise.Seed(0, 0, uint64(part))
			b.binarise()
			b.freeEnergies(F[first : first+n])
		})
	})
	return floats.Sum(F) / float64(len(F)), err
}
