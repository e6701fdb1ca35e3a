package guess

import (
	"math"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format/picture"
)

// Roughness is the evidence by which readings are weighed: how much neighbouring pixels differ, against
// how much any two of an image do. It is about 1 for unrelated values, under 0.2 for photographs and
// 28×28 digits, and 0.65 for digits of 8×8. The rougher direction counts, since a wrong reading is often smooth in one.
type Roughness float64

// Unreadable is the roughness of a reading that gives no images.
var Unreadable = Roughness(math.Inf(1))

// RoughnessOf measures a sample of images. It is 0 for constant ones.
func RoughnessOf(images []picture.Plane) Roughness {
	var across, down, spread float64
	for _, image := range images {
		var x, y, sum, squares float64
		for i, pixel := range image.Pixels {
			v := float64(pixel - image.Pixels[0])
			sum, squares = sum+v, squares+v*v
			if i%image.Cols > 0 {
				d := float64(pixel - image.Pixels[i-1])
				x += d * d / float64(image.Rows*(image.Cols-1))
			}
			if i >= image.Cols {
				d := float64(pixel - image.Pixels[i-image.Cols])
				y += d * d / float64((image.Rows-1)*image.Cols)
			}
		}
		n := float64(len(image.Pixels))
		if variance := squares/n - sum*sum/n/n; !math.IsNaN(variance - variance) {
			across, down, spread = across+x, down+y, spread+2*variance
		}
	}
	if spread <= 0 {
		return 0
	}
	return Roughness(max(across, down) / spread)
}

// Smooth recognises a reading that is plainly images.
func (r Roughness) Smooth() bool { return r < 0.5 }

// Noisy recognises a reading in which neighbours have little to do with each other.
func (r Roughness) Noisy() bool { return r > 0.8 }

// Beats reports whether a reading is plainly images, and clearly more so than another.
func (r Roughness) Beats(other Roughness) bool { return r.Smooth() && r < 0.6*other }

// A Reading is one way to find images in an array.
type Reading struct {
	Roughness Roughness
	Evident   bool // the values mark where its lines end; without that, being smooth wins nothing
	Custom    int  // how usual it is to store images so; only the order counts
}

// Weigh chooses between two readings: the clearly smoother, or else the more usual, or else the first. The call
// is close if the other is plainly images too. Stripes are smoother than any photograph, so smoothness counts only up to a photograph's.
func Weigh(first, second Reading) (secondWins, closeCall bool) {
	const photograph = 0.2
	evident := first.Evident && second.Evident
	secondWins = evident && second.Roughness.Beats(first.Roughness) ||
		second.Custom > first.Custom && !(evident && first.Roughness.Beats(second.Roughness))
	if secondWins {
		first, second = second, first
	}
	return secondWins, second.Roughness.Smooth() && !max(first.Roughness, photograph).Beats(second.Roughness)
}

// StepAlong returns the mean squared difference between neighbours along an axis, from a sample.
func StepAlong(a array.Array, axis int) float64 {
	const samples, largePrime = 20_000, 2_654_435_761
	stride, total := a.Strides()[axis], a.Values.Len()
	sum, count := 0.0, 0
	for k := range min(total, samples) {
		if i := int(int64(k) * largePrime % int64(total)); i/stride%a.Dims[axis]+1 < a.Dims[axis] {
			if d := a.Values.At(i) - a.Values.At(i+stride); !math.IsNaN(d - d) {
				sum, count = sum+d*d, count+1
			}
		}
	}
	return sum / float64(max(count, 1))
}
