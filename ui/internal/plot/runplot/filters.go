package runplot

import (
	"fmt"

	"kronoscope/model"
	"kronoscope/ui/internal/plot/picture"
)

// Filters shows what each hidden unit looks for.
var Filters = Kind{Name: "filters", Draw: drawFilters, Animated: true, Aspect: 0.95}

func drawFilters(s Input, o Options) picture.Titled {
	m, axes := o.onAxes(s.Run.Model)
	shape := m.Shape()
	t := picture.Titled{Title: "Filter bank U⊗V", Caption: fmt.Sprintf("%d×%d filters of %d×%d pixels from %s weights%s",
		shape.Hidden.Rows, shape.Hidden.Cols, shape.Image.Rows, shape.Image.Cols, Count(shape.Weights()), axes)}
	if shape.Has("W") {
		t.Title = "Filter bank W"
	} else if shape.Terms > 1 {
		t.Title = fmt.Sprintf("Filter bank, a sum of %d terms U⊗V", shape.Terms)
	}
	K, L := min(shape.Hidden.Rows, shape.Image.Rows), min(shape.Hidden.Cols, shape.Image.Cols)
	if axes != "" && shape.Layers <= 1 && shape.Terms <= 1 && K*L < shape.Hidden.Rows*shape.Hidden.Cols {
		t.Caption += fmt.Sprintf(". The first %d×%d span every image, so the rest are empty", K, L)
	}
	t.Picture = FilterBank(m, 0)
	if shape.Layers > 1 {
		var layers picture.Grid
		for layer := range shape.Layers {
			layers.Pictures = append(layers.Pictures, picture.Titled{Title: fmt.Sprint("Layer ", layer+1), Picture: FilterBank(m, layer)})
		}
		t.Picture = layers
	}
	return t
}

// FilterBank gives the filters of a visible layer, counting from 0.
func FilterBank(m *model.Model, layer int) picture.FilterBank {
	suffix := ""
	if layer > 0 {
		suffix = fmt.Sprint("_", layer+1)
	}
	values := func(name string) []float32 {
		a, _ := m.Array(name + suffix)
		return a.Values
	}
	shape := m.Shape()
	return picture.FilterBank{
		K: shape.Hidden.Rows, L: shape.Hidden.Cols, I: shape.Image.Rows, J: shape.Image.Cols,
		U: values("U"), V: values("V"), W: values("W"), Terms: shape.Terms,
	}
}
