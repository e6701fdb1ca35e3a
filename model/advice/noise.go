package advice

import (
	"fmt"

	"kronoscope/model/train"
)

// noiseTooHigh finds a linear model that ignores detail which its hidden layer has room for.
func noiseTooHigh(e evidence, slack float64) (Advice, bool) {
	const level, far = 0.04, 0.1
	s := e.Run.Settings
	toGo, known := e.toGo()
	stalled := e.steps >= 2*leastSteps && e.earlier.Train-e.lately.Train < level*slack*e.lately.Train
	soundRate := e.nearUsualPace() && pace(s) > pace(e.usual)/2
	if !e.Run.Shape().Linear() || !known || !soundRate || !stalled || toGo < far/slack || s.Noise <= e.usual.Noise || e.decayRules() {
		return Advice{}, false
	}
	noise := number(train.Noise, e.usual.Noise)
	return Advice{
		Sentence: fmt.Sprintf("The noise is too high: the error has levelled off at %.3f, far above the %.3f of %s, "+
			"since detail fainter than σ = %.2g is ignored.",
			e.latest().Test, *e.Limit, train.LimitName(e.Run.Shape()), s.Noise),
		Action: "Lower the noise to " + noise.Value, Remedy: []train.Choice{noise},
	}, true
}
