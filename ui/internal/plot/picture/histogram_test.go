package picture

import (
	"math"
	"testing"
)

func TestAHistogramPutsEachValueBetweenItsEdges(t *testing.T) {
	values := []float32{-0.18, 0, 0.07, 0.19, float32(math.NaN())}
	h := NewHistogram("", Sample{Values: values})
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
