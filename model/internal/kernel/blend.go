package kernel

// With on = sigmoid(A), off = sigmoid(−A) and a factor exp(P), their blend is off + on·factor:
//
//	softplus(A + P) = softplus(A) + ln blend      sigmoid(A + P) = on·factor/blend
//
// So many P's can be tried against one A with no exponential, and one logarithm each.

// BlendLimit bounds |P|. A blend lies between 1 and its factor, so the product of four is then
// a normal float32.
const BlendLimit = 20

// LogBlends sets sums[t] = Σ ln(off + on∘factor), for each of the rows of factors that lie end to end.
func LogBlends(sums, on, off, factors []float32) {
	require(len(off) == len(on) && len(factors) == len(sums)*len(on))
	if lanes > 0 && len(factors) > 0 {
		simdLogBlends(&sums[0], &on[0], &off[0], &factors[0], len(sums), len(on))
		return
	}
	for t := range sums {
		sum := logSum{product: 1}
		for i, factor := range factors[t*len(on):][:len(on)] {
			sum.include(float64(off[i]) + float64(on[i])*float64(factor))
		}
		sums[t] = sum.total()
	}
}

// AddBlendShare adds w·on∘factor/(off + on∘factor) to dst and to also. A term below 1e-20·|w| may be lost.
func AddBlendShare(dst, also []float32, w float32, on, off, factor []float32) {
	require(len(also) == len(dst) && len(on) == len(dst) && len(off) == len(dst) && len(factor) == len(dst))
	if lanes > 0 {
		simdAddBlendShare(dst, also, on, off, factor, w)
		return
	}
	for i := range dst {
		part := on[i] * factor[i]
		share := w * (part / (off[i] + part))
		dst[i] += share
		also[i] += share
	}
}
