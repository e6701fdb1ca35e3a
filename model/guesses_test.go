package model

import (
	"math"
	"testing"

	"kronoscope/data"
)

func TestUnlabelledImagesTeachOnlyBySureGuesses(t *testing.T) {
	shape := Shape{Kind: ClassMVRBM, Image: data.Size{Rows: 2, Cols: 3}, Hidden: data.Size{Rows: 2, Cols: 2}, Classes: 3}
	rng := newRand(1, 2)
	m, x := randomModel(shape, rng), randomImage(shape, rng)
	want := likelihoodGradient(m, x, 1)
	for guess, weight := range map[int]float64{1: 0.5, data.NoLabel: 0} {
		b, grad, scaled := newBatch(m, 1), make([]float32, len(m.theta)), make([]float64, len(want))
		b.put(0, narrow(x))
		discriminative{}.addGradient(b, &task{Hyper: &Hyper{Guesses: 0.5}, grad: grad, labels: []int{data.NoLabel}, guesses: []int{guess}}, 1)
		for i := range want {
			scaled[i] = weight * want[i]
		}
		checkClose(t, "the gradient", grad, scaled, 1e-4)
	}
}

func TestMissingLabelsAreDrawnFromThePosterior(t *testing.T) {
	const draws = 20000
	shape := Shape{Kind: ClassRBM, Image: data.Size{Rows: 2, Cols: 2}, Hidden: data.Size{Rows: 1, Cols: 3}, Classes: 3, Joint: true}
	rng := newRand(3, 4)
	m, x := randomModel(shape, rng), randomImage(shape, rng)
	b, o, shares := newBatch(m, 1), oracleOf(m), make([]float64, 3)
	b.noise.Seed(1, 0, 0)
	b.put(0, narrow(x))
	for range draws {
		b.label[0] = data.NoLabel
		b.drawMissingLabels()
		shares[b.label[0]] += 1.0 / draws
	}
	for label, share := range shares {
		if want := math.Exp(o.logPosterior(o.standardised(x), label)); math.Abs(share-want) > 0.015 {
			t.Errorf("class %d is drawn with a share of %v, and has a probability of %v", label, share, want)
		}
	}
}
