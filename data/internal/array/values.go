package array

import "math"

// Values is a list of numbers, held in the narrowest form that loses nothing
// that matters: bytes, float32, or float64 for integers too long for float32.
type Values struct {
	bytes   []uint8
	singles []float32
	doubles []float64
}

// OfBytes wraps b without a copy.
func OfBytes(b []uint8) *Values { return &Values{bytes: b} }

// OfFloats wraps f without a copy.
func OfFloats(f []float32) *Values { return &Values{singles: f} }

// Bytes returns the numbers if all are integers from 0 to 255 and are held so, or else nil.
func (v *Values) Bytes() []uint8 { return v.bytes }

// Len returns how many numbers there are.
func (v *Values) Len() int { return len(v.bytes) + len(v.singles) + len(v.doubles) }

// At returns number i.
func (v *Values) At(i int) float64 {
	switch {
	case v.singles != nil:
		return float64(v.singles[i])
	case v.doubles != nil:
		return v.doubles[i]
	}
	return float64(v.bytes[i])
}

// Append adds numbers to the end. Memory grows with what is added, never with what a header claims.
func (v *Values) Append(numbers []float64) {
	v.widenFor(numbers)
	switch {
	case v.singles != nil:
		v.singles = appendAs(v.singles, numbers)
	case v.doubles != nil:
		v.doubles = appendAs(v.doubles, numbers)
	default:
		v.bytes = appendAs(v.bytes, numbers)
	}
}

func (v *Values) widenFor(numbers []float64) {
	const longestExact = 1 << 24
	for _, x := range numbers {
		if x >= 0 && x <= 255 && x == float64(uint8(x)) {
			continue
		}
		switch {
		case v.doubles != nil:
			return
		case math.Abs(x) > longestExact && !math.IsInf(x, 0):
			*v = Values{doubles: appendAs(appendAs([]float64{}, v.bytes), v.singles)}
		case v.singles == nil:
			*v = Values{singles: appendAs([]float32{}, v.bytes)}
		}
	}
}

type number interface{ uint8 | float32 | float64 }

// appendAs doubles the capacity when it must: append's smaller steps would copy a large set five times over.
func appendAs[To, From number](dst []To, src []From) []To {
	start, end := len(dst), len(dst)+len(src)
	if end > cap(dst) {
		dst = append(make([]To, 0, max(end, 2*start)), dst...)
	}
	dst = dst[:end]
	for i, x := range src {
		dst[start+i] = To(x)
	}
	return dst
}
