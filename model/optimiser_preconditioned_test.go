package model

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
)

// spreadAbout returns a symmetric matrix with random axes, and eigenvalues from 1 down to least.
func spreadAbout(n int, least float64, rng *rand.Rand) *mat.Dense {
	axes := make([]float32, n*n)
	fillOrthogonal(axes, n, 0, 1, rng)
	scaled := toDense(axes, n)
	scaled.Apply(func(i, _ int, v float64) float64 { return v * math.Pow(least, float64(i)/float64(n-1)) }, scaled)
	var m mat.Dense
	m.Mul(toDense(axes, n).T(), scaled)
	return &m
}

// If G = A·N·B for white noise N, the one symmetric preconditioner that whitens it gives back N.
func TestAWhitenerUndoesTheMixingOfRowsAndColumns(t *testing.T) {
	const rows, cols = 12, 9
	rng := rand.New(rand.NewPCG(1, 2))
	A, B := spreadAbout(rows, 0.03, rng), spreadAbout(cols, 0.03, rng)
	Q, R := stack(make([]float32, rows*rows), rows), stack(make([]float32, cols*cols), cols)
	var w whitener
	var missed, all float64
	for step := range 1500 {
		white, G := make([]float32, rows*cols), stack(make([]float32, rows*cols), cols)
		fillNormal(white, 1, rng)
		var mixed mat.Dense
		mixed.Product(A, toDense(white, cols), B)
		mixed.Scale(50, &mixed)
		fromDense(G.Data, &mixed)
		w.whiten(G, Q, R)
		if step >= 1000 {
			missed, all = missed+float64(kernel.Distance(G.Data, white)), all+float64(kernel.Dot(white, white))
		}
	}
	if !(missed/all < 0.2) { // Q and R keep jittering
		t.Errorf("the steps miss %.2f of the white noise's variance", missed/all)
	}
}

// Rows with no gradient, as of pixels that are always black, must not make Q grow for ever.
func TestAWhitenerNeitherOverflowsNorBlowsUpAFaintGradient(t *testing.T) {
	const side = 6
	rng := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct{ gradient, least, most float32 }{{0.1, 0.05, 1.21}, {1e-6, 0, 0.002}} {
		Q, R, G := stack(make([]float32, side*side), side), stack(make([]float32, side*side), side), stack(make([]float32, side*side), side)
		var w whitener
		for range 20_000 {
			clear(G.Data)
			fillNormal(G.Row(0), float64(c.gradient), rng)
			w.whiten(G, Q, R)
		}
		if step := rootMeanSquare(G.Data); !(c.least < step && step < c.most) {
			t.Errorf("a gradient of %g gives a step of %g", c.gradient, step)
		}
	}
}

func TestRacePreconditionedStepsAreTheSameOnAnyThreadsAndThroughTheirArrays(t *testing.T) {
	set, h := blobs(t, 240), centredAdam
	h.Precondition = true
	learners := []*Learner{trained(t, MVRBM, set, h, 0, 1), trained(t, MVRBM, set, h, 0, 5)}
	for i, l := range learners {
		wide := l.m.shape
		wide.Hidden = data.Size{Rows: 40, Cols: 40}
		inBlocks := wide
		inBlocks.Terms = 15
		if err := errors.Join(l.Resize(wide, 0), l.Resize(inBlocks, 0)); err != nil {
			t.Fatal(err)
		}
		for step := range 6 {
			stepOnce(l, uint64(step), firstImages(60), h)
			if i == 1 && step == 2 {
				stored, err := FromArrays(l.m.shape, l.m.Arrays())
				if err != nil {
					t.Fatal(err)
				}
				l.Restore(stored)
			}
		}
	}
	if !reflect.DeepEqual(learners[0].m.Arrays(), learners[1].m.Arrays()) {
		t.Error("the models differ")
	}
	if state := learners[0].m.preconditioners; len(state) <= 2*blockRows*blockRows || slices.Contains(state, 0) {
		t.Errorf("some of the %d numbers of Q and R were never learned", len(state))
	}
}

func TestAdamStartsAfreshWhenThePreconditionerGoes(t *testing.T) {
	set, h := blobs(t, 240), centredAdam
	h.Precondition, h.Rate, h.Momentum = true, 1e-4, 0
	l := trained(t, MVRBM, set, h, 300, 1)
	h.Precondition = false
	stepOnce(l, 300, firstImages(60), h)
	if delta, _ := l.m.Array("delta_U"); kernel.MaxAbs(delta.Values) > 1.01e-4 || len(l.m.preconditioners) > 0 {
		t.Errorf("a weight moved by %g at a rate of %g", kernel.MaxAbs(delta.Values), h.Rate)
	}
}
