package train

// Recipe returns the choices that decide which defaults a run with these settings is judged by.
func (s Settings) Recipe() []Choice {
	return []Choice{Model.From(s), Preset.From(s), Adam.From(s), Centred.From(s)}
}

// suitMethod adapts a preset's defaults where the run's way of learning is not the preset's own.
// A rate under Adam is the length of a step; without, it is a multiple of the gradient, and must be far higher.
func (s *Settings) suitMethod(run Settings, d Data) {
	shape := d.shape(*s)
	switch {
	case s.Adam && !run.Adam:
		s.Momentum = max(s.Momentum, 0.5)
		switch {
		case hasNoise(shape):
			s.Rate = 0.02
		case hasFactors(shape):
			s.Rate = 0.04
		case run.Centred: // it starts with few units on, and so with small gradients
			s.Rate = 0.3
		default:
			s.Rate = 0.1
		}
	case !s.Adam && run.Adam:
		s.Rate = twoDigits(0.004 * (1 - s.Momentum))
	}
	s.Adam, s.Precondition = run.Adam, s.Precondition && run.Adam
}
