package kernel

import "math"

// FactorLimit bounds |A|+|P| in SoftplusFactored.
const FactorLimit = 60

// Widen sets dst = src·scale + offset.
func Widen(dst []float32, src []uint8, scale float32, offset []float32) {
	for i := range dst {
		dst[i] = float32(src[i])*scale + offset[i]
	}
}

// Add sets dst = a + b.
func Add(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

// Times sets dst = a∘b.
func Times(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

// TimesAdd adds a∘b to dst.
func TimesAdd(dst, a, b []float32) {
	for i := range dst {
		dst[i] += a[i] * b[i]
	}
}

// Scale sets dst = s·x.
func Scale(dst []float32, s float32, x []float32) {
	for i := range dst {
		dst[i] = s * x[i]
	}
}

// Dot returns Σ a∘b.
func Dot(a, b []float32) (sum float32) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

// Distance returns Σ(a−b)².
func Distance(a, b []float32) (sum float32) {
	for i := range a {
		d := a[i] - b[i]
		sum += d * d
	}
	return sum
}

// MaxAbs returns the largest magnitude in x, or NaN if x holds one.
func MaxAbs(x []float32) float32 {
	var top uint32
	for _, v := range x {
		top = max(top, math.Float32bits(v)&^(1<<31))
	}
	return math.Float32frombits(top)
}

// Accelerate sets v = momentum·v + rate·g − decay·w. A result below 1e-20 in magnitude becomes 0.
func Accelerate(v, g, w []float32, momentum, rate, decay float32) {
	for i := range v {
		next := momentum*v[i] + rate*g[i] - decay*w[i]
		if next > -1e-20 && next < 1e-20 {
			next = 0
		}
		v[i] = next
	}
}

// Sigmoid sets dst = 1/(1+exp(−x)).
func Sigmoid(dst, x []float32) {
	for i := range dst {
		dst[i] = float32(1 / (1 + math.Exp(-float64(x[i]))))
	}
}

// Exp sets dst = exp(x).
func Exp(dst, x []float32) {
	for i := range dst {
		dst[i] = float32(math.Exp(float64(x[i])))
	}
}

// Softplus writes sigmoid(x) and returns Σ log(1+exp(x)).
func Softplus(sigmoid, x []float32) float32 {
	var sum float64
	for _, v := range x {
		sum += max(float64(v), 0) + math.Log1p(math.Exp(-math.Abs(float64(v))))
	}
	Sigmoid(sigmoid, x)
	return float32(sum)
}

// SoftplusFactored is Softplus of A+P, given exp(A) and exp(P).
func SoftplusFactored(sigmoid, expA, expP []float32) float32 {
	sum, product := 0.0, 1.0
	for i := range sigmoid {
		e := float64(expA[i]) * float64(expP[i])
		sigmoid[i] = float32(e / (1 + e))
		if product *= 1 + e; product > 1e200 {
			sum, product = sum+math.Log(product), 1
		}
	}
	return float32(sum + math.Log(product))
}
