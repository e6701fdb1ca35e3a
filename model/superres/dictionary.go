package superres

import (
	"kronoscope/model/internal/kernel"
)

// Sparse coding works on the middle 5×5 of a patch's five layers.
const (
	atomSide     = 5
	atomCorner   = 2
	atomArea     = atomSide * atomSide
	atomValues   = layers * atomArea
	atomFeatures = atomValues - atomArea
)

// A Dictionary is the sparse-coding baseline of Yang, Wright, Huang and Ma, "Image
// Super-Resolution via Sparse Representation": atoms that each pair features with
// a residual. A patch's features are written as a sum of a few atoms', and the
// same sum of their residuals is its detail. A Dictionary never changes.
type Dictionary struct {
	dictionaryRecord
	features, residuals kernel.Matrix // a row for each atom; the features have length 1
}

// Atoms counts the dictionary's atoms.
func (d *Dictionary) Atoms() int { return d.features.Rows }

// Parameters counts the numbers that were learned.
func (d *Dictionary) Parameters() int { return d.Atoms() * atomValues }

// Epochs is how often learning went through the patches.
func (d *Dictionary) Epochs() int { return d.Passes }

// Upscaler returns the upscaler that codes a patch at every second pixel, and
// averages where they overlap.
func (d *Dictionary) Upscaler() Upscaler {
	l := newLasso(d.features, d.Lambda)
	infer := inference(func(patches []float32) {
		X := newMatrix(len(patches)/patchValues, atomFeatures)
		lengths := make([]float32, X.Rows)
		for k := range X.Rows {
			copyMiddles(X.Row(k), patches[k*patchValues+area:])
			lengths[k] = contrast(X.Row(k))
			kernel.Scale(X.Row(k), 1/lengths[k], X.Row(k))
		}
		residual := make([]float32, atomArea)
		l.encode(X, func(k int, c *code) {
			clear(residual)
			c.addTo(residual, lengths[k], d.residuals)
			for i := range atomSide {
				copy(middleRow(patches[k*patchValues:], i), residual[i*atomSide:])
			}
		})
	})
	return Upscaler{estimate: func(tile plane) plane { return infer.blendBy(middleWindow, tile) }}
}

var middleWindow = newWindow(func(i int) float64 {
	if i < atomCorner || i >= atomCorner+atomSide {
		return 0
	}
	return 1
})

// middleRow is row i of the part of a layer that an atom covers.
func middleRow(layer []float32, i int) []float32 {
	return layer[(atomCorner+i)*side+atomCorner:][:atomSide]
}

// copyMiddles fills dst with the middles of as many layers as it has room for.
func copyMiddles(dst, layers []float32) {
	for i := range len(dst) / atomSide {
		copy(dst[i*atomSide:], middleRow(layers[i/atomSide*area:], i%atomSide))
	}
}

// faint is the length of features, in levels of luma, below which they are mostly
// the noise of rounding.
const faint = 10

// contrast is what a patch is divided by, so that one λ suits strong edges and
// weak ones. Faint patches stay short, and so get short codes or none.
func contrast(features []float32) float32 { return max(kernel.Norm(features), faint) }
