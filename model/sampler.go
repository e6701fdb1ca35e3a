package model

import "kronoscope/model/internal/kernel"

// Sampler names a way to get the model's own statistics, which the gradient of log p(X) takes from the data's.
type Sampler string

// Gibbs runs chains: from the batch's images or, if [Hyper.Persistent], from where the last step left them.
const Gibbs Sampler = "gibbs"

// samplers makes each kind for one step.
var samplers = []struct {
	name Sampler
	make func(h *Hyper) sampler
}{
	{Gibbs, newGibbsSampler},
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

func (h *Hyper) sampler() sampler {
	for _, s := range samplers[1:] {
		if s.name == h.Sampler {
			return s.make(h)
		}
	}
	return samplers[0].make(h)
}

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
