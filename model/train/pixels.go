package train

import (
	"cmp"
	"context"
	"math"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/internal/kernel"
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
		s.Noise = unexplained(train, d.Image, cmp.Or(chosen.Hidden, s.Hidden))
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

// unexplained returns the σ that gives a linear model its highest likelihood: the standard deviation of the
// residual of two-sided PCA to the hidden size, relative to that of the images. It reads their first channel.
func unexplained(set *data.Set, image, hidden data.Size) float64 {
	const least, most = 0.15, 1
	size := image.Rows * image.Cols
	sample := metric.Sample(set, max(200_000/size, 4))
	whole, pixels := make([]float32, set.Rows*set.Cols), make([]float32, 0, sample.Len()*size)
	for i := range sample.Len() {
		sample.Image(i, whole)
		pixels = append(pixels, whole[:size]...)
	}
	mean := model.MeanImage(sample)[:size]
	for x := range slices.Chunk(pixels, size) {
		kernel.AddScaled(x, -1, mean)
	}
	centred, err := data.NewSet(image, pixels, nil, nil)
	left := size - min(hidden.Rows, image.Rows)*min(hidden.Cols, image.Cols)
	if err != nil || left == 0 {
		return least
	}
	shape := model.Shape{Kind: model.MVGRBM, Hidden: hidden}
	share, _ := metric.LinearLimit(context.Background(), shape, centred, centred, 1) // it cannot fail with one set in both roles
	return min(max(math.Round(100*share*math.Sqrt(float64(size)/float64(left)))/100, least), most)
}
