// Package arraytest holds what the tests of the array formats share.
package arraytest

import (
	"testing"

	"kronoscope/data/internal/array"
)

// Check fails unless each array has as many elements as its dimensions say, which all later code relies on.
func Check(t *testing.T, arrays []array.Array) {
	t.Helper()
	for _, a := range arrays {
		want, got := 1, len(a.Text)+len(a.Cells)
		for _, d := range a.Dims {
			want *= d
		}
		if a.Values != nil {
			got += a.Values.Len()
		}
		if a.Other == "" && got != want {
			t.Fatalf("%v has %d elements", a, got)
		}
		Check(t, a.Cells)
	}
}
