package model

import (
	"fmt"
	"slices"
	"sync"

	"kronoscope/model/internal/kernel"
)

// inferenceBatch images at a time keep the working set within the cache.
const inferenceBatch = 8

// count returns how many runs of size values flat holds.
func count(flat []float32, size int) int {
	if len(flat)%size != 0 {
		panic(fmt.Sprintf("model: %d values are not whole matrices of %d", len(flat), size))
	}
	return len(flat) / size
}

// spareBatch is a batch that no model holds. Making one costs as much as filling it several times.
type spareBatch struct {
	*batch
	shape Shape
}

var spareBatches sync.Pool

// withBatch lends do a batch of n images.
func (m *Model) withBatch(n int, do func(b *batch)) {
	b, ok := spareBatches.Get().(*spareBatch)
	if !ok || b.shape != m.shape || b.capacity < n {
		b = &spareBatch{newBatch(m, n), m.shape}
	}
	b.m = m
	b.use(n)
	do(b.batch)
	b.m = nil
	spareBatches.Put(b)
}

// inBatches covers n items with one batch; do is told where each stretch starts.
func (m *Model) inBatches(n int, do func(b *batch, first int)) {
	m.withBatch(min(n, inferenceBatch), func(b *batch) {
		for first := 0; first < n; first += inferenceBatch {
			b.use(min(inferenceBatch, n-first))
			do(b, first)
		}
	})
}

// mapImages feeds images through do, which writes width results for each.
func mapImages[T float32 | float64](m *Model, images []float32, width int, do func(b *batch, out []T)) []T {
	return appendImages([]T{}, m, images, width, do)
}

// appendImages is mapImages, with the results after those in dst.
func appendImages[T float32 | float64](dst []T, m *Model, images []float32, width int, do func(b *batch, out []T)) []T {
	images = m.Input(images)
	n := count(images, m.shape.pixels())
	all := slices.Grow(dst, n*width)[:len(dst)+n*width]
	out := all[len(dst):]
	m.inBatches(n, func(b *batch, first int) {
		for slot := range b.n {
			b.put(slot, nth(images, first+slot, m.shape.pixels()))
		}
		do(b, out[first*width:(first+b.n)*width])
	})
	return all
}

func (b *batch) getAll(pixels []float32) {
	for slot := range b.n {
		b.get(nth(pixels, slot, b.m.shape.pixels()), slot)
	}
}

// Hidden returns the mean of the hidden layer for each image: its features.
func (m *Model) Hidden(images []float32) []float32 { return m.AppendHidden([]float32{}, images) }

// AppendHidden appends what [Model.Hidden] returns to dst, so that memory can be used again.
func (m *Model) AppendHidden(dst, images []float32) []float32 {
	return appendImages(dst, m, images, m.hidden.size, func(b *batch, out []float32) {
		b.features()
		copy(out, b.y)
	})
}

// Visible returns the mean image for each hidden matrix, or nil if the model
// reconstructs nothing.
func (m *Model) Visible(hidden []float32) []float32 {
	if !m.shape.Reconstructs() {
		return nil
	}
	n := count(hidden, m.hidden.size)
	out := make([]float32, n*m.shape.pixels())
	m.inBatches(n, func(b *batch, first int) {
		copy(b.y, hidden[first*m.hidden.size:])
		b.down()
		b.getAll(out[first*m.shape.pixels():])
	})
	return m.toPixels(out, nil)
}

// Reconstruct takes each image to the hidden means and back, without clamping.
// It returns nil if the model reconstructs nothing.
func (m *Model) Reconstruct(images []float32) []float32 {
	if !m.shape.Reconstructs() {
		return nil
	}
	return m.AppendReconstruct([]float32{}, images)
}

// AppendReconstruct appends what [Model.Reconstruct] returns to dst.
func (m *Model) AppendReconstruct(dst, images []float32) []float32 {
	if !m.shape.Reconstructs() {
		return dst
	}
	if m.below != nil {
		return append(dst, m.Visible(m.Hidden(images))...)
	}
	return appendImages(dst, m, images, m.shape.pixels(), func(b *batch, out []float32) {
		b.features()
		b.down()
		b.getAll(out)
	})
}

// Gibbs takes one step of a Markov chain from each image, drawing both layers.
// It returns nil if the model generates nothing.
func (m *Model) Gibbs(images []float32, seed uint64) []float32 {
	if !m.shape.Generates() {
		return nil
	}
	if m.below != nil {
		return m.gibbsOfStack(images, seed)
	}
	var stream uint64
	return mapImages(m, images, m.shape.pixels(), func(b *batch, out []float32) {
		b.noise.Seed(seed, 0, stream)
		stream++
		b.upFromImages()
		b.sampleHidden()
		b.toImages(false)
		b.getAll(out)
	})
}

// Classify returns the probability of each class for each image, or nil if the
// model is no classifier.
func (m *Model) Classify(images []float32) []float32 {
	if m.labels == nil {
		return nil
	}
	T := m.shape.Classes
	return mapImages(m, images, T, func(b *batch, out []float32) {
		b.sendUp()
		for slot := range b.n {
			b.classify(slot)
			for t, p := range b.classes.p {
				out[slot*T+t] = float32(p)
			}
		}
	})
}

// Evidence returns ∂ log p(class | X)/∂X for one image: how much each pixel,
// made brighter, would speak for the class. It is nil if the model is no classifier.
func (m *Model) Evidence(image []float32, class int) []float32 {
	if m.labels == nil {
		return nil
	}
	if m.below != nil {
		image = image[:m.Shape().pixels()]
		return m.below.backPropagate(image, m.Top().Evidence(m.Input(image), class))
	}
	size := m.shape.pixels()
	return mapImages(m, image[:size], size, func(b *batch, out []float32) {
		b.sendUp()
		b.classify(0)
		// H as Σ p_t·(sigmoid of the class − sigmoid of t), which keeps its
		// pattern where the model is so sure that 1 − p rounds to nothing.
		c, H := &b.classes, b.y
		for t, p := range c.p {
			if t != class {
				c.weigh(class, float32(p))
				c.weigh(t, -float32(p))
			}
		}
		b.sumSigmoids(H)
		for i, v := range m.visible {
			layer := nth(out, i, v.size)
			v.down(layer, H, &b.visible[i].scratch)
			kernel.Scale(layer, 1/v.scale, layer)
		}
	})
}

// FreeEnergy returns −log p(X) for each image, up to a constant of the model.
func (m *Model) FreeEnergy(images []float32) []float64 {
	if m.below != nil {
		return m.freeEnergyOfStack(images)
	}
	return mapImages(m, images, 1, (*batch).freeEnergies)
}

// freeEnergies sums or integrates the hidden layer, and any label, out of G 2, G 4 or C 5.
func (b *batch) freeEnergies(out []float64) {
	hidden := b.m.hidden
	b.sendUp()
	if b.m.labels != nil {
		for slot := range out {
			out[slot] = float64(b.visibleEnergy(slot)) - b.classify(slot)
		}
		return
	}
	for slot := range out {
		out[slot] = float64(b.visibleEnergy(slot) - hidden.units.logPartition(hidden, nth(b.y, slot, hidden.size), b.yBuffer))
	}
}

// visibleEnergy is that of one image's layers alone. It follows sendUp.
func (b *batch) visibleEnergy(slot int) (E float32) {
	for i, v := range b.m.visible {
		s := &b.visible[i]
		E += v.units.energy(v.layer, nth(s.x, slot, v.size), scaled{nth(s.bar.states, slot, v.size), s.bar.factor})
	}
	return E
}
