package model

import (
	"math"

	"kronoscope/model/internal/kernel"
)

// gaussian units are normal about their input, each with its own standard deviation (G 4).
type gaussian struct{}

func (gaussian) describe() Units    { return Units{"Gaussian", math.Inf(-1), math.Inf(1)} }
func (gaussian) modelled() bool     { return true }
func (gaussian) hasDeviation() bool { return true }
func (gaussian) linear() bool       { return true }

// gain undoes the 1/σ² in their gradients, and slows them, since they are unbounded.
func (gaussian) gain(variance float64) float64 { return 0.1 * variance }

func (gaussian) mean([]float32) {}

func (gaussian) sample(l *layer, mean []float32, noise *kernel.Noise) {
	for i := 0; i < len(mean); i += l.size {
		noise.AddGaussian(mean[i:i+l.size], l.sd.values)
	}
}

// energy is Σ (½X² − X·B)/σ².
func (gaussian) energy(l *layer, x []float32, bar scaled) float32 {
	return bar.factor * (kernel.Dot(bar.states, x)/2 - kernel.Dot(bar.states, l.bias.values))
}

// logPartition is Σ ½input²/σ².
func (gaussian) logPartition(l *layer, input, room []float32) float32 {
	return kernel.Dot(l.bar(room, input), input) / 2
}

func (gaussian) startVisible(v *visible, pixels pixelStats) { v.standardise(pixels.mean, pixels.sd) }

// addVarianceGradient adds w·(½(x − b)² − x·input)/σ² to grad. These are G 16
// and 17, taken with respect to log σ²: the printed ones times σ/2.
func (l *layer) addVarianceGradient(grad []float32, w float32, x, input []float32) {
	grad, bias, precision := l.sd.in(grad)[:l.size], l.bias.values[:l.size], l.precision[:l.size]
	for i := 0; i < len(x); i += l.size {
		x, input := x[i:i+l.size], input[i:i+l.size]
		for u := range grad {
			off := x[u] - bias[u]
			grad[u] += w * (0.5*off*off - x[u]*input[u]) * precision[u]
		}
	}
}
