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

// Share weights a row of factors. The assembly knows its layout.
type Share struct {
	Row    int
	Weight float32
}

// BlendShares sets dst = Σ weight·on∘factor/(off + on∘factor), and adds each of those terms to its
// row of also, whose rows may coincide. A term below 1e-20·|weight| may be lost.
func BlendShares(dst []float32, also Matrix, shares []Share, on, off []float32, factors Matrix) {
	n := len(dst)
	require(len(on) == n && len(off) == n && also.Cols == n && factors.Cols == n && also.Rows == factors.Rows && also.inRows() &&
		factors.inRows())
	for _, s := range shares {
		require(0 <= s.Row && s.Row < factors.Rows)
	}
	if lanes > 0 && n > 0 && len(shares) > 0 {
		simdBlendShares(dst, on, off, also.from(0, 0), factors.from(0, 0), &shares[0].Row, len(shares), also.RowStep, factors.RowStep)
		return
	}
	clear(dst)
	for _, s := range shares {
		also := also.Row(s.Row)
		for i, factor := range factors.Row(s.Row) {
			part := on[i] * factor
			share := s.Weight * (part / (off[i] + part))
			dst[i] += share
			also[i] += share
		}
	}
}
