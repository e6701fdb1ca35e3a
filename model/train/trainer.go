package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"kronoscope/data"
	"kronoscope/model"
)

// Options say how a trainer works. They never alter the weights.
type Options struct {
	Threads int  // 0 means every core
	NoCurve bool // skip the measurements that make Run.Curve
	// FewPoints gives the curve about a third of its points, for a run that is one of many.
	FewPoints bool
}

// Trainer advances one run. It is not safe for concurrent use; see [Live].
type Trainer struct {
	run        Run // its Model is nil: the learner has that
	parts      Parts
	memory     memoryCheck
	options    Options
	learner    *model.Learner
	order      order
	curve      recorder
	background background
	guard      guard
	hasNoise   bool  // the model has standard deviations to learn
	stopAt     int64 // the value of Seen at which to stop early; otherwise −1

	replayEnd int64 // the value of Seen in the run that is being replayed, if any
}

// New starts a run. Close the trainer after use.
func New(d *data.Dataset, s Settings, o Options) (*Trainer, error) { return NewFrom(Origin{}, d, s, o) }

// NewFrom is [New] for a run that builds on an origin. See [Origin.Resolve] for its settings.
func NewFrom(origin Origin, d *data.Dataset, s Settings, o Options) (*Trainer, error) {
	if err := cmp.Or(checkData(d), s.check()); err != nil {
		return nil, err
	}
	parts := s.Split(d)
	info := describe(d, parts)
	if err := origin.checkImages(info); err != nil {
		return nil, err
	}
	info.Fingerprint, info.Below = d.Fingerprint(), origin.below
	if err := cmp.Or(s.checkModel(info), checkMemory(d.All, info, s, o.Threads)); err != nil {
		return nil, err
	}
	info.MeanImage = toBytes(model.MeanImage(parts.Train))
	r := &Run{Data: info, Start: s, Settings: s, Init: origin.init, FittedDefaults: fittedDefaults(s, info, parts.Train)}
	var err error
	if r.Model, err = r.firstModel(parts.Train); err != nil {
		return nil, refuse("%v", err)
	}
	if init := origin.init; init != nil { // the run keeps them as its own model has them
		r.Init = &Init{Path: init.Path, Stacked: init.Stacked, weights: r.Model.Weights()}
	}
	return resume(d, parts, r, o)
}

// start says how a model with these settings begins.
func (s Settings) start(info Data) model.Start {
	const leastSide = 8 // of an image whose neighbouring pixels can be taken to agree
	shape := info.shape(s)
	spots := s.Centred && shape.Centres() && !hasNoise(shape) && !info.multimodal() && min(info.Image.Rows, info.Image.Cols) >= leastSide
	return model.Start{Seed: s.Seed, Noise: s.Noise, Sparsity: s.firstActivity(info), Spots: spots, Plain: s.Preset == PresetPaper}
}

// Resume goes on from a snapshot, exactly as its own trainer would have.
func Resume(d *data.Dataset, r *Run, o Options) (*Trainer, error) {
	if err := cmp.Or(r.Check(d), r.checkWhole()); err != nil {
		return nil, err
	}
	if err := cmp.Or(r.Settings.checkModel(r.Data), checkMemory(d.All, r.Data, r.Settings, o.Threads)); err != nil {
		return nil, err
	}
	return resume(d, r.Settings.Split(d), r, o)
}

func resume(d *data.Dataset, parts Parts, r *Run, o Options) (*Trainer, error) {
	t := &Trainer{run: *r, parts: parts, memory: memoryCheck{d.All, o.Threads}, options: o, stopAt: -1, hasNoise: r.Shape().Has("Sigma")}
	learner, err := model.NewLearner(r.Model, t.parts.Train, r.Settings.Seed, o.Threads)
	if err != nil {
		return nil, err
	}
	t.learner = learner
	t.run.Model, t.run.Data.Source = nil, d.Source
	t.run.Changes, t.run.Curve = slices.Clip(r.Changes), slices.Clip(r.Curve)
	t.order = newOrder(t.parts.Train, r.Settings)
	t.curve = newRecorder(t.parts, r.Settings.Model, o)
	t.guard.reset(t)
	t.settle()
	if len(t.run.Curve) == 0 {
		t.record()
	}
	t.applyPlanned()
	return t, nil
}

// Replay starts r again from its first step, with its changes planned. The
// trainer finishes where r stands, unless it is given a new number of epochs.
func Replay(d *data.Dataset, r *Run, o Options) (*Trainer, error) {
	if err := r.Check(d); err != nil {
		return nil, err
	}
	t, err := NewFrom(r.Origin(), d, r.Start, o)
	if err != nil {
		return nil, err
	}
	t.run.Branch = r.Branch
	t.run.Name, t.run.Planned, t.stopAt = r.Name, slices.Concat(r.Changes, r.Planned), r.Seen
	t.replayEnd = r.Seen
	t.applyPlanned()
	return t, nil
}

// Check says why d is not the data that the run was trained on, if so.
func (r *Run) Check(d *data.Dataset) error {
	if r == nil {
		return errNoRun
	}
	if err := checkData(d); err != nil {
		return err
	}
	if d.Fingerprint() != r.Data.Fingerprint {
		return fmt.Errorf("%s is not the data that this run was trained on (%s): its images or labels differ, "+
			"because the files have changed or because this release reads them differently. %s",
			d.Name, r.Data.Name, cmp.Or(r.Data.exportAdvice(), "Use the original files, or train a new run on these"))
	}
	if n := r.Settings.Split(d).Train.Len(); n != r.Data.Train {
		return fmt.Errorf("this run was trained on %d images of %s, and this split has %d", r.Data.Train, r.Data.Name, n)
	}
	if !d.SplitsAs(r.Data.Source, r.Settings.SeedOfSplit(), r.Settings.Holdout) {
		return fmt.Errorf("this run was trained on another split of %s: open the data with the run's own settings", r.Data.Name)
	}
	return nil
}

func checkData(d *data.Dataset) error {
	if d == nil || d.All == nil || d.All.Len() == 0 {
		return errors.New("there is no data: get some from data.Open or data.NewDataset")
	}
	return nil
}

// Close stops the trainer's threads.
func (t *Trainer) Close() { t.learner.Close() }

// Snapshot returns the run as it is now.
func (t *Trainer) Snapshot() *Run {
	r := t.run
	r.Changes, r.Curve = slices.Clip(r.Changes), slices.Clip(r.Curve)
	r.Model = t.learner.Snapshot(nil)
	return &r
}

// Train steps until the run finishes or diverges, or the context ends, which abandons
// the step in hand. Unless progress is nil, it is shown a snapshot about ten times a second.
func (t *Trainer) Train(ctx context.Context, progress func(*Run)) *Run {
	shown := time.Now()
	for ctx.Err() == nil && t.step(ctx) {
		if progress != nil && (time.Since(shown) > 100*time.Millisecond || t.run.BalancesNext()) {
			progress(t.Snapshot())
			shown = time.Now()
		}
	}
	t.record()
	return t.Snapshot()
}

// Step learns from one batch, and reports whether the run has more to do. After
// a divergence it tries again from the last good state.
func (t *Trainer) Step() bool { return t.step(context.Background()) }

// step is Step, but leaves the run as it was if the context ends on the way.
func (t *Trainer) step(ctx context.Context) bool {
	r := &t.run
	if r.Seen >= t.end() {
		return false
	}
	began := time.Now()
	batch := t.order.next(r.Seen, r.Settings.Batch)
	report, err := t.learn(ctx, batch)
	if err != nil {
		return true
	}
	r.Trouble, r.Result, r.Validation = nil, nil, nil
	r.noteKernel()
	r.Step++
	r.Seen += int64(len(batch))
	r.Seconds += time.Since(began).Seconds()

	if t.diverges(report) {
		return false
	}
	t.curve.note(report)
	if r.Seen >= t.end() {
		t.record()
	} else if t.curve.due(r) && t.collectWithin(pointPatience) {
		t.recordSoon(context.Background())
	}
	t.applyPlanned()
	return r.Status == Interrupted
}

// learn takes one step and, if it is the run's last, balances the model. If the context ends, the model is as it was.
func (t *Trainer) learn(ctx context.Context, batch []int) (model.Report, error) {
	r := &t.run
	if r.Settings.Balance == 0 || r.Seen+int64(len(batch)) < r.total() || !Balance.Applies(r.Settings) {
		return t.learner.Step(ctx, uint64(r.Step), batch, t.hyper())
	}
	before := t.learner.Snapshot(nil)
	report, err := t.learner.Step(ctx, uint64(r.Step), batch, t.hyper())
	if err == nil && !report.Overflow {
		err = t.learner.Balance(ctx, r.Settings.Balance, uint64(r.Step))
	}
	if err != nil {
		t.learner.Restore(before)
	}
	return report, err
}

// StopAt makes the trainer finish once the run has done so many epochs, which may
// be a fraction. The schedule still follows the epochs setting.
func (t *Trainer) StopAt(epoch float64) error {
	if !(epoch >= t.run.Epoch() && epoch <= 1e6) {
		return refuse("until must be an epoch from %.4g on, not %v", t.run.Epoch(), epoch)
	}
	t.stopAt = int64(math.Round(epoch * float64(t.run.Data.Train)))
	t.settle()
	return nil
}

func (t *Trainer) end() int64 {
	if t.stopAt >= 0 {
		return min(t.stopAt, t.run.total())
	}
	return t.run.total()
}

// settle brings the status up to date.
func (t *Trainer) settle() {
	switch r := &t.run; {
	case r.Trouble != nil:
		r.Status = Diverged
	case r.Seen >= t.end():
		r.Status = Finished
	default:
		r.Status = Interrupted
	}
}

func (t *Trainer) hyper() model.Hyper {
	s := &t.run.Settings
	return model.Hyper{
		Rate: t.run.Rate(), Momentum: s.Momentum, Decay: s.Decay, Batch: min(s.Batch, t.run.Data.Train),
		CD: s.CD, Shift: s.Shift, Noise: s.Noise, Persistent: s.Persistent, MeanVisible: s.Visible == visibleMean,
		Binarise: s.Visible == visibleBinary, Generative: s.Generative, LabelGain: float64(s.LabelGain), GainCap: s.GainCap, Sparsity: s.Sparsity,
		LearnVariances: s.Variances == variancesLearned && t.hasNoise,
		Adam:           s.Adam, Precondition: s.Precondition, Centred: s.Centred, Restart: s.Restart, Guesses: s.Guesses, Sampler: s.Sampler,
		Plain: s.Preset == PresetPaper,
	}
}

// firstActivity returns the mean that the hidden units start at, or 0 for a half. P can
// take long steps only while few are on, since each moves a class's score by their number.
// A centred dense model learns sooner, and its steps cost less, if few are on.
func (s *Settings) firstActivity(d Data) float64 {
	switch {
	case s.Centred && s.Sparsity == 0 && d.shape(*s).Centres() && !hasFactors(d.shape(*s)):
		return 0.03
	case !d.shape(*s).Predicts():
		return s.Sparsity
	case s.LabelGain > 1:
		return 0.02
	}
	return 0
}

// schedule returns the share of the rate that is in effect.
func (s *Settings) schedule(seen, total int64) float64 {
	if s.Schedule != scheduleCosine || total == 0 {
		return 1
	}
	return (1 + math.Cos(math.Pi*float64(min(seen, total))/float64(total))) / 2
}
