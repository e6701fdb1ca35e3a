package train

import "kronoscope/data"

// fewLabels reports whether most of the training images lack a label.
func (d Data) fewLabels() bool { return 2*d.Unlabelled > d.Train }

// forUnlabelled lets a classifier learn from the images that lack a label. While those are few, it only guesses at them.
// Where they are most, guesses alone go astray, and it must learn the images too.
func (s *Settings) forUnlabelled(chosen Settings, d Data) {
	if d.Unlabelled == 0 || !d.shape(*s).Predicts() {
		return
	}
	s.Guesses = 1
	if !d.fewLabels() || s.Preset == PresetPaper || d.signed {
		return
	}
	s.Generative, s.Schedule, s.Adam = usualGenerative, scheduleCosine, false
	images := 600_000
	s.Hidden = data.Size{Rows: 20, Cols: 20}
	if !hasFactors(d.shape(*s)) {
		s.Hidden, images = data.Size{Rows: 14, Cols: 14}, 300_000
	}
	s.forJointObjective(chosen, d)
	s.lastFor(images, d)
}

// shiftForGuesses moves the images that a classifier with few labels learns its guesses on, so that they teach it something new.
func (s *Settings) shiftForGuesses(d Data, train *data.Set) {
	if d.fewLabels() && d.shape(*s).Predicts() && s.Preset != PresetPaper && shiftsLookAlike(train, d.Image) {
		s.Shift = min(max(min(d.Image.Rows, d.Image.Cols)/14, 1), 4)
	}
}
