package model

import (
	"slices"

	"kronoscope/model/internal/kernel"
)

// Filters returns the weights between one channel of the pixels, counted from 0, and the top's hidden units: U and V,
// each with its terms first, or else W.
//
// In a stack, a unit's filter is the sum of the filters below it, each times the weight that joins the two units
// (Lee, Ekanadham and Ng, "Sparse Deep Belief Net Model for Visual Area V2"). That leaves out how units saturate.
func (m *Model) Filters(channel int) (U, V, W []float32) {
	if m.below == nil {
		values := func(name string) []float32 {
			a, _ := m.Array(name + suffix(channel))
			return a.Values
		}
		return values("U"), values("V"), values("W")
	}
	terms := 1
	for _, layer := range m.Layers() {
		terms = min(terms*layer.shape.terms(), maxTerms+1)
	}
	if terms > maxTerms || slices.ContainsFunc(m.Layers(), func(layer *Model) bool { return layer.shape.Has("W") }) {
		return nil, nil, m.denseFilters(channel)
	}
	U, V, _ = m.Top().Filters(0)
	lowerU, lowerV, _ := m.below.Filters(channel)
	image, between := m.Shape().Image, m.shape.Image
	return productsOfTerms(U, lowerU, m.shape.Hidden.Rows, between.Rows, image.Rows),
		productsOfTerms(V, lowerV, m.shape.Hidden.Cols, between.Cols, image.Cols), nil
}

// productsOfTerms multiplies each upper matrix, of rows × between, by each lower one, of between × cols.
func productsOfTerms(upper, lower []float32, rows, between, cols int) (products []float32) {
	for a := range slices.Chunk(upper, rows*between) {
		for b := range slices.Chunk(lower, between*cols) {
			product := make([]float32, rows*cols)
			kernel.Mul(stack(product, cols), stack(a, between), stack(b, cols))
			products = append(products, product...)
		}
	}
	return products
}

// denseFilters sends each of the top's hidden units back to the pixels by itself.
func (m *Model) denseFilters(channel int) []float32 {
	const block = 64
	units, shape, layers := m.hidden.size, m.Shape(), m.Layers()
	W := make([]float32, 0, units*area(shape.Image))
	for first := 0; first < units; first += block {
		filters := make([]float32, min(block, units-first)*units)
		for i := range count(filters, units) {
			filters[i*units+first+i] = 1
		}
		for _, layer := range slices.Backward(layers) {
			filters = layer.sendBack(filters)
		}
		for filter := range slices.Chunk(filters, shape.pixels()) {
			W = append(W, nth(filter, channel, area(shape.Image))...)
		}
	}
	return W
}
