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

// Logistic sets dst to 1 with probability sigmoid(x), and otherwise to 0. That probability is rounded to
// 16 bits, so that a word gives two draws, which go to the two halves of dst. An odd last one has a word to itself.
func (n *Noise) Logistic(dst, x []float32) {
	require(len(x) == len(dst))
	draw := func(x float32, bits uint32) float32 {
		return float32(bit((float64(bits&0xffff)+0.5)*(1+boundedExp(-x)) < 1<<16))
	}
	half := len(dst) / 2
	if lanes > 0 && half > 0 {
		simdLogistic(&dst[0], &dst[half], &x[0], &x[half], half, n.counter, n.key)
		n.counter += uint32(half)
	} else {
		for i := range half {
			word := n.word()
			dst[i], dst[half+i] = draw(x[i], word), draw(x[half+i], word>>16)
		}
	}
	if last := len(dst) - 1; last == 2*half {
		dst[last] = draw(x[last], n.word())
	}
}

// AddGaussian adds sd∘N(0, 1) to each of the rows that lie end to end in dst. No draw lies beyond
// 5.4 deviations, where one in fifteen million should.
//
// A word gives two draws, which go to the two halves of a row. An odd last number has a word to itself.
func (n *Noise) AddGaussian(dst, sd []float32) {
	rows, size := countRows(dst, sd), len(sd)
	half, words := size/2, uint32(size+1)/2
	if lanes == 0 {
		for r := range rows {
			n.addPortableGaussian(dst[r*size:][:size], sd)
		}
		return
	}
	if rows > 0 && half > 0 {
		simdGaussian(&dst[0], &dst[half], &sd[0], &sd[half], half, rows, size, n.counter, words, n.key)
	}
	if rows > 0 && size%2 == 1 {
		last, unused := &dst[size-1], float32(0)
		simdGaussian(last, last, &sd[size-1], &unused, 1, rows, size, n.counter+words-1, words, n.key)
	}
	n.counter += uint32(rows) * words
}

func (n *Noise) addPortableGaussian(row, sd []float32) {
	half := len(row) / 2
	for i := range half {
		x, y := n.normalPair()
		row[i] += sd[i] * x
		row[half+i] += sd[half+i] * y
	}
	if last := len(row) - 1; last == 2*half {
		x, _ := n.normalPair()
		row[last] += sd[last] * x
	}
}

// normalPair is Box and Muller's method. Of a word, 20 bits give the radius, 11 the angle within
// half a circle, and one the half.
func (n *Noise) normalPair() (x, y float32) {
	word := n.word()
	radius := math.Sqrt(-2*math.Log((float64(word>>12)+0.5)/(1<<20))) * (1 - 2*float64(word&1))
	sin, cos := math.Sincos(math.Pi * ((float64(word>>1&0x7ff)+0.5)/(1<<11) - 0.5))
	return float32(radius * cos), float32(radius * sin)
}
