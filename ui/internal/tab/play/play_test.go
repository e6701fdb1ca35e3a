package play

import (
	"math"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"kronoscope/model/runtest"
	"kronoscope/model/toy"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/playground"
	"kronoscope/ui/internal/tab"
	"kronoscope/ui/internal/tab/tabtest"
)

type shown struct {
	*tabtest.Host
	*tab.Tab
	machines *playground.Machines
}

func show(t *testing.T, title string) shown {
	d := runtest.Bars(t, true)
	s := shown{Host: tabtest.New(t, runtest.Trained(t, d), d, ""), machines: &playground.Machines{Hurry: true}}
	kinds := Pages(s.machines)
	s.Tab = kinds[slices.IndexFunc(kinds, func(k tab.Kind) bool { return k.Title == title })].New(s.Host)
	s.Show(s.Tab)
	return s
}

func (s shown) figure(name string) float64 {
	return playground.Figures[slices.IndexFunc(playground.Figures, func(f playground.Figure) bool { return f.Name == name })].Of(s.machines)
}

// find gives a point of the first panel whose spot is as wanted.
func (s shown) find(t *testing.T, wanted func(picture.Spot) bool) picture.Point {
	panel := s.Panels.All()[0]
	for y := 0.0; y < float64(panel.Size().Height); y += 12 {
		for x := 0.0; x < float64(panel.Size().Width); x += 12 {
			if spot, ok := panel.SpotAt(picture.Point{X: x, Y: y}); ok && wanted(spot) {
				return picture.Point{X: x, Y: y}
			}
		}
	}
	t.Fatal("there is no such spot")
	return picture.Point{}
}

func (s shown) drag(from picture.Point, dx, dy float64) {
	s.Panels.All()[0].Card.(*control.Gestures).OnGrabbed(from)(picture.Point{X: from.X + dx, Y: from.Y + dy})
}

func TestEveryControlAndKeyWorksOnEveryPage(t *testing.T) {
	for _, kind := range Pages(nil) {
		t.Run(kind.Title, func(t *testing.T) {
			s := show(t, kind.Title)
			for _, o := range test.LaidOutObjects(s.Content) {
				switch o := o.(type) {
				case *control.Chip:
					test.Tap(o)
				case *control.Slider:
					o.SetValue(o.Min)
					s.Advance(control.TextEvery)
					o.SetValue(o.Max)
				default:
					continue
				}
				s.Advance(control.TextEvery)
			}
			for _, key := range s.Keys {
				for nth := range key.Keys {
					key.Do(nth)
					s.Advance(control.TextEvery)
				}
			}
			if s.Session().Frame().Playing || s.Session().Run().Changes != nil {
				t.Error("the session's run was touched")
			}
		})
	}
}

func TestDraggingAWeightUpRaisesIt(t *testing.T) {
	s, term := show(t, "By hand"), toy.Term{From: 0, To: toy.Visible}
	s.drag(s.find(t, func(spot picture.Spot) bool {
		found, ok := playground.TermAt(spot)
		return ok && found == term
	}), 0, -70)
	raised := s.machines.Hand().Weights().Value(term) - 2
	if energy := s.figure("hand-energy"); raised < 1 || math.Abs(energy+3+raised) > 1e-6 {
		t.Errorf("the weight rose by %v, and the energy is %v", raised, energy)
	}
}

func TestAStrokeOnThePadIsUndoneByARecall(t *testing.T) {
	s := show(t, "Memory")
	s.Panels.ToggleNth(0) // so that the capacities are not measured
	s.machines.Memory().Pick(0)
	s.Advance(0)
	s.drag(s.find(t, func(spot picture.Spot) bool { return spot == picture.Spot{} }), 120, 0)
	s.Until("stored", func() bool { return s.figure("memory-wrong") > 2 })
	s.Keys[slices.IndexFunc(s.Keys, func(k tab.Hotkey) bool { return k.Keys[0] == fyne.KeySpace })].Do(0)
	s.Until("recalled", func() bool { return s.figure("memory-wrong") == 0 })
}

func TestDrawingOnAnEmptyPlaneStartsItLearning(t *testing.T) {
	s := show(t, "Plane")
	s.machines.Plane().Clear()
	s.drag(s.find(t, func(spot picture.Spot) bool { return spot.Row > 300 && spot.Col > 300 }), 80, 60)
	s.Until("learned", func() bool { return s.figure("plane-astray") < 0.05 && s.machines.Plane().Shape() == "" })
}
