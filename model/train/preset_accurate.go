package train

import (
	"math"

	"kronoscope/data"
)

// forAccuracy gives the best result that a few minutes of training can. Models that
// only learn features keep their defaults: longer training does not help 1-NN.
func (s *Settings) forAccuracy(_ Settings, d Data) {
	if d.Kind.Upscales() {
		s.forAccuratePatches(d)
		return
	}
	if d.shape(*s).Predicts() {
		s.asAccurateClassifier(d)
	}
}

func (s *Settings) asAccurateClassifier(d Data) {
	s.Batch, s.Rate, s.LabelGain, s.Decay = min(max(50, s.Batch), d.Train), 0.025, 30, s.Decay/3
	if side := min(d.Image.Rows, d.Image.Cols); side >= 14 { // smaller images have no detail to spare
		s.Shift = min(int(math.Round(float64(side)/28)), 16)
	}
	if hasFactors(d.shape(*s)) {
		s.Hidden, s.Terms = data.Size{Rows: 32, Cols: 32}, 4
		s.lastFor(4_800_000, d)
	} else {
		s.Hidden, s.Rate = data.Size{Rows: 24, Cols: 24}, 0.02
		s.lastFor(1_800_000, d)
	}
	s.Epochs = min(s.Epochs, 300)
}
