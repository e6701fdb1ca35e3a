package metric

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"kronoscope/data"
	"kronoscope/model"
)

var size = data.Size{Rows: 5, Cols: 6}

// images returns a set whose pixel (i, j) has the given spread about 0.5.
func images(t *testing.T, n int, seed uint64, spread func(i, j int) float64) *data.Set {
	t.Helper()
	rng := rand.New(rand.NewPCG(seed, 0))
	values, labels := make([]float32, n*30), make([]int, n)
	for p := range values {
		values[p], labels[p/30] = float32(0.5+spread(p%30/6, p%6)*rng.NormFloat64()), rng.IntN(3)
	}
	set, err := data.NewSet(size, values, labels, []string{"a", "b", "c"})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func even(int, int) float64 { return 0.1 }

func rows(flat []float32, width int) [][]float64 {
	var all [][]float64
	for row := range slices.Chunk(flat, width) {
		wide := make([]float64, width)
		for i, v := range row {
			wide[i] = float64(v)
		}
		all = append(all, wide)
	}
	return all
}

func all(set *data.Set) []float32 { return pixels(nil, set, 0, set.Len()) }

func meanRelative(truth, again [][]float64) float64 {
	var each []float64
	for i, x := range truth {
		if norm := floats.Norm(x, 2); norm > 0 {
			each = append(each, floats.Distance(x, again[i], 2)/norm)
		}
	}
	return stat.Mean(each, nil)
}

func untrained(t *testing.T, kind model.Kind, set *data.Set) *model.Model {
	t.Helper()
	m, err := model.New(model.Shape{Kind: kind, Image: size, Hidden: data.Size{Rows: 3, Cols: 4}, Classes: 3}, set, model.Start{Noise: 0.3})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestReconstructionErrorLeavesOutBlackImages(t *testing.T) {
	values := all(images(t, 300, 1, even))
	clear(values[30:60])
	set, _ := data.NewSet(size, values, nil, nil)
	m := untrained(t, model.MVGRBM, set)
	got, err := ReconstructionError(t.Context(), m, set, 3)
	if want := meanRelative(rows(values, 30), rows(m.Reconstruct(values), 30)); err != nil || math.Abs(got-want) > 1e-6 {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	if c, err := Classify(t.Context(), m, set, set, 1); c != nil || err != nil {
		t.Errorf("unlabelled images gave %v, %v", c, err)
	}
}

func TestClassifyMatchesBruteForce(t *testing.T) {
	train, test := images(t, 400, 2, even), images(t, 150, 3, even)
	nearestOf := func(gallery, queries [][]float64) (labels []int) {
		for _, q := range queries {
			var distances []float64
			for _, g := range gallery {
				distances = append(distances, floats.Distance(q, g, 2))
			}
			labels = append(labels, train.Label(floats.MinIdx(distances)))
		}
		return labels
	}
	check := func(name string, want []int, got *Confusion, err error) {
		right := 0
		for i, label := range want {
			if label == test.Label(i) {
				right++
			}
		}
		if err != nil || !slices.Equal(got.Predicted, want) || got.Accuracy() != float64(right)/150 {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, want)
		}
	}

	got, err := ClassifyPixels(t.Context(), train, test, 2)
	check("pixels", nearestOf(rows(all(train), 30), rows(all(test), 30)), got, err)

	m := untrained(t, model.MVGRBM, train)
	got, err = Classify(t.Context(), m, train, test, 2)
	check("features", nearestOf(rows(m.Hidden(all(train)), 12), rows(m.Hidden(all(test)), 12)), got, err)

	m = untrained(t, model.ClassMVRBM, train)
	var likeliest []int
	for _, p := range rows(m.Classify(all(test)), 3) {
		likeliest = append(likeliest, floats.MaxIdx(p))
	}
	got, err = Classify(t.Context(), m, nil, test, 2)
	check("classifier", likeliest, got, err)
}

func TestTwoSidedLimitKeepsTheStrongestRowsAndColumns(t *testing.T) {
	strong := func(i, j int) bool { return i >= 3 && j < 3 }
	set := images(t, 3000, 4, func(i, j int) float64 { return map[bool]float64{true: 0.3, false: 0.03}[strong(i, j)] })
	kept := rows(all(set), 30)
	for _, x := range kept {
		for p := range x {
			if !strong(p/6, p%6) {
				x[p] = 0.5
			}
		}
	}
	got, err := LinearLimit(t.Context(), model.Shape{Kind: model.MVGRBM, Hidden: data.Size{Rows: 2, Cols: 3}}, set, set, 2)
	if want := meanRelative(rows(all(set), 30), kept); err != nil || math.Abs(got/want-1) > 0.005 {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	if got, _ := LinearLimit(t.Context(), model.Shape{Kind: model.MVGRBM, Hidden: data.Size{Rows: 9, Cols: 9}}, set,
		set, 2); !(got < 1e-5) {
		t.Errorf("a hidden layer larger than the image has the limit %v", got)
	}
}

func TestDenseLimitIsPCA(t *testing.T) {
	set := images(t, 500, 5, func(i, j int) float64 { return 0.3 * math.Pow(0.8, float64(6*i+j)) })
	truth := rows(all(set), 30)
	X := mat.NewDense(500, 30, slices.Concat(truth...))
	var pca stat.PC
	var axes, again mat.Dense
	pca.PrincipalComponents(X, nil)
	pca.VectorsTo(&axes)
	mean := mat.NewDense(500, 30, nil)
	mean.Apply(func(_, j int, _ float64) float64 { return stat.Mean(mat.Col(nil, j, X), nil) }, mean)
	X.Sub(X, mean)
	again.Product(X, axes.Slice(0, 30, 0, 6), axes.Slice(0, 30, 0, 6).T())
	again.Add(&again, mean)

	got, err := LinearLimit(t.Context(), model.Shape{Kind: model.RBM, Hidden: data.Size{Rows: 2, Cols: 3}}, set, set, 2)
	if want := meanRelative(truth, slices.Collect(slices.Chunk(again.RawMatrix().Data, 30))); err != nil || math.Abs(got/want-1) > 0.01 {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestCancellationIsReported(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	set := images(t, 50, 6, even)
	if _, err := Classify(ctx, untrained(t, model.MVGRBM, set), set, set, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
