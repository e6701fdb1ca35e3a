package model

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"kronoscope/data"
)

// randomStack has layers of these kinds, the lowest first, each of a different size.
func randomStack(kinds ...Kind) (stack *Model) {
	sizes, rng := []data.Size{{Rows: 2, Cols: 3}, {Rows: 2, Cols: 2}, {Rows: 3, Cols: 1}, {Rows: 1, Cols: 2}}, newRand(31, 32)
	for i, kind := range kinds {
		s := Shape{Kind: kind, Image: sizes[0], Hidden: sizes[i+1]}
		if s.Predicts() {
			s.Classes, s.Joint = 2, kinds[0] != MVGRBM
		}
		if stack != nil {
			s = s.On(stack.Shape()).Top()
		}
		layer := randomModel(s, rng)
		if s.Has("Sigma") {
			offCentre(layer)
		}
		stack = layer.on(stack)
	}
	return stack
}

var tinyStacks = map[string][]Kind{
	"two layers":            {MVRBM, RBM},
	"three layers":          {RBM, MVRBM, MVRBM},
	"a classifier on top":   {MVRBM, RBM, ClassMVRBM},
	"Gaussian pixels":       {IGBRBM, MVRBM},
	"Gaussian hidden units": {MVGRBM, MVIGRBM},
	"Gaussian all the way":  {MVGRBM, MVGRBM},
}

// logDown is log p(x | y) of one layer, for x in pixels.
func (o oracle) logDown(pixels, y []float64) float64 {
	logZ, _ := o.visibleGiven(y)
	logP := -o.energy(o.standardised(pixels), y, 0) - logZ
	for _, scale := range o.scale {
		if o.gaussianX {
			logP -= math.Log(scale)
		}
	}
	return logP
}

// exactBound takes the bound's expectation over every draw of the layers.
func exactBound(layers []oracle, pixels []float64) (bound float64) {
	o := layers[0]
	if len(layers) == 1 {
		return o.logDensity(pixels)
	}
	x := o.standardised(pixels)
	logZ, draws := o.hiddenGiven(x, 0)
	for _, y := range draws {
		logUp := -o.energy(x, y.at, 0) - logZ
		bound += y.weight * (o.logDown(pixels, y.at) - logUp + exactBound(layers[1:], y.at))
	}
	return bound
}

// exactOfStack sums or integrates the hidden layers out.
func exactOfStack(layers []oracle, pixels []float64) float64 {
	o := layers[0]
	if len(layers) == 1 {
		return o.logDensity(pixels)
	}
	_, units := o.sizes()
	if !o.gaussianY || layers[1].gaussianY {
		logP, _ := marginalise(units, o.gaussianY, func(y []float64) float64 { return -o.logDown(pixels, y) - exactOfStack(layers[1:], y) })
		return logP
	}
	// The top is a mixture of Gaussians, one for each of its states.
	top := layers[1]
	_, above := top.sizes()
	logP, _ := marginalise(above, false, func(z []float64) float64 {
		logZ, _ := top.visibleGiven(z)
		given, _ := marginalise(units, true, func(y []float64) float64 { return -o.logDown(pixels, y) - top.logDown(y, z) })
		return -given - logZ + top.partition()
	})
	return logP
}

func oraclesOf(stack *Model) (layers []oracle) {
	for _, layer := range stack.Layers() {
		layers = append(layers, oracleOf(layer))
	}
	return layers
}

func TestTheBoundIsNeverAboveTheLikelihood(t *testing.T) {
	for name, kinds := range tinyStacks {
		t.Run(name, func(t *testing.T) {
			m := randomStack(kinds...)
			layers, images := oraclesOf(m), blackAndWhite(t, m.Shape(), 2)
			for i := range images.Len() {
				one := images.Subset([]int{i})
				l, err := m.Likelihood(t.Context(), images, one, LikelihoodOptions{})
				if err != nil || l.Nats == nil || !l.IsVariational() {
					t.Fatalf("%+v, %v", l, err)
				}
				pixels := widen(sampleOf(one, 1))
				bound, exact := exactBound(layers, pixels), exactOfStack(layers, pixels)
				if *l.Nats > exact || math.Abs(*l.Nats-bound) > 0.03 {
					t.Errorf("the bound is %v, and should be %v, below the likelihood of %v", *l.Nats, bound, exact)
				}
			}
		})
	}
}

func TestATransposedLayerLeavesTheLikelihoodAsItIs(t *testing.T) {
	for _, kind := range []string{"rbm", "mvrbm", "mvrbm with terms", "mvgrbm"} {
		first, rng := randomModel(tinyShapes()[kind], newRand(33, 34)), newRand(35, 0)
		var shades []float32
		for range 70 {
			shades = append(shades, narrow(randomImage(first.shape, rng))...)
		}
		grey, _ := data.NewSet(first.shape.Image, shades, nil, nil)
		own, _ := first.Likelihood(t.Context(), grey, grey, LikelihoodOptions{})
		shape, _ := first.shape.Transposed()
		stack, err := NewOn(first, shape, grey, Start{Noise: 1})
		if err == nil {
			stack, err = stack.WithWeights(first.Transposed(), grey)
		}
		if err != nil {
			t.Fatal(err)
		}
		bound, err := stack.Likelihood(t.Context(), grey, grey, LikelihoodOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if math.Abs(*bound.Nats-*own.Nats)+math.Abs(bound.DataError-own.DataError) > 1e-4 || bound.Baseline != own.Baseline {
			t.Errorf("%s has %v in %+v, and under its transpose %v in %+v", kind, *own.Nats, own, *bound.Nats, bound)
		}
	}
}

func TestAStacksSamplesHaveItsDistribution(t *testing.T) {
	const count = 20_000
	for _, name := range []string{"two layers", "three layers"} {
		m := randomStack(tinyStacks[name]...)
		layers, pixels := oraclesOf(m), m.Shape().pixels()
		means, err := m.Sample(t.Context(), SampleOptions{Count: count, Steps: 30, Seed: 1})
		if err != nil {
			t.Fatal(err)
		}
		var distance float64
		for _, image := range states(pixels) {
			var share float64
			for mean := range slices.Chunk(means, pixels) {
				p := 1.0 / count
				for u, white := range image {
					p *= math.Abs(1 - white - float64(mean[u]))
				}
				share += p
			}
			distance += math.Abs(share-math.Exp(exactOfStack(layers, image))) / 2
		}
		if distance > 0.008 {
			t.Errorf("%s: the samples are at a total variation of %.4f from the distribution", name, distance)
		}
	}
}

func TestAStacksEvidenceIsTheGradient(t *testing.T) {
	for _, kinds := range [][]Kind{{MVRBM, RBM, ClassMVRBM}, {MVGRBM, ClassRBM}, {IGBRBM, ClassRBM}} {
		m := randomStack(kinds...)
		layers, image := oraclesOf(m), randomImage(m.Shape(), newRand(36, 0))
		logPosterior := func() float64 {
			x, top := image, layers[len(layers)-1]
			for _, o := range layers[:len(layers)-1] {
				_, points := o.hiddenGiven(o.standardised(x), 0)
				x = expectation(points)
			}
			return top.logPosterior(top.standardised(x), 1)
		}
		want := make([]float64, len(image))
		for u := range image {
			want[u] = derivative(image, u, logPosterior)
		}
		checkClose(t, "the probability", m.Classify(narrow(image))[1:], []float64{math.Exp(logPosterior())}, 1e-4)
		checkClose(t, "the evidence", m.Evidence(narrow(image), 1), want, 1e-4)
	}
}

func TestAHigherFilterSumsThoseBelow(t *testing.T) {
	for _, kinds := range [][]Kind{{MVRBM, MVRBM, MVRBM}, {MVRBM, RBM}, {RBM, MVRBM, RBM}} {
		m := randomStack(kinds...)
		layers, shape := oraclesOf(m), m.Shape()
		var product mat.Dense
		var weights []mat.Matrix
		for _, o := range layers {
			weights = append(weights, o.w)
		}
		product.Product(weights...)
		U, V, W := m.Filters(0)
		got := oracle{shape: Shape{Image: shape.Image, Hidden: shape.Hidden}, arrays: map[string][]float64{
			"U": widen(U), "V": widen(V), "mean": make([]float64, shape.pixels()), "scale": {1},
		}}
		if W != nil {
			got.arrays["W"] = widen(W)
		}
		if floats.Distance(got.unpack().w.RawMatrix().Data, product.RawMatrix().Data, math.Inf(1)) > 1e-5 {
			t.Errorf("the filters of %v are not the product of its weights", kinds)
		}
	}
}
