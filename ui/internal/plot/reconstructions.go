package plot

import (
	"fmt"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// Reconstructions shows what the model makes of some test images: their
// reconstructions or, if it makes none, its predictions and their evidence.
var Reconstructions = Kind{Name: "reconstructions", Draw: drawReconstructions, NeedsData: true, Animated: true, Aspect: 0.68}

const (
	leastCases = 14
	mostCases  = 30
)

func drawReconstructions(s Input, o Options) picture.Titled {
	title, draw := "Reconstructions", reconstructions
	caption := heldOutTitle(s.Run) + " images X, their reconstructions X′, and X − X′ on a scale of ±0.5"
	if !s.Run.Shape().Reconstructs() {
		title, draw = "Predictions", predictions
		caption = heldOutTitle(s.Run) + " images, and the evidence ∂ log p/∂X for the class predicted"
	}
	if s.Parts == nil {
		return withoutData(title, s.Run)
	}
	cases, least := o.cases(s.Parts.HeldOut())
	gallery := draw(s.Run.Model, cases)
	gallery.Least, gallery.Fills = least, true
	if shape := s.Run.Shape(); shape.Predicts() && shape.Reconstructs() {
		caption += ", above the class predicted"
		gallery.Least = least / 2 // to leave room for the names
		for i, one := range predictions(s.Run.Model, cases).Columns {
			column := &gallery.Columns[i]
			column.Caption, column.Wrong, column.Tip = one.Caption, one.Wrong, append(column.Tip, one.Tip[0])
		}
	}
	return picture.Titled{Title: title, Caption: caption, Picture: gallery}
}

// variety picks up to n images, taking the classes in turn, after skipping some.
func variety(set *data.Set, skip, n int) []int {
	skip %= set.Len()
	byClass := make([][]int, len(set.Classes)+1)
	for i := range set.Len() {
		if class := &byClass[set.Label(i)+1]; len(*class) < skip+n {
			*class = append(*class, i)
		}
	}
	var order []int
	for round := 0; len(order) < min(skip+n, set.Len()); round++ {
		for _, class := range byClass {
			if round < len(class) {
				order = append(order, class[round])
			}
		}
	}
	return slices.Concat(order[skip:], order[:skip])[:min(n, len(order))]
}

// nth is image i of some that have the set's shape.
func nth(set *data.Set, pixels []float32, i int) picture.Matrix {
	size := set.Rows * set.Cols
	return picture.Matrix{Rows: set.ImageSize().Rows, Cols: set.Cols, Data: pixels[i*size : (i+1)*size]}
}

func reconstructions(m *model.Model, set *data.Set) picture.Gallery {
	g := picture.Gallery{Rows: []picture.GalleryRow{{Label: "input"}, {Label: "model"}, {Label: "error", Signed: true, Extreme: 0.5}}}
	inputs := metric.Pixels(set)
	outputs := m.Reconstruct(inputs)
	differences := picture.Difference(inputs, outputs)
	for i := range set.Len() {
		x, difference := nth(set, inputs, i), nth(set, differences, i)
		tip := []string{"error " + words.Number(metric.ImageError(set.ForError, x.Data, nth(set, outputs, i).Data), 3)}
		if set.Classes != nil {
			tip = append(tip, "class "+set.Classes[set.Label(i)])
		}
		g.Columns = append(g.Columns, picture.GalleryColumn{Images: []picture.Matrix{x, nth(set, outputs, i), difference}, Tip: tip})
	}
	return g
}

func predictions(m *model.Model, set *data.Set) picture.Gallery {
	g := picture.Gallery{Rows: []picture.GalleryRow{{Label: "input"}, {Label: "evidence", Signed: true}}}
	inputs := metric.Pixels(set)
	probabilities := picture.Matrix{Rows: set.Len(), Cols: len(set.Classes), Data: m.Classify(inputs)}
	shortNames := !slices.ContainsFunc(set.Classes, func(name string) bool { return len(name) > 3 }) // leave room for a figure
	for i := range set.Len() {
		x, p, truth := nth(set, inputs, i), probabilities.Row(i), set.Label(i)
		guess := max(0, slices.Index(p, slices.Max(p)))
		one := picture.GalleryColumn{
			Images:  []picture.Matrix{x, nth(set, Evidence(m, x.Data, guess), 0)},
			Caption: set.Classes[guess], Wrong: guess != truth,
			Tip: []string{fmt.Sprintf("predicted %s, p = %.3f", set.Classes[guess], p[guess])},
		}
		if one.Wrong {
			one.Caption = "✗ " + one.Caption
			one.Tip = append(one.Tip, fmt.Sprintf("really %s, p = %.3f", set.Classes[truth], p[truth]))
		} else if shortNames {
			one.Caption += fmt.Sprintf(" · %.0f%%", 100*p[guess])
		}
		g.Columns = append(g.Columns, one)
	}
	return g
}
