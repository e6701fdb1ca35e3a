package plot

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/runtest"
	"kronoscope/ui/internal/picture"
)

func TestUnitStatsFindUnitsThatWereSwitchedOffOrOn(t *testing.T) {
	d := runtest.Bars(t, true)
	m := runtest.Trained(t, d, "model=mvrbm", "hidden=3x4").Model
	arrays := m.Arrays()
	C := arrays[slices.IndexFunc(arrays, func(a model.Array) bool { return a.Name == "C" })].Values
	C[2], C[7], C[11] = -30, 30, -30
	m, err := model.FromArrays(m.Shape(), arrays)
	if err != nil {
		t.Fatal(err)
	}
	if c := metric.NewUnitStats(m, d.All); !slices.Equal(c.Dead, []int{2, 11}) || !slices.Equal(c.Saturated, []int{7}) {
		t.Errorf("dead %v, saturated %v", c.Dead, c.Saturated)
	}
}

func TestTheProjectionAgreesWithAnSVDAndKeepsItsOrientation(t *testing.T) {
	d := runtest.Bars(t, true)
	m := runtest.Trained(t, d, "hidden=4x3").Model
	p, err := Project(t.Context(), m, d.All, nil)
	if err != nil {
		t.Fatal(err)
	}
	features := mat.NewDense(d.All.Len(), 12, nil)
	for i, v := range m.Hidden(Images(d.All)) {
		features.Set(i/12, i%12, float64(v))
	}
	var pc stat.PC
	var axes, scores mat.Dense
	pc.PrincipalComponents(features, nil)
	pc.VectorsTo(&axes)
	scores.Mul(features, &axes)
	variances := pc.VarsTo(nil)
	for k := range 2 {
		r, share := stat.Correlation(p.components[k].Scores, mat.Col(nil, k, &scores), nil), variances[k]/floats.Sum(variances)
		if math.Abs(r) < 0.99 || math.Abs(p.components[k].Share-share) > 1e-3 {
			t.Errorf("component %d correlates by %v, with a share of %v for %v", k, r, p.components[k].Share, share)
		}
	}

	floats.Scale(-1, p.components[1].Scores)
	next, _ := Project(t.Context(), m, d.All, p)
	for k := range 2 {
		if r := stat.Correlation(next.components[k].Scores, p.components[k].Scores, nil); r < 0.99 {
			t.Errorf("component %d correlates with the last by %v", k, r)
		}
	}
}

func TestInspectPicturesSurviveTheSmallestModelAndAPointer(t *testing.T) {
	d := runtest.Bars(t, true)
	for _, machine := range model.Kinds() {
		r := runtest.Untrained(t, d, "model="+string(machine), "hidden=1x1")
		s := Input{Run: r, Parts: new(r.Settings.Split(d))}
		for _, kind := range []Kind{Hidden, Units, Projection, Weights, Biases, Deviations, Labels, Histograms, UpdateRatio, LoopGain} {
			if kind.Measure != nil {
				if err := kind.Measure(t.Context(), &s, 1); err != nil {
					t.Fatal(err)
				}
			}
			drawn := kind.Draw(s, Options{Image: -1, Ringed: true})
			if _, words := drawn.Picture.(picture.Message); words == kind.Suits(r.Shape()) {
				t.Errorf("%s of %s is %T", kind.Name, machine, drawn.Picture)
			}
			for _, width := range []int{60, 400} {
				(&picture.Screen{Pointer: &picture.Point{X: 120, Y: 100}}).Draw(drawn, width, 220, 1)
			}
		}
	}
}

// BenchmarkPanel times one picture of each kind at the size of a panel, for a model of MNIST.
func BenchmarkPanel(b *testing.B) {
	d, err := data.Open(b.Context(), data.Source{}, nil)
	if err != nil {
		b.Fatal(err)
	}
	for _, machine := range []model.Kind{model.MVGRBM, model.ClassMVRBM, model.RBM} {
		r := runtest.Untrained(b, d, "model="+string(machine))
		s := Input{Run: r, Parts: new(r.Settings.Split(d))}
		s.UnitStats = metric.NewUnitStats(r.Model, s.Parts.Train)
		s.Plane, _ = Project(b.Context(), r.Model, s.Parts.Test, nil)
		for _, kind := range Kinds {
			var screen picture.Screen
			b.Run(string(machine)+"/"+kind.Name, func(b *testing.B) {
				for b.Loop() {
					screen.Draw(kind.Draw(s, Options{}), 560, 340, 1)
				}
			})
		}
	}
}
