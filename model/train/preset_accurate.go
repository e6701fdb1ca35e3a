package train

// forAccuracy gives the best result that a few minutes of training can.
func (s *Settings) forAccuracy(_ Settings, d Data) {
	if d.shape(*s).Predicts() {
		s.Terms, s.Shift = 4, 1
	}
}
