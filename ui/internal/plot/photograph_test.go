package plot

import (
	"image"
	"testing"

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
