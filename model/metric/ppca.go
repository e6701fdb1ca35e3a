package metric

import (
	"cmp"
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/internal/kernel"
)

// leastNoise is the variance of rounding to 256 shades. Images that vary in few directions would otherwise have an infinite density.
const leastNoise = 1.0 / (12 * 255 * 255)

// PPCA returns the mean log density of the test images under probabilistic PCA, fitted to the training images (Tipping and
// Bishop, "Probabilistic Principal Component Analysis"). It has as many components as so many weights pay for: at least
// one, fewer than the pixels, and at most half as many as there are training images.
func PPCA(ctx context.Context, weights int, train, test *data.Set) (float64, error) {
	if err := checkPair(train, test); err != nil {
		return 0, err
	}
	size, mean := train.Rows*train.Cols, model.MeanImage(train)
	count := max(min(weights/size, size-1, train.Len()/2), 1)
	axes, err := leadingAxes(ctx, train, mean, count)
	if err != nil {
		return 0, err
	}
	fitted, total := spreadAlong(ctx, axes, train, mean)
	seen, seenTotal := spreadAlong(ctx, axes, test, mean)

	// Within the span of the axes, the components are the eigenvectors with the greatest variances, which come last.
	var eigen mat.EigenSym
	if math.IsNaN(0*(total+seenTotal)) || !eigen.Factorize(fitted, true) {
		return 0, cmp.Or(ctx.Err(), errors.New("the images' variances overflow"))
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	variances := eigen.Values(nil)[axes.Rows-count:]
	noise := max((total-floats.Sum(variances))/float64(max(size-count, 1)), leastNoise)

	deviance := float64(size)*math.Log(2*math.Pi) + float64(size-count)*math.Log(noise) + seenTotal/noise
	for k, variance := range variances {
		component, variance := vectors.ColView(axes.Rows-count+k), max(variance, noise)
		deviance += math.Log(variance) + mat.Inner(component, seen, component)*(1/variance-1/noise)
	}
	return -deviance / 2, ctx.Err()
}

// leadingAxes returns orthonormal rows whose span holds the set's first count principal axes, or very nearly.
func leadingAxes(ctx context.Context, set *data.Set, mean []float32, count int) (kernel.Matrix, error) {
	const rounds, spare = 5, 10 // spare axes hasten the others
	size := len(mean)
	axes := newProjection(1, size, 1, min(count+count/8+spare, size)).V
	spread := func(next kernel.Matrix) {
		eachCentred(ctx, set, mean, func(X kernel.Matrix) { kernel.MulAdd(next, scoresOn(axes, X).T(), X) })
	}
	if size < 2*rounds*axes.Rows && size < set.Len() { // one pass for the covariance is then less work
		covariance := blank(size, size)
		eachCentred(ctx, set, mean, func(X kernel.Matrix) { kernel.MulAdd(covariance, X.T(), X) })
		spread = func(next kernel.Matrix) { kernel.Mul(next, axes, covariance) }
	}
	kernel.PowerIteration(rounds, func() bool {
		next := blank(axes.Rows, size)
		spread(next)
		copy(axes.Data, next.Data)
		return ctx.Err() == nil
	}, axes)
	return axes, ctx.Err()
}

// spreadAlong returns the second moments about the mean of the images' places along the axes, and their sum over all directions.
func spreadAlong(ctx context.Context, axes kernel.Matrix, set *data.Set, mean []float32) (moments *mat.SymDense, total float64) {
	sums, products := make([]float64, axes.Rows*axes.Rows), blank(axes.Rows, axes.Rows)
	eachCentred(ctx, set, mean, func(X kernel.Matrix) {
		scores := scoresOn(axes, X)
		kernel.Mul(products, scores.T(), scores)
		for i, product := range products.Data {
			sums[i] += float64(product) / float64(set.Len())
		}
		for i := range X.Rows {
			total += float64(kernel.Dot(X.Row(i), X.Row(i))) / float64(set.Len())
		}
	})
	return mat.NewSymDense(axes.Rows, sums), total
}

func scoresOn(axes, X kernel.Matrix) kernel.Matrix {
	scores := blank(X.Rows, axes.Rows)
	kernel.MulAddPairs(scores, X, axes)
	return scores
}

// eachCentred gives do the set's images less the mean, a row each and some at a time, until the context ends.
func eachCentred(ctx context.Context, set *data.Set, mean []float32, do func(X kernel.Matrix)) {
	var images []float32
	for first, each := 0, chunkOf(len(mean)); first < set.Len() && ctx.Err() == nil; first += each {
		images = pixels(images, set, first, min(first+each, set.Len()))
		addToEach(images, -1, mean)
		do(kernel.Dense(len(images)/len(mean), len(mean), images))
	}
}
