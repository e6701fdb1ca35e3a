package train

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
)

// A Stack is the fixed layers that a run's model stands on, the lowest first. It is nil for a model of pixels.
type Stack []Layer

// A Layer is what a stack keeps of a run that it was built on.
type Layer struct {
	Path     string   `json:"path,omitzero"` // of that run's file, if it had one
	Settings Settings `json:"settings"`
	Epoch    float64  `json:"epoch"`       // at which it was fixed
	Hash     string   `json:"fingerprint"` // of its weights

	model *model.Model // with the layers below it; nil in a run from [OpenRecord]
}

// UnmarshalJSON gives a setting that the file lacks its value from before it existed.
func (l *Layer) UnmarshalJSON(text []byte) error {
	type plain Layer
	l.Settings = absentSettings()
	return json.Unmarshal(text, (*plain)(l))
}

// AsBase offers the run's hidden units for a further layer to learn from. The run's own layers stay fixed.
func (r *Run) AsBase() (Origin, error) {
	if err := r.checkWhole(); err != nil {
		return Origin{}, err
	}
	if r.Data.Kind.Upscales() {
		return Origin{}, errors.New("a run that enlarges photographs cannot bear a layer")
	}
	weights := r.Model.Weights()
	fixed, err := model.FixedOn(r.Model.Below(), r.Shape(), weights)
	if err != nil {
		return Origin{}, refuse("%v", err)
	}
	hash := sha256.New()
	for _, a := range weights {
		_ = binary.Write(hash, binary.LittleEndian, a.Values) // a hash takes anything
	}
	top := Layer{Settings: r.Settings, Epoch: r.Epoch(), Hash: fmt.Sprintf("%.16x", hash.Sum(nil)), model: fixed}
	return Origin{below: append(slices.Clip(r.Data.Below), top), from: r}, nil
}

// OpenBase is [Run.AsBase] for the run in a file.
func OpenBase(path string) (Origin, error) {
	r, err := Open(path)
	if err != nil {
		return Origin{}, err
	}
	o, err := r.AsBase()
	if err != nil {
		return Origin{}, fmt.Errorf("cannot add a layer to %s: %w", path, err)
	}
	return o.Named(path), nil
}

// Named says which file holds the run that the origin stands on, so that [Run.Command] can name it. "" is for none.
func (o Origin) Named(path string) Origin {
	if o.below = slices.Clone(o.below); path != "" && o.below != nil {
		o.below[len(o.below)-1].Path, _ = filepath.Abs(path)
	}
	return o
}

// Fingerprint tells a stack from any other. It is empty if there are no layers.
func (s Stack) Fingerprint() (all string) {
	for _, l := range s {
		all += l.Hash
	}
	return all
}

// highest returns the layer that the top stands on, or a zero one.
func (s Stack) highest() Layer {
	if len(s) == 0 {
		return Layer{}
	}
	return s[len(s)-1]
}

// usualModel is the one that a run gets unasked. On a layer, its visible units are of the kind of that layer's hidden
// ones. It is dense, which finds larger features, unless there are so few images that it would learn them by heart.
func (o Origin) usualModel(d *data.Dataset) model.Kind {
	switch below := (model.Shape{Kind: o.below.highest().Settings.Model}); {
	case o.below == nil && d.Whitening != nil:
		return model.IGBRBM // whitening leaves a linear model nothing to find
	case o.below == nil:
		return model.MVGRBM
	case !below.HiddenUnits().Bounded():
		return model.IGBRBM
	case hasFactors(below) && d.All.Len() < 2*fewImages:
		return model.MVRBM
	}
	return model.RBM
}

// checkImages says why the origin's layers cannot take the images of a run, if so.
func (o Origin) checkImages(d Data) error {
	if o.below == nil {
		return nil
	}
	fixed := o.below.highest().model
	if fixed == nil {
		return errors.New("the layers below have no weights: read their run with Open, since OpenRecord leaves those out")
	}
	own, these := fixed.Shape(), d.shape(Settings{})
	switch {
	case own.Image != these.Image:
		return refuse("the layers below take images of %v, and these are %v: give --size %[1]v", own.Image, these.Image)
	case own.Colour != these.Colour || max(own.Channels, 1) != max(these.Channels, 1):
		return refuse("the layers below and these images must both be in colour, or both be grey")
	case o.from != nil && !sameWhitening(o.from.Data.Whitening, d.Whitening):
		return refuse("these images are not whitened as those of the layers below were: keep that run's data, split and holdout")
	}
	return nil
}

func sameWhitening(a, b *data.Whitening) bool {
	if a == nil || b == nil {
		return a == b
	}
	return slices.EqualFunc(a.Mean, b.Mean, func(x, y float32) bool { return max(x-y, y-x) < 1e-6 })
}

// seenByTop describes the data as the top layer of a stack sees it, for the sake of its defaults.
func (d Data) seenByTop() Data {
	if d.Below == nil {
		return d
	}
	below := d.Below.highest().Settings
	d.Image, d.Channels, d.Kind, d.MeanImage, d.Whitening, d.Below = below.Hidden, 0, data.Images, nil, nil, nil
	d.signed = !model.Shape{Kind: below.Model}.HiddenUnits().Bounded()
	return d
}

// ofPixels leaves out the layers below.
func (d Data) ofPixels() Data {
	d.Below = nil
	return d
}

// usualSettings are the defaults of the chosen model and preset, suited to the training images. A stack's are
// those for the hidden units that its top sees, but for the shift, which moves pixels.
func usualSettings(chosen Settings, d Data, train *data.Set, fit bool) (Settings, error) {
	inputs, err := d.Below.highest().model.InputsOf(chosen.Model, train)
	if err != nil {
		return Settings{}, refuse("%v", err)
	}
	transposed, fits := d.transposed()
	fits = fits && chosen.Model == transposed.Kind && chosen.models() && cmp.Or(chosen.Hidden, transposed.Hidden) == transposed.Hidden
	if fits {
		chosen.Hidden = transposed.Hidden
	}
	seen := d.seenByTop()
	seen.MeanImage = toBytes(model.MeanImage(inputs))
	s := defaults(chosen, seen)
	if fits {
		s.Hidden, s.Terms = transposed.Hidden, transposed.Terms
	} else if top := seen.shape(s); top.Signed && top.Centres() { // binary units hold less than the few Gaussian ones below them
		s.Hidden = defaults(chosen, d.ofPixels()).Hidden
	}
	if !fit { // the shape is settled
		return s, nil
	}
	s.suitPixels(chosen, seen, inputs)
	if d.Below != nil {
		s.Shift = d.shiftUnderStack(s, chosen, train)
	}
	return s, nil
}

// models reports whether the preset aims at a good model of the images.
func (s Settings) models() bool { return s.Preset == PresetDefault || s.Preset == PresetGenerative }

// transposed is [model.Shape.Transposed] of the layers below. It reports false if there are none, or that is too large.
func (d Data) transposed() (model.Shape, bool) {
	if d.Below == nil {
		return model.Shape{}, false
	}
	shape, exists := d.Below.highest().model.Shape().Transposed()
	return shape, exists && float64(max(shape.Hidden.Rows, shape.Hidden.Cols)) <= Hidden.Max
}

// shiftUnderStack is a classifier's usual shift of the pixels. Any other top has the lowest layer's, or needs one of its own.
func (d Data) shiftUnderStack(s, chosen Settings, train *data.Set) int {
	top := d.shape(s).Top()
	if top.Predicts() {
		ofPixels := defaults(chosen, d.ofPixels())
		ofPixels.shiftForGuesses(d, train)
		return ofPixels.Shift
	}
	if s.models() && top.Centres() && overfits(top, d, cmp.Or(chosen.Epochs, s.Epochs)) && shiftsLookAlike(train, d.Image) {
		return 1
	}
	return d.Below[0].Settings.Shift
}

// layerPrefix marks the arrays of a run file that hold a fixed layer. The lowest is layer1_.
func layerPrefix(index int) string { return fmt.Sprintf("layer%d_", index+1) }

func (s Stack) arrays() (all []model.Array) {
	for i, l := range s {
		all = append(all, withPrefix(layerPrefix(i), l.model.Weights())...)
	}
	return all
}

// takeLayers gives the layers below their models, from a run file's arrays.
func (d Data) takeLayers(arrays []model.Array) (err error) {
	for i, l := range d.Below {
		lower := d
		lower.Below = d.Below[:i]
		d.Below[i].model, err = model.FixedOn(lower.Below.highest().model, lower.shape(l.Settings), withoutPrefix(layerPrefix(i), arrays))
		if err != nil {
			return fmt.Errorf("in layer %d, %w", i+1, err)
		}
	}
	return nil
}

// checkLayers refuses a record whose layers make no stack.
func (d Data) checkLayers() error {
	for i, l := range d.Below {
		lower := d
		lower.Below = d.Below[:i]
		if err := l.Settings.check(); err != nil {
			return fmt.Errorf("in layer %d, %w", i+1, err)
		}
		if shape := lower.shape(l.Settings); cmp.Or(shape.Check(), shape.CheckBearsLayer()) != nil {
			return fmt.Errorf("layer %d cannot bear another", i+1)
		}
	}
	return nil
}

// ModelTitle names the run's model and any layers below it, as in "ClassRBM on MVRBM".
func (r *Run) ModelTitle() string {
	title := r.Settings.Model.Title()
	for _, l := range slices.Backward(r.Data.Below) {
		title += " on " + l.Settings.Model.Title()
	}
	return title
}

// Words names the layers with their sizes, the highest first, as in " on RBM 20x20 on MVRBM 25x25".
func (s Stack) Words() (text string) {
	for _, l := range slices.Backward(s) {
		text += fmt.Sprintf(" on %s %v", l.Settings.Model.Title(), l.Settings.Hidden)
	}
	return text
}
