package model

import (
	"math"
	"slices"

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

func (gaussian) mean(*layer, []float32, float32)           {}
func (gaussian) binarise(*layer, []float32, *kernel.Noise) {}
func (gaussian) inputFor(*layer, []float32)                {}

// sample multiplies the variance by the temperature.
func (gaussian) sample(l *layer, mean []float32, temperature float32, noise *kernel.Noise) {
	if temperature != 1 {
		wider := float32(math.Sqrt(float64(temperature)))
		kernel.Scale(mean, 1/wider, mean)
		defer kernel.Scale(mean, wider, mean)
	}
	noise.AddGaussian(mean, l.sd.values)
}

func (g gaussian) draw(l *layer, input []float32, noise *kernel.Noise) { g.sample(l, input, 1, noise) }

// logConstant is Σ log(σ·scale·√2π).
func (gaussian) logConstant(l *layer) (sum float64) {
	for _, sd := range l.sd.values {
		sum += math.Log(float64(sd) * float64(l.scale) * math.Sqrt(2*math.Pi))
	}
	return sum
}

// independent gives no pixel less deviation than the model's least σ. A pixel that
// never varies would otherwise have an infinite density.
func (gaussian) independent(l *layer, train, test pixelMoments) (sum float64) {
	least := float64(slices.Min(l.sd.values))
	for u, mean := range train.mean {
		variance := max(train.variance[u], least*least)
		off := test.mean[u] - mean
		sum -= (math.Log(2*math.Pi*variance) + (test.variance[u]+off*off)/variance) / 2
	}
	return sum - float64(l.size)*math.Log(float64(l.scale))
}

// energy is Σ (½X² − X·B)/σ².
func (gaussian) energy(l *layer, x []float32, bar scaled) float32 {
	return bar.factor * (kernel.Dot(bar.states, x)/2 - kernel.Dot(bar.states, l.bias.values))
}

// logPartition is Σ ½input²/σ².
func (gaussian) logPartition(l *layer, input, buffer []float32) float32 {
	return kernel.Dot(l.bar(buffer, input), input) / 2
}

func (gaussian) startVisible(l *layer, pixels pixelStats) { l.standardise(pixels.mean, pixels.sd) }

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
