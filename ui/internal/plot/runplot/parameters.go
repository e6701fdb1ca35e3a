package runplot

import (
	"fmt"
	"slices"
	"strings"

	"kronoscope/model"
	"kronoscope/ui/internal/plot/picture"
)

// These show the model's arrays, and need only the run.
var (
	Weights    = Kind{Name: "weights", Draw: drawWeights, Aspect: 0.45}
	Biases     = Kind{Name: "biases", Draw: drawBiases, Aspect: 0.5}
	Deviations = Kind{Name: "deviations", Draw: drawDeviations, Only: having("Sigma"), Aspect: 0.5}
	Labels     = Kind{Name: "label-weights", Draw: drawLabels, Only: having("P"), Aspect: 0.6}
	Histograms = Kind{Name: "histograms", Draw: drawHistograms, Aspect: 0.45}
)

// matrix gives an array with its first dimension as the rows. It is empty if the model has no such array.
func matrix(m *model.Model, name string) picture.Matrix {
	a, ok := m.Array(name)
	if !ok {
		return picture.Matrix{}
	}
	return picture.Matrix{Rows: a.Shape[0], Cols: len(a.Values) / a.Shape[0], Data: a.Values}
}

// firstLayer is words for the caption of a multimodal model, whose other layers are left out.
func firstLayer(m *model.Model) string {
	if layers := m.Shape().Layers; layers > 1 {
		return fmt.Sprintf("; the first of %d visible layers", layers)
	}
	return ""
}

func sideBySide(pictures ...picture.Picture) picture.Grid {
	return picture.Grid{Cols: len(pictures), Pictures: pictures, Reflows: true}
}

// named gives a heat map of an array under its letter and its shape.
func named(letter string, heat picture.HeatMap) picture.Titled {
	return picture.Titled{Title: fmt.Sprintf("%s, %d×%d", letter, heat.Values.Rows, heat.Values.Cols), Picture: heat}
}

func drawWeights(s Input, o Options) picture.Titled {
	m, axes := o.onAxes(s.Run.Model)
	if m.Shape().Has("W") {
		W := matrix(m, "W")
		return picture.Titled{
			Title: "Weights", Caption: fmt.Sprintf("W, %d×%d: each row is one unit's filter, laid out flat", W.Rows, W.Cols),
			Picture: picture.HeatMap{Values: W, Stretch: true, RowTitle: "hidden unit", ColTitle: "pixel"},
		}
	}
	return picture.Titled{
		Title: "Weights", Caption: "U mixes an image's rows and V its columns" + axes + firstLayer(m),
		Picture: sideBySide(
			named("U", picture.HeatMap{Values: matrix(m, "U"), Stretch: true}),
			named("V", picture.HeatMap{Values: matrix(m, "V"), Stretch: true})),
	}
}

func drawBiases(s Input, _ Options) picture.Titled {
	m := s.Run.Model
	var pictures []picture.Picture
	var clauses []string
	for _, bias := range []struct {
		name, each string
		picture    picture.Titled
	}{
		{"B", "pixel", named("B", picture.HeatMap{Values: matrix(m, "B")})},
		{"C", "hidden unit", named("C", picture.HeatMap{Values: matrix(m, "C")})},
		{"d", "class", picture.Titled{Title: "d", Picture: picture.HeatMap{Values: matrix(m, "d"), RowNames: s.Run.Data.Classes, Stretch: true}}},
	} {
		if !m.Shape().Has(bias.name) {
			continue
		}
		clause := bias.name + " one for each " + bias.each
		if pictures == nil {
			clause = bias.name + " has a bias for each " + bias.each
		}
		pictures, clauses = append(pictures, bias.picture), append(clauses, clause)
	}
	return picture.Titled{Title: "Biases", Picture: sideBySide(pictures...), Caption: strings.Join(clauses, ", and ") + firstLayer(m)}
}

func drawDeviations(s Input, _ Options) picture.Titled {
	m := s.Run.Model
	t := picture.Titled{Title: "Standard deviations", Caption: "The noise of each pixel"}
	if !m.Shape().Has("Sigma") {
		return unsuited(t.Title, s, "no Gaussian units")
	}
	positive := func(letter, name string) picture.Picture {
		values := matrix(m, name)
		lo, hi := slices.Min(values.Data), slices.Max(values.Data)
		if lo == hi {
			lo, hi = 0, 2*hi
		}
		return named(letter, picture.HeatMap{Values: values, Scale: picture.Scale{Lo: lo, Hi: hi, Palette: picture.Viridis}})
	}
	t.Picture = positive("Σ", "Sigma")
	if m.Shape().Has("Gamma") {
		t.Picture, t.Caption = sideBySide(t.Picture, positive("Γ", "Gamma")), t.Caption+" and hidden unit"
	}
	t.Caption += ", with variances " + s.Run.Settings.Variances + firstLayer(m)
	return t
}

func drawLabels(s Input, _ Options) picture.Titled {
	t, shape := picture.Titled{Title: "Label weights P"}, s.Run.Model.Shape()
	if !shape.Has("P") {
		return unsuited(t.Title, s, "no label units")
	}
	P, tiles := matrix(s.Run.Model, "P"), picture.NamedTiles{Names: s.Run.Data.Classes}
	for class := range P.Rows {
		tiles.Tiles = append(tiles.Tiles, picture.Matrix{Rows: shape.Hidden.Rows, Cols: shape.Hidden.Cols, Data: P.Row(class)})
	}
	t.Picture, t.Caption = tiles, fmt.Sprintf("How each of the %d×%d hidden units speaks for each class", shape.Hidden.Rows, shape.Hidden.Cols)
	return t
}

func drawHistograms(s Input, _ Options) picture.Titled {
	m := s.Run.Model
	var weights, steps []picture.Sample
	count := 0
	for _, name := range []string{"U", "V", "W"} {
		if !m.Shape().Has(name) {
			continue
		}
		values := matrix(m, name).Data
		count += len(values)
		weights = append(weights, picture.Sample{Name: name, Values: values})
		steps = append(steps, picture.Sample{Name: "Δ" + name, Values: matrix(m, "delta_"+name).Data})
	}
	var updates picture.Picture = picture.NewHistogram("update", steps...)
	if picture.Extreme(steps[0].Values) == 0 {
		updates = picture.Message("These weights have yet to take a step.")
	}
	return picture.Titled{
		Title: "Weights and updates", Picture: sideBySide(picture.NewHistogram("weight", weights...), updates),
		Caption: fmt.Sprintf("All %s weights, and their changes in step %s%s", Count(count), Count(int(s.Run.Step)), firstLayer(m)),
	}
}

// unsuited stands in for a picture of something that the model lacks.
func unsuited(title string, s Input, lack string) picture.Titled {
	return picture.Titled{Title: title, Picture: picture.Message(s.Run.Settings.Model.Title() + " has " + lack + ".")}
}
