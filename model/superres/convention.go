package superres

import (
	"image"
	"math"
)

// A Convention says which 8-bit values of a result and of its truth are compared.
type Convention string

// The conventions. Benchmarks often store an image's luma alone, which looks like a grey picture of low contrast.
const (
	OnLuma      Convention = "luma"
	OnGrey      Convention = "grey"
	TruthIsLuma Convention = "truth-is-luma"
	InputIsLuma Convention = "input-is-luma"
)

// Words names the convention in a sentence.
func (c Convention) Words() string {
	const luma = "BT.601 luma (16 to 235)"
	switch c {
	case OnGrey:
		return "grey levels (0 to 255)"
	case TruthIsLuma:
		return luma + ", which the truth holds as grey"
	case InputIsLuma:
		return luma + ", which the input holds as grey"
	default:
		return luma
	}
}

// levels returns what is compared. A result may stand for its input.
func (c Convention) levels(img, truth image.Image) (got, want plane) {
	return levels(img, c == OnGrey || c == InputIsLuma), levels(truth, c == OnGrey || c == TruthIsLuma)
}

func usualFor(truth image.Image) Convention {
	if isGrey(truth) {
		return OnGrey
	}
	return OnLuma
}

// ConventionOf finds how a truth goes with its input, which is so many times smaller. An
// image without colour is taken for stored luma if the two then agree far better.
func ConventionOf(input, truth image.Image, scale int) Convention {
	best := usualFor(truth)
	for ; scale > 1; scale /= 2 {
		truth = Halve(truth)
	}
	agreement := func(c Convention) float64 {
		got, want := c.levels(input, truth)
		if both := got.bounds().Intersect(want.bounds()); !both.Empty() {
			return psnr(got, want, both)
		}
		return math.NaN()
	}
	const farBetter = 3 // dB
	toBeat := agreement(best) + farBetter
	for _, other := range []struct {
		Convention
		stored image.Image
	}{{TruthIsLuma, truth}, {InputIsLuma, input}} {
		if colourless(other.stored) {
			if found := agreement(other.Convention); found > toBeat {
				best, toBeat = other.Convention, found
			}
		}
	}
	return best
}

func colourless(img image.Image) bool {
	src, r := rgba64(img), img.Bounds()
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if c := src.RGBA64At(x, y); c.R != c.G || c.G != c.B {
				return false
			}
		}
	}
	return true
}
