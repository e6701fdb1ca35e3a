package kernel

import "math"

// Noise is a stream of random numbers. Word i is a keyed hash of a counter, so every kernel
// draws the same words, whatever its number of lanes. A stream repeats after 2³² words.
type Noise struct{ counter, key uint32 }

// Seed starts the stream that belongs to a key. Streams of different keys are independent.
func (n *Noise) Seed(seed, step, stream uint64) {
	state := splitMix(splitMix(splitMix(seed)^step) ^ stream)
	n.counter, n.key = uint32(state), uint32(state>>32)
}

// splitMix is one step of SplitMix64 (Steele, Lea and Flood; Vigna's constants).
func splitMix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// word is Wellons's triple32 hash of the counter, with the key mixed in after the first round.
func (n *Noise) word() uint32 {
	x := n.counter
	n.counter++
	x = (x^x>>17)*0xed5ad4bb ^ n.key
	x = (x ^ x>>11) * 0xac4c1b51
	x = (x ^ x>>15) * 0x31848bab
	return x ^ x>>14
}

// Uniform returns one number from [0, 1).
func (n *Noise) Uniform() float64 { return float64(n.word()) / (1 << 32) }

// Bernoulli sets dst to 1 with probability p, and otherwise to 0.
func (n *Noise) Bernoulli(dst, p []float32) {
	require(len(p) == len(dst))
	if lanes > 0 {
		simdBernoulli(dst, p, n.counter, n.key)
		n.counter += uint32(len(dst))
		return
	}
	for i := range dst {
		dst[i] = float32(bit(float32(n.word()>>8) < p[i]*(1<<24)))
	}
}

// AddGaussian adds sd∘N(0, 1) to dst. No draw lies beyond 5.4 deviations, where one in fifteen
// million should.
func (n *Noise) AddGaussian(dst, sd []float32) {
	require(len(sd) == len(dst))
	even := len(dst) &^ 1
	n.addPairs(dst[:even], sd[:even])
	if even < len(dst) {
		last, deviation := [2]float32{dst[even]}, [2]float32{sd[even]}
		n.addPairs(last[:], deviation[:])
		dst[even] = last[0]
	}
}

// addPairs is Box and Muller's method. Of each word, 20 bits give the radius, 11 the angle within
// half a circle, and one the half. The two coordinates go to the two halves of dst.
func (n *Noise) addPairs(dst, sd []float32) {
	half := len(dst) / 2
	if lanes > 0 {
		simdGaussian(dst, sd, n.counter, n.key)
		n.counter += uint32(half)
		return
	}
	for i := range half {
		word := n.word()
		radius := math.Sqrt(-2*math.Log((float64(word>>12)+0.5)/(1<<20))) * (1 - 2*float64(word&1))
		sin, cos := math.Sincos(math.Pi * ((float64(word>>1&0x7ff)+0.5)/(1<<11) - 0.5))
		dst[i] += sd[i] * float32(radius*cos)
		dst[half+i] += sd[half+i] * float32(radius*sin)
	}
}
