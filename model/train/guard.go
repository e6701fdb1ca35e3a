package train

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"kronoscope/model"
	"kronoscope/model/metric"
)

// Trouble explains a divergence.
type Trouble struct {
	Epoch  float64  `json:"epoch"`  // when it happened; the run has gone back a little
	Cause  string   `json:"cause"`  // a sentence
	Advice string   `json:"advice"` // a sentence that proposes the remedy
	Remedy []Choice `json:"remedy"`
	// Ruined is the run as it stood before it went back, to be shown. It is not stored, and its weights may not be finite.
	Ruined *Run `json:"-"`
}

const (
	probation = 20  // steps that a state must survive to count as good
	calmLoss  = 3   // their mean loss must stay below this, plus the noise's share
	ruinous   = 1e3 // a loss above this is divergence
	nearBest  = 1.5 // times the lowest mean loss of any probation
	judgedOn  = 200 // training images, when a run ends
)

// guard keeps a state to go back to. A blow-up takes some steps to show, so a
// state counts as good only once calm steps have followed it.
type guard struct {
	good, candidate checkpoint
	steps           int     // since the candidate was taken
	loss            float64 // their sum
	calm            bool    // as the last probation ended

	// A run can also go bad calmly, and then needs an older state than the good one.
	sound          checkpoint // the last earlier good state whose loss was near the lowest
	latest, lowest float64    // mean losses of probations
	goodIsSound    bool
}

type checkpoint struct {
	model      *model.Model
	step, seen int64
	settings   Settings
	changes    int
}

func (c *checkpoint) take(t *Trainer) {
	r := &t.run
	*c = checkpoint{t.learner.Snapshot(c.model), r.Step, r.Seen, r.Settings, len(r.Changes)}
}

// reset trusts the present state.
func (g *guard) reset(t *Trainer) {
	g.retireGood()
	g.good.take(t)
	g.candidate.take(t)
	g.steps, g.loss, g.calm = 0, 0, true
}

// retireGood makes way for a new good state, which the latest probation speaks for.
func (g *guard) retireGood() {
	if g.goodIsSound {
		g.sound, g.good = g.good, g.sound
	}
	g.goodIsSound = g.latest <= nearBest*g.lowest
}

// lossIsLow judges the steps since the candidate was taken.
func (g *guard) lossIsLow(s *Settings) bool {
	return g.loss <= float64(g.steps)*(calmLoss+s.Noise*s.Noise)
}

// watch takes note of a step, and reports whether the run may go on.
func (g *guard) watch(t *Trainer, report model.Report) bool {
	if report.Overflow || !(report.Loss < ruinous) {
		return false
	}
	g.steps++
	g.loss += report.Loss
	if g.steps < probation {
		return true
	}
	low := g.lossIsLow(&t.run.Settings)
	g.latest = g.loss / float64(g.steps)
	g.lowest = min(cmp.Or(g.lowest, g.latest), g.latest)
	if g.calm && low {
		g.retireGood()
		g.good, g.candidate = g.candidate, g.good
	}
	g.calm = low
	g.candidate.take(t)
	g.steps, g.loss = 0, 0
	return true
}

// beforeChange trusts the present state if it was reached calmly under settings
// that have proved themselves. A bad change then costs no steps at all.
func (g *guard) beforeChange(t *Trainer) {
	r := &t.run
	proved := len(r.Changes) == 0 || r.Changes[len(r.Changes)-1].Step <= g.good.step && g.good.step < g.candidate.step
	if proved && r.Step >= probation && g.calm && g.lossIsLow(&r.Settings) {
		g.reset(t)
	}
}

// isFarWorse reports whether a state of this run does far worse on training images than an untrained model.
func (t *Trainer) isFarWorse(m *model.Model, s Settings) bool {
	images := t.parts.Train
	if m.Shape().Predicts() {
		images = images.Labelled()
	}
	images = metric.Sample(images, judgedOn)
	untrained, err := (&Run{Data: t.run.Data, Start: t.run.Start, Settings: s}).Untrained(images)
	return err == nil && m.FarWorseThan(untrained.Model, images, s.Shift)
}

// lastGood returns the latest state kept that is not far worse than the run's beginning, or else that beginning.
func (t *Trainer) lastGood() checkpoint {
	for _, c := range []checkpoint{t.guard.good, t.guard.sound} {
		if c.model != nil && !t.isFarWorse(c.model, c.settings) {
			return c
		}
	}
	r := &t.run
	first, err := r.firstModel(t.parts.Train)
	if err != nil { // only a file that was edited has a start that cannot be built
		return t.guard.good
	}
	return checkpoint{model: first, settings: r.Start}
}

// endsNow reports whether the step just taken is the run's last. That is not so if more epochs are
// planned, nor in a replay or a repeat: the run that it follows went on, or has had its verdict.
func (t *Trainer) endsNow() bool {
	r := &t.run
	extends := func(c Change) bool { return c.Is(Epochs) && c.Seen <= r.Seen }
	if r.Seen < t.end() || t.end() <= t.replayEnd || t.curve.repeated != nil && endsAt(t.curve.repeated.Curve, r.Step) {
		return false
	}
	return t.end() == t.stopAt || !slices.ContainsFunc(r.Planned, extends)
}

// diverges judges a step, and if the run has diverged takes it back to its last good state.
func (t *Trainer) diverges(report model.Report) bool {
	r := &t.run
	blewUp := !t.guard.watch(t, report)
	if !blewUp && (!t.endsNow() || !t.isFarWorse(t.learner.Snapshot(nil), r.Settings)) {
		return false
	}
	trouble := explain(r, report.Collapse)
	if !blewUp {
		trouble.Cause = "The model ended far worse than it began. " + trouble.Cause
	}
	t.collect()
	if !t.options.NoCurve {
		trouble.Ruined = t.Snapshot()
		trouble.Ruined.Curve = t.curve.extended(context.Background(), trouble.Ruined)
	}
	t.rollBack(t.lastGood(), trouble)
	return true
}

// rollBack returns to a good state. Changes made since then are made again there,
// so that the knobs stay where the user put them and the record still replays.
func (t *Trainer) rollBack(good checkpoint, trouble *Trouble) {
	r := &t.run
	later := r.Changes[good.changes:]
	t.learner.Restore(good.model)
	r.Step, r.Seen, r.Settings, r.Changes = good.step, good.seen, good.settings, slices.Clip(r.Changes[:good.changes])
	if i := slices.IndexFunc(r.Curve, func(p Point) bool { return p.Step > good.step }); i >= 0 {
		r.Curve = slices.Clip(r.Curve[:i])
	}
	for _, c := range later {
		_ = t.apply(c.Choice) // it was accepted at a later point of this same run
	}
	r.Trouble = trouble
	t.guard = guard{} // its other states may lie in what was undone
	t.guard.reset(t)
	t.curve.repeated = nil
	t.curve.restart(r)
	t.record()
	t.settle()
}

func explain(r *Run, collapse bool) *Trouble {
	s, usual := r.Settings, defaults(r.Settings, r.Data)
	usual.suitMethod(s, r.Data)
	t := &Trouble{Epoch: r.Epoch()}
	tooHigh := s.Rate*(1-usual.Momentum) > 3*usual.Rate*(1-s.Momentum)
	switch {
	case s.Preset == PresetPaper && s.Variances == variancesLearned && r.Shape().Has("Sigma") && (collapse || !tooHigh):
		t.Cause = "The σ of a pixel that never varies fell towards zero, as nothing in the published algorithm stops it, " +
			"and dividing by σ² blew the weights up."
		t.Advice = "Fix the variances and lower the rate, or start again from the default preset."
		t.Remedy = []Choice{Variances.To(variancesFixed), Rate.To(rounded(s.Rate / 100))}
	case s.Momentum > 0.95 && s.Rate <= 3*usual.Rate:
		t.Cause = fmt.Sprintf("With momentum %v the steps piled up until the weights blew up.", s.Momentum)
		t.Advice = fmt.Sprintf("Lower the momentum to %v.", usual.Momentum)
		t.Remedy = []Choice{Momentum.From(usual)}
	case s.Persistent && !tooHigh && r.Shape().Linear():
		t.Cause = "The loop gain passed 1, so the persistent chains grew without end."
		t.Advice = "Turn persistent CD off."
		t.Remedy = []Choice{Persistent.To("false")}
	default:
		lower := rounded(min(s.Rate/10, usual.Rate))
		t.Cause = fmt.Sprintf("At learning rate %v each step overshot by more than the last, until the weights blew up.", s.Rate)
		t.Advice = "Lower the rate to " + lower + "."
		t.Remedy = []Choice{Rate.To(lower)}
		if s.Momentum > 0.95 {
			t.Advice = fmt.Sprintf("Lower the rate to %s and the momentum to %v.", lower, usual.Momentum)
			t.Remedy = append(t.Remedy, Momentum.From(usual))
		}
	}
	return t
}

// rounded gives a rate two digits, within the setting's range.
func rounded(rate float64) string {
	return strconv.FormatFloat(max(rate, Rate.Min), 'g', 2, 64)
}
