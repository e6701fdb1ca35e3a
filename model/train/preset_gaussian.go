package train

import (
	"cmp"
	"context"
	"math"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/internal/kernel"
	"kronoscope/model/internal/memo"
	"kronoscope/model/metric"
)

// asOneGaussian keeps a linear model a distribution. Persistent chains would barely move at such a gain, so it has none.
func (s *Settings) asOneGaussian(chosen Settings, d Data) {
	s.Schedule, s.GainCap = scheduleCosine, 0.999
	s.suitGaussianSampler(chosen, d)
}

// suitGaussianSampler gives learned variances the exact gradient, where the model is small enough: under CD they
// shrink until the cap has worn the weights away. The exact gradient is steep near a loop gain of 1, so it takes Adam.
func (s *Settings) suitGaussianSampler(chosen Settings, d Data) {
	shape := d.shape(*s)
	shape.Hidden = cmp.Or(chosen.Hidden, s.Hidden)
	if chosen.Variances == variancesLearned && model.Exact.Check(shape, true) == nil {
		s.Sampler = model.Exact
	}
	if cmp.Or(chosen.Sampler, s.Sampler) == model.Exact {
		s.Adam, s.Rate = true, 0.002
	}
}

// asLargerGaussian is a linear model's generative preset. One Gaussian gains little from time alone, so it gets more
// units and terms, where there are images enough to fit them and its likelihood stays quick to work out.
func (s *Settings) asLargerGaussian(chosen Settings, d Data) {
	const enoughImages, mostUnits = 1000, 1024
	s.asOneGaussian(chosen, d)
	hidden := cmp.Or(chosen.Hidden, scaled(d.Image, 0.75))
	if d.Train < enoughImages || hidden.Rows*hidden.Cols > mostUnits || d.multimodal() || s.Adam {
		return
	}
	s.Hidden, s.Terms, s.Rate, s.Decay, s.Epochs = hidden, 4, 0.1, 0, epochsFor(9000, s.Batch, d.Train)
}

// fitGaussianNoise suits a linear model's σ to the training images.
func (s *Settings) fitGaussianNoise(chosen Settings, d Data, train *data.Set) {
	hidden := cmp.Or(chosen.Hidden, s.Hidden)
	s.Noise = fittedNoise.Get(train, [2]data.Size{d.Image, hidden}, func() float64 { return unexplained(train, d.Image, hidden) })
}

var fittedNoise = memo.Table[[2]data.Size, float64]{Most: 1024}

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
