package kernel

import (
	"math"
	"slices"
	"testing"
)

// stretch returns the map that multiplies each row of axes by a diagonal matrix.
func stretch(axes Matrix, diagonal ...float32) func() bool {
	return func() bool {
		for i := range axes.Rows {
			Times(axes.Row(i), axes.Row(i), diagonal)
		}
		return true
	}
}

func TestPowerIterationFindsTheLeadingEigenvectors(t *testing.T) {
	for rows := 1; rows <= 2; rows++ {
		axes := Dense(rows, 4, []float32{1, 2, 3, 4, 4, -3, 2, 1})
		eigenvalue := PowerIteration(60, stretch(axes, 1, 5, 0.5, 3), axes)
		if math.Abs(float64(eigenvalue)-5) > 1e-5 {
			t.Errorf("%d rows: the eigenvalue is %v, not 5", rows, eigenvalue)
		}
		for i, column := range []int{1, 3}[:rows] {
			if along := math.Abs(float64(axes.Row(i)[column])); math.Abs(along-1) > 1e-5 {
				t.Errorf("%d rows: row %d is %v", rows, i, axes.Row(i))
			}
		}
	}
}

func TestPowerIterationOfNothingIsZero(t *testing.T) {
	axis := Dense(1, 2, []float32{1, 2})
	if eigenvalue := PowerIteration(3, stretch(axis, 0, 0), axis); eigenvalue != 0 || !slices.Equal(axis.Data, []float32{0, 0}) {
		t.Errorf("got %v along %v", eigenvalue, axis.Data)
	}
}

func TestPowerIterationStopsWhenTold(t *testing.T) {
	calls := 0
	PowerIteration(10, func() bool {
		calls++
		return calls < 3
	}, Dense(1, 2, []float32{1, 2}))
	if calls != 3 {
		t.Errorf("%d rounds, not 3", calls)
	}
}
