package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/mat"
)

// Whitening takes away what neighbouring pixels have in common, which leaves edges
// as the plainest thing to learn. An image's D values x become
//
//	n = (x − its own mean) / √(its own variance + (10/255)²)
//	z = Matrix · (n − Mean)
//	½ + z/8, clipped to [0, 1]
//
// In colour, the image's own mean is Y's, and Cb and Cr are taken about ½.
type Whitening struct {
	Mean   []float32 // D values
	Matrix []float32 // D×D and symmetric: damped ZCA, scaled so that z has a variance of 1
}

const (
	contrastFloor = 10.0 / 255 // keeps the noise of flat images from being blown up
	zcaDamping    = 0.5        // added to each eigenvalue, for the same reason
	whitenedScale = 1.0 / 8    // four standard deviations either way span [0, 1]

	maxWhitened     = 1600   // values in an image; the eigenvectors take the cube of that
	whiteningSample = 20_000 // images are enough for the covariance
	whiteningBlock  = 500    // images at a time
)

// whiten turns whitening on. Each split will fit its own; All is whitened as the split of a default run is.
func (d *Dataset) whiten(ctx context.Context, progress Progress) error {
	if values := d.All.size().area(); values > maxWhitened {
		return fmt.Errorf("--whiten takes images of up to %d values, and these have %d: give --patches, or a smaller --size",
			maxWhitened, values)
	}
	d.markWhitened()
	key := d.splitKey(1, d.DefaultHoldout(1))
	parts, err := d.whitenParts(ctx, d.complete(key.seed, key.holdout), progress)
	if err != nil {
		return err
	}
	all := *parts.all
	all.labels = d.All.labels // the parts may keep only some
	d.unwhitened, d.All, d.Whitening = d.All, &all, parts.Whitening
	key.whitened = true
	d.splits.get(key, func() Parts { return parts })
	return nil
}

// whitenedMark ends the fingerprint of whitened images.
const whitenedMark = "w"

// markWhitened derives the fingerprint from the images before whitening,
// since the last bits of a whitened pixel differ between processors.
func (d *Dataset) markWhitened() { d.fingerprint.Store(d.Fingerprint() + whitenedMark) }

// whitenParts fits a whitening to the training images, and applies it to all.
func (d *Dataset) whitenParts(ctx context.Context, p Parts, progress Progress) (Parts, error) {
	fitted := p.Train
	if d.Source.SplitRules == FirstRules {
		fitted = p.all.span(0, cmp.Or(d.ownTrain, p.all.Len()))
	}
	w, err := fitWhitening(ctx, fitted, progress)
	if err != nil {
		return Parts{}, err
	}
	all, err := w.apply(ctx, p.all, progress)
	if err != nil {
		return Parts{}, err
	}
	whitened := Parts{Train: all.Subset(p.Train.view), Test: all.Subset(p.Test.view), Whitening: w, all: all}
	if p.Validation != nil {
		whitened.Validation = all.Subset(p.Validation.view)
	}
	return whitened, nil
}

func fitWhitening(ctx context.Context, set *Set, progress Progress) (*Whitening, error) {
	n, size := min(set.Len(), whiteningSample), set.size().area()
	w, images := &Whitening{Mean: make([]float32, size)}, make([]float32, n*size)
	for i := range n {
		image := images[i*size:][:size]
		set.normalised(i*set.Len()/n, image)
		blas32.Axpy(1/float32(n), vector(image), vector(w.Mean))
	}
	w.centre(images)
	sums := rowsOf(make([]float32, size*size), size)
	for block := range slices.Chunk(images, whiteningBlock*size) {
		progress.report("Measuring the images for whitening", 0, 0)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		blas32.Gemm(blas.Trans, blas.NoTrans, 1/float32(n), rowsOf(block, size), rowsOf(block, size), 1, sums)
	}
	covariance := make([]float64, size*size)
	for i, v := range sums.Data {
		covariance[i] = float64(v)
	}
	var err error
	w.Matrix, err = zca(mat.NewSymDense(size, covariance))
	return w, err
}

// zca returns (covariance + damping)^−½, scaled to leave a mean variance of 1.
func zca(covariance *mat.SymDense) ([]float32, error) {
	var eigen mat.EigenSym
	if !eigen.Factorize(covariance, true) {
		return nil, errors.New("the images cannot be whitened: their covariance has no eigenvectors")
	}
	values, variance := eigen.Values(nil), 0.0
	for _, v := range values {
		variance += v / (v + zcaDamping) / float64(len(values))
	}
	if variance < 1e-9 { // identical images
		variance = 1
	}
	var axes, scaled, product mat.Dense
	eigen.VectorsTo(&axes)
	scaled.Apply(func(_, j int, v float64) float64 { return v / math.Sqrt((values[j]+zcaDamping)*variance) }, &axes)
	product.Mul(&scaled, axes.T())
	matrix := make([]float32, len(values)*len(values))
	for i, v := range product.RawMatrix().Data {
		matrix[i] = float32(v)
	}
	return matrix, nil
}

// apply returns a whole set, whitened.
func (w *Whitening) apply(ctx context.Context, set *Set, progress Progress) (*Set, error) {
	size := set.size().area()
	if len(w.Mean) != size || len(w.Matrix) != size*size {
		return nil, fmt.Errorf("the whitening is for images of %d values, and these have %d", len(w.Mean), size)
	}
	pixels, buffer := make([]float32, set.Len()*size), make([]float32, whiteningBlock*size)
	for first := 0; first < set.Len(); first += whiteningBlock {
		progress.report("Whitening", int64(first), int64(set.Len()))
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		count := min(whiteningBlock, set.Len()-first)
		in, out := buffer[:count*size], pixels[first*size:][:count*size]
		for i := range count {
			set.normalised(first+i, in[i*size:][:size])
		}
		w.centre(in)
		blas32.Gemm(blas.NoTrans, blas.NoTrans, whitenedScale, rowsOf(in, size), rowsOf(w.Matrix, size), 0, rowsOf(out, size))
		for j, z := range out {
			out[j] = min(max(0.5+z, 0), 1)
		}
	}
	whitened := set.withPixels(pixels)
	whitened.whitened = true
	return whitened, nil
}

func (w *Whitening) centre(images []float32) {
	for image := range slices.Chunk(images, len(w.Mean)) {
		blas32.Axpy(-1, vector(w.Mean), vector(image))
	}
}

// normalised writes image i to dst, less its mean and at an even contrast.
func (s *Set) normalised(i int, dst []float32) {
	s.Image(i, dst)
	shades := s.ImageSize().area()
	var mean, variance float64
	for _, v := range dst[:shades] {
		mean += float64(v) / float64(shades)
	}
	for j := range dst {
		if j == shades {
			mean = 0.5 // of Cb and Cr
		}
		dst[j] -= float32(mean)
		variance += float64(dst[j]) * float64(dst[j]) / float64(shades)
	}
	blas32.Scal(float32(1/math.Sqrt(variance+contrastFloor*contrastFloor)), vector(dst))
}

func vector(values []float32) blas32.Vector {
	return blas32.Vector{N: len(values), Inc: 1, Data: values}
}

func rowsOf(values []float32, cols int) blas32.General {
	return blas32.General{Rows: len(values) / cols, Cols: cols, Stride: cols, Data: values}
}
