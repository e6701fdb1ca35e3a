package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Chains are Markov chains to watch and steer. They only read their model. They are
// not safe for concurrent use.
type Chains struct {
	// Temperature divides the energy: below 1 the chains keep to the most probable
	// images, and above 1 they wander. 0 means 1.
	Temperature float64

	b           *batch
	m           *Model // of which b has the top: a stack's chains run between its highest two layers
	meanImage   []float32
	seed, moves uint64
	drawn       bool      // the hidden layer has been drawn from the present images
	means       []float32 // of the visible units, as pixels
	annealed    int       // steps of annealing taken,
	annealing   int       // of so many
}

// NewChains starts n chains from noise: independent pixels with the mean image of
// the training set. That may be nil, as for [Model.Sample].
func (m *Model) NewChains(n int, meanImage []float32, seed uint64) (*Chains, error) {
	if err := m.checkChains(n, meanImage); err != nil {
		return nil, err
	}
	c := &Chains{m: m, meanImage: m.startOfChains(meanImage), seed: seed, means: make([]float32, n*m.shape.pixels())}
	c.b = newChains(m.Top(), n, m.startingBias(c.meanImage))
	return c, c.Restart(nil)
}

// Follow moves the chains, as they are, to another model of the same images and
// classes: a later snapshot of a run.
func (c *Chains) Follow(m *Model) error {
	old := c.b
	if err := m.checkGenerates(); err != nil {
		return err
	}
	if was := old.m.shape; m.shape.Image != was.Image || m.shape.channels() != was.channels() || m.shape.Classes != was.Classes {
		return errors.New("the chains cannot follow a model of other images")
	}
	if m.Shape().Below != c.m.Shape().Below {
		return errors.New("the chains cannot follow a model that stands on other layers")
	}
	c.m, m = m, m.Top()
	images := c.b.copyImages()
	if m.shape == old.m.shape {
		old.m, old.base = m, m.startingBias(c.meanImage)
		c.putAll(images)
		return nil
	}
	c.b = newChains(m, old.n, m.startingBias(c.meanImage))
	c.b.labelsHeld = old.labelsHeld
	copy(c.b.label, old.label)
	c.putAll(images)
	if m.shape.Hidden == old.m.shape.Hidden {
		copy(c.b.y, old.y)
	} else {
		c.drawn = false
	}
	return nil
}

// Restart starts the chains again from these images, one for each, or from noise if
// they are nil. It ends any annealing.
func (c *Chains) Restart(images []float32) error {
	if pixels := c.b.n * c.m.Shape().pixels(); images != nil && len(images) != pixels {
		return fmt.Errorf("%d chains take %d pixels, not %d", c.b.n, pixels, len(images))
	}
	c.prepare()
	c.drawn, c.annealed, c.annealing = false, 0, 0
	if images == nil {
		c.b.startChains()
		c.b.getAll(c.means)
		return nil
	}
	copy(c.means, c.m.Input(images))
	c.putAll(c.means)
	if !c.b.labelsHeld {
		c.b.upFromImages() // for the labels
	}
	clear(c.b.y)
	return nil
}

// Anneal starts again from noise, and lets the model's weights in little by little
// over the next so many steps. The chains then end in its likely images, and not
// merely in those nearest to their start.
func (c *Chains) Anneal(steps int) {
	_ = c.Restart(nil) // noise always fits
	c.annealing = max(steps, 0)
}

// Annealed returns the share of the annealing that is done, or 1 if there is none.
func (c *Chains) Annealed() float64 {
	if c.annealed >= c.annealing {
		return 1
	}
	return float64(c.annealed) / float64(c.annealing)
}

// Hold asks a classifier's chains for these classes, one for each. With nil, the
// chains draw their own.
func (c *Chains) Hold(classes []int) error {
	if err := c.b.m.checkClasses(classes, c.b.n); err != nil {
		return err
	}
	c.b.labelsHeld = classes != nil
	copy(c.b.label, classes)
	return nil
}

// HalfStep draws the hidden layer given the images or, if that was the last thing
// drawn, the images given the hidden layer. It reports whether it drew the images.
func (c *Chains) HalfStep() (drewImages bool) {
	c.prepare()
	c.b.beta = 1
	if c.annealed < c.annealing {
		c.b.beta = samplingBeta(c.annealed+1, c.annealing)
	}
	c.drawn = !c.drawn
	if c.drawn {
		c.b.up()
		c.b.sampleHidden()
		return false
	}
	c.b.sampleLabels()
	c.b.down()
	c.b.getAll(c.means)
	c.b.sampleVisible()
	c.annealed++
	return true
}

// Step takes half-steps until there are new images.
func (c *Chains) Step() {
	if !c.HalfStep() {
		c.HalfStep()
	}
}

// Images returns the visible units as they were drawn, as pixels. Those of a model
// with no density grow without end.
func (c *Chains) Images() []float32 { return c.m.toPixels(c.b.copyImages(), nil) }

// Means returns the means that [Chains.Images] were drawn from, which show the same
// without the noise.
func (c *Chains) Means() []float32 { return c.m.toPixels(slices.Clone(c.means), nil) }

// Hidden returns the last draw of the hidden layers; zeros before the first.
func (c *Chains) Hidden() []float32 { return slices.Clone(c.b.y) }

// Classes returns each chain's class, or nil if the model predicts none.
func (c *Chains) Classes() []int { return slices.Clone(c.b.label) }

func (c *Chains) prepare() {
	c.moves++
	c.b.noise.Seed(c.seed, c.moves, 0)
	c.b.temperature = float32(max(cmp.Or(c.Temperature, 1), 1e-3))
}

func (c *Chains) putAll(images []float32) {
	for slot := range c.b.n {
		c.b.put(slot, nth(images, slot, c.b.m.shape.pixels()))
	}
}
