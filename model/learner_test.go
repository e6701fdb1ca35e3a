package model

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"kronoscope/data"
)

// blobs returns 9×11 images of a bright spot, whose place depends on the class.
func blobs(t testing.TB, n int) *data.Set {
	t.Helper()
	rng, size := newRand(1, 1), data.Size{Rows: 9, Cols: 11}
	var pixels []float32
	var labels []int
	for i := range n {
		row, col := 4+rng.NormFloat64(), float64(2+3*(i%3))+0.5*rng.NormFloat64()
		for p := range area(size) {
			dr, dc := float64(p/size.Cols)-row, float64(p%size.Cols)-col
			pixels = append(pixels, float32(math.Exp(-(dr*dr+dc*dc)/5)))
		}
		labels = append(labels, i%3)
	}
	set, err := data.NewSet(size, pixels, labels, []string{"left", "middle", "right"})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

var usual = Hyper{Rate: 0.03, Momentum: 0.9, Decay: 1e-4, Batch: 60, CD: 1, Noise: 0.3}

func firstImages(n int) []int {
	indices := make([]int, n)
	for i := range indices {
		indices[i] = i
	}
	return indices
}

// trained returns a learner that has taken some steps on set.
func trained(t testing.TB, kind Kind, set *data.Set, h Hyper, steps, threads int) *Learner {
	t.Helper()
	shape := Shape{Kind: kind, Image: data.Size{Rows: set.Rows, Cols: set.Cols}, Hidden: data.Size{Rows: 6, Cols: 7}}
	if shape.Predicts() {
		shape.Classes = len(set.Classes)
	}
	return trainedAs(t, shape, set, h, steps, threads)
}

func trainedAs(t testing.TB, shape Shape, set *data.Set, h Hyper, steps, threads int) *Learner {
	t.Helper()
	m, err := New(shape, set, Start{Seed: 1, Noise: h.Noise, Plain: h.Plain})
	if err != nil {
		t.Fatal(err)
	}
	l, err := NewLearner(m, set, 1, threads)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(l.Close)
	all := firstImages(set.Len())
	for step := range steps {
		if r := stepOnce(l, uint64(step), all[step*h.Batch%len(all):][:h.Batch], h); r.Overflow {
			t.Fatalf("step %d overflowed", step)
		}
	}
	return l
}

// output is what a model makes of the set: reconstructions or probabilities.
func output(m *Model, set *data.Set) []float64 {
	images := sampleOf(set, set.Len())
	return widen(append(m.Reconstruct(images), m.Classify(images)...))
}

// miss is the root mean square distance of the output from the truth.
func miss(m *Model, set *data.Set) float64 {
	truth := widen(sampleOf(set, set.Len()))
	if m.labels != nil {
		truth = make([]float64, set.Len()*len(set.Classes))
		for i := range set.Len() {
			truth[i*len(set.Classes)+set.Label(i)] = 1
		}
	}
	return floats.Distance(output(m, set), truth, 2) / math.Sqrt(float64(len(truth)))
}

func TestEveryKindLearnsAndKeepsItWhenResized(t *testing.T) {
	set := blobs(t, 240)
	for _, kind := range Kinds() {
		t.Run(string(kind), func(t *testing.T) {
			untrained := miss(trained(t, kind, set, usual, 0, 1).m, set)
			l := trained(t, kind, set, usual, 600, 1)
			learned := l.Snapshot(nil)
			after := miss(learned, set)
			if after > 0.5*untrained {
				t.Fatalf("training took the error only from %.3f to %.3f", untrained, after)
			}
			for _, c := range []struct {
				hidden data.Size
				lost   float64 // the share of what was learned that may go
			}{
				{data.Size{Rows: 9, Cols: 8}, 0.03},
				{data.Size{Rows: 40, Cols: 40}, 0.1},
				{data.Size{Rows: 5, Cols: 6}, 0.3},
				{data.Size{Rows: 8, Cols: 6}, 0.2},
			} {
				l.Restore(learned)
				if err := resizeHidden(l, c.hidden, 600); err != nil {
					t.Fatal(err)
				}
				if got := miss(l.m, set); got > after+c.lost*(untrained-after) {
					t.Errorf("at %v the error is %.3f; it was %.3f, and %.3f untrained", c.hidden, got, after, untrained)
				}
				if r := stepOnce(l, 600, firstImages(60), usual); r.Overflow {
					t.Errorf("at %v the next step overflowed", c.hidden)
				}
			}
		})
	}
}

func TestRaceThreadsDoNotAlterTheWeights(t *testing.T) {
	set, h := blobs(t, 240), usual
	h.Shift, h.Persistent, h.LearnVariances, h.Batch, h.Rate = 1, true, true, 120, 0.005
	for _, kind := range Kinds() {
		one, five := trained(t, kind, set, h, 20, 1), trained(t, kind, set, h, 20, 5)
		if !slices.Equal(one.m.theta, five.m.theta) || !slices.Equal(one.m.chains, five.m.chains) {
			t.Errorf("%s differs between one thread and five", kind)
		}
	}
}

func TestAStepAllocatesNothing(t *testing.T) {
	set, h, indices := blobs(t, 120), usual, firstImages(60)
	h.Shift, h.LearnVariances = 1, true
	for _, kind := range Kinds() {
		l := trained(t, kind, set, h, 2, 2)
		if n := testing.AllocsPerRun(10, func() { stepOnce(l, 2, indices, h) }); n != 0 {
			t.Errorf("a step of %s allocates %v times", kind, n)
		}
	}
}

// With no stabilisers, two steps follow C 21 to the letter.
func TestPlainStepsFollowThePaper(t *testing.T) {
	set := blobs(t, 6)
	h := Hyper{Rate: 0.1, Momentum: 0.5, Decay: 0.2, Batch: 6, Plain: true}
	l := trained(t, ClassMVRBM, set, h, 1, 1)
	before := l.Snapshot(nil)
	stepOnce(l, 1, firstImages(6), h)

	grad := make([]float64, len(before.theta))
	for i, x := range slices.Collect(slices.Chunk(widen(sampleOf(set, 6)), 99)) {
		floats.AddScaled(grad, 1.0/6, widen(exactGradient(before, x, set.Label(i))))
	}
	for _, p := range before.params {
		decay := map[string]float64{"U": 0.2, "V": 0.2, "P": 0.002}[p.name]
		want := widen(p.values)
		for i, theta := range want {
			want[i] += 0.5*float64(p.in(before.delta)[i]) + 0.1*(grad[p.from+i]-decay*theta)
		}
		checkClose(t, p.name, p.in(l.m.theta), want, 1e-5)
	}
}

func TestTooHighARateIsCapped(t *testing.T) {
	l, h := trained(t, MVGRBM, blobs(t, 60), usual, 5, 1), usual
	h.Rate = 10
	before := widen(l.m.params[0].values)
	report := stepOnce(l, 5, firstImages(60), h)
	moved := floats.Distance(widen(l.m.params[0].values), before, 2) / floats.Norm(before, 2)
	if report.Capped != 1 || math.Abs(moved-stepCap) > 1e-4 {
		t.Errorf("U moved by %v of its norm, with %v capped", moved, report.Capped)
	}
}

func TestTurningAndRescalingChangeNoReconstruction(t *testing.T) {
	set := blobs(t, 120)
	l := trained(t, MVGRBM, set, usual, 400, 1)
	want, turned := output(l.m, set), l.m.OnPrincipalAxes()
	checkClose(t, "turned", narrow(output(turned, set)), want, 1e-4)
	l.ScaleNoise(2.5)
	checkClose(t, "with more noise", narrow(output(l.m, set)), want, 1e-4)

	// On principal axes the rows of Y carry less and less.
	Y := toDense(variances(turned.Hidden(sampleOf(set, 120)), 42), 7)
	for k := 1; k < 4; k++ {
		if above, here := mat.Sum(Y.RowView(k-1)), mat.Sum(Y.RowView(k)); here > above {
			t.Errorf("row %d has variance %v, and the row above %v", k, here, above)
		}
	}
}

func TestArraysRoundTrip(t *testing.T) {
	set, h := blobs(t, 60), usual
	h.Persistent, h.Rate = true, 0.005
	for _, kind := range Kinds() {
		m := trained(t, kind, set, h, 3, 1).m
		again, err := FromArrays(m.shape, m.Arrays())
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(again.delta, m.delta) || !slices.Equal(again.chains, m.chains) || !slices.Equal(output(again, set), output(m, set)) {
			t.Errorf("%s came back changed", kind)
		}
		for name, spoil := range map[string]func(a []Array) []Array{
			"missing":   func(a []Array) []Array { return a[1:] },
			"NaN":       func(a []Array) []Array { a[0].Values[0] = float32(math.NaN()); return a },
			"misshapen": func(a []Array) []Array { slices.Reverse(a[0].Shape); return a },
		} {
			if _, err := FromArrays(m.shape, spoil(m.Arrays())); err == nil {
				t.Errorf("%s: a %s array was accepted", kind, name)
			}
		}
	}
}

func TestShiftRepeatsTheEdge(t *testing.T) {
	src, dst := []float32{1, 2, 3, 4, 5, 6}, make([]float32, 6)
	for _, c := range []struct {
		down, right int
		want        []float64
	}{{0, 1, []float64{1, 1, 2, 4, 4, 5}}, {1, -1, []float64{2, 3, 3, 2, 3, 3}}, {-9, -9, []float64{6, 6, 6, 6, 6, 6}}} {
		shift(dst, src, data.Size{Rows: 2, Cols: 3}, c.down, c.right)
		checkClose(t, "shifted", dst, c.want, 0)
	}
}

func stepOnce(l *Learner, step uint64, indices []int, h Hyper) Report {
	report, _ := l.Step(context.Background(), step, indices, h) // that context never ends
	return report
}

func resizeHidden(l *Learner, hidden data.Size, step uint64) error {
	shape := l.m.shape
	shape.Hidden = hidden
	return l.Resize(shape, step)
}
