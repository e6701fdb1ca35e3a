package plot

import (
	"fmt"
	"slices"
	"strings"

	"kronoscope/model"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// These show the model's arrays, and need only the run.
var (
	Weights    = Kind{Name: "weights", Draw: drawWeights, Aspect: 0.45}
	Biases     = Kind{Name: "biases", Draw: drawBiases, Aspect: 0.5}
	Deviations = Kind{Name: "deviations", Draw: drawDeviations, Only: having("Sigma"), Idle: evenDeviations, Aspect: 0.5}
	Labels     = Kind{Name: "label-weights", Draw: drawLabels, Only: having("P"), Aspect: 0.6}
	Histograms = Kind{Name: "histograms", Draw: drawHistograms, Aspect: 0.45}
)

// evenDeviations reports whether the deviations have only ever had one value.
func evenDeviations(r *train.Run) bool {
	sigma := matrix(r.Model, "Sigma").Data
	return len(sigma) == 0 || r.Settings.Variances != "learned" && slices.Min(sigma) == slices.Max(sigma)
}

// matrix gives an array with its first dimension as the rows. It is empty if the model has no such array.
func matrix(m *model.Model, name string) picture.Matrix {
	a, ok := m.Array(name)
	if !ok {
		return picture.Matrix{}
	}
	return picture.Matrix{Rows: a.Shape[0], Cols: len(a.Values) / a.Shape[0], Data: a.Values}
}

func sideBySide(pictures ...picture.Picture) picture.Grid {
	return picture.Grid{Cols: len(pictures), Pictures: pictures, Reflows: true}
}

func drawWeights(s Input, o Options) picture.Titled {
	m, axes := o.onAxes(s.Run.Model)
	if m.Shape().Has("W") {
		W := blocksOf(m, "W")
		return picture.Titled{
			Title:   "Weights",
			Caption: fmt.Sprintf("W, %d×%d: each row is one unit's filter, laid out flat%s. The largest may be off the scale", W.rows, W.cols, layersShown(m)),
			Picture: W.heatMap(picture.HeatMap{Stretch: true, Thinned: true, Bulk: true, RowTitle: "hidden unit", ColTitle: "pixel"}),
		}
	}
	if terms := m.Shape().Terms; terms > 1 {
		axes += fmt.Sprintf("; the %d terms one below another", terms)
	}
	return picture.Titled{
		Title: "Weights", Caption: "U mixes an image's rows and V its columns" + axes + layersShown(m),
		Picture: sideBySide(
			blocksOf(m, "U").named("U", picture.HeatMap{Stretch: true}),
			blocksOf(m, "V").named("V", picture.HeatMap{Stretch: true})),
	}
}

func drawBiases(s Input, _ Options) picture.Titled {
	m := s.Run.Model
	var pictures []picture.Picture
	var clauses []string
	for _, bias := range []struct {
		name, each string
		picture    func() picture.Titled
	}{
		{"B", "pixel", func() picture.Titled { return blocksOf(m, "B").named("B", picture.HeatMap{}) }},
		{"C", "hidden unit", func() picture.Titled { return blocksOf(m, "C").named("C", picture.HeatMap{StretchInPrint: true}) }},
		{"d", "class", func() picture.Titled {
			return picture.Titled{Title: "d", Picture: picture.HeatMap{Values: matrix(m, "d"), RowNames: s.Run.Data.Classes, Stretch: true}}
		}},
	} {
		if !m.Shape().Has(bias.name) {
			continue
		}
		clause := bias.name + " one for each " + bias.each
		if pictures == nil {
			clause = bias.name + " has a bias for each " + bias.each
		}
		pictures, clauses = append(pictures, bias.picture()), append(clauses, clause)
	}
	t := picture.Titled{Title: "Biases", Picture: sideBySide(pictures...), Caption: strings.Join(clauses, ", and ")}
	if m.Shape().Has("B") {
		t.Caption += layersShown(m)
	}
	return t
}

func drawDeviations(s Input, _ Options) picture.Titled {
	m := s.Run.Model
	t := picture.Titled{Title: "Standard deviations", Caption: "The noise of each pixel"}
	if !m.Shape().Has("Sigma") {
		return unsuited(t.Title, s, "no Gaussian units")
	}
	positive := func(letter, name string) picture.Picture {
		values := ImageValues(m, name)
		lo, hi := slices.Min(values), slices.Max(values)
		if lo == hi {
			lo, hi = 0, 2*hi
		}
		return blocksOf(m, name).named(letter, picture.HeatMap{Scale: picture.Scale{Lo: lo, Hi: hi, Palette: picture.Viridis}})
	}
	t.Picture = positive("Σ", "Sigma")
	if m.Shape().Has("Gamma") {
		t.Picture, t.Caption = sideBySide(t.Picture, positive("Γ", "Gamma")), t.Caption+" and hidden unit"
	}
	t.Caption += ", with variances " + s.Run.Settings.Variances + layersShown(m)
	t.Caption += fmt.Sprintf(". The least σ is %.3f", slices.Min(ImageValues(m, "Sigma")))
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
	t.Picture, t.Caption = tiles, fmt.Sprintf("How each of the %d×%d hidden units speaks for each class",
		shape.Hidden.Rows, shape.Hidden.Cols)
	return t
}

func drawHistograms(s Input, _ Options) picture.Titled {
	m := s.Run.Model
	var weights, steps []picture.NamedValues
	var names []string
	count := 0
	for _, name := range []string{"U", "V", "W"} {
		if !m.Shape().Has(name) {
			continue
		}
		values := ImageValues(m, name)
		count, names = count+len(values), append(names, name)
		weights = append(weights, picture.NamedValues{Name: name, Values: values})
		steps = append(steps, picture.NamedValues{Name: "Δ" + name, Values: ImageValues(m, "delta_"+name)})
	}
	var updates picture.Picture = picture.NewHistogram("update", steps...)
	if picture.Extreme(steps[0].Values) == 0 {
		updates = picture.Message("These weights have yet to take a step.")
	}
	some := ""
	if m.Shape().Layers() > 1 {
		some = ", in the top layer"
	} else if !m.Shape().Colour {
		some = layersShown(m)
	}
	if s.Run.Rate() < s.Run.Settings.Rate/100 {
		some += ", at a rate near 0"
	}
	return picture.Titled{
		Title: "Weights and updates", Picture: picture.Grid{Pictures: []picture.Picture{picture.NewHistogram("weight", weights...), updates}},
		Caption: fmt.Sprintf("The %s stored weights of %s, and their changes in step %s%s",
			words.Count(count), strings.Join(names, " and "), words.Count(int(s.Run.Step)), some),
	}
}

// unsuited stands in for a picture of something that the model lacks.
func unsuited(title string, s Input, lack string) picture.Titled {
	return picture.Titled{Title: title, Picture: picture.Message(s.Run.Settings.Model.Title() + " has " + lack + ".")}
}
