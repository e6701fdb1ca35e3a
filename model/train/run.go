package train

import (
	"cmp"
	"errors"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
)

// Status says where a run stands.
type Status string

// A snapshot of a run that has steps left is Interrupted, whether or not its
// trainer goes on.
const (
	Interrupted Status = "interrupted"
	Finished    Status = "finished"
	Diverged    Status = "diverged"
)

// Run is a snapshot of a training run. It is immutable, slices included: to
// rename one, change a copy of the struct.
type Run struct {
	Name     string       `json:"name,omitzero"` // the user's own
	Data     Data         `json:"data"`
	Start    Settings     `json:"start"`    // at step 0
	Settings Settings     `json:"settings"` // now
	Changes  []Change     `json:"changes"`  // made so far, in order
	Planned  []Change     `json:"planned,omitempty"`
	Model    *model.Model `json:"-"`

	// Init is nil for a run that began with random weights.
	Init *Init `json:"init,omitzero"`
	// FittedDefaults names those of the rate and the noise that began at their default for these training images.
	FittedDefaults []string `json:"fitted_defaults,omitempty"`

	Step    int64   `json:"step"`
	Seen    int64   `json:"seen"`          // training images so far, repeats included
	Seconds float64 `json:"train_seconds"` // spent on shuffling and updates
	// Kernel names the vector code that took the steps, or several joined by "+"
	// if the run was resumed under another. It is empty where that is not known.
	Kernel string `json:"kernel,omitzero"`
	Status Status `json:"status"`
	// Trouble is set while Status is Diverged. The model is the last good one.
	Trouble *Trouble `json:"trouble,omitzero"`
	Curve   []Point  `json:"curve"`
	// Likelihoods are those that were measured along the run, in order. A trainer only carries them.
	Likelihoods []LikelihoodPoint `json:"likelihoods,omitempty"`
	// Result is the model's measurement on the whole test set, if one was made.
	Result *Result `json:"result,omitzero"`
	// Validation is the same on the validation images. In a sweep of format 1 or 2, whose
	// cells held none out, it is that of a second run that did.
	Validation *Result `json:"validation,omitzero"`
	// Branch is nil unless the run began as a moment of another.
	Branch *Branch `json:"branch,omitzero"`
}

// Branch says where a run left its parent.
type Branch struct {
	Parent string  `json:"parent,omitzero"` // its name, if it had one
	Epoch  float64 `json:"epoch"`
	// Curves are those of the parent and of a few of its ancestors, as far as they had got.
	Curves [][]Point `json:"curves"`
}

// Data says what a run was trained on.
type Data struct {
	Name        string      `json:"name"`
	Kind        data.Kind   `json:"kind"`
	Source      data.Source `json:"source"`
	Fingerprint string      `json:"fingerprint"`
	Image       data.Size   `json:"image"` // of one layer
	Channels    int         `json:"layers,omitzero"`
	Classes     []string    `json:"classes"`
	Train       int         `json:"train"`               // images in an epoch
	Validation  int         `json:"validation,omitzero"` // images held out for that; files of format 1 do not say
	Unlabelled  int         `json:"unlabelled,omitzero"` // training images that lack a label, though others have one
	// Levels is zero for pictures, and in files of the first release.
	Levels data.Levels `json:"levels,omitzero"`
	// MeanImage is that of the training images, with 255 for white. Samples start from
	// it. Files of the first release have none.
	MeanImage []byte `json:"mean_image,omitzero"`
	// Whitening is what was done to the images, if Source.Whiten. The file keeps it among its arrays.
	Whitening *data.Whitening `json:"-"`
	// Below are the fixed layers that the images go through before the run's own model sees them.
	Below Stack `json:"below,omitempty"`

	signed bool // see [Data.seenByTop]
}

func describe(d *data.Dataset, parts Parts) Data {
	info := Data{
		Name: d.Name, Kind: cmp.Or(d.Kind, data.Images), Source: d.Source, Classes: d.All.Classes, Train: parts.Train.Len(),
		Image: data.Size{Rows: d.All.Rows / max(d.Channels, 1), Cols: d.All.Cols}, Channels: d.Channels,
		Unlabelled: parts.Train.Len() - parts.Train.Labelled().Len(),
		Levels:     d.Levels, Whitening: cmp.Or(parts.Whitening, d.Whitening),
	}
	if parts.Validation != nil {
		info.Validation = parts.Validation.Len()
	}
	return info
}

// multimodal reports whether the images are layers of features.
func (d Data) multimodal() bool { return d.Channels > 1 && d.Kind != data.Colour }

func (d Data) shape(s Settings) model.Shape {
	shape := model.Shape{Kind: s.Model, Image: d.Image, Channels: d.Channels, Hidden: s.Hidden, Colour: d.Kind == data.Colour, Signed: d.signed}
	if shape.Predicts() {
		shape.Classes, shape.Joint = len(d.Classes), s.Generative > 0
	}
	if s.Terms > 1 && hasFactors(shape) {
		shape.Terms = s.Terms
	}
	if n := len(d.Below); n > 0 {
		below := d.Below[n-1]
		d.Below = d.Below[:n-1]
		return shape.On(d.shape(below.Settings))
	}
	return shape
}

// Change is a choice made during a run, once Seen images had been trained on.
type Change struct {
	Choice
	Seen  int64   `json:"seen"`
	Epoch float64 `json:"epoch"`
	Step  int64   `json:"step"` // 0 while it is only planned
}

// Shape returns that of the run's model, which says what it can do. It serves
// for a run from [OpenRecord] too.
func (r *Run) Shape() model.Shape { return r.Data.shape(r.Settings) }

// WithoutWeights returns a copy of the run that is as light as one from [OpenRecord].
func (r *Run) WithoutWeights() *Run {
	light := *r
	light.Model, light.Data.Below = nil, slices.Clone(r.Data.Below)
	for i := range light.Data.Below {
		light.Data.Below[i].model = nil
	}
	return &light
}

var errNoRun = errors.New("there is no run")

// checkWhole says why the run has no model, if so.
func (r *Run) checkWhole() error {
	switch {
	case r == nil:
		return errNoRun
	case r.Model == nil:
		return errors.New("the run has no model: read it with Open, since OpenRecord leaves the weights out")
	}
	return nil
}

// Epoch returns how many passes through the training images have been made.
func (r *Run) Epoch() float64 { return float64(r.Seen) / float64(r.Data.Train) }

// total is the value of Seen at which the run is finished.
func (r *Run) total() int64 { return int64(r.Settings.Epochs) * int64(r.Data.Train) }

// BalancesNext reports whether the next step is the run's last, and goes on to balance the model, which takes some seconds.
func (r *Run) BalancesNext() bool {
	left := r.total() - r.Seen
	return r.Settings.Balance > 0 && left > 0 && left <= int64(min(r.Settings.Batch, r.Data.Train)) && Balance.Applies(r.Settings)
}

// Rate returns the learning rate in effect: the setting, scaled by the schedule.
func (r *Run) Rate() float64 { return r.Settings.Rate * r.Settings.schedule(r.Seen, r.total()) }

// Rewound returns an earlier snapshot of this run, with the changes that were
// made since then as its plan. Resumed, it repeats r bit for bit.
func (r *Run) Rewound(earlier *Run) *Run {
	again := *earlier
	again.Planned = slices.Concat(r.Changes[min(len(earlier.Changes), len(r.Changes)):], r.Planned)
	return &again
}

// Parts are the images of a data set, by what they are for.
type Parts = data.Parts

// Split divides the data as a run with these settings does.
func (s Settings) Split(d *data.Dataset) Parts { return d.Parts(s.SeedOfSplit(), s.Holdout) }

// SeedOfSplit is the seed that picks the run's split: its own, unless it builds on another run.
func (s Settings) SeedOfSplit() uint64 {
	if s.KeepsSplit {
		return s.SplitSeed
	}
	return s.Seed
}

// Validates reports whether the run has validation images. Without them its curve is
// measured on test images, which nothing may act on.
func (r *Run) Validates() bool {
	return r.Data.Validation > 0 || r.Start.Holdout > 0 && r.Data.Source.SplitRules == data.FirstRules
}
