package metric

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/internal/kernel"
)

// limitSample training images are enough to find the projection. Of large
// ones it takes as many as have limitPixels.
const limitSample, limitPixels = 4000, 1 << 26

// LinearLimit returns the reconstruction error on the test images of principal
// components of the given shape, fitted to the training images:
// two-sided PCA to K×L for a matrix model, and PCA to K·L numbers for a dense
// one. MVGRBM is linear, so it can do little or no better. Several terms or colour
// layers can do better than one U and V, and so are held against dense PCA.
func LinearLimit(ctx context.Context, shape model.Shape, train, test *data.Set, threads int) (float64, error) {
	c, err := fitPCA(ctx, shape, train, test)
	if err != nil {
		return 0, err
	}
	return c.reconstructionError(ctx, test, threads)
}

// PCA returns the accuracy of 1-NN on the principal components of [LinearLimit],
// and their error. The accuracy is nil if the images are unlabelled.
func PCA(ctx context.Context, shape model.Shape, train, test *data.Set, threads int) (accuracy *float64, reconError float64, err error) {
	c, err := fitPCA(ctx, shape, train, test)
	if err != nil {
		return nil, 0, err
	}
	reconError, err = c.reconstructionError(ctx, test, threads)
	if err != nil {
		return nil, 0, err
	}
	if labelled, err := sameClasses(train, test); !labelled {
		return nil, reconError, err
	}
	features := func(dst, images []float32) []float32 { return append(dst, c.features(images)...) }
	predicted, err := nearestClasses(ctx, train, threads, c.U.Rows*c.V.Rows, features, test)
	if err != nil {
		return nil, 0, err
	}
	confusion, err := newConfusion(test, predicted)
	if err != nil {
		return nil, 0, err
	}
	return new(confusion.Accuracy()), reconError, nil
}

// pca is a projection of images about their mean.
type pca struct {
	projection
	mean []float32
	like *data.Set // the images are projected as its ForError gives them
}

// fitPCA fits the training images, and sees that the test images will fit too.
func fitPCA(ctx context.Context, shape model.Shape, train, test *data.Set) (pca, error) {
	if err := checkPair(train, test); err != nil {
		return pca{}, err
	}
	if min(shape.Hidden.Rows, shape.Hidden.Cols) < 1 {
		return pca{}, fmt.Errorf("a hidden layer of %v has no units", shape.Hidden)
	}
	sample := Sample(train, min(limitSample, max(limitPixels/(train.Rows*train.Cols), 2)))
	size, images := sample.Rows*sample.Cols, pixels(nil, sample, 0, sample.Len())
	train.ForError(images)
	mean := make([]float32, size)
	for x := range slices.Chunk(images, size) {
		kernel.AddScaled(mean, 1/float32(sample.Len()), x)
	}
	addToEach(images, -1, mean)

	// To PCA an image is a single row.
	I, J, K, L := sample.Rows, sample.Cols, shape.Hidden.Rows, shape.Hidden.Cols
	if shape.Has("W") || shape.Terms > 1 || shape.Colour {
		I, J, K, L = 1, size, 1, K*L
	}
	p := newProjection(I, J, min(K, I), min(L, J, sample.Len()*I))
	return pca{p, mean, train}, p.fit(ctx, images)
}

func (c pca) centred(images []float32) []float32 {
	centred := slices.Clone(images)
	addToEach(centred, -1, c.mean)
	return centred
}

func (c pca) features(images []float32) []float32 {
	images = slices.Clone(images)
	c.like.ForError(images)
	_, Y := c.encode(c.stack(c.centred(images)))
	return Y.Data
}

func (c pca) reconstructionError(ctx context.Context, test *data.Set, threads int) (float64, error) {
	return relativeError(ctx, test, threads, func(_, images []float32) []float32 {
		test.ForError(images)
		again := c.apply(c.centred(images))
		addToEach(again, 1, c.mean)
		return again
	})
}

func addToEach(images []float32, s float32, image []float32) {
	for x := range slices.Chunk(images, len(image)) {
		kernel.AddScaled(x, s, image)
	}
}

// projection is X → UᵀU X VᵀV, where U and V have orthonormal rows.
type projection struct{ U, V kernel.Matrix }

// newProjection returns a random start for fit.
func newProjection(I, J, K, L int) projection {
	rng := rand.New(rand.NewPCG(1, 1))
	p := projection{blank(K, I), blank(L, J)}
	for _, m := range []kernel.Matrix{p.U, p.V} {
		for i := range m.Data {
			m.Data[i] = float32(rng.NormFloat64())
		}
	}
	return p
}

func blank(rows, cols int) kernel.Matrix { return kernel.Dense(rows, cols, make([]float32, rows*cols)) }

// encode returns X Vᵀ and Y = U X Vᵀ for a stack of images.
func (p projection) encode(X kernel.Matrix) (XV, Y kernel.Matrix) {
	XV, Y = blank(X.Rows, p.V.Rows), blank(X.Rows/p.U.Cols*p.U.Rows, p.V.Rows)
	kernel.MulAddPairs(XV, X, p.V)
	kernel.MulEach(Y, p.U, XV)
	return XV, Y
}

func (p projection) stack(images []float32) kernel.Matrix {
	return kernel.Dense(len(images)/p.V.Cols, p.V.Cols, images)
}

// fit runs orthogonal iteration on both sides at once: U ← Σ Y V Xᵀ and
// V ← Σ Yᵀ U X, each made orthonormal again.
func (p projection) fit(ctx context.Context, images []float32) error {
	rounds := 20
	if p.U.Cols == 1 {
		rounds = 8 // a dense round is slow, and with one side to fit it converges sooner
	}
	kernel.PowerIteration(rounds, func() bool {
		U, V := blank(p.U.Rows, p.U.Cols), blank(p.V.Rows, p.V.Cols)
		for some := range slices.Chunk(images, chunkOf(p.U.Cols*p.V.Cols)*p.U.Cols*p.V.Cols) {
			X := p.stack(some)
			XV, Y := p.encode(X)
			kernel.MulAddPairs(U, Y, XV)
			UY := XV
			kernel.MulEach(UY, p.U.T(), Y)
			kernel.MulAdd(V, UY.T(), X)
		}
		copy(p.U.Data, U.Data)
		copy(p.V.Data, V.Data)
		return ctx.Err() == nil
	}, p.U, p.V)
	return ctx.Err()
}

// apply projects the images in place.
func (p projection) apply(images []float32) []float32 {
	X := p.stack(images)
	UY, Y := p.encode(X)
	kernel.MulEach(UY, p.U.T(), Y)
	kernel.Mul(X, UY, p.V)
	return images
}
