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

func (bernoulli) mean(input []float32) { kernel.Sigmoid(input, input) }

func (bernoulli) sample(_ *layer, mean []float32, noise *kernel.Noise) { noise.Bernoulli(mean, mean) }

// energy is −B·X.
func (bernoulli) energy(l *layer, x []float32, _ scaled) float32 {
	return -kernel.Dot(x, l.bias.values)
}

// logPartition is Σ softplus(input).
func (bernoulli) logPartition(_ *layer, input, _ []float32) float32 {
	return kernel.Softplus(input, input)
}

func (bernoulli) startVisible(v *visible, pixels pixelStats) {
	origin := make([]float32, v.size)
	if pixels.signed {
		// Two standard deviations either way span [0, 1].
		for u := range origin {
			origin[u] = pixels.mean[u] - 2*pixels.sd
		}
		v.standardise(origin, 4*pixels.sd)
		return
	}
	// Pixels are probabilities already. B starts out drawing the mean image.
	v.standardise(origin, 1)
	for u, p := range pixels.mean {
		v.bias.values[u] = logit(p)
	}
}

// logit is the input that gives a mean of p, or as near as is safe to 0 and 1.
func logit(p float32) float32 {
	q := min(max(float64(p), 0.001), 0.999)
	return float32(math.Log(q / (1 - q)))
}
