package kernel

import "math"

// FactorLimit bounds the exponents that these functions take exactly. Within it, exp(x) is a
// normal float32 with room to spare.
const FactorLimit = 80

func boundedExp(x float32) float64 {
	return math.Exp(float64(min(max(x, -FactorLimit), FactorLimit)))
}

// Exp sets dst = exp(x), with x confined to ±FactorLimit.
func Exp(dst, x []float32) {
	require(len(x) == len(dst))
	if lanes > 0 {
		simdExp(dst, x, -FactorLimit, FactorLimit)
		return
	}
	for i := range dst {
		dst[i] = float32(boundedExp(x[i]))
	}
}

// Sigmoid sets dst = 1/(1+exp(−x)), which it never lets fall below exp(−FactorLimit).
func Sigmoid(dst, x []float32) {
	require(len(x) == len(dst))
	if lanes > 0 {
		simdSigmoid(dst, x, -FactorLimit, FactorLimit)
		return
	}
	for i := range dst {
		e := boundedExp(x[i])
		dst[i] = float32(e / (1 + e))
	}
}

// Softplus writes sigmoid(x) and returns Σ ln(1+exp(x)). Each term may be out by about 1e-7,
// however small it is.
func Softplus(sigmoid, x []float32) float32 {
	require(len(x) == len(sigmoid))
	if lanes > 0 {
		padding := -len(x) & (lanes - 1)
		return simdSoftplus(sigmoid, x, -FactorLimit, FactorLimit) - float32(padding)*math.Ln2
	}
	sum := logSum{product: 1}
	for i, v := range x {
		sum.logs += float64(max(v-FactorLimit, 0))
		sigmoid[i] = sum.include(boundedExp(v))
	}
	return sum.total()
}

// SoftplusFactored is Softplus of A+P, given exp(A) and exp(P). It needs no exponential or
// logarithm for each element, and holds while |A|+|P| ≤ FactorLimit.
func SoftplusFactored(sigmoid, expA, expP []float32) float32 {
	require(len(expA) == len(sigmoid) && len(expP) == len(sigmoid))
	if lanes > 0 {
		return simdSoftplusFactored(sigmoid, expA, expP)
	}
	sum := logSum{product: 1}
	for i := range sigmoid {
		sigmoid[i] = sum.include(float64(expA[i]) * float64(expP[i]))
	}
	return sum.total()
}

// logSum is logs + ln(product).
type logSum struct{ logs, product float64 }

// include adds ln(1+e) and returns e/(1+e).
func (s *logSum) include(e float64) float32 {
	s.product *= 1 + e
	if s.product > 1e200 {
		s.logs, s.product = s.logs+math.Log(s.product), 1
	}
	return float32(e / (1 + e))
}

func (s *logSum) total() float32 { return float32(s.logs + math.Log(s.product)) }
