package train

// forAccuratePatches suits the turned patches of super-resolution. A separable
// filter cannot follow a slanted edge, so turning pays only with several terms.
// The settings were chosen on held-out photographs.
func (s *Settings) forAccuratePatches(d Data) {
	shape := d.shape(*s)
	if !hasFactors(shape) {
		return
	}
	s.Terms, s.Hidden, s.Batch = 24, d.Image, min(50, d.Train)
	s.Epochs = epochsFor(2400, s.Batch, d.Train)
	if shape.Linear() {
		s.Rate, s.Noise = 0.15, 0.75
	}
}
