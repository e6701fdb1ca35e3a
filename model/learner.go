package model

import (
	"context"
	"errors"
	"time"

	"kronoscope/data"
	"kronoscope/model/internal/team"
)

// Hyper holds the hyperparameters of one step.
type Hyper struct {
	Rate, Momentum, Decay float64 // α, λ and β of G 18
	Batch                 int     // a shorter batch, at an epoch's end, takes a shorter step
	CD                    int     // Gibbs steps
	Shift                 int     // images move by up to this many pixels
	Noise                 float64 // the σ that gradients are scaled for
	Generative            float64 // the weight of log p(X, label) in a joint classifier
	Guesses               float64 // the weight of a classifier's sure guesses at images without a label
	Restart               float64 // the share of persistent chains that start again at the data in each step
	Sparsity              float64 // the mean that Bernoulli hidden units are drawn to; 0 for none
	GainCap               float64 // the highest loop gain of a linear model; 0 for none
	LabelGain             float64 // how much faster than the rest P learns; below 1 means 1
	Sampler               Sampler // "" means [Gibbs]
	Persistent            bool
	Binarise              bool // each shade of an image is drawn as black or white
	MeanVisible           bool // the chain takes the visible means, not a draw from them
	Centred               bool // the gradient is taken about the layers' means, where [Shape.Centres]
	Adam                  bool // each gradient is divided by its own root mean square
	Precondition          bool // under Adam, the gradients of U and V are whitened instead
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
	// Overflow says that a parameter has left the range of usable numbers, or
	// that the step has left reconstructions absurdly far off.
	Overflow bool
	// Collapse says that a standard deviation has fallen to almost nothing.
	Collapse bool
}

// Learner improves its own copy of a model, a batch at a time. Its results
// depend on the seed, the steps' numbers and what it is given, never on the
// number of threads. It is not safe for concurrent use.
type Learner struct {
	m        *Model
	set      *data.Set // the training images or, in a stack, what m sees of a sample of them
	feeder   *feeder   // nil unless m is the top of a stack
	seed     uint64
	spectrum spectrum
	team     *team.Team
	workers  []*worker
	shards   []*shard
	pieces   []piece
	centring *centring // nil unless the gradient is centred

	// The step in hand.
	ctx         context.Context
	hyper       Hyper
	step        uint64
	images      *data.Set // that the indices are of
	indices     []int
	unchanged   int // how far on among them the same images lie, neither shifted nor drawn
	parts       int
	sampler     sampler
	freshChains bool
	tracer      *tracer   // nil unless the step is traced
	oldChains   []float32 // as they were before it, if it can be cancelled
}

// NewLearner returns a learner that goes on from m. Threads 0 means every
// core. Close it after use.
func NewLearner(m *Model, train *data.Set, seed uint64, threads int) (*Learner, error) {
	if m == nil {
		return nil, errors.New("there is no model to train")
	}
	if err := m.Shape().fits(train); err != nil {
		return nil, err
	}
	inputs, err := m.below.InputsOf(m.shape.Kind, train)
	if err != nil {
		return nil, err
	}
	l := &Learner{set: inputs, feeder: newFeeder(m.below, train), seed: seed, spectrum: m.spectrumOn(inputs), team: team.New(threads)}
	l.Restore(m)
	return l, nil
}

// Close stops the learner's threads.
func (l *Learner) Close() { l.team.Close() }

// Snapshot returns the model as it is now. It overwrites reuse, unless that is
// nil, so nothing else may hold reuse.
func (l *Learner) Snapshot(reuse *Model) *Model {
	m := l.m.copyTo(reuse)
	if l.feeder != nil {
		m.below = l.feeder.below
	}
	return m
}

// Restore goes on from m, an earlier snapshot.
func (l *Learner) Restore(m *Model) { l.adopt(m.Top().copyTo(nil)) }

func (l *Learner) adopt(m *Model) {
	m.refresh()
	l.m, l.workers, l.shards, l.centring, l.pieces = m, nil, nil, nil, cutIntoPieces(m)
}

// Step learns from the training images with the given indices. The step's number picks its random numbers.
// If the context ends while the gradient is worked out, it returns the context's error, and the model is as it was.
func (l *Learner) Step(ctx context.Context, step uint64, indices []int, h Hyper) (Report, error) {
	l.ctx, l.hyper, l.step, l.indices = ctx, h, step, indices
	if l.images = l.set; l.feeder != nil && !l.feeder.feed(l) {
		return Report{Overflow: true}, nil
	}
	if ctx.Done() != nil {
		l.oldChains = append(l.oldChains[:0], l.m.chains...)
	}
	l.prepareShards()
	l.sampler = fromData{}
	if l.m.shape.Generates() {
		l.sampler = l.hyper.sampler()
	}
	l.sampler.begin(l)
	centred := len(l.m.centre)
	l.prepareCentring()
	l.tracer.begin(l)
	began := time.Now()
	l.m.expectDraws(l.draws(), l.team)
	l.team.Run(l.parts, (*gradientJob)(l))
	l.m.expectDraws(noDraws, nil)
	if err := ctx.Err(); err != nil {
		l.m.chains, l.m.centre = append(l.m.chains[:0], l.oldChains...), l.m.centre[:centred]
		return Report{}, err
	}

	report := l.update()
	l.team.Took(time.Since(began))
	l.tracer.finish(l)
	for _, s := range l.shards[:l.parts] {
		report.Loss += s.loss / float64(len(indices))
	}
	report.Loss /= l.m.mainObjective().baselineLoss(l.m.shape, l.spectrum)
	if report.UpdateRatio > violent || report.Capped > 0 || report.Collapse {
		report.Overflow = report.Overflow || l.ruined()
	}
	return report, nil
}

// draws says which layers the step's chains draw, if they draw enough to pay for [coupling.expectDraws].
func (l *Learner) draws() draws {
	const fewest = 32
	switch {
	case !l.m.shape.Generates() || len(l.indices)*l.hyper.CD < fewest:
		return noDraws
	case l.hyper.MeanVisible:
		return hiddenDraws
	}
	return bothDraws
}

const (
	violent  = 0.04 // an update ratio at which one step could ruin a model
	ruinedAt = 1e4  // a squared error, beside that of knowing nothing
)

// ruined reports whether an image of the batch now reconstructs absurdly. A step's
// loss is that of the model before it, and the next step may never come.
func (l *Learner) ruined() bool {
	if !l.m.shape.Reconstructs() {
		return false
	}
	b := l.workers[0].batch
	b.use(1)
	b.load(0, l.images, l.indices[0], 0, 0)
	b.features()
	b.noteFirstImage()
	b.down()
	return !(b.distanceMoved() < ruinedAt*l.spectrum.power)
}
