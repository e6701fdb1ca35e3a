package explore

import (
	"slices"
	"strings"
	"testing"

	"kronoscope/model/train"
)

func TestAccuraciesWithinTheirNoiseAreRankedByError(t *testing.T) {
	// On 900 images, an accuracy of 0.9 has a standard error of 0.01.
	f := Folder{Sweep: &Sweep{Axes: []Axis{{Values: []string{"1"}}}}}
	for _, score := range [][2]float64{{0.88, 0.1}, {0.9, 0.5}, {0.895, 0.2}} {
		f.Cells = append(f.Cells, Cell{Run: &train.Run{Validation: &train.Result{Images: 900, Accuracy: &score[0], ReconError: &score[1]}}})
	}
	var got []float64
	for _, g := range f.Ranking() {
		got = append(got, *g.Accuracy)
	}
	if want := []float64{0.895, 0.9, 0.88}; !slices.Equal(got, want) {
		t.Errorf("ranked %v, want %v", got, want)
	}
	s := newSurvey(ByAccuracy, nil, f.Groups(), func(Cell) string { return "" })
	if text := s.Finding(); !strings.Contains(text, "89.50%, which ties with the highest") {
		t.Errorf("it found that %q", text)
	}
}

func TestACellThatDidFarWorseThanItsValidationRunRanksByItsOwnError(t *testing.T) {
	for _, accuracy := range []*float64{nil, new(0.9)} {
		f := Folder{Sweep: &Sweep{Axes: []Axis{{Values: []string{"1"}}}}}
		for _, e := range []struct{ validation, own float64 }{{0.05, 0.12}, {0.07, 0.06}, {0.06, 0.074}} {
			validation := &train.Result{Images: 900, Accuracy: accuracy, ReconError: &e.validation}
			f.Cells = append(f.Cells, Cell{Run: &train.Run{Validation: validation, Curve: []train.Point{{Train: e.own}}}})
		}
		var got []float64
		for _, g := range f.Ranking() {
			got = append(got, *g.ReconError)
		}
		if want := []float64{0.06, 0.07, 0.05}; !slices.Equal(got, want) {
			t.Errorf("ranked %v, want %v", got, want)
		}
	}
}
