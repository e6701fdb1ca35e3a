package advice

import (
	"fmt"
	"math"

	"kronoscope/model"
	"kronoscope/model/train"
)

// aimsToGenerate reports whether a run is trained for its likelihood and samples. Its
// reconstruction error is then worse by design, and the defaults for features do not suit it.
func aimsToGenerate(r *train.Run) bool {
	shape := r.Shape()
	choseChains := r.Settings.Persistent && !shape.Linear() && r.Settings.Preset != train.PresetPaper
	return shape.Generates() && (r.Settings.Preset == train.PresetGenerative || modelsByDefault(r) || choseChains)
}

// modelsByDefault reports whether a run has the default preset, and that trains it for its likelihood.
func modelsByDefault(r *train.Run) bool {
	chosen := r.Start.Persistent || r.Start.GainCap > 0 // edge filters and upscaling have neither
	return r.Settings.Preset == train.PresetDefault && !r.Shape().Predicts() && chosen
}

// chainsLeftBehind finds persistent chains under settings that were chosen for plain CD.
func chainsLeftBehind(e evidence, slack float64) (Advice, bool) {
	s, usual := e.Run.Settings, e.usual
	const jump = 0.08 // a small model takes such settings in its stride, and its error falls smoothly
	low, high := e.worstRise()
	if !s.Persistent || !usual.Persistent || !aimsToGenerate(e.Run) || high <= low*(1+jump/slack) {
		return Advice{}, false
	}
	var a Advice
	switch {
	case s.Momentum > usual.Momentum+0.2 && pace(s) > pace(usual):
		a.Sentence = fmt.Sprintf("Persistent chains cannot keep up with a momentum of %v.", s.Momentum)
	case s.Visible == "mean" && usual.Visible != "mean":
		a.Sentence = "Persistent chains that take visible means, and never draw, are no samples."
	default:
		return a, false
	}
	a.Sentence += fmt.Sprintf(" The error has jumped from %.2f to %.2f.", low, high)
	a.Action = "Use settings that suit them"
	a.Remedy = []train.Choice{
		number(train.Rate, usual.Rate),
		train.Momentum.From(usual),
		train.Visible.From(usual),
		train.Schedule.From(usual),
	}
	return a, true
}

// worstRise finds where the training error rose by the largest factor, since the settings last changed.
func (e evidence) worstRise() (from, to float64) {
	from, to = 1, 1
	lowest := math.Inf(1)
	for _, p := range e.Run.Curve {
		if p.Step < e.latest().Step-e.steps {
			lowest = p.Train
			continue
		}
		lowest = min(lowest, p.Train)
		if lowest > 0 && p.Train/lowest > to/from {
			from, to = lowest, p.Train
		}
	}
	return from, to
}

// OnGenerating says why a run gives no good samples, and offers a new run that will.
// Blank says that its samples are. It gives the zero Advice for a run that is on course.
func OnGenerating(r *train.Run, likelihoods *train.LikelihoodCurve, blank bool) Advice {
	preset := train.PresetDefault
	if r.Shape().Predicts() || r.Settings.Preset == train.PresetGenerative {
		preset = train.PresetGenerative
	}
	a := Advice{
		Sentence: whyNoSamples(r, likelihoods, blank), Afresh: true,
		Action: "Use the " + preset + " preset", Remedy: []train.Choice{train.Preset.To(preset)},
	}
	switch {
	case a.Sentence == "" && r.Shape().Linear():
		a.Sentence = "This model is one Gaussian, a single hill of probability around the average image, so it draws only blurs. " +
			"Binary hidden units make many hills, and can draw shapes."
		a.Action, a.Hurried = "Train an "+model.MVRBM.Title(), true
		a.Remedy = []train.Choice{train.Preset.To(train.PresetDefault), train.Model.To(string(model.MVRBM))}
	case a.Sentence == "":
		return Advice{}
	case r.Settings.Preset == preset && len(r.Changes) > 0:
		a.Action = "Restart with the preset"
	case r.Settings.Preset == train.PresetDefault && preset == train.PresetDefault:
		a.Action, a.Remedy = "Use the generative preset", []train.Choice{train.Preset.To(train.PresetGenerative)}
	}
	return a
}

func whyNoSamples(r *train.Run, likelihoods *train.LikelihoodCurve, blank bool) string {
	shape := r.Shape()
	if !shape.Generates() {
		return fmt.Sprintf("This %s learns only to classify, so it cannot draw images. "+
			"With a generative weight above 0 it learns them too.", shape.Kind.Title())
	}
	if shape.Linear() {
		return whyNoDensity(r)
	}
	p, measured := likelihoods.Latest(r)
	measured = measured && r.Validates() && p.Nats != nil && p.Epoch >= 0.9*r.Epoch()
	cause := ""
	if !r.Settings.Persistent || !aimsToGenerate(r) {
		cause = "These settings train for features: the chains start again at the data in each step, " +
			"and never learn where they would wander."
	}
	// Until its rate has fallen, a sound run swings about, and may well lie below the baseline.
	judged := r.Step >= leastSteps && (cause != "" || r.Epoch() >= 0.9*float64(r.Settings.Epochs))
	switch {
	case judged && blank:
		return join("The samples are blank.", cause)
	case judged && measured && *p.Nats < p.Baseline:
		return join("The likelihood is below that of independent pixels.", cause)
	case r.Settings.CD >= 10: // such long chains do wander
		return ""
	}
	return cause
}

// whyNoDensity says why a linear model is no distribution, or will not stay one.
func whyNoDensity(r *train.Run) string {
	var gain float64
	if len(r.Curve) > 0 {
		gain = r.Curve[len(r.Curve)-1].LoopGain
	}
	switch limit := r.Settings.GainCap; {
	case limit > 0 && limit < 1:
		return ""
	case gain >= 1: // with no figure, since the curve may lag behind a panel that gives one
		return "The loop gain has reached 1. From there up the model has no density, and its samples grow without end. " +
			"A gain cap keeps it below."
	}
	return "With no gain cap below 1, training takes the loop gain to about 1. " +
		"From there up the model has no density, and its samples grow without end."
}

func join(finding, cause string) string {
	if cause == "" {
		return finding
	}
	return finding + " " + cause
}
