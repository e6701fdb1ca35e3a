// Package guess works out from the numbers alone how images were stored.
package guess

import (
	"fmt"
	"math"
	"slices"

	"kronoscope/data/internal/format/picture"
)

// Span is a range of values. As a data set's range, Low is black and High white.
type Span struct{ Low, High float64 }

// Empty is the span of no values.
var Empty = Span{math.Inf(1), math.Inf(-1)}

// Join returns the span that covers s and t.
func (s Span) Join(t Span) Span { return Span{min(s.Low, t.Low), max(s.High, t.High)} }

// Width returns High − Low.
func (s Span) Width() float64 { return s.High - s.Low }

func (s Span) String() string { return fmt.Sprintf("%.6g..%.6g", s.Low, s.High) }

// Range returns the conventional range that the values seen belong to, or else their own.
func Range(seen Span) Span {
	const rounding = 1.001
	if seen.Low >= -(rounding-1) && seen.High <= rounding {
		return Span{0, 1}
	}
	if seen.Low >= 0 {
		switch {
		case seen.High <= 16, slices.Contains([]float64{31, 32, 63, 64, 100, 256}, seen.High):
			return Span{0, seen.High}
		case seen.High <= 255*rounding:
			return Span{0, 255}
		}
		for _, white := range []float64{1023, 4095, 65535} {
			if seen.High <= white && seen.High > white/2 {
				return Span{0, white}
			}
		}
		return Span{0, seen.High}
	}
	for _, usual := range []Span{{-0.5, 0.5}, {-1, 1}, {-100, 100}, {-128, 127}, {-32768, 32767}} {
		inside := seen.Low >= usual.Low*rounding && seen.High <= usual.High*rounding
		if inside && (seen.Low < usual.Low/2 && seen.High > usual.High/2 || seen.Low == usual.Low) {
			return usual
		}
	}
	if seen.Width() == 0 {
		return Span{seen.Low, -seen.Low}
	}
	return seen
}

// Outlier finds an image whose values lie so far from all the others' that one
// range for both would flatten the rest. It returns -1 if there is none, and the span of the rest.
func Outlier(images []Span) (index int, rest Span) {
	const fewest, tooWide = 8, 3
	if len(images) < fewest {
		return -1, Empty
	}
	lows, highs := make([]float64, len(images)), make([]float64, len(images))
	for i, image := range images {
		lows[i], highs[i] = image.Low, image.High
	}
	slices.Sort(lows)
	slices.Sort(highs)
	rare := 1 + len(images)/1000
	rest = Span{lows[rare], highs[len(highs)-1-rare]}
	if rest.Width() <= 0 {
		return -1, rest
	}
	return slices.IndexFunc(images, func(image Span) bool { return rest.Join(image).Width() > tooWide*Range(rest).Width() }), rest
}

// Bulk returns the span of all but the most extreme hundredths of some images' values, or else the span that was seen.
// Values at the very bottom are a background, and do not count.
func Bulk(images []picture.Plane, seen Span) (bulk Span) {
	const fewest = 200
	var sample []float32
	for _, image := range images {
		sample = append(sample, image.Pixels...)
	}
	sample = slices.DeleteFunc(sample, func(v float32) bool { return v <= float32(seen.Low) })
	slices.Sort(sample)
	if len(sample) < fewest {
		return seen
	}
	bulk = Span{float64(sample[len(sample)/100]), float64(sample[len(sample)-1-len(sample)/100])}
	near := bulk.Width() / 4
	if bulk.Low-seen.Low <= near || near == 0 {
		bulk.Low = seen.Low
	}
	// As it is printed, so that --range gives the same.
	_, _ = fmt.Sscanf(fmt.Sprintf("%.6g %.6g", bulk.Low, bulk.High), "%g %g", &bulk.Low, &bulk.High)
	if seen.High-bulk.High <= near {
		bulk.High = seen.High
	}
	return bulk
}

// Squeezed reports whether s would get under a third of the shades of a wider range.
func (s Span) Squeezed(wider Span) bool { return 3*s.Width() < wider.Width() }

// Differs reports whether two ranges are on different scales, such as 0..255 and 0..1.
func (s Span) Differs(t Span) bool { return s.Width() > 8*t.Width() || t.Width() > 8*s.Width() }
