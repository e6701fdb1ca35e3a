package model

import (
	"slices"

	"kronoscope/model/internal/kernel"
)

// Sampler names a way to get the model's own statistics, which the gradient of log p(X) takes from the data's.
type Sampler string

// Gibbs runs chains: from the batch's images or, if [Hyper.Persistent], from where the last step left them.
const Gibbs Sampler = "gibbs"

// samplerKind is a row of the table of samplers.
type samplerKind struct {
	name   Sampler
	make   func(h *Hyper) sampler                   // for one step
	chains bool                                     // see [Sampler.RunsChains]
	check  func(s Shape, learnVariances bool) error // see [Sampler.Check]; nil if it takes every model
}

var samplers = []samplerKind{
	{name: Gibbs, make: newGibbsSampler, chains: true},
	{name: Exact, make: newExactSampler, check: checkExact},
}

// Samplers lists every sampler, the usual one first.
func Samplers() []Sampler {
	var names []Sampler
	for _, s := range samplers {
		names = append(names, s.name)
	}
	return names
}

func (s Sampler) kind() samplerKind {
	return samplers[max(slices.IndexFunc(samplers, func(k samplerKind) bool { return k.name == s }), 0)]
}

// RunsChains reports whether the sampler takes Gibbs steps, and so heeds [Hyper.CD], [Hyper.Persistent] and [Hyper.MeanVisible].
func (s Sampler) RunsChains() bool { return s.kind().chains }

// Check says why the sampler cannot train such a model, if so.
func (s Sampler) Check(shape Shape, learnVariances bool) error {
	if check := s.kind().check; check != nil {
		return check(shape, learnVariances)
	}
	return nil
}

// sampler gives the model's own statistics. Any chains that it keeps lie in the model, so that snapshots hold them.
type sampler interface {
	// begin readies a step, before the batch is shared out.
	begin(l *Learner)
	// addStatistics adds w times the statistics, for each image of the batch, to the task's gradient.
	// It follows a pass up from those images, and may overwrite them. It returns their summed loss:
	// about the squared distance by which a trip through the hidden layer moves them.
	addStatistics(b *batch, t *task, w float32) (loss float64)
}

func (h *Hyper) sampler() sampler { return h.Sampler.kind().make(h) }

// noteFirstImage and distanceMoved measure how far something moves the batch, judging by its first
// image: enough to notice a blow-up.
func (b *batch) noteFirstImage() {
	for i, v := range b.m.visible {
		copy(b.visible[i].buffer, b.visible[i].x[:v.size])
	}
}

func (b *batch) distanceMoved() (squared float64) {
	for i, v := range b.m.visible {
		squared += float64(kernel.Distance(b.visible[i].buffer[:v.size], b.visible[i].x[:v.size]))
	}
	return squared * float64(b.n)
}

// distanceToMean is distanceMoved for the mean that follows sendDown, which it leaves to be worked out.
func (b *batch) distanceToMean() (squared float64) {
	for i, v := range b.m.visible {
		mean := b.image[:v.size]
		copy(mean, b.visible[i].x)
		v.units.mean(v.layer, mean, 1)
		squared += float64(kernel.Distance(b.visible[i].buffer[:v.size], mean))
	}
	return squared * float64(b.n)
}
