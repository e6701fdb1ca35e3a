package train

import (
	"context"
	"errors"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
)

// OpenImages opens other images for the run's model. They are read as src says, and
// prepared as the run's own were: resized or cut into patches, grey or in colour, and whitened.
func (d Data) OpenImages(ctx context.Context, src data.Source, progress data.Progress) (*data.Dataset, error) {
	if d.Source.Whiten && d.Whitening == nil {
		return nil, errors.New("the run has no whitening: read it with Open, since OpenRecord leaves the arrays out")
	}
	form := data.Form{Size: d.Image, Colour: d.Kind == data.Colour, Stretched: d.Source.Range != "", Whitening: d.Whitening}
	return data.OpenAs(ctx, src.With(data.Preparing, d.Source), form, progress)
}

// The names of a whitening's arrays in a run file.
const (
	whiteningMean   = "whitening_mean"
	whiteningMatrix = "whitening"
)

// arrays returns those that a run file keeps of the data.
func (d Data) arrays() []model.Array {
	w := d.Whitening
	if w == nil {
		return nil
	}
	size := len(w.Mean)
	return []model.Array{
		{Name: whiteningMean, Shape: []int{size}, Values: w.Mean},
		{Name: whiteningMatrix, Shape: []int{size, size}, Values: w.Matrix},
	}
}

// takeArrays is the inverse of arrays.
func (d *Data) takeArrays(arrays []model.Array) error {
	if !d.Source.Whiten {
		return nil
	}
	find := func(name string, shape ...int) []float32 {
		i := slices.IndexFunc(arrays, func(a model.Array) bool { return a.Name == name && slices.Equal(a.Shape, shape) })
		if i < 0 {
			return nil
		}
		return arrays[i].Values
	}
	size := max(d.Channels, 1) * d.Image.Rows * d.Image.Cols
	d.Whitening = &data.Whitening{Mean: find(whiteningMean, size), Matrix: find(whiteningMatrix, size, size)}
	if d.Whitening.Mean == nil || d.Whitening.Matrix == nil {
		return errors.New("array " + whiteningMatrix + " or " + whiteningMean + " is missing or misshapen")
	}
	return nil
}
