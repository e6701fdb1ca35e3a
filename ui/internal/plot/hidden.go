package plot

import (
	"fmt"

	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// Hidden shows one test image beside its hidden matrix.
var Hidden = Kind{Name: "hidden", Draw: drawHidden, NeedsData: true, Aspect: 0.5}

// chosen is the index of the test image that the options ask for. It wraps around at both ends.
func (o Options) chosen(images int) int { return (o.Image%images + images) % images }

// onAxes gives the model on the axes that the options ask for, and words for a caption if that is a change.
func (o Options) onAxes(m *model.Model) (*model.Model, string) {
	if o.RawAxes || !m.Shape().Linear() {
		return m, ""
	}
	return m.OnPrincipalAxes(), ", on principal axes"
}

func drawHidden(s Input, o Options) picture.Titled {
	t := picture.Titled{Title: "Hidden matrix"}
	if s.Parts == nil {
		return withoutData(t.Title, s.Run)
	}
	m, axes := o.onAxes(s.Run.Model)
	shape, index := m.Shape(), o.chosen(s.Parts.HeldOut().Len())
	image := s.Parts.HeldOut().Subset([]int{index})
	x := nth(image, metric.Pixels(image), 0)
	t.Picture = picture.Encoded{Image: x, Map: picture.HeatMap{
		Values: picture.Matrix{Rows: shape.Hidden.Rows, Cols: shape.Hidden.Cols, Data: m.Hidden(x.Data)},
		Scale:  hiddenScale(shape.HiddenUnits()),
	}}
	class := ""
	if image.Classes != nil {
		class = " (class " + image.Classes[image.Label(0)] + ")"
	}
	t.Caption = fmt.Sprintf("%s image %s of %s%s, and its %d×%d hidden means%s",
		heldOutTitle(s.Run), words.Count(index+1), words.Count(s.Parts.HeldOut().Len()), class, shape.Hidden.Rows, shape.Hidden.Cols, axes)
	return t
}
