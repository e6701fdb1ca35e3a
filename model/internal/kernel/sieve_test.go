package kernel

import (
	"slices"
	"testing"
)

func TestSieveKeepsTheRowsThatPassEveryStage(t *testing.T) {
	var sieve Sieve
	var passed, dropped int
	trials(t, 200, func(t *trial, seed int) {
		width, depth, count := SieveWidth(), (1+seed%4)*SieveDepth, min(seed%23+seed%50/49*SieveRows, SieveRows)
		small := func() float32 { return float32(t.IntN(7) - 3) } // so that sums are exact
		rows, strip := t.matrix(count, depth, small), t.floats(depth*width, small)
		start := t.floats(width, func() float32 { return float32(15 + t.IntN(40)) })
		if seed%10 == 1 {
			start[t.IntN(width)] = infinity * float32(seed%20/5-1)
		}
		var wantKept []int
		var wantSums []float32
		for row := range count {
			sums, passes := slices.Clone(start), true
			for k, term := range rows.Row(row) {
				for j := range sums {
					sums[j] += term * strip[k*width+j]
				}
				passes = passes && ((k+1)%SieveDepth != 0 || slices.Min(sums) < 0)
			}
			if passes {
				wantKept, wantSums = append(wantKept, row), append(wantSums, sums...)
			}
		}
		kept, sums := sieve.Sift(rows, strip, start)
		if !slices.Equal(kept, wantKept) || !slices.Equal(sums, wantSums) {
			t.Fatalf("kept rows %v with %v, want %v with %v", kept, sums, wantKept, wantSums)
		}
		passed, dropped = passed+len(kept), dropped+count-len(kept)
	})
	if passed < 200 || dropped < 200 {
		t.Errorf("only %d rows were kept and %d dropped", passed, dropped)
	}
}
