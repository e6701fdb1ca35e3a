package train

import (
	"cmp"
	"context"

	"kronoscope/data"
	"kronoscope/model"
)

// An Origin is what a new run builds on: layers to stand on, weights to start from, or both. Get one from [Run.AsBase],
// [Run.AsInit], [OpenBase] or [OpenInit]. The zero value is random weights on pixels.
type Origin struct {
	below Stack
	init  *Init
	from  *Run // whose data and split carry over; nil for none
}

// Origin returns what the run itself began from, so that it can be started again with other settings.
func (r *Run) Origin() Origin {
	o := Origin{below: r.Data.Below, init: r.Init}
	if r.Start.KeepsSplit {
		o.from = &Run{Data: r.Data, Settings: r.Start}
	}
	return o
}

// Base returns the origin without any weights to start from.
func (o Origin) Base() Origin {
	if o.below == nil {
		return Origin{}
	}
	o.init = nil
	return o
}

// Below returns the layers that a run would stand on.
func (o Origin) Below() Stack { return o.below }

// WithWeightsOf gives the top the weights that another origin starts from, if it has any.
func (o Origin) WithWeightsOf(other Origin) Origin {
	if other.init != nil {
		o.init = new(*other.init)
		o.init.Stacked = false
	}
	return o
}

// Source returns the data that the origin was trained on. It is zero if that is not known.
func (o Origin) Source() data.Source {
	if o.from == nil {
		return data.Source{}
	}
	return o.from.Data.Source
}

// sameData reports whether the origin was trained on these images, though perhaps with other labels or classes.
func (o Origin) sameData(d *data.Dataset) bool {
	return o.from != nil && (o.from.Data.Fingerprint == d.Fingerprint() || data.SameImages(o.from.Data.Source.Data, d.Source.Data))
}

// Resolve is the function [Resolve] for a run that builds on the origin. Unless the choices say otherwise, its model is
// that of the weights, or one that suits the layers below. On the origin's own data it keeps the split, whatever its seed.
func (o Origin) Resolve(d *data.Dataset, choices ...Choice) (Settings, error) {
	return o.resolve(d, choices, true)
}

// ResolveShape gives the shape of the model that [Origin.Resolve] would make, and is quicker.
func (o Origin) ResolveShape(d *data.Dataset, choices ...Choice) (model.Shape, error) {
	s, err := o.resolve(d, choices, false)
	if err != nil {
		return model.Shape{}, err
	}
	info := describe(d, s.Split(d))
	info.Below = o.below
	return info.shape(s), nil
}

func (o Origin) resolve(d *data.Dataset, choices []Choice, fit bool) (Settings, error) {
	ofWeights, err := o.init.choices()
	if err := cmp.Or(err, checkData(d)); err != nil {
		return Settings{}, err
	}
	first := Settings{Model: o.usualModel(d), Preset: PresetDefault, Seed: 1}
	if o.sameData(d) {
		own := o.from.Settings
		first.Seed, first.SplitSeed, first.KeepsSplit = own.Seed, own.SeedOfSplit(), true
		if o.below != nil && o.from.Data.Source.Splitting() == d.Source.Splitting() {
			ofWeights = append(ofWeights, Holdout.From(own))
		}
	}
	return resolve(d, o, first, append(ofWeights, choices...), fit)
}

// Leaks counts the test images of a run with these settings that the origin was trained on, if they come from the same files.
func (o Origin) Leaks(ctx context.Context, d *data.Dataset, s Settings) int {
	if !o.sameData(d) {
		return 0
	}
	own, now := o.from.Data, s.Split(d)
	if own.Fingerprint != d.Fingerprint() {
		then, err := data.Open(ctx, own.Source, nil) // with other labels or classes, and so another split
		if err != nil {
			return 0
		}
		return now.Test.CopiesOf(o.from.Settings.Split(then).Train)
	}
	then, err := d.Resplit(own.Source)
	if err != nil {
		return 0
	}
	before, count := o.from.Settings.Split(then), 0
	trained := before.Marks(before.Train)
	for i, tested := range now.Marks(now.Test) {
		if tested && trained[i] {
			count++
		}
	}
	return count
}
