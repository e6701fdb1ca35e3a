package plot

import (
	"fmt"
	"slices"

	"kronoscope/model"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

var colourChannels = []string{"Y", "Cb", "Cr"}

// LayerArray gives a visible layer's array, counting from 0. It is empty if the model has none.
func LayerArray(m *model.Model, name string, layer int) model.Array {
	if layer > 0 {
		name = fmt.Sprint(name, "_", layer+1)
	}
	a, _ := m.Array(name)
	return a
}

// imageArrays gives an array for each layer of the image: three in colour, and otherwise the
// first alone. An array that belongs to no visible layer comes once.
func imageArrays(m *model.Model, name string) []model.Array {
	arrays := []model.Array{LayerArray(m, name, 0)}
	for layer := 1; m.Shape().Colour && layer < len(colourChannels); layer++ {
		if a := LayerArray(m, name, layer); a.Values != nil {
			arrays = append(arrays, a)
		}
	}
	return arrays
}

// ImageValues gives an array's values for each layer of the image, end to end.
func ImageValues(m *model.Model, name string) []float32 {
	var values []float32
	for _, a := range imageArrays(m, name) {
		values = append(values, a.Values...)
	}
	return values
}

// Evidence is [model.Model.Evidence] as it is drawn. Cb and Cr vary far less than Y, and so have
// far steeper gradients: each is weighed by its variance beside Y's, which gives the colours that images have.
func Evidence(m *model.Model, image []float32, class int) []float32 {
	evidence, scales := m.Evidence(image, class), ImageValues(m.Layers()[0], "scale")
	for i := range evidence {
		ratio := scales[i*len(scales)/len(evidence)] / scales[0]
		evidence[i] *= ratio * ratio
	}
	return evidence
}

// blocks is an array's matrices in one heat map: terms one below another, and the layers
// of a colour image side by side, with a line of zeros between them.
type blocks struct {
	terms, layers int
	rows, cols    int // of each
	values        picture.Matrix
}

// blocksOf lays out the named array, which the model must have. Only U and V have terms.
func blocksOf(m *model.Model, name string) blocks {
	arrays := imageArrays(m, name)
	shape := arrays[0].Shape
	b := blocks{terms: 1, layers: len(arrays), rows: shape[len(shape)-2], cols: shape[len(shape)-1]}
	if len(shape) == 3 {
		b.terms = shape[0]
	}
	b.values = picture.Matrix{Rows: b.terms*(b.rows+1) - 1, Cols: b.layers*(b.cols+1) - 1}
	b.values.Data = make([]float32, b.values.Rows*b.values.Cols)
	for layer, a := range arrays {
		for i, row := range slices.Collect(slices.Chunk(a.Values, b.cols)) {
			copy(b.values.Row(i + i/b.rows)[layer*(b.cols+1):], row)
		}
	}
	return b
}

// heatMap fills in a heat map's values and tips.
func (b blocks) heatMap(heat picture.HeatMap) picture.HeatMap {
	heat.Values = b.values
	if b.terms*b.layers > 1 {
		heat.Tip = b.tip
	}
	return heat
}

// named puts the map under the array's letter and shape.
func (b blocks) named(letter string, heat picture.HeatMap) picture.Titled {
	title := fmt.Sprintf("%s, %d×%d", letter, b.rows, b.cols)
	if count := b.terms * b.layers; count > 1 {
		title = fmt.Sprintf("%s, %d of %d×%d", letter, count, b.rows, b.cols)
	}
	return picture.Titled{Title: title, Picture: b.heatMap(heat)}
}

func (b blocks) tip(row, col int) []string {
	term, i, layer, j := row/(b.rows+1), row%(b.rows+1), col/(b.cols+1), col%(b.cols+1)
	if i == b.rows || j == b.cols {
		return []string{"between two matrices"}
	}
	place := fmt.Sprintf("row %d, column %d", i+1, j+1)
	if b.terms > 1 {
		place = fmt.Sprintf("term %d, %s", term+1, place)
	}
	if b.layers > 1 {
		place = colourChannels[layer] + ", " + place
	}
	return []string{words.Number(float64(b.values.Row(row)[col]), 4), place}
}

// layersShown is words for the caption of a model with several visible layers.
func layersShown(m *model.Model) string {
	switch shape := m.Shape(); {
	case shape.Layers() > 1:
		return fmt.Sprintf(". These are of layer %d, whose pixels are the hidden units below it", shape.Layers())
	case shape.Colour:
		return "; the image's Y, Cb and Cr side by side"
	case shape.Channels > 1:
		return fmt.Sprintf("; the first of %d visible layers", shape.Channels)
	}
	return ""
}
