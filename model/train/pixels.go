package train

import (
	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
)

// suitPixels sets the few defaults that need a look at the training images.
func (s *Settings) suitPixels(chosen Settings, d Data, train *data.Set) {
	models := s.Preset == PresetGenerative || s.Preset == PresetDefault
	switch shape := d.shape(*s); {
	case s.Preset == PresetFeatures && s.Model == model.RBM && !s.Persistent && grey(train):
		s.Visible = visibleMean // otherwise draws do well, and their zeros save work
	case !models || d.multimodal():
	case shape.Linear():
		s.fitGaussianNoise(chosen, d, train)
	case shape.Centres() && !hasNoise(shape) && grey(train):
		s.forGreyImages()
	}
}

// grey reports whether the images have so many mid-tones that drawing them as
// black or white would add much noise. That noise has variance x(1 − x): 0.02
// on average for handwriting, and 0.08 or more for photographs.
func grey(set *data.Set) bool {
	sample, image := metric.Sample(set, 100), make([]float32, set.Rows*set.Cols)
	var noise float64
	for i := range sample.Len() {
		sample.Image(i, image)
		for _, x := range image {
			noise += float64(x * (1 - x))
		}
	}
	return noise > 0.04*float64(sample.Len()*len(image))
}
