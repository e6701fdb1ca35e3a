package model

import (
	"math"
	"slices"
	"strings"
	"testing"

	"kronoscope/data"
)

// untrainedOn returns a new model, and the random images that it was fitted to.
func untrainedOn(t *testing.T, s Shape) (*Model, *data.Set) {
	t.Helper()
	rng, pixels, labels := newRand(5, 5), []float32{}, []int{}
	for i := range 12 {
		pixels, labels = append(pixels, narrow(randomImage(s, rng))...), append(labels, i%max(s.Classes, 1))
	}
	classes := strings.Split("abcdefgh"[:max(s.Classes, 1)], "")
	set, err := data.NewSet(data.Size{Rows: s.channels() * s.Image.Rows, Cols: s.Image.Cols}, pixels, labels, classes)
	if err != nil {
		t.Fatal(err)
	}
	m, err := New(s, set, Start{Seed: 1, Noise: 0.5})
	if err != nil {
		t.Fatal(err)
	}
	return m, set
}

func TestGivenWeightsKeepTheirLikelihood(t *testing.T) {
	for name, shape := range tinyShapes() {
		if shape.signed() {
			continue
		}
		t.Run(name, func(t *testing.T) {
			rng := newRand(1, 2)
			untrained, set := untrainedOn(t, shape)
			from := randomModel(shape, rng)
			if v := from.visible[0]; v.units == (bernoulli{}) {
				for _, v := range from.visible {
					v.standardise(make([]float32, v.size), 1)
				}
			}
			m, err := untrained.WithWeights(from.Weights(), set)
			if err != nil {
				t.Fatal(err)
			}
			x, was, is := randomImage(shape, rng), oracleOf(from), oracleOf(m)
			if want, got := was.logLikelihood(was.standardised(x), 1), is.logLikelihood(is.standardised(x), 1); math.Abs(got-want) > 1e-4 {
				t.Errorf("the log-likelihood was %v, and is %v", want, got)
			}
			again, err := untrained.WithWeights(m.Weights(), set)
			if err != nil || !slices.Equal(again.theta, m.theta) {
				t.Errorf("a model's own weights do not give it back exactly: %v", err)
			}
		})
	}
}

// With no weights from its labels, a classifier that starts from an MVRBM is that same distribution over images.
func TestAClassifierTakesOverAGenerativeModel(t *testing.T) {
	shape := Shape{Kind: MVRBM, Image: data.Size{Rows: 2, Cols: 3}, Hidden: data.Size{Rows: 2, Cols: 2}}
	rng := newRand(3, 4)
	from := randomModel(shape, rng)
	from.visible[0].standardise(make([]float32, 6), 1)
	shape.Kind, shape.Classes, shape.Joint = ClassMVRBM, 2, true
	untrained, set := untrainedOn(t, shape)
	m, err := untrained.WithWeights(append(from.Weights(), Array{"P", []int{2, 2, 2}, make([]float32, 8)}), set)
	if err != nil {
		t.Fatal(err)
	}
	was, is := oracleOf(from), oracleOf(m)
	for _, x := range states(6) {
		want, got := -was.marginalFreeEnergy(x)-was.partition(), -is.marginalFreeEnergy(is.standardised(x))-is.partition()
		if math.Abs(got-want) > 1e-4 {
			t.Fatalf("log p(%v) was %v, and is %v", x, want, got)
		}
	}
}
