package train

import (
	"cmp"
	"math"

	"kronoscope/data"
)

// usualGenerative is the weight of the images' likelihood in a classifier that is to draw them.
const usualGenerative = 0.05

// forGenerating is the default preset with more time, and lets a classifier learn the images too.
func (s *Settings) forGenerating(chosen Settings, d Data) {
	const longer = 6
	switch shape := d.shape(*s); {
	case shape.Linear():
		s.asLargerGaussian(chosen, d)
	case shape.Predicts():
		s.Generative, s.Hidden, s.Schedule = usualGenerative, data.Size{Rows: 16, Cols: 16}, scheduleCosine
		if hasFactors(shape) {
			s.Terms = 4
		}
		s.forJointObjective(chosen, d)
	default:
		s.forBinaryUnits(chosen, d, longer)
	}
}

// withPersistentChains lets the chains keep up with the model. Under the usual
// momentum and a constant rate it outruns them, and they collapse onto a few images.
func (s *Settings) withPersistentChains(d Data) {
	s.Persistent, s.Momentum, s.Schedule, s.Visible, s.Rate = true, 0.5, scheduleCosine, visibleSampled, 0.02
	if shape := d.shape(*s); !hasFactors(shape) && !hasNoise(shape) {
		s.Rate = 0.05
	}
}

// forJointObjective is for a classifier that learns the images too. A high label gain
// lets the label decide much of the hidden layer, so that samples have the class asked for.
func (s *Settings) forJointObjective(chosen Settings, d Data) {
	s.Persistent, s.Visible, s.Batch, s.Decay = true, visibleBinary, min(max(100, s.Batch), d.Train), 1e-4
	// The images' gradient is the noisier one, so its weight limits the rate.
	s.Rate = min(0.03, math.Ceil(300/cmp.Or(chosen.Generative, s.Generative))/1e5)
	hidden := cmp.Or(chosen.Hidden, s.Hidden)
	s.LabelGain = min(max(200*256/(hidden.Rows*hidden.Cols), 2), 200)
	s.lastFor(1_200_000, d)
	if !hasFactors(d.shape(*s)) {
		s.Rate, s.LabelGain = s.Rate/2, max(s.LabelGain/2, 2)
	}
}

// forChosenChains adapts the features preset to a choice of --generative or --persistent, which would fail under its usual values.
func (s *Settings) forChosenChains(chosen Settings, d Data) {
	switch shape := d.shape(*s); {
	case shape.Predicts() && chosen.Generative > 0:
		s.forJointObjective(chosen, d)
	case chosen.Persistent && !shape.Predicts() && shape.VisibleUnits().Bounded() && !d.multimodal():
		s.withPersistentChains(d)
	}
}
