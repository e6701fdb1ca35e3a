package superres

import (
	"math"

	"kronoscope/model"
	"kronoscope/model/internal/kernel"
)

// reach is how many low-resolution pixels either way have a say in the residual
// at one: 4 through the patches that cover it, 1 through their derivatives and
// 2 through the bicubic kernel.
const reach = 7

// An estimator returns the residual of a low-resolution tile, leaving out a
// margin of reach pixels all round. The result is twice as fine as the tile.
type estimator func(tile plane) plane

// An inference fills in the first layer of each patch, which starts at zero,
// from the other four.
type inference func(patches []float32)

// hann weighs a patch's pixels. Patches two pixels apart sum to 1 everywhere.
var hann = func() (window [area]float32) {
	taper := func(i int) float64 { return (1 - math.Cos(2*math.Pi*(float64(i)+0.5)/side)) * 2 / side }
	for i := range window {
		window[i] = float32(taper(i/side) * taper(i%side))
	}
	return window
}()

// blend is the estimator that infers a patch at every second pixel.
func (infer inference) blend(tile plane) plane {
	const first = 2*reach - (side - 2) // the corner of the first patch to touch the result
	bicubic := tile.enlarge()
	across, down := tile.w-2*reach+side/2-1, tile.h-2*reach+side/2-1
	sum, patches := newPlane(bicubic.w, bicubic.h), make([]float32, across*patchValues)
	for n := range down {
		y := first + 2*n
		clear(patches)
		for k := range across {
			putFeatures(patches[k*patchValues:], bicubic, first+2*k, y)
		}
		infer(patches)
		for k := range across {
			for i := range side {
				dst, src := sum.row(y + i)[first+2*k:][:side], patches[k*patchValues+i*side:][:side]
				for j, weight := range hann[i*side:][:side] {
					dst[j] += weight * src[j]
				}
			}
		}
	}
	return sum.crop(sum.bounds().Inset(2 * reach))
}

// On held-out photographs one pass loses 0.08 dB, and five gain 0.03.
const meanFieldPasses = 2

// meanField infers by going up and down with the features held fixed.
func meanField(m *model.Model) inference {
	settle := func(patches []float32) {
		for range meanFieldPasses {
			again := m.Reconstruct(patches)
			for at := 0; at < len(patches); at += patchValues {
				copy(patches[at:at+area], again[at:])
			}
		}
	}
	// What the biases alone would draw is taken off, so that flat stays flat.
	flat := make([]float32, patchValues)
	settle(flat)
	return func(patches []float32) {
		settle(patches)
		for at := 0; at < len(patches); at += patchValues {
			kernel.AddScaled(patches[at:at+area], -1, flat[:area])
		}
	}
}
