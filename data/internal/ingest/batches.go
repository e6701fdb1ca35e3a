package ingest

import (
	"slices"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/limit"
	"kronoscope/data/internal/names"
)

// unbatch joins minibatches of flat images, such as cases × pixels × batches, into a matrix, and their labels likewise.
func (ar *arrayReader) unbatch(arrays []array.Array, matlab bool) []array.Array {
	joined := slices.Clone(arrays)
	for i, a := range arrays {
		if a.Values == nil || len(a.Dims) != 3 || slices.Min(a.Dims) < 2 || names.OfLabels(a.Name) {
			continue
		}
		axis := flatAxis(a, ar.shape)
		if axis < 0 {
			continue
		}
		labelled := false
		for k, other := range arrays {
			if labels, found := batchedLabels(other, a, axis); found && k != i {
				joined[k], labelled = labels, true
			}
		}
		if labelled || axis > 0 || !matlab { // otherwise it may be pixels × images × classes; see readSlicePerClass
			ar.guess("%v is read as batches of flat images", a)
			joined[i] = a.Along(axis)
		}
	}
	return joined
}

// flatAxis returns the axis of a 3-D array along which whole images lie, or -1 if its slices are the images.
func flatAxis(a array.Array, shape Size) int {
	slicings := []axes{{0, 1, 2, -1}, {2, 0, 1, -1}}
	if shape != (Size{}) {
		if slices.ContainsFunc(slicings, func(l axes) bool { return l.size(a) == shape }) {
			return -1
		}
		return slices.IndexFunc(a.Dims, func(length int) bool { return length == shape.area() || length == 3*shape.area() })
	}
	const fewestPixels = 64
	strides := a.Strides()
	for axis, length := range a.Dims {
		if length < fewestPixels || a.Values.Len()/length > limit.Items {
			continue
		}
		other := (axis + 1) % 3
		m := matrix{values: a.Values, rows: a.Dims[other], width: length, rowStep: strides[other], colStep: strides[axis]}
		size, roughness := m.weigh(false)
		unbeaten := func(l axes) bool { return l.size(a).Valid() && !roughness.Beats(l.stack(a).roughness()) }
		if roughness != guess.Unreadable && min(size.Rows, size.Cols) >= 8 && !slices.ContainsFunc(slicings, unbeaten) {
			return axis
		}
	}
	return -1
}

// batchedLabels joins labels that are cut into batches as the images are: a number, or a one-hot row, for each.
func batchedLabels(labels, images array.Array, axis int) (joined array.Array, found bool) {
	outer := func(dims []int) []int { return slices.Delete(slices.Clone(dims), axis, axis+1) }
	if len(labels.Dims) == 2 {
		labels.Dims = slices.Insert(slices.Clone(labels.Dims), axis, 1)
	}
	if labels.Values == nil || len(labels.Dims) != 3 || !slices.Equal(outer(labels.Dims), outer(images.Dims)) ||
		labels.Dims[axis] >= images.Dims[axis] {
		return labels, false
	}
	return labels.Along(axis), true
}
