package plot

import (
	"slices"
	"testing"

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
		s.Plane, _ = metric.Project(b.Context(), r.Model, s.Parts.Test, nil)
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
