package model

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// SampleOptions say what [Model.Sample] draws.
type SampleOptions struct {
	Count int
	// Classes holds, for a classifier, the class that each sample is asked to have.
	// If it is nil, the classes take turns.
	Classes []int
	// MeanImage is that of the training images, and is where chains start. If it is
	// nil, they start from the model's own nearest guess.
	MeanImage []float32
	Steps     int // of annealing; 0 means 3,000
	Seed      uint64
	Threads   int                     // 0 means every core; the result does not depend on it
	Progress  func(done, total int64) // may be nil; one goroutine at a time calls it
}

const usualAnnealing = 3000 // steps

// mostSampled bounds the pixels of one call's samples or chains: a gigabyte.
const mostSampled = 1 << 28

// Sample draws images from the model's distribution, each independent of the others.
// They are the visible means given a draw of the hidden layer, and are not clamped.
//
// A linear model's are exact, or the error is [ErrNoDensity]. Any other's are the ends
// of Gibbs chains that were annealed from independent pixels.
func (m *Model) Sample(ctx context.Context, o SampleOptions) ([]float32, error) {
	if m.below != nil {
		return m.sampleStack(ctx, o)
	}
	if err := cmp.Or(m.checkChains(o.Count, o.MeanImage), m.checkClasses(o.Classes, o.Count)); err != nil {
		return nil, err
	}
	if m.shape.Linear() {
		hidden, err := m.drawHidden(o.Count, newRand(o.Seed, 0))
		return m.Visible(hidden), err
	}
	annealed := max(cmp.Or(o.Steps, usualAnnealing), 1)
	images, done := make([]float32, o.Count*m.shape.pixels()), tally{total: int64(o.Count) * int64(annealed), tell: o.Progress}
	err := m.inGroups(ctx, o.Count, o.Threads, m.startingBias(o.MeanImage), func(b *batch, first int) {
		b.labelsHeld = true
		for slot := range b.label {
			b.label[slot] = (first + slot) % m.shape.Classes
			if o.Classes != nil {
				b.label[slot] = o.Classes[first+slot]
			}
		}
		b.anneal(ctx, annealed, o.Seed, uint64(first), &done)
		b.getAll(images[first*m.shape.pixels():])
	})
	if err != nil {
		return nil, err
	}
	return images, nil
}

// samplingBeta returns β after k of n steps. Over half of them are above 0.8. Chains choose their modes
// there, and hurried ones favour those that are easy to reach, such as ones among digits.
func samplingBeta(k, n int) float32 {
	left := 1 - float64(k)/float64(n)
	return float32(1 - left*left*left)
}

// anneal takes the chains from independent pixels to the model, and leaves the visible means. Done may be nil.
func (b *batch) anneal(ctx context.Context, steps int, seed, stream uint64, done *tally) {
	b.noise.Seed(seed, 0, stream)
	b.startChains()
	for k := 1; k <= steps && ctx.Err() == nil; k++ {
		b.noise.Seed(seed, uint64(k), stream)
		b.drawHidden()
		b.beta = samplingBeta(k, steps)
		b.toImages(k == steps)
		done.add(b.n)
	}
	b.up()
}

func (m *Model) checkChains(n int, meanImage []float32) error {
	size := m.Shape().pixels()
	switch most := mostSampled / m.widestLayer(); {
	case n < 1 || n > most:
		return fmt.Errorf("the count must be from 1 to %d for a model of this size, not %d", most, n)
	case meanImage != nil && len(meanImage) != size:
		return fmt.Errorf("the mean image has %d pixels, and the model takes %d", len(meanImage), size)
	}
	return m.checkGenerates()
}

func (m *Model) checkClasses(classes []int, n int) error {
	switch {
	case classes == nil:
		return nil
	case !m.shape.Predicts():
		return fmt.Errorf("%s knows no classes, so it cannot be asked for one", m.shape.Kind.Title())
	case len(classes) != n || slices.Min(classes) < 0 || slices.Max(classes) >= m.shape.Classes:
		return fmt.Errorf("give a class from 0 to %d for each of the %d images", m.shape.Classes-1, n)
	}
	return nil
}

// startingBias is independentBias. With no mean image it takes the one that the
// model subtracts, or else the one that B alone draws.
func (m *Model) startingBias(meanImage []float32) [][]float32 {
	if meanImage != nil {
		return m.independentBias(meanImage)
	}
	base := make([][]float32, len(m.visible))
	for i, v := range m.visible {
		base[i] = v.bias.values
		if slices.Max(v.mean) != 0 {
			base[i] = make([]float32, v.size)
			v.units.inputFor(v.layer, base[i])
		}
	}
	return base
}
