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
		return simdSoftplus(sigmoid, x, -FactorLimit, FactorLimit) - softplusOfPadding(len(x))
	}
	sum := logSum{product: 1}
	for i, v := range x {
		e := sum.addSoftplus(v)
		sigmoid[i] = float32(e / (1 + e))
	}
	return sum.total()
}

// SoftplusSplit is Softplus, and writes both on = sigmoid(x) and off = sigmoid(−x). Each keeps
// its digits however small it is, as 1 − on would not.
func SoftplusSplit(on, off, x []float32) float32 {
	require(len(on) == len(x) && len(off) == len(x))
	if lanes > 0 {
		return simdSoftplusSplit(on, off, x, -FactorLimit, FactorLimit) - softplusOfPadding(len(x))
	}
	sum := logSum{product: 1}
	for i, v := range x {
		e := sum.addSoftplus(v)
		on[i], off[i] = float32(e/(1+e)), float32(1/(1+e))
	}
	return sum.total()
}

// softplusOfPadding is what the lanes past the end of n floats add.
func softplusOfPadding(n int) float32 { return float32(-n&(lanes-1)) * math.Ln2 }

// logSum is logs + ln(product).
type logSum struct{ logs, product float64 }

// include adds the logarithm of a factor.
func (s *logSum) include(factor float64) {
	s.product *= factor
	if s.product > 1e200 || s.product < 1e-200 {
		s.logs, s.product = s.logs+math.Log(s.product), 1
	}
}

// addSoftplus adds ln(1+exp(x)), and returns the bounded exp(x).
func (s *logSum) addSoftplus(x float32) float64 {
	e := boundedExp(x)
	s.logs += float64(max(x-FactorLimit, 0))
	s.include(1 + e)
	return e
}

func (s *logSum) total() float32 { return float32(s.logs + math.Log(s.product)) }
