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

// A window weighs a patch's pixels, so that patches two pixels apart sum to 1 everywhere.
type window [area]float32

// newWindow scales a taper, which serves across and down.
func newWindow(taper func(i int) float64) *window {
	var sums [2]float64 // of the even pixels and of the odd
	for i := range side {
		sums[i%2] += taper(i)
	}
	var w window
	for i := range w {
		y, x := i/side, i%side
		w[i] = float32(taper(y) / sums[y%2] * taper(x) / sums[x%2])
	}
	return &w
}

var hann = func() (w window) {
	taper := func(i int) float64 { return (1 - math.Cos(2*math.Pi*(float64(i)+0.5)/side)) * 2 / side }
	for i := range w {
		w[i] = float32(taper(i/side) * taper(i%side))
	}
	return w
}()

// firstCorner is that of the first patch to touch the result, in a tile's enlargement.
const firstCorner = 2*reach - (side - 2)

// patchesAlong counts the patches that touch the result, along a tile's side.
func patchesAlong(length int) int { return length - 2*reach + side/2 - 1 }

// addTo adds a weighted residual to the patch of sum whose corner is (x, y).
func (w *window) addTo(sum plane, x, y int, residual []float32) {
	for i := range side {
		dst, src := sum.row(y + i)[x:][:side], residual[i*side:][:side]
		for j, weight := range w[i*side:][:side] {
			dst[j] += weight * src[j]
		}
	}
}

// blend is the estimator that infers a patch at every second pixel.
func (infer inference) blend(tile plane) plane { return infer.blendBy(&hann, tile) }

func (infer inference) blendBy(w *window, tile plane) plane {
	bicubic, across := tile.enlarge(), patchesAlong(tile.w)
	sum, patches := newPlane(bicubic.w, bicubic.h), make([]float32, across*patchValues)
	for n := range patchesAlong(tile.h) {
		y := firstCorner + 2*n
		clear(patches)
		for k := range across {
			putFeatures(patches[k*patchValues:], bicubic, firstCorner+2*k, y)
		}
		infer(patches)
		for k := range across {
			w.addTo(sum, firstCorner+2*k, y, patches[k*patchValues:])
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
