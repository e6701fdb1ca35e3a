package train

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"kronoscope/data"
	"kronoscope/model"
)

// Open reads the run's own images from src: its Source, or that with new paths. [Run.Check] says whether they are the same.
// Where release 0.1 read them otherwise than this one, src.Data may be that release's export of them.
// Failing that, it looks for the setting that gives the old reading, and names it in a warning.
func (d Data) Open(ctx context.Context, src data.Source, progress data.Progress) (*data.Dataset, error) {
	if src.SplitRules != data.FirstRules {
		return data.Open(ctx, src, progress)
	}
	then, err := d.openAsReleased(ctx, src, progress)
	if err != nil || then.Fingerprint() != d.Fingerprint || len(then.All.Classes) != len(d.Classes) || slices.Equal(then.All.Classes, d.Classes) {
		return then, err
	}
	then = then.Renamed(d.Classes)
	then.Warnings = append(then.Warnings, "the names of this data's classes are now read differently; they are kept as the run read them")
	return then, nil
}

// openAsReleased looks for the pixels and labels that release 0.1 read. If it finds none, it returns today's.
func (d Data) openAsReleased(ctx context.Context, src data.Source, progress data.Progress) (*data.Dataset, error) {
	now, err := data.Open(ctx, src, progress)
	same := err == nil && now.Fingerprint() == d.Fingerprint
	// Read as any other file, an export may have the fingerprint and yet lack the groups.
	if src.Data != d.Source.Data && (!same || src.TrainPerGroup > 0) {
		then, err := data.OpenExport(ctx, src.Data, d.Source, d.Fingerprint, progress)
		if err == nil || !same && errors.Is(err, data.ErrInexactExport) {
			return then, err
		}
	}
	if same || errors.Is(err, fs.ErrNotExist) || ctx.Err() != nil {
		return now, err
	}
	if then := d.findReading(ctx, src, now, progress); then != nil {
		return then, nil
	}
	if advice := d.exportAdvice(); err != nil && advice != "" {
		return nil, fmt.Errorf("%w. %s", err, advice)
	}
	return now, err
}

// findReading tries the settings that undo a change of guess since release 0.1. Either result, like now, may be nil.
func (d Data) findReading(ctx context.Context, src data.Source, now *data.Dataset, progress data.Progress) *data.Dataset {
	others := [][2]string{{"first-page", "true"}, {"labels", "none"}, {"shape", d.Image.String()}}
	if now != nil { // another axis may have counted the images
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
			return then
		}
	}
	return nil
}

// exportAdvice tells how to get the images of a run of release 0.1 as that read them. For other runs it is empty.
func (d Data) exportAdvice() string {
	src := d.Source
	if src.SplitRules != data.FirstRules || src.Data == "" || d.Kind.Upscales() {
		return ""
	}
	src.Data, src.SplitRules, src.Whiten = "", 0, false // the fingerprint is that of the unwhitened images
	line := CommandLine(slices.Concat([]string{"inspect", d.Source.Data}, dataFlags(src), []string{"--export", "then.npz"}))
	return "To keep the old reading, run this with the Kronoscope 0.1 that trained it:\n    " + line + "\nThen give this release --data then.npz"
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
