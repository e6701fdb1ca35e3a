package guess

import (
	"math"

	"kronoscope/data/internal/format/picture"
)

// Roughness is the evidence by which readings are weighed: how much neighbouring pixels differ, against
// how much any two of an image do. It is about 1 for unrelated values, under 0.2 for photographs and
// 28×28 digits, and 0.65 for digits of 8×8. The rougher direction counts, since a wrong reading is often smooth in one.
type Roughness float64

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
	Rows, Cols int // 0 if the values and their number give no shape
	Roughness  Roughness
	Flat       bool // the shape is only a guess, so a bad one counts no more than none
	Faint      bool // the values hardly mark where a line ends
	Unusual    int  // in how many ways it breaks the custom of the format
}

func (r Reading) aspect() float64 { return float64(max(r.Rows, r.Cols)) / float64(min(r.Rows, r.Cols)) }

// cost is all that speaks against a reading, on the scale of the logarithm of its roughness.
func (r Reading) cost() float64 {
	const floor, unusual, shapeless, faint, oblong, long, tiny = 0.1, 0.3, 0.7, 0.45, 0.4, 0.5, 0.5
	custom := unusual * float64(r.Unusual)
	if r.Rows == 0 {
		return custom + shapeless
	}
	cost := math.Log(float64(r.Roughness)+floor) + long*max(0, math.Log(r.aspect()/1.5))
	for _, trait := range []struct {
		has  bool
		cost float64
	}{{r.Faint, faint}, {r.Rows != r.Cols, oblong}, {min(r.Rows, r.Cols) < 5, tiny}} {
		if trait.has {
			cost += trait.cost
		}
	}
	if r.Flat {
		cost = min(cost, shapeless)
	}
	return custom + cost
}

// Weigh returns the likeliest of some readings, and the likeliest other that is plainly images too, or else -1. The call is
// close if little but custom parts them. Stripes are smoother than any photograph, so smoothness rules out only what is rougher than one.
func Weigh(readings ...Reading) (best, rival int, closeCall bool) {
	const photograph, longest, margin = 0.2, 4, 0.3
	for i, r := range readings {
		if r.cost() < readings[best].cost() {
			best = i
		}
	}
	b, rival := readings[best], -1
	for i, r := range readings {
		plausible := r.Rows > 0 && r.aspect() <= longest && r.Roughness.Smooth() && !max(b.Roughness, photograph).Beats(r.Roughness)
		if plausible && (r.Rows != b.Rows || r.Cols != b.Cols) && (rival < 0 || r.cost() < readings[rival].cost()) {
			rival = i
		}
	}
	return best, rival, rival >= 0 && readings[rival].cost() < b.cost()+margin
}
