package picture

import (
	"math"
	"testing"
)

func TestLabelsOfMarksKeepOffTheCurveAndEachOther(t *testing.T) {
	r := record(Chart{
		Series: []Series{{X: []float64{0, 6, 7, 20}, Y: []float64{0.8, 0.8, 0.2, 0.2}}},
		Marks:  []Mark{{"first knob", 1}, {"second knob", 1.5}, {"third knob", 19.9}},
	})
	top := math.Inf(1)
	for _, line := range r.lines {
		if len(line.points) == 4 {
			top = min(top, line.points[0].Y)
		}
	}
	first, second, third := r.place(t, "first knob"), r.place(t, "second knob"), r.place(t, "third knob")
	const halfHeight = 7
	if math.Abs(first.Y-top) < halfHeight || math.Abs(second.Y-top) < halfHeight || math.Abs(first.Y-second.Y) < 2*halfHeight ||
		third.Y > top+2*halfHeight {
		t.Errorf("the curve begins at %v, and the labels are at %v, %v and %v", top, first, second, third)
	}
}

func TestAMarkUnderASpikeKeepsItsLabel(t *testing.T) {
	record(Chart{
		Series: []Series{{X: []float64{0, 0.5, 0.5, 0.7, 20}, Y: []float64{0.2, 0.2, 0.8, 0.2, 0.2}}},
		Marks:  []Mark{{"a knob", 0.5}},
	}).place(t, "a knob")
}
