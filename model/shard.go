package model

import (
	"math/rand/v2"
	"slices"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
)

// shard holds the gradient of one part of a batch. A batch is always cut
// the same way and the parts summed in order, whichever threads do the work.
type shard struct {
	grad      []float32
	hiddenSum []float32   // see [task]
	outer     []*outerSum // for each visible layer; where not nil, its weights have no part in grad
	stale     bool        // grad holds a gradient that no update has taken, as after a cancelled step
	loss      float64
	trace     *shardTrace // nil unless the step is traced
}

func newShard(m *Model) *shard {
	s := &shard{grad: make([]float32, len(m.theta)), hiddenSum: make([]float32, m.hidden.size)}
	for _, v := range m.visible {
		s.outer = append(s.outer, v.newOuterSum())
	}
	return s
}

// open empties the shard for the gradient that b is about to work out.
func (s *shard) open(b *batch) {
	for i, outer := range s.outer {
		b.visible[i].scratch.outer = outer
		if outer != nil {
			outer.reset()
		}
	}
	if s.stale {
		clear(s.grad)
	}
	s.stale = true
}

// close follows the last addition to the gradient.
func (s *shard) close() {
	for _, outer := range s.outer {
		if outer != nil {
			outer.close()
		}
	}
}

func (s *shard) outerSumOf(p *piece) *outerSum {
	if p.role != weight {
		return nil
	}
	return s.outer[p.layer]
}

// sumShards returns the batch's gradient for one piece. Outer sums are multiplied out in the worker's own memory.
func (l *Learner) sumShards(p *piece, w *worker) []float32 {
	if l.shards[0].outerSumOf(p) != nil {
		w.product = slices.Grow(w.product[:0], p.to-p.from)[:p.to-p.from]
		for i, s := range l.shards[:l.parts] {
			s.outerSumOf(p).multiply(w.product, p.from-p.param.from, i > 0)
		}
		return w.product
	}
	grad := p.in(l.shards[0].grad)
	for _, s := range l.shards[1:l.parts] {
		kernel.Add(grad, grad, s.grad[p.from:p.to])
	}
	return grad
}

// emptyShards clears a piece's gradient for the next step. That is quickest for the thread that has just read it.
func (l *Learner) emptyShards(p *piece) {
	for _, s := range l.shards[:l.parts] {
		if s.outerSumOf(p) == nil {
			clear(p.in(s.grad))
		}
	}
}

// worker is the memory in which one thread works out its shards. It stays in that
// core's cache, as memory for each shard would not.
type worker struct {
	*batch
	task            task
	labels, guesses []int
	shifts          rand.PCG
	product         []float32 // see sumShards
	peeked          uint8     // see fetch
}

func (l *Learner) prepareShards() {
	// Each shard reads all the weights and has a gradient of its own, which takes
	// some images to pay for. Even so, a small batch is worth sharing between two.
	n := len(l.indices)
	each, most := l.m.shape.parts().coupling.shardSize(l.m.shape)
	each = min(each, max((n+1)/2, 8))
	l.parts = min((n+each-1)/each, most)
	capacity := (n + l.parts - 1) / l.parts
	if len(l.workers) == 0 || len(l.workers[0].labels) < capacity {
		l.workers = make([]*worker, l.team.Size())
		for i := range l.workers {
			l.workers[i] = &worker{batch: newBatch(l.m, capacity), labels: make([]int, capacity), guesses: make([]int, capacity)}
		}
	}
	for len(l.shards) < l.parts {
		l.shards = append(l.shards, newShard(l.m))
	}
}

type gradientJob Learner

func (l *gradientJob) Do(part, thread int) {
	if l.ctx.Err() != nil {
		return
	}
	w, out, h := l.workers[thread], l.shards[part], &l.hyper
	from, to := part*len(l.indices)/l.parts, (part+1)*len(l.indices)/l.parts
	w.use(to - from)
	w.shifts.Seed(l.seed, l.step<<8|uint64(part))
	w.noise.Seed(l.seed, l.step, uint64(part))
	w.fetch(l.images, l.indices[from:to])
	w.centring = l.centring
	w.task = task{
		hiddenSum: out.hiddenSum, ctx: l.ctx, Hyper: h, grad: out.grad, sampler: l.sampler, first: from,
		freshChains: l.freshChains, trace: out.trace,
	}
	if l.m.labels != nil {
		w.findLabels(l.images, l.indices[from:to], l.unchanged)
	}
	for slot, index := range l.indices[from:to] {
		w.load(slot, l.images, index, w.drawShift(h.Shift), w.drawShift(h.Shift))
	}
	if h.Binarise {
		w.binarise()
	}
	out.trace.noteImages(w.batch)
	out.open(w.batch)
	out.loss = w.addGradient(&w.task)
	out.close()
}

// findLabels gives the task those of the images, and guesses at any that are missing.
func (w *worker) findLabels(set *data.Set, indices []int, unchanged int) {
	t := &w.task
	t.labels = w.labels[:w.n]
	for slot, index := range indices {
		t.labels[slot] = set.Label(index)
	}
	if t.Guesses > 0 && slices.Contains(t.labels, data.NoLabel) {
		t.guesses = w.guesses[:w.n]
		for slot, index := range indices {
			w.load(slot, set, index+unchanged, 0, 0)
		}
		w.guess(t)
	}
}

// fetch starts images on their way from memory. It first reads a byte of each, so that their
// pages are all looked up at once.
func (w *worker) fetch(set *data.Set, indices []int) {
	for _, index := range indices {
		if raw := set.Bytes(index); raw != nil {
			w.peeked += raw[0]
		}
	}
	for _, index := range indices {
		kernel.Prefetch(set.Bytes(index))
	}
}

func (w *worker) drawShift(most int) int {
	if most == 0 {
		return 0
	}
	return int(w.shifts.Uint64()%uint64(2*most+1)) - most
}
