package model

func newGibbsSampler(h *Hyper) sampler {
	if h.Persistent {
		return persistent{}
	}
	return fromData{}
}

// fromData is CD-k (Algorithm 1): k Gibbs steps from the batch's own images. Draws drive the
// chain, and hidden means go into the statistics.
type fromData struct{}

func (fromData) begin(l *Learner) { l.m.chains = l.m.chains[:0] }

func (fromData) addStatistics(b *batch, t *task, w float32) (loss float64) {
	t.trace.noteStart(b)
	b.noteFirstImage()
	b.sampleHidden()
	t.trace.noteDraw(b)
	b.sampleLabels()
	b.sendDown()
	loss = b.distanceToMean()
	if t.MeanVisible {
		b.meanFromInput()
	} else {
		b.drawFromInput()
	}
	for range t.CD - 1 {
		if t.cancelled() {
			return 0
		}
		b.drawHidden()
		b.toImages(t.MeanVisible)
	}
	b.upForStatistics()
	b.addStatistics(t.grad, w, t.LearnVariances)
	t.trace.noteNegative(b)
	return loss
}

// persistent is CD-k from where the last step's chains ended (Tieleman, "Training Restricted
// Boltzmann Machines using Approximations to the Likelihood Gradient"). New chains start at the data.
//
// A narrow mode that no chain finds only deepens, until it holds most of the model. Chains that
// now and then restart at the data find it. But one far from the data is found only by old chains, so
// every other chain is spared.
type persistent struct{}

func (persistent) begin(l *Learner) {
	size := max(l.hyper.Batch, len(l.indices)) * l.m.shape.pixels()
	l.freshChains = len(l.m.chains) != size
	if l.freshChains {
		l.m.chains = make([]float32, size)
	}
}

func (persistent) addStatistics(b *batch, t *task, w float32) (loss float64) {
	chains := b.m.chains[t.first*b.m.shape.pixels():]
	if !t.freshChains {
		for slot := range b.n {
			if t.Restart > 0 && b.noise.Uniform() < restartChance(t.Restart, t.first+slot) {
				if (t.first+slot)%mirrorEvery == 1 {
					b.mirror(slot)
				}
				continue // it starts again at the batch's image
			}
			for i, v := range b.m.visible {
				copy(nth(b.visible[i].x, slot, v.size), nth(nth(chains, slot, b.m.shape.pixels()), i, v.size))
			}
		}
		b.upFromImages()
	}
	loss = fromData{}.addStatistics(b, t, w)
	b.exchange(chains, func(x, kept []float32) { copy(kept, x) })
	return loss
}

// restartChance is one chain's chance of starting again, so that this share of all do.
func restartChance(share float64, chain int) float64 {
	if chain%2 == 1 {
		return min(2*share, 1)
	}
	return max(2*share-1, 0)
}

// One chain in so many restarts at the negative of an image. Weights that hold shapes together hold their
// negatives together too, and no other chain gets there.
const mirrorEvery = 32

// mirror swaps black and white in one image, if its pixels are binary.
func (b *batch) mirror(slot int) {
	if !b.m.shape.VisibleUnits().Bounded() {
		return
	}
	for i, v := range b.m.visible {
		x := nth(b.visible[i].x, slot, v.size)
		for u := range x {
			x[u] = 1 - x[u]
		}
	}
}
