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

// asOneGaussian keeps a linear model a distribution. Persistent chains would barely move at such a gain, so it has none.
func (s *Settings) asOneGaussian(_ Settings, d Data) {
	s.Schedule, s.GainCap = scheduleCosine, 0.999
	if d.Train >= fewImages { // they can teach the faint directions, which learn slowly and which decay would wear away
		s.Rate, s.Decay = 0.2, 0
	}
}

// asExactGaussian is a linear model's generative preset.
func (s *Settings) asExactGaussian(chosen Settings, d Data) { s.asOneGaussian(chosen, d) }

// fitGaussianNoise suits a linear model's σ to the training images.
func (s *Settings) fitGaussianNoise(chosen Settings, d Data, train *data.Set) {
	s.Noise = unexplained(train, d.Image, cmp.Or(chosen.Hidden, s.Hidden))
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
