package metric

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distmv"

	"kronoscope/data"
)

// wavyImages are sums of waves, the shorter the weaker, and some noise. The matrix holds the same, a row each.
func wavyImages(t *testing.T, n, side int, seed uint64) (*data.Set, *mat.Dense) {
	rng, size := rand.New(rand.NewPCG(seed, 0)), side*side
	X, pixels := mat.NewDense(n, size, nil), make([]float32, n*size)
	for i := range n {
		x := X.RawRowView(i)
		for wave := 1.0; wave <= 30; wave++ {
			strength := 0.04 * rng.NormFloat64() / wave
			for p := range x {
				x[p] += strength * math.Cos(wave*math.Pi*float64(p)/float64(size))
			}
		}
		for p := range x {
			x[p] += 0.5 + 0.01*rng.NormFloat64()
		}
	}
	convert(pixels, X.RawMatrix().Data)
	set, err := data.NewSet(data.Size{Rows: side, Cols: side}, pixels, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return set, X
}

// fullPPCA builds the whole covariance from every eigenvalue, and asks gonum for the density.
func fullPPCA(train, test *mat.Dense, components int) float64 {
	n, size := train.Dims()
	var sample, covariance mat.SymDense
	stat.CovarianceMatrix(&sample, train, nil)
	sample.ScaleSym(float64(n-1)/float64(n), &sample)
	var eigen mat.EigenSym
	var vectors mat.Dense
	eigen.Factorize(&sample, true)
	eigen.VectorsTo(&vectors)
	values, mean := eigen.Values(nil), make([]float64, size)
	noise := floats.Sum(values[:size-components]) / float64(size-components)
	covariance.ReuseAsSym(size)
	for k, value := range values {
		if k < size-components {
			value = noise
		}
		covariance.SymRankOne(&covariance, value, vectors.ColView(k))
		mean[k] = stat.Mean(mat.Col(nil, k, train), nil)
	}
	normal, _ := distmv.NewNormal(mean, &covariance, nil)
	var sum float64
	for i := range test.RawMatrix().Rows {
		sum += normal.LogProb(test.RawRowView(i))
	}
	return sum / float64(test.RawMatrix().Rows)
}

func TestPPCAMatchesTheFullGaussian(t *testing.T) {
	for _, c := range []struct{ images, side, weights, components int }{
		{300, 12, 10, 1}, {300, 12, 8*144 + 100, 8}, {60, 12, 5 * 144, 5}, {10, 12, 100 * 144, 5}, {300, 3, 1000, 8},
	} {
		train, X := wavyImages(t, c.images, c.side, 1)
		test, Y := wavyImages(t, 40, c.side, 2)
		got, err := PPCA(t.Context(), c.weights, train, test)
		if want := fullPPCA(X, Y, c.components); err != nil || !(math.Abs(got-want) < 0.02) {
			t.Errorf("%+v: got %v, %v; want %v", c, got, err, want)
		}
	}
}

func TestPPCAOfOneImageHasADensity(t *testing.T) {
	one, _ := wavyImages(t, 1, 4, 1)
	got, err := PPCA(t.Context(), 100, one, one)
	if want := -8 * math.Log(2*math.Pi*leastNoise); err != nil || !(math.Abs(got-want) < 1e-3) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
