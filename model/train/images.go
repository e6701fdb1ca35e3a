package train

import (
	"context"
	"errors"
	"slices"
	"strings"

	"kronoscope/data"
	"kronoscope/model"
)

// Open reads the run's own images from src: its Source, or that with new paths. [Run.Check] says whether they are the same.
// Where an earlier release guessed otherwise than this one, it looks for the setting that gives that reading, and names it in a warning.
func (d Data) Open(ctx context.Context, src data.Source, progress data.Progress) (*data.Dataset, error) {
	now, err := data.Open(ctx, src, progress)
	if src.SplitRules != data.FirstRules || err == nil && now.Fingerprint() == d.Fingerprint {
		return now, err
	}
	others := [][2]string{{"first-page", "true"}, {"labels", "none"}, {"shape", d.Image.String()}}
	if err == nil { // another axis may have counted the images
		for _, side := range []int{now.All.Cols, now.All.ImageSize().Rows} {
			for _, shape := range []data.Size{{Rows: now.All.Len(), Cols: side}, {Rows: side, Cols: now.All.Len()}} {
				others = append(others, [2]string{"shape", shape.String()})
			}
		}
	}
	for _, other := range others {
		tried := src
		setting, _ := data.Lookup(other[0])
		if setting.Get(src) != "" || setting.Set(&tried, other[1]) != nil {
			continue
		}
		if then, err := data.Open(ctx, tried, progress); err == nil && then.Fingerprint() == d.Fingerprint {
			then.Warnings = append(then.Warnings, "this data is now read differently; it is kept as the run read it, with --"+
				strings.TrimSuffix(other[0]+" "+other[1], " true"))
			return then, nil
		}
	}
	return now, err
}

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
