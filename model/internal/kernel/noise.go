package kernel

import (
	"math"
	"math/rand/v2"
)

// Noise is a stream of random numbers. Seed it before use.
type Noise struct{ source rand.PCG }

// Seed starts the stream that belongs to a key.
func (n *Noise) Seed(seed, step, stream uint64) {
	n.source.Seed(seed, step)
	n.source.Seed(n.source.Uint64(), stream)
	n.source.Seed(n.source.Uint64(), n.source.Uint64())
}

func (n *Noise) uniform() float64 { return float64(n.source.Uint64()>>11) / (1 << 53) }

// AddGaussian adds sd∘N(0,1) to dst.
func (n *Noise) AddGaussian(dst, sd []float32) {
	for i := range dst {
		dst[i] += sd[i] * float32(math.Sqrt(-2*math.Log(1-n.uniform()))*math.Cos(2*math.Pi*n.uniform()))
	}
}

// Bernoulli sets dst to 1 with probability p, and otherwise to 0.
func (n *Noise) Bernoulli(dst, p []float32) {
	for i := range dst {
		if n.uniform() < float64(p[i]) {
			dst[i] = 1
		} else {
			dst[i] = 0
		}
	}
}
