package model

import (
	"slices"

	"kronoscope/model/internal/kernel"
)

// standardised units are black or white pixels that the model sees standardised, as
// (X − mean)/scale. A pixel is white with the sigmoid of input/scale. They give a
// classifier's images a distribution, and leave its weights as they are.
type standardised struct{}

func (standardised) describe() Units            { return bernoulli{}.describe() }
func (standardised) modelled() bool             { return true }
func (standardised) hasDeviation() bool         { return false }
func (standardised) linear() bool               { return false }
func (standardised) gain(float64) float64       { return 1 }
func (standardised) logConstant(*layer) float64 { return 0 }

// fromPixels standardises images, in place.
func (l *layer) fromPixels(x []float32) {
	kernel.AddToRows(x, 1/l.scale, x, l.offset)
}

// toPixels is the inverse of fromPixels.
func (l *layer) toPixels(x []float32) {
	kernel.AddToRows(x, l.scale, x, l.mean)
}

func (standardised) mean(l *layer, input []float32, temperature float32) {
	bernoulli{}.mean(l, input, temperature*l.scale)
	l.fromPixels(input)
}

func (c standardised) sample(l *layer, mean []float32, _ float32, noise *kernel.Noise) {
	c.binarise(l, mean, noise)
}

func (standardised) draw(l *layer, input []float32, noise *kernel.Noise) {
	kernel.Scale(input, 1/l.scale, input)
	noise.Logistic(input, input)
	l.fromPixels(input)
}

func (standardised) binarise(l *layer, x []float32, noise *kernel.Noise) {
	l.toPixels(x)
	noise.Bernoulli(x, x)
	l.fromPixels(x)
}

func (standardised) inputFor(l *layer, mean []float32) {
	l.toPixels(mean)
	bernoulli{}.inputFor(l, mean)
	kernel.Scale(mean, l.scale, mean)
}

func (standardised) energy(l *layer, x []float32, bar scaled) float32 {
	return bernoulli{}.energy(l, x, bar)
}

// logPartition is Σ softplus(input/scale) − input·mean/scale.
func (standardised) logPartition(l *layer, input, _ []float32) float32 {
	black := kernel.Dot(input, l.offset)
	kernel.Scale(input, 1/l.scale, input)
	sum := black + kernel.Softplus(input, input)
	l.fromPixels(input)
	return sum
}

func (standardised) independent(l *layer, train, test pixelMoments) float64 {
	shades := func(of pixelMoments) pixelMoments {
		of.mean = slices.Clone(of.mean)
		for u := range of.mean {
			of.mean[u] = of.mean[u]*float64(l.scale) + float64(l.mean[u])
		}
		return of
	}
	return bernoulli{}.independent(l, shades(train), shades(test))
}

// startVisible has B draw the mean image, which is 0 once standardised.
func (c standardised) startVisible(l *layer, pixels pixelStats) {
	l.standardise(pixels.mean, pixels.sd)
	c.inputFor(l, l.bias.values)
}
