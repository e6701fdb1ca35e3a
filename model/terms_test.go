package model

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"kronoscope/data"
)

// rearranged returns Σ vec(Uᵣ)·vec(Vᵣ)ᵀ, which holds every entry of W.
func rearranged(m *Model) *mat.Dense {
	U, _ := m.Array("U")
	V, _ := m.Array("V")
	var W mat.Dense
	W.Mul(toDense(U.Values, len(U.Values)/m.shape.terms()).T(), toDense(V.Values, len(V.Values)/m.shape.terms()))
	return &W
}

func TestTermsAgreeWithTheDenseModelOfTheSameW(t *testing.T) {
	const I, J, K, L = 5, 19, 4, 18
	for matrix, full := range map[Kind]Kind{MVRBM: RBM, MVIGRBM: IGBRBM, ClassMVRBM: ClassRBM} {
		shape := Shape{Kind: matrix, Image: data.Size{Rows: I, Cols: J}, Hidden: data.Size{Rows: K, Cols: L}, Classes: 3, Terms: 3}
		rng := newRand(30, 31)
		m, x := randomModel(shape, rng), narrow(randomImage(shape, rng))
		if U, _ := m.Array("U"); !slices.Equal(U.Shape, []int{3, K, I}) {
			t.Fatalf("U is %v", U.Shape)
		}
		W, entries := make([]float32, K*L*I*J), rearranged(m)
		for at := range W {
			k, l, i, j := at/(L*I*J), at/(I*J)%L, at/J%I, at%J
			W[at] = float32(entries.At(k*I+i, l*J+j))
		}
		shape.Kind, shape.Terms = full, 0
		same, err := FromArrays(shape, append(m.Arrays(), Array{"W", []int{K * L, I * J}, W}, Array{"delta_W", []int{K * L, I * J}, W}))
		if err != nil {
			t.Fatal(err)
		}
		checkClose(t, "features", m.Hidden(x), widen(same.Hidden(x)), 1e-4)
		checkClose(t, "reconstructions", m.Reconstruct(x), widen(same.Reconstruct(x)), 1e-3)
		checkClose(t, "probabilities", m.Classify(x), widen(same.Classify(x)), 1e-3)
		checkClose(t, "filters' energy", m.filterEnergy(), widen(same.filterEnergy()), 1e-2)
	}
}

func TestDroppingTermsLeavesTheNearestSum(t *testing.T) {
	set := blobs(t, 60)
	shape := Shape{Kind: MVRBM, Image: data.Size{Rows: 9, Cols: 11}, Hidden: data.Size{Rows: 4, Cols: 5}, Terms: 5}
	l := trainedAs(t, shape, set, usual, 100, 1)
	before := rearranged(l.m)
	var svd mat.SVD
	svd.Factorize(before, mat.SVDNone)
	shape.Terms = 2
	if err := l.Resize(shape, 100); err != nil {
		t.Fatal(err)
	}
	before.Sub(before, rearranged(l.m))
	if got, least := mat.Norm(before, 2), floats.Norm(svd.Values(nil)[2:], 2); math.Abs(got-least) > 1e-4*least {
		t.Errorf("W moved by %v, and the least possible is %v", got, least)
	}
}

func TestChangingTermsKeepsWhatWasLearned(t *testing.T) {
	set := blobs(t, 240)
	for _, kind := range Kinds() {
		if !(Shape{Kind: kind}).Has("U") {
			continue
		}
		untrained := miss(trained(t, kind, set, usual, 0, 1).m, set)
		l := trained(t, kind, set, usual, 600, 1)
		learned, shape := miss(l.m, set), l.m.shape
		for step, terms := range []int{4, 64, 2, 1} {
			shape.Terms = terms
			if err := l.Resize(shape, 600); err != nil {
				t.Fatal(err)
			}
			if got := miss(l.m, set); got > learned+0.05*(untrained-learned) {
				t.Errorf("%s with %d terms has an error of %.3f; it was %.3f, and %.3f untrained", kind, terms, got, learned, untrained)
			}
			if stepOnce(l, uint64(600+step), firstImages(60), usual).Overflow {
				t.Errorf("%s with %d terms overflowed", kind, terms)
			}
		}
	}
}

func TestTurningAModelWithTermsChangesNoReconstruction(t *testing.T) {
	set := blobs(t, 120)
	m := trainedAs(t, Shape{Kind: MVGRBM, Image: data.Size{Rows: 9, Cols: 11}, Hidden: data.Size{Rows: 4, Cols: 5}, Terms: 3}, set, usual,
		200, 1).m
	checkClose(t, "turned", narrow(output(m.OnPrincipalAxes(), set)), output(m, set), 1e-4)
}

func TestAClassifierKeepsItsAnswersWhenItLearnsImagesToo(t *testing.T) {
	set := blobs(t, 240)
	images := sampleOf(set, 240)
	for _, kind := range []Kind{ClassMVRBM, ClassRBM} {
		l := trained(t, kind, set, usual, 200, 1)
		want, shape := widen(l.m.Classify(images)), l.m.shape
		for _, shape.Joint = range []bool{true, false} {
			if err := l.Resize(shape, 200); err != nil {
				t.Fatal(err)
			}
			checkClose(t, "probabilities", l.m.Classify(images), want, 1e-4)
			if shape.Joint {
				checkClose(t, "the mean features' image", l.m.Visible(means(l.m.Hidden(images), 42)), widen(MeanImage(set)), 2e-3)
			}
		}
		if l.m.Reconstruct(images) != nil {
			t.Errorf("%s still reconstructs", kind)
		}
	}
}

func TestSparsityHoldsTheActivity(t *testing.T) {
	set, h := blobs(t, 240), usual
	for _, h.Sparsity = range []float64{0.05, 0.3} {
		// A unit strays for a while as it finds its feature, which all have by then.
		activity := means(trained(t, RBM, set, h, 1500, 1).m.Hidden(sampleOf(set, 240)), 42)
		checkClose(t, "activity", activity, slices.Repeat([]float64{h.Sparsity}, 42), 0.02)
	}
}
