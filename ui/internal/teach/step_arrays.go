package teach

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"kronoscope/model"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

// nthImage is one of several images. Of layers of features, it is the first layer.
func nthImage(shape model.Shape, images []float32, i int) picture.Matrix {
	area := shape.Image.Rows * shape.Image.Cols
	size := max(shape.Channels, 1) * area
	image := picture.Matrix{Rows: shape.Image.Rows, Cols: shape.Image.Cols, Data: images[i*size:][:size]}
	if !shape.Colour {
		image.Data = image.Data[:area]
	}
	return image
}

// pictured names the parameters that the statistics are shown for.
var pictured = []struct{ name, heading string }{
	{"W", "Weights W"}, {"U", "Row weights U"}, {"V", "Column weights V"}, {"B", "Pixel biases B"}, {"C", "Hidden biases C"},
}

// arrays pictures numbers that are laid out like the parameters. Each shares its scale with its twin, if there are twins.
func (s *Step) arrays(arrays, twins []model.Array) picture.Picture {
	var parts []picture.Picture
	for _, part := range s.matrices(arrays, twins) {
		parts = append(parts, part)
	}
	if s.shape.Has("W") {
		return beside{parts[0], picture.Grid{Cols: 1, Pictures: parts[1:]}, 0.66}
	}
	return picture.Grid{Pictures: parts}
}

// bothPhases sets the weights' positive statistics beside their negative ones.
func (s *Step) bothPhases() picture.Picture {
	grid, weights := picture.Grid{Cols: 2}, []string{"U", "V"}
	if s.shape.Has("W") {
		weights = []string{"W"}
	}
	positive, negative := s.matrices(s.Positive, s.Negative), s.matrices(s.Negative, s.Positive)
	for i, name := range weights { // which come first among the matrices
		positive[i].Heading, negative[i].Heading = "Positive, on the data: "+name, "Negative, on the model: "+name
		grid.Pictures = append(grid.Pictures, positive[i], negative[i])
	}
	return grid
}

func (s *Step) matrices(arrays, twins []model.Array) (parts []picture.LabelledMatrix) {
	for _, p := range pictured {
		i := slices.IndexFunc(arrays, func(a model.Array) bool { return a.Name == p.name })
		if i < 0 {
			continue
		}
		part := picture.LabelledMatrix{Heading: p.heading, Values: asMatrix(arrays[i]), Extreme: picture.Extreme(arrays[i].Values)}
		part.Note = "up to " + words.Number(float64(part.Extreme), 2)
		if twins != nil {
			part.Extreme = max(part.Extreme, picture.Extreme(twins[i].Values))
		}
		if p.name == "W" {
			part.Values, part.Note = s.mosaic(arrays[i].Values), "a tile for each unit; "+part.Note
		}
		if s.shape.Channels > 1 && p.name != "C" {
			part.Note = "first layer; " + part.Note
		}
		parts = append(parts, part)
	}
	return parts
}

// asMatrix lays an array's terms one under another.
func asMatrix(a model.Array) picture.Matrix {
	cols := a.Shape[len(a.Shape)-1]
	return picture.Matrix{Rows: len(a.Values) / cols, Cols: cols, Data: a.Values}
}

// mosaic lays out the rows of a W as images, for the top left corner of the hidden layer.
func (s *Step) mosaic(W []float32) picture.Matrix {
	const mostAlong = 6
	I, J := s.shape.Image.Rows, s.shape.Image.Cols
	K, L := min(s.shape.Hidden.Rows, mostAlong), min(s.shape.Hidden.Cols, mostAlong)
	m := picture.Matrix{Rows: K*(I+1) - 1, Cols: L*(J+1) - 1}
	m.Data = make([]float32, m.Rows*m.Cols)
	for k := range K {
		for l := range L {
			filter := W[(k*s.shape.Hidden.Cols+l)*I*J:]
			for i := range I {
				copy(m.Row(k*(I+1) + i)[l*(J+1):], filter[i*J:][:J])
			}
		}
	}
	return m
}

// beside is two pictures, of which the left has a share of the width.
type beside struct {
	left, right picture.Picture
	share       float64
}

// Draw implements [picture.Picture].
func (b beside) Draw(c *picture.Canvas, box picture.Rect) {
	b.left.Draw(c, box.Inset(0, 0, box.W*(1-b.share), 0))
	b.right.Draw(c, box.Inset(box.W*b.share+c.Em(1), 0, 0, 0))
}

// Moved is the size of the step beside that of the first weights, U or W, or NaN.
func (s *Step) Moved() float64 {
	if s.Trace == nil {
		return math.NaN()
	}
	before, _ := s.Before.Array(s.Gradient[0].Name)
	after, _ := s.After.Array(s.Gradient[0].Name)
	return picture.Norm(picture.Difference(after.Values, before.Values)) / picture.Norm(before.Values)
}

func (s *Step) drawFilters() described {
	settings := s.run.Settings
	how := "The weights move along the gradient"
	if settings.Precondition && train.Precondition.Applies(settings) {
		how = "A preconditioner evens out the gradient's strong and faint directions, and the weights follow that"
	} else if settings.Adam {
		how = "Adam divides each weight's gradient by its own usual size, and the weights follow that"
	}
	text := fmt.Sprintf("%s at rate %g, with momentum %g. %s moves by %s%% of its size. "+
		"These filters change most; the change is magnified.", how, settings.Rate, settings.Momentum, s.Gradient[0].Name,
		words.Number(100*s.Moved(), 2))
	if s.run.Trouble != nil {
		text += " The run diverges at this step."
	}
	before, after := plot.FilterBank(s.Before, 0), plot.FilterBank(s.After, 0)
	g := picture.Gallery{Least: leastShown}
	sizes := make([]float64, s.units())
	order := make([]int, len(sizes))
	for unit := range order {
		k, l := unit/before.L, unit%before.L
		order[unit], sizes[unit] = unit, picture.Norm(picture.Difference(after.Filter(k, l).Data, before.Filter(k, l).Data))
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	var extreme float32
	for _, unit := range order[:min(len(order), mostShown)] {
		k, l := unit/before.L, unit%before.L
		was, now := before.Filter(k, l), after.Filter(k, l)
		change := was
		change.Data, extreme = picture.Difference(now.Data, was.Data), max(extreme, picture.Extreme(now.Data))
		g.Columns = append(g.Columns, picture.GalleryColumn{
			Images: []picture.Matrix{was, change, now}, Caption: fmt.Sprintf("%d, %d", k+1, l+1),
		})
	}
	g.Rows = []picture.GalleryRow{
		{Label: "before", Signed: true, Extreme: extreme},
		{Label: "change", Signed: true},
		{Label: "after", Signed: true, Extreme: extreme},
	}
	return described{text, g}
}
