package model

import (
	"math"

	"kronoscope/model/internal/kernel"
)

// bernoulli units are on with the sigmoid of their input, and otherwise off (G 2).
type bernoulli struct{}

func (bernoulli) describe() Units      { return Units{"Bernoulli", 0, 1} }
func (bernoulli) modelled() bool       { return true }
func (bernoulli) hasDeviation() bool   { return false }
func (bernoulli) linear() bool         { return false }
func (bernoulli) gain(float64) float64 { return 1 }

func (bernoulli) mean(_ *layer, input []float32, temperature float32) {
	if temperature != 1 {
		kernel.Scale(input, 1/temperature, input)
	}
	kernel.Sigmoid(input, input)
}

func (bernoulli) sample(_ *layer, mean []float32, _ float32, noise *kernel.Noise) {
	noise.Bernoulli(mean, mean)
}

func (bernoulli) draw(_ *layer, input []float32, noise *kernel.Noise) { noise.Logistic(input, input) }

// binarise takes each shade for the probability of white.
func (bernoulli) binarise(_ *layer, x []float32, noise *kernel.Noise) { noise.Bernoulli(x, x) }

func (bernoulli) inputFor(_ *layer, mean []float32) {
	for u, p := range mean {
		mean[u] = logit(p)
	}
}

func (bernoulli) logConstant(*layer) float64 { return 0 }

// independent adds one black and one white image to the training set, so that no pixel is certain.
func (bernoulli) independent(_ *layer, train, test pixelMoments) (sum float64) {
	for u, mean := range train.mean {
		p := (min(max(mean, 0), 1)*train.images + 1) / (train.images + 2)
		white := min(max(test.mean[u], 0), 1)
		sum += white*math.Log(p) + (1-white)*math.Log(1-p)
	}
	return sum
}

// energy is −B·X.
func (bernoulli) energy(l *layer, x []float32, _ scaled) float32 {
	return -kernel.Dot(x, l.bias.values)
}

// logPartition is Σ softplus(input).
func (bernoulli) logPartition(_ *layer, input, _ []float32) float32 {
	return kernel.Softplus(input, input)
}

func (bernoulli) startVisible(l *layer, pixels pixelStats) {
	origin := make([]float32, l.size)
	if pixels.signed {
		// Two standard deviations either way span [0, 1].
		for u := range origin {
			origin[u] = pixels.mean[u] - 2*pixels.sd
		}
		l.standardise(origin, 4*pixels.sd)
		return
	}
	// Pixels are probabilities already. B starts out drawing the mean image.
	l.standardise(origin, 1)
	for u, p := range pixels.mean {
		l.bias.values[u] = logit(p)
	}
}

// logit is the input that gives a mean of p, or as near as is safe to 0 and 1.
func logit(p float32) float32 {
	q := min(max(float64(p), 0.001), 0.999)
	return float32(math.Log(q / (1 - q)))
}
