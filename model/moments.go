package model

import (
	"math"
	"slices"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
)

// moments is what a visible layer knows of its training data. It never changes.
type moments struct {
	mean   []float32 // the layer sees (X − mean)/scale
	scale  float32
	offset []float32 // −mean/scale

	// The covariances between rows (I×I) and between columns (J×J) of centred
	// images. They give principal axes even where the data is not at hand.
	rowCov, colCov []float32

	inputMean []float32 // of the hidden units below the top of a stack, from which its chains start; otherwise nil
}

func (mo *moments) standardise(mean []float32, scale float32) {
	mo.mean, mo.scale, mo.offset = mean, scale, make([]float32, len(mean))
	kernel.Scale(mo.offset, -1/scale, mean)
}

// These many images are enough for second moments, and for ranking hidden units.
const (
	momentSample = 2000
	resizeSample = 300
)

// sampleOf returns up to n images, evenly spread through the set.
func sampleOf(set *data.Set, n int) []float32 {
	n, size := min(set.Len(), n), set.Rows*set.Cols
	images := make([]float32, n*size)
	for i := range n {
		readImage(nth(images, i, size), set, i*set.Len()/n)
	}
	return images
}

func measureMean(set *data.Set) []float32 {
	const block = 256 // short float32 sums lose nothing that matters
	size := set.Rows * set.Cols
	image, partial, total := make([]float32, size), make([]float32, size), make([]float64, size)
	for first := 0; first < set.Len(); first += block {
		clear(partial)
		for i := first; i < min(first+block, set.Len()); i++ {
			readImage(image, set, i)
			kernel.Add(partial, partial, image)
		}
		for u, v := range partial {
			total[u] += float64(v)
		}
	}
	for u, v := range total {
		image[u] = float32(v / float64(set.Len()))
	}
	return image
}

// measureMoments returns the covariances of one layer of a sample of the set, and its overall
// standard deviation about the mean image.
func measureMoments(s Shape, layer int, set *data.Set, mean []float32) (*moments, float32) {
	I, J := s.Image.Rows, s.Image.Cols
	n, image := min(set.Len(), momentSample), make([]float32, s.pixels())
	mo := &moments{rowCov: make([]float32, I*I), colCov: make([]float32, J*J)}
	x := make([]float32, I*J)
	X := stack(x, J)
	for i := range n {
		readImage(image, set, i*set.Len()/n)
		copy(x, nth(image, layer, I*J))
		kernel.AddScaled(x, -1, mean)
		kernel.MulAddPairs(stack(mo.rowCov, I), X, X)
		kernel.MulAdd(stack(mo.colCov, J), X.T(), X)
	}
	kernel.Scale(mo.rowCov, 1/float32(n*J), mo.rowCov)
	kernel.Scale(mo.colCov, 1/float32(n*I), mo.colCov)
	var variance float64
	for i := range I {
		variance += float64(mo.rowCov[i*I+i]) / float64(I)
	}
	if variance < 1e-10 { // identical images
		return mo, 1
	}
	return mo, float32(math.Sqrt(variance))
}

// spectrum describes the images as the model sees them.
type spectrum struct {
	power float64 // the mean square of an image, summed over its pixels
	top   float64 // λ₁, the largest eigenvalue of their second moment
}

// spectrumOf overwrites the sample, which can be large.
func (m *Model) spectrumOf(sample []float32) spectrum {
	size := m.shape.pixels()
	seen, b := sample, newBatch(m, 1)
	for image := range slices.Chunk(seen, size) {
		b.put(0, image)
		b.exchange(image, func(x, kept []float32) { copy(kept, x) })
	}
	X := stack(seen, size)
	var s spectrum
	for i := range X.Rows {
		s.power += float64(kernel.Dot(nth(seen, i, size), nth(seen, i, size))) / float64(X.Rows)
	}
	if s.power < 1e-6 {
		return spectrum{power: 1, top: 1}
	}

	const rounds = 20 // of power iteration
	axis, scores := make([]float32, size), make([]float32, X.Rows)
	fillNormal(axis, 1, newRand(0, 0))
	top := kernel.PowerIteration(rounds, func() bool {
		clear(scores)
		kernel.MulAddPairs(stack(scores, 1), X, stack(axis, size))
		kernel.Mul(stack(axis, size), stack(scores, X.Rows), X)
		return true
	}, stack(axis, size))
	s.top = float64(top) / float64(X.Rows)
	return s
}

// pixelMoments are those of each pixel of one layer, as the model sees it.
type pixelMoments struct {
	mean, variance []float64
	images         float64
}

func (m *Model) measurePixelMoments(set *data.Set) []pixelMoments {
	const block = 64 // short float32 sums lose nothing that matters
	n, size := float64(set.Len()), area(m.shape.Image)
	all := make([]pixelMoments, len(m.visible))
	for i := range all {
		all[i] = pixelMoments{make([]float64, size), make([]float64, size), n}
	}
	b, sum, squares := newBatch(m, block), make([]float32, size), make([]float32, size)
	for first := 0; first < set.Len(); first += block {
		b.loadAll(set, first, min(block, set.Len()-first))
		for i, layer := range all {
			clear(sum)
			clear(squares)
			for x := range slices.Chunk(b.visible[i].x, size) {
				kernel.Add(sum, sum, x)
				kernel.TimesAdd(squares, x, x)
			}
			for u := range sum {
				layer.mean[u] += float64(sum[u]) / n
				layer.variance[u] += float64(squares[u]) / n
			}
		}
	}
	for _, layer := range all {
		for u, mean := range layer.mean {
			layer.variance[u] = max(layer.variance[u]-mean*mean, 0)
		}
	}
	return all
}
