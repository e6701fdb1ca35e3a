package train

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kronoscope/data"
	"kronoscope/data/npz"
	"kronoscope/model"
)

// Init is weights that a run starts from, in place of random ones. See [OpenInit] and [Run.AsInit].
type Init struct {
	Path    string `json:"path,omitzero"`    // of the file that they came from, if any
	Stacked bool   `json:"stacked,omitzero"` // the layers below came from that file too

	weights model.Weights
	from    *Run // nil for plain arrays, and once a run has taken the weights
}

// initPrefix marks the arrays of a run file that hold its [Init].
const initPrefix = "init_"

// AsInit offers the run's weights for a new run to start from. Of a stack those are the top's, and the layers below stay fixed.
func (r *Run) AsInit() (Origin, error) {
	if err := r.checkWhole(); err != nil {
		return Origin{}, err
	}
	if r.Data.Kind.Upscales() {
		return Origin{}, errors.New("a run that enlarges photographs has no weights for images")
	}
	return Origin{below: r.Data.Below, init: &Init{weights: r.Model.Weights(), from: r}, from: r}, nil
}

// OpenInit reads the weights of a run file, or those of any .npz file that has arrays under a run file's names.
func OpenInit(path string) (o Origin, err error) {
	r, err := Open(path)
	switch {
	case err == nil:
		o, err = r.AsInit()
	case errors.Is(err, ErrNotRun):
		o.init, err = openPlainWeights(path)
	default:
		return Origin{}, err
	}
	if err != nil {
		return Origin{}, fmt.Errorf("cannot start from %s: %w", path, err)
	}
	o.init.Path, err = filepath.Abs(path)
	o.init.Stacked = o.below != nil
	return o, err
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

// choices gives the settings that go with the weights, which may be nil.
func (in *Init) choices() ([]Choice, error) {
	if in == nil {
		return nil, nil
	}
	shape, err := in.weights.Shape()
	if err != nil {
		return nil, err
	}
	own := []Choice{Model.To(string(shape.Kind)), Hidden.To(shape.Hidden.String()), Terms.ToNumber(float64(max(shape.Terms, 1)))}
	own = append(own, Noise.ToNumber(in.noise()))
	if shape.Predicts() && in.weights.Has("B") {
		own = append(own, Generative.ToNumber(in.generative()))
	}
	return own, nil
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
	m, err := model.NewOn(r.Data.Below.highest().model, shape, train, r.Start.start(r.Data))
	if transposed, fits := r.Data.transposed(); err == nil && r.Init == nil && fits && shape == transposed && r.Start.models() {
		return m.WithWeights(m.Below().Transposed(), train)
	}
	if err != nil || r.Init == nil {
		return m, err
	}
	if m, err = m.WithWeights(r.Init.weightsFor(shape, r.Data), train); err != nil {
		return nil, fmt.Errorf("%s with hidden %v, on images of %v, cannot start from %s: %w",
			shape.Kind.Title(), shape.Hidden, shape.Top().Image, cmp.Or(r.Init.Path, "these weights"), err)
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
	return withPrefix(initPrefix, in.weights)
}

// takeArrays is the inverse of arrays.
func (in *Init) takeArrays(arrays []model.Array) error {
	if in == nil {
		return nil
	}
	in.weights = withoutPrefix(initPrefix, arrays)
	if _, err := in.weights.Shape(); err != nil {
		return fmt.Errorf("the arrays that begin with %s are incomplete", initPrefix)
	}
	return nil
}

func withPrefix(prefix string, w model.Weights) []model.Array {
	arrays := slices.Clone(w)
	for i := range arrays {
		arrays[i].Name = prefix + arrays[i].Name
	}
	return arrays
}

// withoutPrefix is the inverse of withPrefix, and leaves out all other arrays.
func withoutPrefix(prefix string, arrays []model.Array) (w model.Weights) {
	for _, a := range arrays {
		if name, found := strings.CutPrefix(a.Name, prefix); found {
			w = append(w, model.Array{Name: name, Shape: a.Shape, Values: a.Values})
		}
	}
	return w
}
