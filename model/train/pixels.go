package train

import (
	"cmp"
	"math"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/internal/kernel"
	"kronoscope/model/metric"
)

// suitPixels sets the few defaults that need a look at the training images.
func (s *Settings) suitPixels(chosen Settings, d Data, train *data.Set) {
	s.shiftForGuesses(d, train)
	models := s.models()
	switch shape := d.shape(*s); {
	case s.Preset == PresetFeatures && s.Model == model.RBM && !s.Persistent && grey(train):
		s.Visible = visibleMean // otherwise draws do well, and their zeros save work
	case !models || d.multimodal():
	case shape.Linear():
		s.fitGaussianNoise(chosen, d, train)
	case !shape.Centres() || d.findsEdges(shape) && s.Preset == PresetDefault:
	case !hasNoise(shape) && grey(train):
		s.forGreyImages(d)
	case overfits(shape, d, cmp.Or(chosen.Epochs, s.Epochs)) && shiftsLookAlike(train, d.Image):
		s.Shift, s.Decay = 1, twoDigits(s.Decay/2) // with more images, less is needed
	}
	if shape := d.shape(*s); models && s.Centred && !hasNoise(shape) {
		// Small weights grow in proportion to the images' strongest pattern, and more decay than this can hold them all at zero.
		s.Decay = min(s.Decay, twoDigits(max(0.008*topVariance(train), 1e-5)))
	}
}

// topVariance returns about the variance of the images along their first principal axis.
func topVariance(set *data.Set) float64 {
	const images, rounds = 200, 10 // of power iteration
	sample, size := metric.Sample(set, images), set.Rows*set.Cols
	centred, mean := make([]float32, sample.Len()*size), model.MeanImage(sample)
	axis, next := make([]float32, size), make([]float32, size)
	for i := range sample.Len() {
		x := centred[i*size:][:size]
		sample.Image(i, x)
		kernel.AddScaled(x, -1, mean)
		kernel.AddScaled(axis, float32(math.Sin(float64(i))), x)
	}
	var variance float64
	for range rounds {
		length := float32(math.Sqrt(float64(kernel.Dot(axis, axis))))
		if length == 0 {
			return 0
		}
		clear(next)
		for x := range slices.Chunk(centred, size) {
			kernel.AddScaled(next, kernel.Dot(x, axis)/length/float32(sample.Len()), x)
		}
		variance, axis, next = float64(kernel.Dot(next, axis)/length), next, axis
	}
	return variance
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

// overfits reports whether a model has weights and time enough to learn its images by heart.
func overfits(shape model.Shape, d Data, epochs int) bool {
	return d.Train < 500+shape.Weights()/20 && epochs > 25
}

// shiftsLookAlike reports whether images that are moved by a pixel could pass for more of the
// same: whether most come nearer to another image by such a move than they are as they stand.
func shiftsLookAlike(set *data.Set, size data.Size) bool {
	const leastSide, queries, gallery = 16, 40, 800
	if min(size.Rows, size.Cols) < leastSide || set.Rows != size.Rows {
		return false
	}
	sample, area := metric.Sample(set, gallery), size.Rows*size.Cols
	images := make([]float32, sample.Len()*area)
	for i := range sample.Len() {
		sample.Image(i, images[i*area:])
	}
	helped, asked := 0, min(queries, sample.Len())
	for k := range asked {
		query := k * sample.Len() / asked
		// An offset moves the image as one long row, which is the same but at its edges.
		margin := size.Cols + 1
		nearest := func(offset int) float32 {
			moved, least := images[query*area+margin+offset:][:area-2*margin], float32(math.MaxFloat32)
			for i := range sample.Len() {
				if i != query {
					least = min(least, kernel.Distance(moved, images[i*area+margin:][:len(moved)]))
				}
			}
			return least
		}
		if min(nearest(-1), nearest(1), nearest(-size.Cols), nearest(size.Cols)) < nearest(0) {
			helped++
		}
	}
	return 3*helped > asked
}
