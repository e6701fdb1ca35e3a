package plot

import (
	"slices"
	"testing"

	"kronoscope/model/runtest"
	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
)

func TestADraggedSliderLeavesOneMark(t *testing.T) {
	change := func(name, value string, epoch float64) train.Change {
		return train.Change{Choice: train.Choice{Name: name, Value: value}, Epoch: epoch}
	}
	r := &train.Run{Seen: 100, Data: train.Data{Train: 10}, Changes: []train.Change{
		change("lr", "0.1", 1), change("lr", "0.2", 1.1), change("hidden", "4x4", 1.1), change("lr", "0.3", 2), change("lr", "0.4", 5),
	}}
	want := []picture.Mark{
		{Label: "rate → 0.2", X: 1.1}, {Label: "hidden → 4×4", X: 1.1}, {Label: "rate → 0.3", X: 2}, {Label: "rate → 0.4", X: 5},
	}
	if got := Marks(r); !slices.Equal(got, want) {
		t.Errorf("marks are %v", got)
	}
}

func TestVarietyTakesTheClassesInTurn(t *testing.T) {
	sorted := runtest.Bars(t, true).All.Subset([]int{0, 3, 6, 1, 4, 2}) // classes 0 0 0 1 1 2
	if got := variety(sorted, 0, 4); !slices.Equal(got, []int{0, 3, 5, 1}) {
		t.Errorf("the first page is %v", got)
	}
	if got := variety(sorted, 10, 30); !slices.Equal(got, []int{4, 2, 0, 3, 5, 1}) {
		t.Errorf("a page past the end is %v", got)
	}
}
