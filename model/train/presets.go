package train

// presets lists the recipes that follow a model's own.
var presets = []struct {
	name  string
	apply recipe
}{
	{presetDefault, (*Settings).forChosenChains},
	{presetPaper, (*Settings).asPublished},
	{presetGenerative, (*Settings).forGenerating},
	{presetAccurate, (*Settings).forAccuracy},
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

// forChosenChains suits the usual defaults to a choice that they would not work with.
func (s *Settings) forChosenChains(chosen Settings, d Data) {
}

// forGenerating trains for likelihood and samples, not for features.
func (s *Settings) forGenerating(_ Settings, d Data) {
	s.Schedule = scheduleCosine
	if d.shape(*s).Linear() {
		s.GainCap = 0.999
		return
	}
	s.Persistent, s.Momentum, s.Visible, s.Batch = true, 0.5, visibleBinary, min(100, d.Train)
	s.Hidden, s.Epochs = scaled(d.Image, 22.0/28), epochsFor(6000, s.Batch, d.Train)
	if d.shape(*s).Predicts() {
		s.Generative, s.Decay = 0.2, 1e-4
	}
}
