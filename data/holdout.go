package data

import (
	"cmp"
	"math"
	"slices"
)

// splitter draws splits. Stored runs depend on every step of it, so what it draws must never change.
type splitter struct {
	seed       uint64
	firstRules bool // see [FirstRules]
}

// holdValidation sets aside about a share of the training images. None is held of a set too small to give any.
func (s splitter) holdValidation(train *Set, share float64, src Source) (rest, held *Set) {
	switch {
	case s.firstRules && (src.TestGroups > 0 || src.Fold != "") && train.groups != nil && train.fewestGroups() > 1:
		return s.holdGroups(train, atLeastOne(share))
	case s.firstRules:
		return s.holdImages(train, share)
	case train.places != nil:
		return s.holdPatches(train, share)
	case train.splitsByGroups() && train.canSpare(share):
		return s.holdGroups(train, func(groups int) int { return portion(share, groups) })
	case train.splitsByGroups():
		return s.holdGroups(train, atLeastOne(share))
	}
	return s.holdUnits(train, s.units(train), share, train.canSpare(share))
}

// portion is a share of a count, to the nearest whole number.
func portion(share float64, count int) int { return int(math.Round(min(share, 1) * float64(count))) }

func atLeastOne(share float64) func(count int) int {
	return func(count int) int { return max(1, portion(share, count)) }
}

// canSpare reports whether the share of some class comes to an image or, if the set splits by groups, to a group.
func (s *Set) canSpare(share float64) bool {
	switch {
	case s.places != nil:
		return portion(share, s.Len()) > 0
	case s.splitsByGroups():
		return portion(share, slices.Max(s.subjectCounts())) > 0
	}
	counts := map[int]int{}
	for i := range s.Len() {
		label := s.Label(i)
		if counts[label]++; portion(share, counts[label]) > 0 {
			return true
		}
	}
	return false
}

// holdImages sets aside a share of the images, drawn evenly from the classes. Given two images, neither part is empty.
func (s splitter) holdImages(set *Set, share float64) (rest, held *Set) {
	return s.holdUnits(set, s.units(set), share, false)
}

// holdUnits sets aside about a share of the images, in whole units. Each class keeps a unit, unless no
// class has two. If spareSmall is set, a class whose share comes to no image gives none.
func (s splitter) holdUnits(set *Set, units [][]int, share float64, spareSmall bool) (rest, held *Set) {
	classes := stratify(len(units), func(unit int) int { return set.Label(units[unit][0]) })
	if len(classes) == len(units) {
		classes = stratify(len(units), func(int) int { return 0 })
	}
	// The k-th of a class of m gets the rank (k+½)/m, and the lowest ranks are
	// held: this deals the total out in proportion, with no rounding to add up.
	type candidate struct {
		rank float64
		tie  uint64
		unit int
	}
	candidates, images := make([]candidate, 0, len(units)), 0
	random := newRandom(s.seed)
	for _, members := range classes {
		shuffle(members, random)
		tie, size := random.Uint64(), 0
		for _, unit := range members {
			size += len(units[unit])
		}
		if spareSmall && portion(share, size) == 0 {
			continue
		}
		images += size
		for k, unit := range members[1:] {
			candidates = append(candidates, candidate{float64(2*k+1) / float64(2*len(members)), tie, unit})
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		if a.rank != b.rank {
			return cmp.Compare(a.rank, b.rank)
		}
		return cmp.Or(cmp.Compare(a.tie, b.tie), a.unit-b.unit)
	})
	wanted, isHeld := atLeastOne(share)(images), make([]bool, set.Len())
	taken := 0
	for i, c := range candidates {
		unit, lastChance := units[c.unit], taken == 0 && i == len(candidates)-1
		if taken < wanted && (len(unit) <= 2*(wanted-taken) || lastChance) { // a large unit would overshoot
			mark(isHeld, unit)
			taken += len(unit)
		}
	}
	held, rest = set.partition(isHeld)
	return rest, held
}

func mark(chosen []bool, images []int) {
	for _, image := range images {
		chosen[image] = true
	}
}

// take draws count images for each value of key.
func (s splitter) take(set *Set, count int, key func(int) int) (taken, rest *Set) {
	isTaken := make([]bool, set.Len())
	random := newRandom(s.seed)
	for _, members := range set.strata(key) {
		shuffle(members, random)
		mark(isTaken, members[:min(count, len(members))])
	}
	taken, rest = set.partition(isTaken)
	return taken, s.withoutCopies(rest, taken)
}

// holdPatches sets aside patches that share no pixel with the rest: those of whole images if there are
// many, and otherwise those at the foot of each. Patches that straddle the border are in neither part.
func (s splitter) holdPatches(set *Set, share float64) (rest, held *Set) {
	const manyImages = 20
	row := func(i int) int { return set.places[set.position(i)].Row }
	images := set.strata(func(i int) int { return set.places[set.position(i)].Image })
	if len(images) >= manyImages {
		return s.holdUnits(set, images, share, false)
	}
	isHeld, isKept, height := make([]bool, set.Len()), make([]bool, set.Len()), set.ImageSize().Rows
	for _, patches := range images {
		slices.SortStableFunc(patches, func(a, b int) int { return row(a) - row(b) })
		border := row(patches[len(patches)-atLeastOne(share)(len(patches))])
		roomAbove := row(patches[0])+height <= border
		for _, i := range patches {
			isHeld[i], isKept[i] = roomAbove && row(i) >= border, !roomAbove || row(i)+height <= border
		}
	}
	if !slices.Contains(isHeld, true) {
		return s.holdUnits(set, images, share, false)
	}
	held, _ = set.partition(isHeld)
	rest, _ = set.partition(isKept)
	return rest, held
}
