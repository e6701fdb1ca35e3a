package superres

import (
	"slices"
	"testing"

	"kronoscope/model"
	"kronoscope/model/train"
)

func TestACurveTakesSpacedSnapshotsAndTheLast(t *testing.T) {
	// With 1,600 steps, points are 1 apart in the square root of the step.
	var snapshots []*train.Run
	for step := range int64(12) {
		snapshots = append(snapshots, &train.Run{
			Step: step, Data: train.Data{Train: 1600}, Settings: train.Settings{Model: model.MVGRBM, Epochs: 1, Batch: 1},
		})
	}
	c := &Curve{}
	follow := func(snapshots []*train.Run, stopped bool, want ...int64) {
		t.Helper()
		var got []int64
		for r := c.Due(snapshots, stopped); r != nil; r = c.Due(snapshots, stopped) {
			c.Points, got = append(c.UpTo(r), CurvePoint{position: positionOf(r)}), append(got, r.Step)
		}
		if !slices.Equal(got, want) {
			t.Errorf("measured steps %v, want %v", got, want)
		}
	}
	follow(snapshots, false, 0, 1, 4, 9)
	follow(snapshots, true, 11)
	resized := *snapshots[11]
	resized.Changes = make([]train.Change, 1)
	follow(append(snapshots, &resized), true, 11)
	follow(snapshots[:7], true, 6) // as after a divergence
	if len(c.Points) != 4 {
		t.Errorf("%d points are left", len(c.Points))
	}
}
