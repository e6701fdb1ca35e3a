package kernel

import "math"

const cacheLine = 64 // bytes

// Widen sets dst = src·scale + offset.
func Widen(dst []float32, src []uint8, scale float32, offset []float32) {
	require(len(src) == len(dst) && len(offset) == len(dst))
	done := 0
	if lanes > 0 && len(dst) >= 16 {
		done = len(dst) &^ 15
		simdWiden(dst[:done], offset, src, scale)
	}
	for i := done; i < len(dst); i++ {
		dst[i] = float32(src[i])*scale + offset[i]
	}
}

// Prefetch starts to bring src into the cache, and does not wait. Asking for all of a batch's
// images before widening the first lets their journeys from memory overlap.
func Prefetch(src []uint8) {
	if lanes > 0 && len(src) > 0 {
		simdPrefetch(&src[0], 1+len(src)/cacheLine)
	}
}

// Add sets dst = a + b.
func Add(dst, a, b []float32) {
	require(len(a) == len(dst) && len(b) == len(dst))
	if lanes > 0 {
		simdAdd(dst, a, b)
		return
	}
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

// Times sets dst = a∘b.
func Times(dst, a, b []float32) {
	require(len(a) == len(dst) && len(b) == len(dst))
	if lanes > 0 {
		simdTimes(dst, a, b)
		return
	}
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

// TimesAdd adds a∘b to dst.
func TimesAdd(dst, a, b []float32) {
	require(len(a) == len(dst) && len(b) == len(dst))
	if lanes > 0 {
		simdTimesAdd(dst, a, b)
		return
	}
	for i := range dst {
		dst[i] += a[i] * b[i]
	}
}

// Scale sets dst = s·x.
func Scale(dst []float32, s float32, x []float32) {
	require(len(x) == len(dst))
	if lanes > 0 {
		simdScale(dst, x, s)
		return
	}
	for i := range dst {
		dst[i] = s * x[i]
	}
}

// AddScaled adds s·x to dst.
func AddScaled(dst []float32, s float32, x []float32) {
	require(len(x) == len(dst))
	if lanes > 0 {
		simdAddScaled(dst, x, s)
		return
	}
	for i := range dst {
		dst[i] += s * x[i]
	}
}

// AddToRows sets dst = s·x + row, for each of the rows that lie end to end in x. It rounds as
// [Scale] and then [Add] would.
func AddToRows(dst []float32, s float32, x, row []float32) {
	rows := countRows(dst, row)
	require(len(x) == len(dst))
	if lanes > 0 && rows > 0 {
		simdAddToRows(&dst[0], &x[0], &row[0], rows, len(row), s)
		return
	}
	for r := range rows {
		for i, v := range row {
			dst[r*len(row)+i] = float32(s*x[r*len(row)+i]) + v // the conversion keeps the two roundings apart
		}
	}
}

// countRows returns how many times as long as one row all of them are.
func countRows(all, row []float32) int {
	rows := len(all) / max(len(row), 1)
	require(rows*len(row) == len(all))
	return rows
}

// Dot returns Σ a∘b.
func Dot(a, b []float32) float32 {
	require(len(a) == len(b))
	if lanes > 0 {
		return simdDot(a, b)
	}
	var even, odd float32
	for i := 1; i < len(a); i += 2 {
		even += a[i-1] * b[i-1]
		odd += a[i] * b[i]
	}
	if n := len(a); n%2 == 1 {
		even += a[n-1] * b[n-1]
	}
	return even + odd
}

// Distance returns Σ(a−b)².
func Distance(a, b []float32) (sum float32) {
	require(len(a) == len(b))
	if lanes > 0 {
		return simdDistance(a, b)
	}
	for i := range a {
		d := a[i] - b[i]
		sum += d * d
	}
	return sum
}

// MaxAbs returns the largest magnitude in x, or NaN if x holds one.
func MaxAbs(x []float32) float32 {
	if lanes > 0 {
		return simdMaxAbs(x)
	}
	var top uint32
	for _, v := range x {
		top = max(top, math.Float32bits(v)&math.MaxInt32)
	}
	return math.Float32frombits(top)
}

// leastVelocity keeps a velocity that only decays from sinking into the denormal numbers.
const leastVelocity = 1e-20

// Accelerate sets v = momentum·v + rate·g − decay·w, and returns Σv². A result below 1e-20 in magnitude becomes 0.
func Accelerate(v, g, w []float32, momentum, rate, decay float32) float32 {
	require(len(g) == len(v) && len(w) == len(v))
	if lanes > 0 {
		return simdAccelerate(v, g, w, momentum, rate, -decay, leastVelocity)
	}
	for i := range v {
		next := momentum*v[i] + rate*g[i] - decay*w[i]
		if math.Abs(float64(next)) < leastVelocity {
			next = 0
		}
		v[i] = next
	}
	return Dot(v, v)
}

// Adam holds the constants of one step of the optimiser of that name.
type Adam struct {
	Share, Decay            float32 // of the summed gradient, and of the weights
	Keep, Correction, Floor float32 // of the mean of squares
	Momentum, Rate          float32
}

// Accelerate updates the velocity v and the running mean of squares, and returns Σv². It is one pass over memory:
//
//	g = Share·gradient − Decay·w      squares = Keep·squares + (1 − Keep)·g²
//	v = Momentum·v + Rate·g/(√(Correction·squares) + Floor)
func (a Adam) Accelerate(v, squares, gradient, w []float32) (sum float32) {
	require(len(squares) == len(v) && len(gradient) == len(v) && len(w) == len(v))
	if lanes > 0 {
		return simdAdam(v, squares, gradient, w, a.Share, -a.Decay, a.Keep, 1-a.Keep, a.Correction, a.Floor, a.Momentum, a.Rate)
	}
	for i := range v {
		g := a.Share*gradient[i] - a.Decay*w[i]
		squares[i] = a.Keep*squares[i] + (1-a.Keep)*g*g
		v[i] = a.Momentum*v[i] + a.Rate*(g/(float32(math.Sqrt(float64(a.Correction*squares[i])))+a.Floor))
		sum += v[i] * v[i]
	}
	return sum
}
