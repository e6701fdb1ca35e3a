package metric

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestComponentsAreTheAxesOfACross(t *testing.T) {
	// About (10, 20), two points lie ±10 along (0.6, 0.8), and two ±5 along (−0.8, 0.6).
	features := []float32{16, 28, 4, 12, 6, 23, 14, 17}
	for _, sign := range []float64{1, -1} {
		want := []Component{{[]float64{10 * sign, -10 * sign, 0, 0}, 0.8}, {[]float64{0, 0, 5 * sign, -5 * sign}, 0.2}}
		near := []Component{{[]float64{sign, 0, 0.5, 0}, 1}, {[]float64{0.5, 0, sign, 0}, 1}}
		got, err := PrincipalComponents(t.Context(), features, 4, 2, near)
		if err != nil {
			t.Fatal(err)
		}
		for k := range want {
			if !floats.EqualApprox(got[k].Scores, want[k].Scores, 0.01) || math.Abs(got[k].Share-want[k].Share) > 1e-5 {
				t.Errorf("component %d is %v, want %v", k, got[k], want[k])
			}
		}
	}
}

func TestComponentsOfNothing(t *testing.T) {
	for _, features := range [][]float32{{3, 1, 3, 1}, {3, 1, float32(math.NaN()), 2}} {
		got, err := PrincipalComponents(t.Context(), features, 2, 2, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range got {
			if c.Share != 0 || floats.Norm(c.Scores, 1) != 0 {
				t.Errorf("%v have the component %v", features, c)
			}
		}
	}
	for _, images := range []int{0, 2} {
		if _, err := PrincipalComponents(t.Context(), make([]float32, 3), images, 1, nil); err == nil {
			t.Errorf("3 features for %d images were accepted", images)
		}
	}
}
