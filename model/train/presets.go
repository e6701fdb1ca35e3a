package train

import "kronoscope/data"

// presets lists the recipes that follow a model's own.
var presets = []struct {
	name  string
	apply recipe
}{
	{PresetDefault, (*Settings).forModelling},
	{PresetFeatures, (*Settings).forChosenChains},
	{PresetPaper, (*Settings).asPublished},
	{PresetGenerative, (*Settings).forGenerating},
	{PresetAccurate, (*Settings).forAccuracy},
}

func presetNames() []string {
	var names []string
	for _, p := range presets {
		names = append(names, p.name)
	}
	return names
}

func (s *Settings) applyPreset(chosen Settings, d Data) {
	for _, p := range presets {
		if p.name == s.Preset {
			p.apply(s, chosen, d)
		}
	}
}

// asPublished takes the defaults of each paper's Algorithm 1. The baselines
// follow the paper that they appear in.
func (s *Settings) asPublished(_ Settings, d Data) {
	s.Momentum, s.Schedule, s.Visible = 0.5, scheduleConstant, visibleSampled
	if d.shape(*s).Predicts() {
		s.Rate, s.Decay, s.Epochs = 0.01, 1e-3, 100
		return
	}
	s.Rate, s.Decay, s.Batch, s.Epochs = 1e-4, 0.01, 100, 1000
	s.Noise, s.Variances = 1, variancesLearned
}

// lastFor sets the epochs so that the run takes about as long as showing so many
// images of 28×28 would, and goes through few images no more than 1,000 times.
func (s *Settings) lastFor(images int, d Data) {
	pixels := max(d.Channels, 1) * d.Image.Rows * d.Image.Cols
	s.Epochs = min(epochsFor(int(int64(images)*784/int64(max(pixels, 784))), 1, d.Train), 1000)
}

// atMost limits both sides of a size.
func atMost(size data.Size, side int) data.Size {
	return data.Size{Rows: min(size.Rows, side), Cols: min(size.Cols, side)}
}
