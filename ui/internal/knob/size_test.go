package knob

import (
	"testing"

	"kronoscope/data"
)

func TestLinkedSidesKeepTheirProportion(t *testing.T) {
	from := data.Size{Rows: 10, Cols: 5}
	if got := Resized(from, 20, true, true); got != (data.Size{Rows: 20, Cols: 10}) {
		t.Errorf("linked: %v", got)
	}
	if got := Resized(from, 20, false, false); got != (data.Size{Rows: 10, Cols: 20}) {
		t.Errorf("apart: %v", got)
	}
}
