package advice

import (
	"fmt"
	"strconv"
	"strings"

	"kronoscope/data"
	"kronoscope/model/train"
	"kronoscope/model/words"
)

func rateTooHigh(e evidence, slack float64) (Advice, bool) {
	// Healthy steps stay near 0.02 or under, and the cap is 0.05. If only one of U and V is always capped, the share is a half.
	const longStep, oftenCapped = 0.035, 1.0 / 3
	if e.lately.UpdateRatio < longStep/slack && e.lately.Capped < oftenCapped/slack || e.decayRules() {
		return Advice{}, false
	}
	if aimsToGenerate(e.Run) && e.nearUsualPace() && e.Run.Settings.Batch >= e.usual.Batch/2 {
		return Advice{}, false // long steps are what keeps persistent chains mixing
	}
	s := e.Run.Settings
	a := Advice{Sentence: "The rate is too high: each step moves the weights by " + percent(e.lately.UpdateRatio)}
	if e.lately.Capped >= 0.01 {
		a.Sentence += ", and " + percent(e.lately.Capped) + " of steps hit the cap"
	}
	a.Sentence += "."
	rate := e.usual.Rate
	if e.nearUsualPace() {
		if e.latest().Step < 4*leastSteps {
			return Advice{}, false // a dense W starts so small that sound steps are long beside it for a while
		}
		rate = min(rate, s.Rate/5) // the usual rate is too much here, as with a small batch
	}
	a.setPace("Lower", s, min(rate, s.Rate), min(e.usual.Momentum, s.Momentum))
	if e.Run.Shape().Predicts() && !e.nearUsualPace() {
		// Its weights have swollen and its units saturated, which a lower rate does not undo.
		a.Afresh, a.Action = true, a.Action+", and restart"
	}
	return a, len(a.Remedy) > 0
}

func rateTooLow(e evidence, slack float64) (Advice, bool) {
	const shortStep = 0.002
	s, far := e.Run.Settings, 0.1
	if shape := e.Run.Shape(); !shape.Predicts() && !shape.Linear() {
		far = 0.5 // binary units never come near the linear limit
	}
	// A schedule's tail is meant to be slow. At the usual pace, slowness has some other cause.
	unscheduled := e.lately.UpdateRatio * s.Rate / e.lately.Rate
	toGo, known := e.toGo()
	if s.Adam && pace(s) < pace(e.usual)/10 {
		toGo, known, unscheduled = 1, true, 0 // its steps are as long as its rate, however well the run has begun
	}
	if !known || toGo < far/slack || !(unscheduled < shortStep*slack*slack) || pace(s) > pace(e.usual)/2 {
		return Advice{}, false
	}
	a := Advice{Sentence: fmt.Sprintf("The rate is too low: "+
		"each step moves the weights by only %s, and the error is still %.3f after %s steps.",
		percent(e.lately.UpdateRatio), e.latest().Test, words.Count(int(e.latest().Step)))}
	momentum := max(e.usual.Momentum, s.Momentum)
	a.setPace("Raise", s, max(pace(e.usual)*(1-momentum), s.Rate), momentum)
	return a, len(a.Remedy) > 0
}

// setPace makes the remedy of whichever of the rate and the momentum differ from those of s.
func (a *Advice) setPace(verb string, s train.Settings, rate, momentum float64) {
	var parts []string
	if c := number(train.Rate, rate); c != number(train.Rate, s.Rate) {
		parts, a.Remedy = append(parts, "rate to "+c.Value), append(a.Remedy, c)
	}
	if momentum != s.Momentum {
		c := number(train.Momentum, momentum)
		parts, a.Remedy = append(parts, "momentum to "+c.Value), append(a.Remedy, c)
	}
	a.Action = verb + " the " + strings.Join(parts, ", ")
}

func deadUnits(e evidence, slack float64) (Advice, bool) {
	const many = 0.2
	s, c := e.Run.Settings, e.UnitStats
	if c == nil || c.Units() != area(s.Hidden) || float64(c.Idle()) < many/slack*float64(c.Units()) {
		return Advice{}, false
	}
	// No gradient reaches such units, so they stay as they are whatever the knobs say.
	a := Advice{Afresh: true, Action: "Restart with the usual rate and decay", Sentence: fmt.Sprintf(
		"Units are dead: %s of %s give the same answer to each of %s training images.", words.Count(c.Idle()), words.Count(c.Units()),
		words.Count(c.Images.Len()))}
	if e.decayRules() {
		a.Sentence = fmt.Sprintf("%s, with a decay of %v.", strings.TrimSuffix(a.Sentence, "."), s.Decay)
	}
	a.Remedy = []train.Choice{
		number(train.Rate, e.usual.Rate), number(train.Momentum, e.usual.Momentum), number(train.Decay, e.usual.Decay),
	}
	if start := e.Run.Start; len(e.Run.Changes) == 0 && pace(start) == pace(e.usual) && start.Decay == e.usual.Decay {
		a.Action, a.Remedy = "Restart at a fifth of the rate", []train.Choice{number(train.Rate, s.Rate/5)}
	}
	return a, true
}

func overfitting(e evidence, slack float64) (Advice, bool) {
	// A healthy classifier learns a small training set by heart too, so a gap must be wide to count.
	const wideGap, widened = 0.18, 0.25
	s, now := e.Run.Settings, e.latest()
	var a Advice
	if e.Run.Shape().Predicts() {
		if e.lately.Test-e.lately.Train < wideGap/slack || e.lately.Test < 3*e.lately.Train {
			return a, false
		}
		a.Sentence = fmt.Sprintf("It overfits: it gets %.1f%% of training images wrong, but %.1f%% of validation ones.", 100*now.Train,
			100*now.Test)
	} else {
		// The two samples differ even to an untrained model.
		if e.lately.Test*e.first.Train <= (1+widened/slack)*e.lately.Train*e.first.Test || e.lately.EnergyGap <= e.first.EnergyGap {
			return a, false
		}
		a.Sentence = fmt.Sprintf("It overfits: the error is %.3f on training images but %.3f on validation ones, "+
			"and the gap in free energy is %s.",
			now.Train, now.Test, words.Number(now.EnergyGap, 2))
	}
	// In a smaller image, a shift of one pixel does harm, as any shift does to a likelihood. More weight decay would barely help.
	const leastSide = 20
	if image := e.Run.Data.Image; s.Shift == 0 && min(image.Rows, image.Cols) >= leastSide && !aimsToGenerate(e.Run) {
		a.Action, a.Remedy = "Shift images by up to 1 pixel", []train.Choice{train.Shift.To("1")}
	} else {
		a.Sentence += " It needs more images."
	}
	return a, true
}

func atLimit(e evidence, slack float64) (Advice, bool) {
	const level, near = 0.04, 0.05
	s, shape := e.Run.Settings, e.Run.Model.Shape()
	toGo, known := e.toGo()
	if !known || e.steps < 2*leastSteps || !(e.earlier.Train-e.lately.Train < level*slack*e.lately.Train) {
		return Advice{}, false
	}
	var a Advice
	switch {
	case shape.Linear() && toGo < near*slack:
		larger := func(side, most int) int { return max(side, min((4*side+2)/3, most, 128)) }
		shape.Hidden = data.Size{Rows: larger(s.Hidden.Rows, shape.Image.Rows), Cols: larger(s.Hidden.Cols, shape.Image.Cols)}
		a.Sentence = fmt.Sprintf("This is the limit of %s: the error has levelled off at %.3f, and %s has %.3f.",
			words.Size(s.Hidden), e.latest().Test, train.LimitName(shape), *e.Limit)
	case !shape.Linear() && toGo > 2*near/slack && 4*area(s.Hidden) <= area(e.usual.Hidden):
		// These models have no limit that can be worked out, so only a layer far below the usual is blamed.
		shape.Hidden = e.usual.Hidden
		a.Sentence = fmt.Sprintf("This looks like the limit of %s: even on training images, the error has levelled off at %.3f.",
			words.Size(s.Hidden), e.lately.Train)
	}
	a.Action, a.Remedy = "Grow to "+words.Size(shape.Hidden), []train.Choice{train.Hidden.To(shape.Hidden.String())}
	return a, shape.Hidden != s.Hidden && shape.Check() == nil
}

func area(s data.Size) int { return s.Rows * s.Cols }

func percent(share float64) string { return words.Number(100*share, 2) + "%" }

// number chooses a value of two digits, within the setting's range.
func number(setting train.Setting, v float64) train.Choice {
	return setting.To(strconv.FormatFloat(min(max(v, setting.Min), setting.Max), 'g', 2, 64))
}
