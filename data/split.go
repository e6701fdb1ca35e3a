package data

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// defaultTestShare is held out of data that has no test part.
const defaultTestShare = 0.2

// Split returns the training and test images, each in file order and neither
// empty. It is the data's own split where it has one and the Source asks for no
// other. A lone image is in both.
func (d *Dataset) Split(seed uint64) (train, test *Set) {
	if d.lastSplit == nil {
		return d.split(seed)
	}
	key := splitKey{d.All, d.Source, d.ownTrain, seed}
	last := d.lastSplit.Load()
	if last == nil || last.splitKey != key {
		last = &knownSplit{splitKey: key}
		last.train, last.test = d.split(seed)
		d.lastSplit.Store(last)
	}
	return last.train, last.test
}

// knownSplit saves drawing a split again: the window asks for it in every frame.
type knownSplit struct {
	splitKey
	train, test *Set
}

type splitKey struct {
	all      *Set
	source   Source
	ownTrain int
	seed     uint64
}

func (d *Dataset) split(seed uint64) (train, test *Set) {
	src, pool := d.Source, d.All
	if d.ownTrain > 0 && (!src.pools() || src.Patches != Size{}) { // patches were cut to their share
		pool, test = d.All.span(0, d.ownTrain), d.All.span(d.ownTrain, d.All.Len())
	}
	var rest *Set
	switch {
	case src.TrainPerClass > 0:
		train, rest = pool.take(src.TrainPerClass, pool.Label, seed)
	case src.TrainPerGroup > 0:
		train, rest = pool.take(src.TrainPerGroup, pool.group, seed)
	case src.TestGroups > 0:
		train, rest = pool.holdGroups(func(int) int { return src.TestGroups }, seed)
	case src.Fold != "":
		index, count, _ := parseFold(src.Fold) // Open has checked it
		train, rest = pool.fold(index, count, seed)
	case test != nil:
		train = pool
	case pool.Len() == 1:
		train, rest = pool, pool
	default:
		train, rest = pool.Holdout(cmp.Or(src.TestShare, defaultTestShare), seed)
	}
	return train, cmp.Or(test, rest)
}

// Resplit returns the same images, to be split as the splitting settings of other say.
func (d *Dataset) Resplit(other Source) (*Dataset, error) {
	source := d.Source.With(Splitting, other)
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

// pools tells a split that is drawn from all the images, whatever parts the data has.
func (s Source) pools() bool { return s.TestShare > 0 || s.TestGroups > 0 || s.Fold != "" }

// checkSplit refuses a split that the data cannot give, and warns of one that means little.
func (d *Dataset) checkSplit() error {
	switch {
	case d.Source.TestGroups > 0:
		return d.checkTestGroups()
	case d.Source.Fold != "":
		return d.checkFold()
	}
	pool, setting, want := d.All, "class", d.Source.TrainPerClass
	if d.ownTrain > 0 {
		pool = d.All.span(0, d.ownTrain)
	}
	key := pool.Label
	if d.Source.TrainPerGroup > 0 {
		setting, want, key = "group", d.Source.TrainPerGroup, pool.group
	}
	strata := pool.strata(key)
	if want == 0 {
		switch {
		case d.ownTrain > 0:
		case pool.Len() == 1:
			d.warn("there is only one image, so it serves for both training and testing and the test figures mean nothing")
		case len(strata) == pool.Len():
			d.warn("every class has only one image, so the test images are of classes never seen in training and accuracy means nothing")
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

// Holdout sets aside a share of the images, drawn evenly from the classes, and
// returns both parts in the set's order. Given a positive share and two images,
// neither part is empty. Each class keeps an image in rest, unless no class has two.
//
// A set that was split by groups gives up whole groups, at least one of each
// class, provided that every class has two.
func (s *Set) Holdout(share float64, seed uint64) (rest, held *Set) {
	if s.lastHoldout == nil {
		return s.holdout(share, seed)
	}
	last := s.lastHoldout.Load()
	if last == nil || last.of != s || last.share != share || last.seed != seed {
		last = &knownHoldout{of: s, share: share, seed: seed}
		last.rest, last.held = s.holdout(share, seed)
		s.lastHoldout.Store(last)
	}
	return last.rest, last.held
}

// knownHoldout gives the cells of a sweep the very same sets, and so all that is known of them.
type knownHoldout struct {
	of, rest, held *Set
	share          float64
	seed           uint64
}

func (s *Set) holdout(share float64, seed uint64) (rest, held *Set) {
	n := s.Len()
	isHeld := make([]bool, n)
	if n < 2 || !(share > 0) {
		held, rest = s.partition(isHeld)
		return rest, held
	}
	if s.wholeGroups && s.fewestGroups() > 1 {
		return s.holdGroups(func(groups int) int { return max(1, int(math.Round(min(share, 1)*float64(groups)))) }, seed)
	}
	strata := s.strata(s.Label)
	if len(strata) == n {
		strata = s.strata(func(int) int { return 0 })
	}
	// The k-th of a class of m gets the rank (k+½)/m, and the lowest ranks are
	// held: this deals the total out in proportion, with no rounding to add up.
	type candidate struct {
		rank  float64
		tie   uint64
		image int
	}
	candidates := make([]candidate, 0, n)
	random := newRandom(seed)
	for _, members := range strata {
		shuffle(members, random)
		tie := random.Uint64()
		for k, image := range members[1:] {
			candidates = append(candidates, candidate{float64(2*k+1) / float64(2*len(members)), tie, image})
		}
	}
	count := max(1, int(math.Round(min(share, 1)*float64(n))))
	// The rest need no sorting if enough rank near the share.
	low := slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return c.rank > 1.1*share })
	if len(low) >= count {
		candidates = low
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.tie, b.tie), a.image-b.image)
	})
	for _, c := range candidates[:min(count, len(candidates))] {
		isHeld[c.image] = true
	}
	held, rest = s.partition(isHeld)
	return rest, held
}

// take draws count images for each value of key.
func (s *Set) take(count int, key func(int) int, seed uint64) (taken, rest *Set) {
	isTaken := make([]bool, s.Len())
	random := newRandom(seed)
	for _, members := range s.strata(key) {
		shuffle(members, random)
		for _, image := range members[:min(count, len(members))] {
			isTaken[image] = true
		}
	}
	return s.partition(isTaken)
}

// strata lists the images for each value of key, by rising value.
func (s *Set) strata(key func(int) int) [][]int {
	members := map[int][]int{}
	for i := range s.Len() {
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
