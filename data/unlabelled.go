package data

import (
	"errors"
	"fmt"
	"slices"
)

// Only labelled images are split, so every validation and test image of a set with classes has a label.

// complete is [Dataset.divide] with the images that lack a label among the training images, and
// with only as many labels there as the Source keeps.
func (d *Dataset) complete(seed uint64, holdout float64) Parts {
	p, key := d.divide(seed, holdout), d.splitKey(seed, holdout)
	if d.Source.LabelsPerClass == 0 && !d.partlyLabelled {
		return p
	}
	key.completed = true
	return d.splits.get(key, func() Parts {
		if d.Source.LabelsPerClass > 0 {
			p = p.withFewLabels(splitter{seed: seed}, d.Source.LabelsPerClass)
		}
		all := key.images
		unlabelled := all.Where(func(i int) bool { return all.Label(i) == NoLabel })
		_, unlabelled = unlabelled.partition(unlabelled.isCopyOf(p.Test))
		_, unlabelled = unlabelled.partition(unlabelled.isCopyOf(p.Validation))
		p.Train = p.Train.withView(slices.Sorted(slices.Values(slices.Concat(p.Train.view, unlabelled.view))))
		return p
	})
}

// withFewLabels takes the labels from all but count training images of each class.
func (p Parts) withFewLabels(s splitter, count int) Parts {
	labels := slices.Clone(p.all.labels)
	random := newRandom(^s.seed) // the split has drawn on the seed itself
	for _, members := range p.Train.strata(p.Train.Label) {
		shuffle(members, random)
		for _, i := range members[min(count, len(members)):] {
			labels[p.Train.position(i)] = NoLabel
		}
	}
	for _, part := range []**Set{&p.all, &p.Train, &p.Validation, &p.Test} {
		if *part != nil {
			*part = new(**part)
			(*part).labels = labels
		}
	}
	return p
}

// checkLabelsPerClass refuses to keep more labels than a class has.
func (d *Dataset) checkLabelsPerClass() error {
	want := d.Source.LabelsPerClass
	switch {
	case want == 0:
		return nil
	case d.All.Classes == nil:
		return errors.New("--labels-per-class needs labels, and these images have none")
	}
	train := d.divide(1, 0).Train
	if smallest := slices.MinFunc(train.strata(train.Label), func(a, b []int) int { return len(a) - len(b) }); len(smallest) < want {
		return fmt.Errorf("--labels-per-class %d: class %q has only %d training images", want, train.Class(smallest[0]), len(smallest))
	}
	return nil
}
