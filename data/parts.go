package data

import (
	"cmp"
	"context"
	"slices"
	"sync"
)

// Parts are a data set's images by what they are for. Each is in file order, and none is empty.
type Parts struct {
	Train *Set // for all that is fitted: weights, means, whitening, baselines and the gallery of 1-NN
	// Where the data has classes, only training images can lack a label.
	Validation *Set // for all that a person or the program acts on; nil if none is held out
	Test       *Set // for the figures of a finished run

	Whitening *Whitening // fitted to Train, and applied to all three; nil unless Source.Whiten

	all *Set // the whole set, of which the parts are subsets
}

// HeldOut returns the validation images if there are any, or else the test images.
func (p Parts) HeldOut() *Set { return cmp.Or(p.Validation, p.Test) }

// HeldOutName says which part [Parts.HeldOut] is: "validation" or "test".
func (p Parts) HeldOutName() string {
	if p.Validation != nil {
		return "validation"
	}
	return "test"
}

// Marks reports, for each image of [Dataset.All], whether it is in one of these parts, which may be nil.
func (p Parts) Marks(part *Set) []bool {
	inPart, marks := map[int]bool{}, make([]bool, p.all.Len())
	for i := 0; part != nil && i < part.Len(); i++ {
		inPart[part.position(i)] = true
	}
	for i := range marks {
		marks[i] = inPart[p.all.position(i)]
	}
	return marks
}

// Parts divides the images. The test part is the data's own, if it has one and the Source asks for
// no other. The validation part is the data's own, and a further share of the training images,
// which may be 0. A lone image is for both training and testing.
func (d *Dataset) Parts(seed uint64, holdout float64) Parts {
	key := d.splitKey(seed, holdout)
	key.whitened = d.unwhitened != nil
	if !key.whitened {
		return d.complete(seed, holdout)
	}
	return d.splits.get(key, func() Parts {
		parts, err := d.whitenParts(context.Background(), d.complete(seed, holdout), nil)
		if err != nil {
			panic(err) // Open has whitened these same images, and the context never ends
		}
		return parts
	})
}

// Split returns the training and test images of [Dataset.Parts], with nothing more held out.
func (d *Dataset) Split(seed uint64) (train, test *Set) {
	p := d.Parts(seed, 0)
	return p.Train, p.Test
}

// The default share of the training images that is held out for validation, and the most images that it comes to.
const (
	validationShare = 0.1
	mostValidation  = 5000
)

// DefaultHoldout returns the share of the training images that a run holds out unless it is told
// otherwise. That is none if the data has validation images of its own, if the Source says how many
// images to train on, or if no class can spare a tenth.
func (d *Dataset) DefaultHoldout(seed uint64) float64 {
	src, train := d.Source, d.divide(seed, 0).Train
	counted := src.TrainPerClass > 0 || src.TrainPerGroup > 0 || src.Fold != ""
	if counted || src.SplitRules == FirstRules || d.Kind.Upscales() || !train.canSpare(validationShare) {
		return 0
	}
	return d.NeededHoldout(seed)
}

// NeededHoldout is [Dataset.DefaultHoldout] for work that cannot do without validation images, such as a sweep.
func (d *Dataset) NeededHoldout(seed uint64) float64 {
	p := d.divide(seed, 0)
	if p.Validation != nil {
		return 0
	}
	return min(validationShare, mostValidation/float64(p.Train.Len()))
}

// SplitsAs reports whether other's settings would give the same [Dataset.Parts].
func (d *Dataset) SplitsAs(other Source, seed uint64, holdout float64) bool {
	if d.Source.Splitting() == other.Splitting() {
		return true
	}
	again, err := d.Resplit(other)
	if err != nil || other.LabelsPerClass != d.Source.LabelsPerClass || d.unwhitened != nil && other.SplitRules != d.Source.SplitRules {
		return false
	}
	a, b := d.divide(seed, holdout), again.divide(seed, holdout)
	return slices.Equal(a.Train.view, b.Train.view) && slices.Equal(a.HeldOut().view, b.HeldOut().view) &&
		slices.Equal(a.Test.view, b.Test.view)
}

// Resplit returns the same images, to be split as the splitting settings of other say.
func (d *Dataset) Resplit(other Source) (*Dataset, error) {
	source := d.Source.With(Splitting, other).With(Labelling, other).With(Versioning, other)
	if source == d.Source {
		return d, nil
	}
	if err := cmp.Or(other.Validate(), source.Validate()); err != nil {
		return nil, err
	}
	d.Fingerprint() // so that no other goroutine stores it while it is copied
	again := *d
	again.Source, again.Guesses, again.Warnings = source, slices.Clip(d.Guesses), slices.Clip(d.Warnings)
	return &again, again.checkSplit()
}

// splitCache keeps the latest splits. The window asks for one in every frame, and cells of a
// sweep that get the same *Set can share what has been computed from it.
type splitCache struct {
	mu      sync.Mutex
	entries []cachedSplit // the last used comes last
}

type cachedSplit struct {
	key   splitKey
	parts func() Parts
}

type splitKey struct {
	images    *Set
	source    Source
	ownTrain  int
	seed      uint64
	holdout   float64
	whitened  bool
	completed bool
}

func (d *Dataset) splitKey(seed uint64, holdout float64) splitKey {
	return splitKey{images: cmp.Or(d.unwhitened, d.All), source: d.Source, ownTrain: d.ownTrain, seed: seed, holdout: holdout}
}

// get returns the cached parts for a key, and calls draw if there are none. A nil cache keeps nothing.
func (c *splitCache) get(key splitKey, draw func() Parts) Parts {
	const mostKept, mostWhitened = 32, 3 // a whitened split has pixels of its own
	if c == nil {
		return draw()
	}
	c.mu.Lock()
	entry := cachedSplit{key, sync.OnceValue(draw)}
	if i := slices.IndexFunc(c.entries, func(e cachedSplit) bool { return e.key == key }); i >= 0 {
		entry = c.entries[i]
		c.entries = slices.Delete(c.entries, i, i+1)
	}
	c.entries = append(c.entries[max(len(c.entries)+1-mostKept, 0):], entry)
	for i, whitened := len(c.entries)-1, 0; i >= 0; i-- {
		if c.entries[i].key.whitened {
			if whitened++; whitened > mostWhitened {
				c.entries = slices.Delete(c.entries, i, i+1)
			}
		}
	}
	c.mu.Unlock()
	return entry.parts()
}
