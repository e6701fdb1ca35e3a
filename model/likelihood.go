package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"kronoscope/data"
	"kronoscope/model/internal/team"

	"gonum.org/v1/gonum/stat"
)

// LikelihoodOptions say how hard [Model.Likelihood] works where it must estimate.
// The zero value suits a figure that is to be published.
type LikelihoodOptions struct {
	// Chains, from 2 to 65,536, and Temperatures, up to 10,000,000, are kept as given. One that is 0
	// grows from round to round, until the forward and reverse estimates agree or Seconds are spent.
	Chains, Temperatures int
	// Seconds of processor time are counted by [Shape.StepSeconds] and not by the clock, so the figure is
	// the same however busy the computer is. 0 means [PublishingSeconds].
	Seconds float64
	// ForwardOnly halves the work, for a figure that only has to follow a run or to rank it.
	ForwardOnly bool
	Seed        uint64
	Threads     int                     // 0 means every core; the result does not depend on it
	Progress    func(done, total int64) // may be nil; one goroutine at a time calls it. The work may end early
}

// MostTemperatures bounds those of an estimate.
const MostTemperatures = 10_000_000

// PublishingSeconds is the most processor time that an estimate takes unasked.
const PublishingSeconds = 300

// Likelihood says how probable a model finds some images, in nats for each.
// Binary pixels have a probability, and Gaussian ones a density on the scale of
// [0, 1], so the two cannot be compared.
type Likelihood struct {
	// Nats is the mean of log p(X). It is nil if the model has no density.
	Nats *float64 `json:"log_likelihood"`
	// Reverse is the estimate from the other side, which tends to be too low where Nats tends to be too high.
	Reverse *float64 `json:"log_likelihood_reverse,omitzero"`
	// Error is the standard error of the estimate of log Z, or 0 if that is exact.
	Error float64 `json:"log_likelihood_error"`
	// DataError is the standard error over the images: how far the figure would move with others like them.
	DataError float64 `json:"log_likelihood_data_error,omitzero"`
	// Baseline is the figure of independent pixels, fitted to the training images.
	Baseline float64 `json:"log_likelihood_baseline"`
	// PPCA is the figure of probabilistic PCA with as many weights. Package train adds it for Gaussian pixels.
	PPCA   *float64 `json:"log_likelihood_ppca,omitzero"`
	Method string   `json:"likelihood_method"` // "exact", "ais" or, for a stack, "variational bound"
	// Warning says why there is no figure, or why it cannot be trusted.
	Warning string `json:"likelihood_warning,omitzero"`

	// The effort of annealed importance sampling, and how many of its chains count.
	Chains          int     `json:"likelihood_chains,omitzero"`
	Temperatures    int     `json:"likelihood_temperatures,omitzero"`
	EffectiveChains float64 `json:"likelihood_effective_chains,omitzero"`
}

const (
	mostChains = 1 << 16
	// With no reverse estimate, one is trusted if it rests on this many chains, of at least these many temperatures.
	trustedChains       = 10
	trustedTemperatures = 1000
)

// Check says what is wrong with the options, if anything.
func (o LikelihoodOptions) Check() error {
	switch {
	case o.Chains < 0 || o.Chains == 1 || o.Chains > mostChains:
		return fmt.Errorf("chains must be from 2 to %d, not %d", mostChains, o.Chains)
	case o.Temperatures < 0 || o.Temperatures > MostTemperatures:
		return fmt.Errorf("temperatures must be from 1 to %d, not %d", MostTemperatures, o.Temperatures)
	case !(o.Seconds >= 0):
		return fmt.Errorf("seconds must be 0 or more, not %v", o.Seconds)
	}
	return nil
}

// Likelihood measures log p(X) on the test images. For binary visible units each
// shade is first drawn as black or white, always in the same way. A classifier's
// label is summed out.
//
// The result is exact for a linear model, and where a binary layer has 20 units or
// fewer. Otherwise it is estimated by annealed importance sampling, forwards and in reverse.
func (m *Model) Likelihood(ctx context.Context, train, test *data.Set, o LikelihoodOptions) (*Likelihood, error) {
	all, err := m.Likelihoods(ctx, train, []*data.Set{test}, o)
	if err != nil {
		return nil, err
	}
	return all[0], nil
}

// Likelihoods is [Model.Likelihood] for one set or more, which share one estimate of Z. Its reverse chains start from the first.
func (m *Model) Likelihoods(ctx context.Context, train *data.Set, sets []*data.Set, o LikelihoodOptions) ([]*Likelihood, error) {
	err := cmp.Or(m.checkGenerates(), m.Shape().holds(train), o.Check())
	for _, set := range sets {
		err = cmp.Or(err, m.Shape().holds(set))
	}
	if err != nil {
		return nil, err
	}
	if m.below != nil {
		return m.variationalBounds(ctx, train, sets, o)
	}
	o.Seconds = cmp.Or(o.Seconds, PublishingSeconds)
	measured := append([]*data.Set{train}, sets...)
	moments := make([][]pixelMoments, len(measured))
	if err := team.Each(ctx, o.Threads, len(measured), func(i int) { moments[i] = m.pixelMomentsOf(measured[i]) }); err != nil {
		return nil, err
	}

	shared := Likelihood{Method: "exact"}
	var z partition
	switch {
	case m.shape.Linear():
		z, err = m.integrate()
	case m.enumerable(o.Seconds):
		z, err = m.sumStates(ctx, o)
	default:
		z, err = m.annealPartition(ctx, MeanImage(train), sets[0], o)
		shared.Method, shared.Chains, shared.Temperatures = "ais", z.effort.chains, z.effort.temperatures
	}
	if errors.Is(err, ErrNoDensity) {
		shared.Warning = err.Error()
	} else if err != nil {
		return nil, err
	}
	all := make([]*Likelihood, len(sets))
	for k, set := range sets {
		all[k] = new(shared)
		all[k].Baseline = m.independentPixels(moments[0], moments[k+1])
		if shared.Warning == "" {
			F, dataError, err := m.meanFreeEnergy(ctx, set, o.Threads)
			if err != nil {
				return nil, err
			}
			all[k].setFigures(F, dataError, z, m.shape.tolerance())
		}
	}
	return all, nil
}

func (m *Model) independentPixels(train, test []pixelMoments) (nats float64) {
	for i, v := range m.visible {
		nats += v.units.independent(v.layer, train[i], test[i])
	}
	return nats
}

const ofOverflow = "the model's energies overflow"

// setFigures takes the images' mean free energy, with its standard error, and the partition function.
func (l *Likelihood) setFigures(F, dataError float64, z partition, tolerance float64) {
	if math.IsNaN(0 * (F + dataError + z.logZ + z.err + z.gap())) {
		l.Warning = ofOverflow
		return
	}
	l.Nats, l.Error, l.DataError, l.EffectiveChains = new(-F-z.logZ), z.err, dataError, z.effective
	if z.reverse != nil {
		l.Reverse = new(-F - *z.reverse)
	}
	l.Warning = z.doubt(tolerance)
}

// Bound gives the lower of the two estimates if they are in doubt, and otherwise nil. It is the figure to rank by.
func (l *Likelihood) Bound() *float64 {
	if l.Warning == "" || l.Nats == nil || l.Reverse == nil {
		return nil
	}
	return new(min(*l.Nats, *l.Reverse))
}

// Supersedes reports whether l is at least as well measured as another figure of the same model and images, which may
// be nil. Which of them is higher plays no part.
func (l *Likelihood) Supersedes(other *Likelihood) bool {
	grade := func(l *Likelihood) int {
		switch {
		case l == nil || l.Nats == nil:
			return 0
		case l.Chains == 0:
			return 3
		case l.Reverse != nil && l.Warning == "":
			return 2
		}
		return 1
	}
	if other == nil || grade(l) != grade(other) {
		return grade(l) >= grade(other)
	}
	return effort{l.Chains, l.Temperatures}.steps() >= effort{other.Chains, other.Temperatures}.steps()
}

func (m *Model) checkGenerates() error {
	if !m.shape.Generates() {
		return fmt.Errorf("this %s learned only to classify, so it has no distribution over images: train it with a generative "+
			"weight above 0, or the generative preset",
			m.shape.Kind.Title())
	}
	return nil
}

// meanFreeEnergy averages the free energy of the images as the visible units take them. One image has no standard error.
func (m *Model) meanFreeEnergy(ctx context.Context, set *data.Set, threads int) (mean, standardError float64, err error) {
	const each = binarisedTogether
	F := make([]float64, set.Len())
	err = team.Each(ctx, threads, (len(F)+each-1)/each, func(part int) {
		first, n := part*each, min(each, len(F)-part*each)
		m.withBatch(n, func(b *batch) {
			b.loadBinarised(set, part)
			b.freeEnergies(F[first : first+n])
		})
	})
	if len(F) > 1 {
		standardError = stat.StdErr(stat.StdDev(F, nil), float64(len(F)))
	}
	return stat.Mean(F, nil), standardError, err
}

const binarisedTogether = 64 // images

// loadBinarised makes the batch one part of the set, as every likelihood sees it.
func (b *batch) loadBinarised(set *data.Set, part int) {
	first := part * binarisedTogether
	b.loadAll(set, first, min(binarisedTogether, set.Len()-first))
	b.noise.Seed(0, 0, uint64(part))
	b.binarise()
}
