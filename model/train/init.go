package train

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kronoscope/data"
	"kronoscope/data/npz"
	"kronoscope/model"
)

// Init is weights that a run starts from, in place of random ones. Get one from [OpenInit] or [Run.AsInit].
type Init struct {
	Path string `json:"path,omitzero"` // of the file that they came from, if any

	weights model.Weights
	from    *Run // nil for plain arrays, and once a run has taken the weights
}

// initPrefix marks the arrays of a run file that hold its [Init].
const initPrefix = "init_"

// AsInit offers the run's weights for a new run to start from.
func (r *Run) AsInit() (*Init, error) {
	if err := r.checkWhole(); err != nil {
		return nil, err
	}
	if r.Data.Kind.Upscales() {
		return nil, errors.New("a run that enlarges photographs has no weights for images")
	}
	return &Init{weights: r.Model.Weights(), from: r}, nil
}

// OpenInit reads the weights of a run file, or those of any .npz file that has arrays under a run file's names.
func OpenInit(path string) (init *Init, err error) {
	r, err := Open(path)
	switch {
	case err == nil:
		init, err = r.AsInit()
	case errors.Is(err, ErrNotRun):
		init, err = openPlainWeights(path)
	default:
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start from %s: %w", path, err)
	}
	init.Path, err = filepath.Abs(path)
	return init, err
}

func openPlainWeights(path string) (*Init, error) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, errors.New("it is neither a run file nor an archive from numpy.savez")
	}
	defer archive.Close()
	arrays, err := npz.ReadNumbers(&archive.Reader, arrayLimit)
	if err != nil {
		return nil, err
	}
	var w model.Weights
	for _, a := range arrays {
		w = append(w, model.Array(a))
	}
	switch _, err := w.Shape(); {
	case err != nil:
		return nil, err
	case !w.Has("B") && !w.Has("P"):
		return nil, errors.New("array B is missing")
	case w.Has("P") && !w.Has("d"):
		return nil, errors.New("array d is missing")
	}
	return &Init{weights: w}, nil
}

// Source returns the data that the weights were trained on. It is zero if that is not known.
func (in *Init) Source() data.Source {
	if in == nil || in.from == nil {
		return data.Source{}
	}
	return in.from.Data.Source
}

// Resolve is the function [Resolve] for a run that starts from these weights, which may be nil. Unless
// the choices say otherwise it is their kind of model and, on their own data, has their split.
func (in *Init) Resolve(d *data.Dataset, choices ...Choice) (Settings, error) {
	if in == nil {
		return Resolve(d, choices...)
	}
	shape, err := in.weights.Shape()
	if err := cmp.Or(err, checkData(d)); err != nil {
		return Settings{}, err
	}
	own := []Choice{Model.To(string(shape.Kind)), Hidden.To(shape.Hidden.String()), Terms.ToNumber(float64(max(shape.Terms, 1)))}
	own = append(own, Noise.ToNumber(in.noise()))
	if r := in.from; r != nil && (r.Data.Fingerprint == d.Fingerprint() || data.SameImages(r.Data.Source.Data, d.Source.Data)) {
		own = append(own, Seed.From(r.Settings))
	}
	if shape.Predicts() && in.weights.Has("B") {
		own = append(own, Generative.ToNumber(in.generative()))
	}
	return Resolve(d, append(own, choices...)...)
}

// noise returns the value of that setting which goes with the weights.
func (in *Init) noise() float64 {
	sigma, found := in.weights.Find("Sigma")
	switch {
	case !found:
		return 1
	case in.from != nil:
		return in.from.Settings.Noise
	}
	middle := float64(slices.Sorted(slices.Values(sigma.Values))[len(sigma.Values)/2])
	if !(middle > Noise.Min) {
		return Noise.Min
	}
	return twoDigits(min(middle, Noise.Max))
}

// generative is likewise for a classifier that has learned the images too.
func (in *Init) generative() float64 {
	if in.from != nil {
		return in.from.Settings.Generative
	}
	return usualGenerative
}

// Leaks counts the test images of a run with these settings that the weights were trained on, if they come from the same files.
func (in *Init) Leaks(ctx context.Context, d *data.Dataset, s Settings) int {
	if in == nil || in.from == nil {
		return 0
	}
	own, now := in.from.Data, s.Split(d)
	if own.Fingerprint != d.Fingerprint() {
		if !data.SameImages(own.Source.Data, d.Source.Data) {
			return 0
		}
		then, err := data.Open(ctx, own.Source, nil) // with other labels or classes, and so another split
		if err != nil {
			return 0
		}
		return now.Test.CopiesOf(in.from.Settings.Split(then).Train)
	}
	then, err := d.Resplit(own.Source)
	if err != nil {
		return 0
	}
	before, count := in.from.Settings.Split(then), 0
	trained := before.Marks(before.Train)
	for i, tested := range now.Marks(now.Test) {
		if tested && trained[i] {
			count++
		}
	}
	return count
}

// weightsFor leaves out those that mean something else in a model of this shape and data.
func (in *Init) weightsFor(shape model.Shape, d Data) model.Weights {
	otherPixels := in.weights.Has("Sigma") != hasNoise(shape) && (in.from != nil || !hasNoise(shape))
	otherClasses := in.from != nil && !slices.Equal(in.from.Data.Classes, d.Classes)
	return slices.DeleteFunc(slices.Clone(in.weights), func(a model.Array) bool {
		name, _, _ := strings.Cut(a.Name, "_")
		return name == "B" && otherPixels || (name == "P" || name == "d") && otherClasses
	})
}

// firstModel returns the run's model at step 0.
func (r *Run) firstModel(train *data.Set) (*model.Model, error) {
	shape := r.Data.shape(r.Start)
	m, err := model.New(shape, train, r.Start.start(r.Data))
	if err != nil || r.Init == nil {
		return m, err
	}
	if m, err = m.WithWeights(r.Init.weightsFor(shape, r.Data), train); err != nil {
		return nil, fmt.Errorf("%s with hidden %v, on images of %v, cannot start from %s: %w",
			shape.Kind.Title(), shape.Hidden, shape.Image, cmp.Or(r.Init.Path, "these weights"), err)
	}
	if r.Init.from != nil && shape.Has("Sigma") && r.Init.weights.Has("Sigma") && r.Start.Noise != r.Init.noise() {
		return nil, fmt.Errorf("the weights come with a noise of %v: start with that, and change it with --at 0:noise=%v",
			r.Init.noise(), r.Start.Noise)
	}
	return m, nil
}

// arrays returns those that a run file keeps of in, which may be nil.
func (in *Init) arrays() []model.Array {
	if in == nil {
		return nil
	}
	arrays := slices.Clone(in.weights)
	for i := range arrays {
		arrays[i].Name = initPrefix + arrays[i].Name
	}
	return arrays
}

// takeArrays is the inverse of arrays.
func (in *Init) takeArrays(arrays []model.Array) error {
	if in == nil {
		return nil
	}
	for _, a := range arrays {
		if name, found := strings.CutPrefix(a.Name, initPrefix); found {
			in.weights = append(in.weights, model.Array{Name: name, Shape: a.Shape, Values: a.Values})
		}
	}
	if _, err := in.weights.Shape(); err != nil {
		return fmt.Errorf("the arrays that begin with %s are incomplete", initPrefix)
	}
	return nil
}
