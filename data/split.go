package data

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// defaultTestShare is held out of data that has no test part.
const defaultTestShare = 0.2

// divide is [Dataset.Parts] of the labelled images, before any whitening.
func (d *Dataset) divide(seed uint64, holdout float64) Parts {
	key := d.splitKey(seed, holdout)
	s := splitter{seed, d.Source.SplitRules == FirstRules}
	return d.splits.get(key, func() Parts {
		if !(holdout > 0) {
			return d.drawTest(s)
		}
		p := d.divide(seed, 0)
		var held *Set
		p.Train, held = s.holdValidation(p.Train, holdout, d.Source)
		switch {
		case held.Len() == 0:
		case p.Validation == nil:
			p.Validation = held
		default:
			p.Validation = held.withView(slices.Sorted(slices.Values(slices.Concat(held.view, p.Validation.view))))
		}
		return p
	})
}

// ownParts returns the parts that the data came with, unless the Source asks to pool them.
// Train is then the pool from which any test images are still to be drawn.
func (d *Dataset) ownParts() Parts {
	src, all := d.Source, cmp.Or(d.unwhitened, d.All)
	p := Parts{all: all, Train: all.span(0, all.Len())}
	pooled := src.pools() && src.Patches == Size{} // patches were cut to their share
	if d.ownTrain > 0 && !pooled {
		p.Train, p.Test = all.span(0, d.ownTrain), all.span(d.ownTrain, all.Len())
	}
	if d.isValidation != nil && src.SplitRules != FirstRules && (!pooled || src.Validation != "") {
		p.Validation, p.Train = p.Train.partition(d.isValidation[:p.Train.Len()])
	}
	p.Train = p.Train.Labelled()
	return p
}

// drawTest completes the data's own parts as the Source says.
func (d *Dataset) drawTest(s splitter) Parts {
	src, p := d.Source, d.ownParts()
	pool, share := p.Train, cmp.Or(src.TestShare, defaultTestShare)
	var rest *Set
	switch {
	case src.TrainPerClass > 0:
		p.Train, rest = s.take(pool, src.TrainPerClass, pool.Label)
	case src.TrainPerGroup > 0:
		p.Train, rest = s.take(pool, src.TrainPerGroup, pool.group)
	case src.TestGroups > 0:
		p.Train, rest = s.holdGroups(pool, func(int) int { return src.TestGroups })
	case src.Fold != "":
		index, count, _ := parseFold(src.Fold) // Open has checked it
		p.Train, rest = s.fold(pool, index, count)
	case p.Test != nil:
	case pool.Len() == 1:
		rest = pool
	default:
		if !s.firstRules && pool.splitsByGroups() {
			p.Train, rest = s.holdGroups(pool, atLeastOne(share))
		}
		if rest == nil || rest.Len() == 0 { // classes may share their groups so that none can be spared
			p.Train, rest = s.holdImages(pool, share)
		}
	}
	p.Test = cmp.Or(p.Test, rest)
	return p
}

// pools reports whether the split is drawn from all the images, whatever parts the data has.
func (s Source) pools() bool { return s.TestShare > 0 || s.TestGroups > 0 || s.Fold != "" }

// checkSplit refuses a split that the data cannot give, and warns of one that means little.
func (d *Dataset) checkSplit() error {
	d.partlyLabelled = slices.Contains(d.All.labels, NoLabel)
	if err := d.checkParts(); err != nil {
		return err
	}
	return d.checkLabelsPerClass()
}

func (d *Dataset) checkParts() error {
	switch {
	case d.Source.TestGroups > 0:
		return d.checkTestGroups()
	case d.Source.Fold != "":
		return d.checkFold()
	}
	own := d.ownParts()
	pool, setting, want := own.Train, "class", d.Source.TrainPerClass
	key := pool.Label
	if d.Source.TrainPerGroup > 0 {
		setting, want, key = "group", d.Source.TrainPerGroup, pool.group
	}
	strata := pool.strata(key)
	if want == 0 {
		switch {
		case own.Test != nil:
		case pool.Len() == 1:
			d.warn("there is only one image, so it serves for both training and testing and the test figures mean nothing")
		case len(strata) == pool.Len():
			d.warn("every class has only one image, so the test images are of classes never seen in training and accuracy means nothing")
		case pool.groups != nil && d.Source.SplitRules != FirstRules:
			d.describeGroupSplit(pool)
		}
		return nil
	}
	if pool.Classes == nil {
		return fmt.Errorf("--train-per-%s needs labels, and these images have none: use --test-share", setting)
	}
	smallest := slices.MinFunc(strata, func(a, b []int) int { return len(a) - len(b) })
	if len(smallest) < want {
		where := "class"
		if setting == "group" {
			where = "a group in class"
		}
		return fmt.Errorf("--train-per-%s %d: %s %q has only %d images",
			setting, want, where, pool.Classes[pool.Label(smallest[0])], len(smallest))
	}
	if d.ownTrain == 0 && want*len(strata) == pool.Len() {
		return fmt.Errorf("--train-per-%s %d leaves no image to test on: each %s has %d", setting, want, setting, want)
	}
	return nil
}

// strata lists the images for each value of key, by rising value.
func (s *Set) strata(key func(int) int) [][]int { return stratify(s.Len(), key) }

func stratify(count int, key func(int) int) [][]int {
	members := map[int][]int{}
	for i := range count {
		k := key(i)
		members[k] = append(members[k], i)
	}
	strata := make([][]int, 0, len(members))
	for _, k := range slices.Sorted(maps.Keys(members)) {
		strata = append(strata, members[k])
	}
	return strata
}

func (s *Set) partition(chosen []bool) (yes, no *Set) {
	var in, out []int
	for i, isChosen := range chosen {
		if isChosen {
			in = append(in, i)
		} else {
			out = append(out, i)
		}
	}
	return s.Subset(in), s.Subset(out)
}

func newRandom(seed uint64) *rand.PCG {
	const stream = 0x9e3779b97f4a7c15
	return rand.NewPCG(seed, stream)
}

// shuffle is Fisher–Yates on PCG's raw output. Saved runs depend on it, so it
// leans on nothing that a later Go might change.
func shuffle(items []int, random *rand.PCG) {
	for i := len(items) - 1; i > 0; i-- {
		j, _ := bits.Mul64(random.Uint64(), uint64(i+1))
		items[i], items[j] = items[j], items[i]
	}
}
