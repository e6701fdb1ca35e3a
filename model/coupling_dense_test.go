package model

import (
	"math"
	"slices"
	"testing"

	"kronoscope/data"
)

// specks are grey dots on black. A dense model of them has several pieces, and enough weights to round.
func specks(t *testing.T, n int) (*data.Set, Shape) {
	rng, shape := newRand(40, 41), Shape{Kind: RBM, Image: data.Size{Rows: 13, Cols: 17}, Hidden: data.Size{Rows: 7, Cols: 11}}
	pixels := make([]float32, n*shape.pixels())
	for i := range pixels {
		pixels[i] = max(rng.Float32()*5-4, 0)
	}
	set, err := data.NewSet(shape.Image, pixels, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return set, shape
}

func TestARoundedOuterSumIsCloseAndUnbiased(t *testing.T) {
	const pairs = 100
	set, shape := specks(t, pairs)
	rng := newRand(42, 43)
	m, x := randomModel(shape, rng), sampleOf(set, pairs)
	m.expectDraws(bothDraws, nil)
	units, o := m.hidden.size, m.visible[0].newOuterSum()
	y := make([]float32, pairs*units)
	for i := range y {
		y[i] = rng.Float32() * float32(1-i/(len(y)/2)*2) // the two phases
	}
	o.record(x, y)
	if o.close(); !o.rounded.Plain.Ready() {
		t.Fatal("the factors are not rounded")
	}
	got := make([]float32, shape.pixels()*units)
	o.multiply(got, 0, false)
	var bias float64
	for i, sum := range got {
		var want float64
		for pair := range pairs {
			want += float64(x[pair*shape.pixels()+i/units]) * float64(y[pair*units+i%units])
		}
		if bias += (float64(sum) - want) / float64(len(got)); math.Abs(float64(sum)-want) > 0.01 {
			t.Fatalf("element %d is %g, want %g", i, sum, want)
		}
	}
	if math.Abs(bias) > 1e-4 {
		t.Errorf("the mean error is %g", bias)
	}
}

// The rounded weights are mended from step to step, which a run that is saved and resumed cannot do.
func TestRaceRoundedStepsDependOnNeitherThreadsNorHistory(t *testing.T) {
	set, shape := specks(t, 240)
	small := usual
	small.Batch = 8 // too few draws to round for
	for _, h := range []Hyper{usual, centredAdam} {
		straight, resumed := trainedAs(t, shape, set, h, 0, 3), trainedAs(t, shape, set, h, 0, 1)
		for step, h := range []Hyper{h, h, h, small, small, h, h, h} {
			resumed.Restore(resumed.Snapshot(nil))
			for _, l := range []*Learner{straight, resumed} {
				stepOnce(l, uint64(step), firstImages(h.Batch), h)
			}
			if !slices.Equal(straight.m.theta, resumed.m.theta) {
				t.Fatalf("they differ after step %d", step)
			}
		}
	}
}
