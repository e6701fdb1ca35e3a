package model

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
)

// A stack is a deep belief net (Hinton, Osindero and Teh, "A Fast Learning Algorithm for Deep Belief Nets"): a model
// whose images are the hidden matrices of another, which stays fixed. It is a Model like any other, but for its field
// below. The exported methods take and return pixels: they go up through the layers below, ask the top, and come down.
// All else in the package sees the top alone.

// Top returns the highest layer as a model by itself: see [Shape.Top].
func (m *Model) Top() *Model { return m.on(nil) }

// Below returns the fixed layers that the model stands on, or nil.
func (m *Model) Below() *Model { return m.below }

func (m *Model) on(below *Model) *Model {
	if m.below == below {
		return m
	}
	stacked := *m
	stacked.below = below
	return &stacked
}

// Layers returns each layer as a model by itself, the lowest first.
func (m *Model) Layers() []*Model {
	if m == nil {
		return nil
	}
	return append(m.below.Layers(), m.Top())
}

// NewOn is [New] for a model that stands on the fixed layers of below, unless that is nil. The shape is that of the whole stack.
func NewOn(below *Model, shape Shape, train *data.Set, start Start) (*Model, error) {
	if err := cmp.Or(checkStands(shape, below), shape.Check(), shape.fits(train)); err != nil {
		return nil, err
	}
	inputs, err := below.InputsOf(shape.Kind, train)
	if err != nil {
		return nil, err
	}
	top := untrained(shape.Top(), inputs, start)
	if below != nil {
		top.visible[0].inputMean = MeanImage(inputs)
	}
	return top.on(below), nil
}

// FromArraysOn is likewise for [FromArrays]. The arrays are the top's.
func FromArraysOn(below *Model, shape Shape, arrays []Array) (*Model, error) {
	if err := checkStands(shape, below); err != nil {
		return nil, err
	}
	top, err := FromArrays(shape.Top(), arrays)
	if err != nil {
		return nil, err
	}
	return top.on(below), nil
}

// FixedOn is [FromArraysOn] for a layer that will learn no more, and so needs only its [Model.Weights].
func FixedOn(below *Model, shape Shape, w Weights) (*Model, error) {
	if err := cmp.Or(shape.Check(), shape.CheckBearsLayer()); err != nil {
		return nil, err
	}
	arrays, top := slices.Clone(w), shape.Top()
	addZeros := func(name string, shape ...int) {
		arrays = append(arrays, Array{name, shape, make([]float32, volume(shape))})
	}
	for _, p := range declare(top).params {
		addZeros("delta_"+p.name, p.shape...)
	}
	for i := range top.channels() {
		addZeros("row_covariance"+suffix(i), top.Image.Rows, top.Image.Rows)
		addZeros("column_covariance"+suffix(i), top.Image.Cols, top.Image.Cols)
	}
	return FromArraysOn(below, shape, arrays)
}

func checkStands(shape Shape, below *Model) error {
	if below == nil && shape.Layers() > 1 || below != nil && shape != shape.On(below.Shape()) {
		return errors.New("the model's shape does not fit the layers below it")
	}
	return nil
}

// Input returns what the top layer takes for images: the hidden means of the layer below or, if there is none, the images themselves.
func (m *Model) Input(images []float32) []float32 {
	if m.below == nil {
		return images
	}
	return m.below.Hidden(images)
}

// toPixels takes states of the top's visible layer down to the pixels' means. With a seed, each layer on the way is drawn.
func (m *Model) toPixels(states []float32, seed *uint64) []float32 {
	for ; m.below != nil; m = m.below {
		if units := m.below.shape.HiddenUnits(); units.Bounded() { // Gaussian units above them can overshoot
			for i, state := range states {
				states[i] = min(max(state, 0), 1)
			}
		}
		states = m.below.Top().Visible(states)
		if seed != nil && m.below.below != nil && m.below.Shape().matchesBelow() {
			states = m.below.drawVisible(states, *seed)
		}
	}
	return states
}

// drawVisible draws the top's visible layer, given its means.
func (m *Model) drawVisible(means []float32, seed uint64) []float32 {
	const downwards = 1 << 62 // no chain takes so many steps, so the noise is not theirs
	step, stream := downwards+uint64(m.Shape().Layers()), uint64(0)
	return mapImages(m.Top(), means, m.shape.pixels(), func(b *batch, out []float32) {
		b.noise.Seed(seed, step, stream)
		stream++
		b.sampleVisible()
		b.getAll(out)
	})
}

// startOfChains gives the mean of the top's visible layer, given that of the images.
func (m *Model) startOfChains(meanImage []float32) []float32 {
	if m.below == nil {
		return meanImage
	}
	return m.visible[0].inputMean
}

// widestLayer counts the units of the largest layer, the pixels included.
func (m *Model) widestLayer() (units int) {
	for ; m != nil; m = m.below {
		units = max(units, m.shape.pixels(), m.hidden.size)
	}
	return units
}

// sampleStack samples the top, and draws each layer below given the one above it.
func (m *Model) sampleStack(ctx context.Context, o SampleOptions) ([]float32, error) {
	if err := m.checkChains(o.Count, o.MeanImage); err != nil {
		return nil, err
	}
	o.MeanImage = m.startOfChains(o.MeanImage)
	states, err := m.Top().Sample(ctx, o)
	if err != nil {
		return nil, err
	}
	if m.Shape().matchesBelow() {
		states = m.drawVisible(states, o.Seed)
	}
	return m.toPixels(states, &o.Seed), nil
}

// gibbsOfStack goes up, takes a step of the top's chain, and comes down again.
func (m *Model) gibbsOfStack(images []float32, seed uint64) []float32 {
	return m.Layers()[0].drawVisible(m.toPixels(m.Top().Gibbs(m.Input(images), seed), &seed), seed)
}

// Transposed returns the top's weights with the roles of its two layers swapped. A further layer that has them
// leaves the distribution of images as it is, so training can only start from the likelihood that there is already.
func (m *Model) Transposed() (w Weights) {
	swapped := map[string]string{"B": "C", "C": "B", "Sigma": "Gamma", "Gamma": "Sigma"}
	for _, p := range m.params {
		a := stored{Array{p.name, p.shape, p.values}, p.flipped}.export()
		if p.role == weight {
			sides, values := a.Shape[len(a.Shape)-2:], slices.Clone(a.Values)
			for term := range count(values, volume(sides)) {
				swapAxes(nth(a.Values, term, volume(sides)), nth(values, term, volume(sides)), sides[0], sides[1])
			}
			slices.Reverse(sides)
		}
		a.Name = cmp.Or(swapped[a.Name], a.Name)
		w = append(w, a)
	}
	return w
}

// misfitOfStack is the top's on its input.
func (m *Model) misfitOfStack(images *data.Set) misfit {
	var labels []int
	var classes []string
	if m.labels != nil {
		images, classes = images.Labelled(), images.Classes
		for i := range images.Len() {
			labels = append(labels, images.Label(i))
		}
	}
	inputs, err := data.NewSet(m.shape.Image, m.Input(sampleOf(images, images.Len())), labels, classes)
	if err != nil {
		return misfit{math.Inf(1), 1}
	}
	return m.Top().misfit(inputs, 0)
}

// stackWithWeights gives them to the top.
func (m *Model) stackWithWeights(w Weights, train *data.Set) (*Model, error) {
	inputs, err := m.below.InputsOf(m.shape.Kind, train)
	if err != nil {
		return nil, err
	}
	top, err := m.Top().WithWeights(w, inputs)
	if err != nil {
		return nil, err
	}
	return top.on(m.below), nil
}

// backPropagate turns a gradient with respect to the top's hidden means into one with respect to the image. It overwrites it.
func (m *Model) backPropagate(image, gradient []float32) []float32 {
	if m.shape.HiddenUnits().Bounded() {
		for unit, y := range m.Hidden(image) {
			gradient[unit] *= y * (1 - y)
		}
	}
	lower := m.sendBack(gradient)
	for i, v := range m.visible {
		channel := nth(lower, i, v.size)
		kernel.Scale(channel, 1/v.scale, v.bar(channel, channel))
	}
	if m.below == nil {
		return lower
	}
	return m.below.backPropagate(image, lower)
}

// sendBack multiplies hidden matrices by the top's weights, with no bias and no squashing.
func (m *Model) sendBack(hidden []float32) []float32 {
	n, size := count(hidden, m.hidden.size), m.shape.pixels()
	out := make([]float32, n*size)
	m.inBatches(n, func(b *batch, first int) {
		copy(b.y, hidden[first*m.hidden.size:])
		for i, v := range m.visible {
			v.down(b.visible[i].x, b.y, &b.visible[i].scratch)
		}
		b.exchange(out[first*size:], func(x, kept []float32) { copy(kept, x) })
	})
	return out
}
