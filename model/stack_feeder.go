package model

import (
	"slices"

	"kronoscope/data"
)

// A feeder takes each batch of training images up through the fixed layers, for the top to learn from. Doing
// so at every step, and not once for the whole set, lets the pixels be shifted and the layers drawn afresh.
type feeder struct {
	below   *Model
	images  *data.Set
	ladders []ladder // one for each thread

	// The batch in hand.
	indices []int
	shift   int
	climb   climb
	rungs   int       // that the batch fills
	states  []float32 // the batch and then, if guesses need them, the same images as they are
}

// newFeeder returns nil if there is nothing below.
func newFeeder(below *Model, images *data.Set) *feeder {
	if below == nil {
		return nil
	}
	return &feeder{below: below, images: images}
}

// feed makes the step's images its batch as the top layer sees it. It reports false if that overflows.
func (f *feeder) feed(l *Learner) bool {
	h, n, shape := &l.hyper, len(l.indices), l.m.shape.On(f.below.Shape())
	drawn := shape.HasLikelihood() && (h.Binarise || l.m.shape.Signed && !h.MeanVisible)
	f.indices, f.shift, f.rungs = l.indices, h.Shift, (n+rung-1)/rung
	f.climb = climb{drawn: drawn, seed: l.seed, step: l.step}
	labels, classes := make([]int, n), f.images.Classes
	l.indices = make([]int, n)
	for slot, index := range f.indices {
		labels[slot], l.indices[slot] = f.images.Label(index), slot
	}
	copies := 1
	if h.Guesses > 0 && l.m.labels != nil && slices.Contains(labels, data.NoLabel) {
		copies = 2
	}
	h.Shift, l.unchanged = 0, (copies-1)*n
	f.states = slices.Grow(f.states[:0], copies*n*l.m.shape.pixels())[:copies*n*l.m.shape.pixels()]
	for len(f.ladders) < l.team.Size() {
		f.ladders = append(f.ladders, newLadder(f.below, rung))
	}
	l.team.Run(copies*f.rungs, f)
	if slices.Max(labels) == data.NoLabel {
		labels, classes = nil, nil
	}
	var err error
	l.images, err = data.NewSet(l.m.shape.Image, f.states, slices.Repeat(labels, copies), classes)
	return err == nil
}

// Do implements [team.Job].
func (f *feeder) Do(part, thread int) {
	l, c, shift := f.ladders[thread], f.climb, f.shift
	first, place := part%f.rungs*rung, 0
	if part >= f.rungs {
		c.drawn, shift, place = false, 0, len(f.indices)
	}
	c.stream = uint64(part)
	rng := newRand(c.seed, c.step<<16|uint64(part))
	l[0].use(min(rung, len(f.indices)-first))
	for slot := range l[0].n {
		l[0].load(slot, f.images, f.indices[first+slot], rng.IntN(2*shift+1)-shift, rng.IntN(2*shift+1)-shift)
	}
	copy(f.states[(place+first)*f.below.hidden.size:], l.up(c))
}
