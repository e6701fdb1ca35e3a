package model

import (
	"math"
	"math/rand/v2"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
	"kronoscope/model/internal/team"
)

// Hyper holds the hyperparameters of one step.
type Hyper struct {
	Rate, Momentum, Decay float64 // α, λ and β of G 18
	Batch                 int     // a shorter batch, at an epoch's end, takes a shorter step
	CD                    int     // Gibbs steps
	Shift                 int     // images move by up to this many pixels
	Noise                 float64 // the σ that gradients are scaled for
	Persistent            bool
	MeanVisible           bool // the chain takes the visible means, not a draw from them
	LearnVariances        bool
	Plain                 bool // the papers' update, with none of our stabilisers
}

// Report describes one step.
type Report struct {
	// Loss is the squared error of some of the batch after a step of the chain, or a
	// classifier's log loss, scaled so that knowing nothing scores about 1.
	Loss float64
	// UpdateRatio is the size of the weights' step beside that of the weights.
	UpdateRatio float64
	// Capped is the share of the weights whose step had to be shortened.
	Capped float64
	// Overflow says that a parameter has left the range of usable numbers.
	Overflow bool
	// Collapse says that a standard deviation has fallen to almost nothing.
	Collapse bool
}

// Learner improves its own copy of a model, a batch at a time. Its results
// depend on the seed, the steps' numbers and what it is given, never on the
// number of threads. It is not safe for concurrent use.
type Learner struct {
	m        *Model
	set      *data.Set
	seed     uint64
	spectrum spectrum
	team     *team.Team
	desks    []*desk
	shards   []*shard
	pieces   []piece

	// The step in hand.
	hyper       Hyper
	step        uint64
	indices     []int
	parts       int
	freshChains bool
}

// shard holds the gradient of one part of a batch. A batch is always cut
// the same way and the parts summed in order, whichever threads do the work.
type shard struct {
	grad    []float32
	ledgers []*ledger // for each visible layer's W, which then has no part in grad
	loss    float64
}

func newShard(m *Model) *shard {
	s := &shard{grad: make([]float32, len(m.theta))}
	if m.shape.Kind.Dense() {
		for _, v := range m.visible {
			s.ledgers = append(s.ledgers, newLedger(v.size, m.hidden.size))
		}
	}
	return s
}

// open empties the shard for the gradient that b is about to work out.
func (s *shard) open(b *batch) {
	for i, ledger := range s.ledgers {
		ledger.reset()
		b.visible[i].half.ledger = ledger
	}
	for _, p := range b.m.params {
		if p.role != weight || s.ledgers == nil {
			clear(p.in(s.grad))
		}
	}
}

// desk is where one thread works out its shards. It stays in that core's cache,
// as a desk for each shard would not.
type desk struct {
	*batch
	labels []int
	shifts rand.PCG
}

// NewLearner returns a learner that goes on from m. Threads 0 means every
// core. Close it after use.
func NewLearner(m *Model, train *data.Set, seed uint64, threads int) (*Learner, error) {
	if err := m.shape.fits(train); err != nil {
		return nil, err
	}
	l := &Learner{set: train, seed: seed, spectrum: m.spectrumOf(sampleOf(train, momentSample)), team: team.New(threads)}
	l.Restore(m)
	return l, nil
}

// Close stops the learner's threads.
func (l *Learner) Close() { l.team.Close() }

// Snapshot returns the model as it is now. It overwrites reuse, unless that is
// nil, so nothing else may hold reuse.
func (l *Learner) Snapshot(reuse *Model) *Model { return l.m.copyTo(reuse) }

// Restore goes on from m, an earlier snapshot.
func (l *Learner) Restore(m *Model) { l.adopt(m.copyTo(nil)) }

func (l *Learner) adopt(m *Model) {
	m.refresh()
	l.m, l.desks, l.shards, l.pieces = m, nil, nil, cutIntoPieces(m)
}

// Step learns from the training images with the given indices. The step's
// number picks its random numbers.
func (l *Learner) Step(step uint64, indices []int, h Hyper) Report {
	l.hyper, l.step, l.indices = h, step, indices
	l.prepareShards()
	l.prepareChains()
	l.team.Run(l.parts, (*gradientJob)(l))

	report := l.update()
	for _, s := range l.shards[:l.parts] {
		report.Loss += s.loss / float64(len(indices))
	}
	if l.m.labels != nil {
		report.Loss /= math.Log(float64(l.m.shape.Classes))
	} else {
		report.Loss /= l.spectrum.power
	}
	return report
}

func (l *Learner) prepareShards() {
	// Each shard reads all the weights and has a gradient of its own, which takes
	// some images to pay for. Even so, a small batch is worth sharing between two.
	n, each, most := len(l.indices), 25, 32
	if l.m.shape.Kind.Dense() {
		each, most = 50, 8
	} else if l.m.labels != nil {
		each = 13 // an image is more work
	}
	each = min(each, max((n+1)/2, 8))
	l.parts = min((n+each-1)/each, most)
	room := (n + l.parts - 1) / l.parts
	if len(l.desks) == 0 || len(l.desks[0].labels) < room {
		l.desks = make([]*desk, l.team.Size())
		for i := range l.desks {
			l.desks[i] = &desk{batch: newBatch(l.m, room), labels: make([]int, room)}
		}
	}
	for len(l.shards) < l.parts {
		l.shards = append(l.shards, newShard(l.m))
	}
}

// prepareChains makes room for persistent chains. New ones start at the data.
func (l *Learner) prepareChains() {
	size := 0
	if l.hyper.Persistent && l.m.labels == nil {
		size = max(l.hyper.Batch, len(l.indices)) * l.m.shape.pixels()
	}
	if l.freshChains = len(l.m.chains) != size; l.freshChains {
		l.m.chains = make([]float32, size)
	}
}

type gradientJob Learner

func (l *gradientJob) Do(part, thread int) {
	s, out, h := l.desks[thread], l.shards[part], &l.hyper
	from, to := part*len(l.indices)/l.parts, (part+1)*len(l.indices)/l.parts
	s.use(to - from)
	s.shifts.Seed(l.seed, l.step<<8|uint64(part))
	for _, index := range l.indices[from:to] {
		kernel.Prefetch(l.set.Bytes(index))
	}
	for slot, index := range l.indices[from:to] {
		s.load(slot, l.set, index, s.drawShift(h.Shift), s.drawShift(h.Shift))
	}
	out.open(s.batch)
	if l.m.labels != nil {
		for slot, index := range l.indices[from:to] {
			s.labels[slot] = l.set.Label(index)
		}
		out.loss = s.discriminate(out.grad, s.labels[:s.n])
		return
	}
	var chains []float32
	if h.Persistent {
		chains = l.m.chains[from*l.m.shape.pixels():]
	}
	s.noise.Seed(l.seed, l.step, uint64(part))
	out.loss = s.contrast(out.grad, h, chains, l.freshChains)
}

func (s *desk) drawShift(most int) int {
	if most == 0 {
		return 0
	}
	return int(s.shifts.Uint64()%uint64(2*most+1)) - most
}
