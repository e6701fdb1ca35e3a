package model

import (
	"context"
	"slices"
)

// objective is something that training maximises.
type objective interface {
	needsLabels() bool
	// addGradient adds w times the gradient, summed over the batch's images, to
	// the task's. It returns their summed loss. It may overwrite the batch.
	addGradient(b *batch, t *task, w float32) (loss float64)
	// baselineLoss is the loss, for one image, of knowing nothing.
	baselineLoss(s Shape, images spectrum) float64
}

// weighted is one of a model's objectives.
type weighted struct {
	objective
	weight func(*Hyper) float64
	main   bool // its loss is the step's
}

// What the kinds of model learn. Gradients are added in order, so an objective
// that overwrites the images comes last.
var (
	ofImages          = []weighted{{sparse{}, sparseWeight, false}, {contrastive{}, whole, true}}
	ofLabels          = []weighted{{discriminative{}, whole, true}}
	ofImagesAndLabels = []weighted{{discriminative{}, whole, true}, {contrastive{}, generativeWeight, false}} // C 8
)

func whole(*Hyper) float64              { return 1 }
func generativeWeight(h *Hyper) float64 { return h.Generative }

func (m *Model) mainObjective() objective {
	return m.objectives[slices.IndexFunc(m.objectives, func(o weighted) bool { return o.main })].objective
}

// task is what the objectives need beside a batch of images.
type task struct {
	*Hyper
	ctx         context.Context // may be nil
	grad        []float32       // laid out like theta
	hiddenSum   []float32       // of the means given the images, if the gradient is centred
	labels      []int           // [data.NoLabel] for an image that has none
	guesses     []int           // for those images; nil if none are made
	sampler     sampler
	first       int  // the place of the first image in the step's whole batch
	freshChains bool // the model's persistent chains have yet to start
	trace       *shardTrace
}

// cancelled reports that the gradient is no longer wanted, and may be left half done.
func (t *task) cancelled() bool { return t.ctx != nil && t.ctx.Err() != nil }

// addGradient adds that of all the model's objectives, and returns the loss.
func (b *batch) addGradient(t *task) (loss float64) {
	for _, o := range b.m.objectives {
		w := float32(o.weight(t.Hyper))
		if w == 0 {
			continue
		}
		own := o.addGradient(b, t, w)
		if o.main {
			loss = own
		}
	}
	return loss
}
