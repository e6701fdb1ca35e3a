package plot

import (
	"image"
	"slices"
	"testing"

	"kronoscope/model"
	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
)

func TestALargePhotographIsDoubledOnlyAroundTheViewport(t *testing.T) {
	v := View{Photograph: &Photograph{Whole: image.NewGray(image.Rect(0, 0, 3000, 300))}}
	for _, x := range []int{0, 700, 3001, 5999} {
		r := v.Region(picture.Viewport{Centre: picture.Point{X: float64(x), Y: 10}})
		seen := image.Rect(x/2-200, 0, x/2+200, 300).Intersect(v.Whole.Bounds())
		if r.Size() != image.Pt(mostSide, 300) || !seen.In(r) || !r.In(v.Whole.Bounds()) {
			t.Errorf("at %d the region is %v", x, r)
		}
	}
}

func TestACurveTakesSpacedSnapshotsAndTheLast(t *testing.T) {
	// With 1,600 steps, points are 1 apart in the square root of the step.
	var snapshots []*train.Run
	for step := range int64(12) {
		snapshots = append(snapshots, &train.Run{Step: step, Data: train.Data{Train: 1600}, Settings: train.Settings{Model: model.MVGRBM, Epochs: 1, Batch: 1}})
	}
	c := &Curve{}
	follow := func(snapshots []*train.Run, stopped bool, want ...int64) {
		t.Helper()
		var got []int64
		for r := c.Due(snapshots, stopped); r != nil; r = c.Due(snapshots, stopped) {
			c.points, got = append(c.upTo(positionOf(r)), point{position: positionOf(r)}), append(got, r.Step)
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
	if len(c.points) != 4 {
		t.Errorf("%d points are left", len(c.points))
	}
}
