package picture

import (
	"math"
	"testing"
)

func TestAHistogramPutsEachValueBetweenItsEdges(t *testing.T) {
	values := []float32{-0.18, 0, 0.07, 0.19, float32(math.NaN())}
	h := NewHistogram("", NamedValues{Values: values})
	for bin, got := range h.series[0].Y {
		want := 0.0
		for _, v := range values {
			if float64(v) >= h.edge(bin) && float64(v) < h.edge(bin+1) {
				want += 20
			}
		}
		if got != want {
			t.Errorf("%v%% lie from %v to %v, and the bin has %v%%", want, h.edge(bin), h.edge(bin+1), got)
		}
	}
}

// Free energies are often all negative.
func TestAHistogramsAxisSpansItsValuesOnEitherSideOfZero(t *testing.T) {
	above := record(NewRangeHistogram("", NamedValues{Values: []float32{400, 500, 600}}))
	below := record(NewRangeHistogram("", NamedValues{Values: []float32{-600, -500, -400}}))
	want := above.place(t, "600").X - above.place(t, "400").X
	if got := below.place(t, "−400").X - below.place(t, "−600").X; math.Abs(got-want) > 0.05*want {
		t.Errorf("negative values span %v, and positive ones %v", got, want)
	}
}
