package model

import "kronoscope/model/internal/kernel"

// A Trace is what one step of training did, stage by stage. Images are pixels, and
// they and the hidden layers lie end to end, in the order of the batch. A stack's is of its top alone.
type Trace struct {
	Before, After *Model
	// Images is the batch as the step saw it: shifted or drawn as black and white, if the settings say so.
	Images []float32
	Labels []int // nil unless the model predicts them

	// The chain of contrastive divergence; all nil for a model that learns without one.
	// HiddenMeans are given its start, which is Images unless the chains persist.
	// HiddenDraw is the draw from them, and End the images at which it ends.
	Start, HiddenMeans, HiddenDraw, End []float32
	// Positive and Negative are the statistics at Images and at End, averaged over
	// the batch, under the names and shapes of the parameters: see [Model.Array].
	Positive, Negative []Array

	// Gradient is what the optimiser was given, averaged likewise. It is Positive less
	// Negative, unless labels or sparsity add to it. Σ and Γ are left out of all three.
	Gradient []Array
}

// TraceNextStep returns a trace that the next call of [Learner.Step] fills in. It
// alters nothing of what that step does.
func (l *Learner) TraceNextStep() *Trace {
	l.tracer = &tracer{Trace: new(Trace)}
	return l.tracer.Trace
}

// tracer gathers a trace. Its methods, and those of shardTrace, do nothing on nil.
type tracer struct {
	*Trace
	gradient []float32
}

// shardTrace is one shard's part of a trace, so that threads share nothing.
type shardTrace struct {
	images, start, means, draw, end []float32
	positive, negative              []float32 // laid out like theta
}

func (t *tracer) begin(l *Learner) {
	if t == nil {
		return
	}
	t.Before, t.gradient = l.m.copyTo(nil), make([]float32, len(l.m.theta))
	for _, s := range l.shards[:l.parts] {
		s.trace = new(shardTrace)
	}
}

func (t *tracer) noteGradient(p *piece, grad []float32) {
	if t != nil {
		copy(p.in(t.gradient), grad)
	}
}

func (t *tracer) finish(l *Learner) {
	if t == nil {
		return
	}
	positive, negative := make([]float32, len(t.gradient)), make([]float32, len(t.gradient))
	for _, s := range l.shards[:l.parts] {
		part := s.trace
		t.Images, t.Start, t.End = append(t.Images, part.images...), append(t.Start, part.start...), append(t.End, part.end...)
		t.HiddenMeans, t.HiddenDraw = append(t.HiddenMeans, part.means...), append(t.HiddenDraw, part.draw...)
		if part.end != nil {
			kernel.Add(positive, positive, part.positive)
			kernel.Add(negative, negative, part.negative)
		}
		s.trace = nil
	}
	if l.m.labels != nil {
		for _, index := range l.indices {
			t.Labels = append(t.Labels, l.images.Label(index))
		}
	}
	if t.End != nil {
		t.Positive, t.Negative = l.batchMeans(positive), l.batchMeans(negative)
	}
	t.Gradient, t.After, l.tracer = l.batchMeans(t.gradient), l.m.copyTo(nil), nil
}

// batchMeans turns sums over the batch, laid out like theta, into named means.
func (l *Learner) batchMeans(sums []float32) []Array {
	kernel.Scale(sums, 1/float32(len(l.indices)), sums)
	var arrays []Array
	for _, p := range l.m.params {
		if p.role != deviation {
			arrays = append(arrays, stored{Array{p.name, p.shape, p.in(sums)}, p.flipped}.export())
		}
	}
	return arrays
}

func (t *shardTrace) noteImages(b *batch) {
	if t != nil {
		t.images = b.copyImages()
	}
}

func (t *shardTrace) notePositive(b *batch) {
	if t != nil {
		t.positive = b.statistics()
	}
}

// noteStart follows the pass up from the chain's start.
func (t *shardTrace) noteStart(b *batch) {
	if t != nil {
		t.start, t.means = b.copyImages(), append(t.means, b.y...)
	}
}

// noteDraw keeps the chain's first draw of the hidden layer.
func (t *shardTrace) noteDraw(b *batch) {
	if t != nil {
		t.draw = append(t.draw, b.y...)
	}
}

func (t *shardTrace) noteNegative(b *batch) {
	if t != nil {
		t.end, t.negative = b.copyImages(), b.statistics()
	}
}

func (b *batch) copyImages() []float32 {
	images := make([]float32, b.n*b.m.shape.pixels())
	b.getAll(images)
	return images
}

// statistics returns one phase of contrastive divergence by itself, multiplied out.
func (b *batch) statistics() []float32 {
	sums, outer := make([]float32, len(b.m.theta)), make([]*outerSum, len(b.visible))
	for i := range b.visible {
		outer[i], b.visible[i].scratch.outer = b.visible[i].scratch.outer, nil
	}
	b.addStatistics(sums, 1, false)
	for i := range b.visible {
		b.visible[i].scratch.outer = outer[i]
	}
	return sums
}
