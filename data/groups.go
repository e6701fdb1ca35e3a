package data

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// subject is an object or a person: the images that a fair test keeps on one side.
// Groups of one name are one subject, since happy/ann and sad/ann show the same face.
type subject struct {
	images  []int
	classes []int // in which it has images, in the order met
}

// subjects lists the set's subjects in the order met. Where there are no groups, each image is one.
func (s *Set) subjects() []subject {
	var all []subject
	index := map[string]int{}
	for i := range s.Len() {
		class := max(s.Label(i), 0)
		if s.groups == nil {
			all = append(all, subject{[]int{i}, []int{class}})
			continue
		}
		name := strings.TrimPrefix(s.groupName(i), s.Classes[class]+"/")
		if name == "" { // the images that lie loose in a class's folder
			name = s.groupName(i)
		}
		if _, known := index[name]; !known {
			index[name] = len(all)
			all = append(all, subject{})
		}
		one := &all[index[name]]
		one.images = append(one.images, i)
		if !slices.Contains(one.classes, class) {
			one.classes = append(one.classes, class)
		}
	}
	return all
}

// shuffledSubjects returns the subjects in an order that depends only on the set and the seed.
// Where there are no groups, an image and its copies are one.
func (s splitter) shuffledSubjects(set *Set) []subject {
	var all []subject
	if set.groups != nil {
		all = set.subjects()
	} else {
		for _, unit := range s.units(set) {
			all = append(all, subject{unit, []int{max(set.Label(unit[0]), 0)}})
		}
	}
	order := make([]int, len(all))
	for i := range order {
		order[i] = i
	}
	shuffle(order, newRandom(s.seed))
	shuffled := make([]subject, len(all))
	for i, from := range order {
		shuffled[i] = all[from]
	}
	return shuffled
}

// subjectCounts returns how many subjects each class has.
func (s *Set) subjectCounts() []int {
	counts := make([]int, max(1, len(s.Classes)))
	for _, one := range s.subjects() {
		for _, class := range one.classes {
			counts[class]++
		}
	}
	return counts
}

// fewestGroups is the least number of groups in a class that has images.
func (s *Set) fewestGroups() int {
	return slices.Min(slices.DeleteFunc(s.subjectCounts(), func(count int) bool { return count == 0 }))
}

// splitsByGroups reports whether most classes have a group to spare. A stray folder in one class is no reason to.
func (s *Set) splitsByGroups() bool {
	if s.groups == nil {
		return false
	}
	lead := 0
	for _, count := range s.subjectCounts() {
		if count > 1 {
			lead++
		} else {
			lead -= count
		}
	}
	return lead >= 0
}

// describeGroupSplit says how a set with groups is split by default.
func (d *Dataset) describeGroupSplit(pool *Set) {
	if !pool.splitsByGroups() {
		d.warn("most classes have only one group, so the images of a group lie on both sides of the split")
		return
	}
	d.Guesses = append(d.Guesses, "each group lies whole in one part (--train-per-group splits within the groups)")
	if class := slices.Index(pool.subjectCounts(), 1); class >= 0 {
		d.warn("class %q has only one group, so it has no test images", pool.Classes[class])
	}
}

// holdGroups sets aside whole groups: wanted(n) of a class that has n, but never its last.
// Where classes share only some of their subjects, one may have to give more or fewer.
func (s splitter) holdGroups(set *Set, wanted func(groups int) int) (rest, held *Set) {
	subjects, counts := s.shuffledSubjects(set), set.subjectCounts()
	// Those in the most classes come first, so that the others can make up each class's number.
	slices.SortStableFunc(subjects, func(a, b subject) int { return len(b.classes) - len(a.classes) })
	taken, isHeld := make([]int, len(counts)), make([]bool, set.Len())
	full := func(class int) bool { return taken[class] >= wanted(counts[class]) }
	short := func(class int) bool { return !full(class) }
	atLast := func(class int) bool { return taken[class] == counts[class]-1 }
	for _, mayOverfill := range []bool{false, true} {
		for _, one := range subjects {
			needed := !isHeld[one.images[0]] && slices.ContainsFunc(one.classes, short)
			if !needed || slices.ContainsFunc(one.classes, atLast) || !mayOverfill && slices.ContainsFunc(one.classes, full) {
				continue
			}
			for _, class := range one.classes {
				taken[class]++
			}
			mark(isHeld, one.images)
		}
	}
	held, rest = set.partition(isHeld)
	return rest, s.withoutCopies(held, rest)
}

// fold deals the subjects into count folds, class by class, and sets aside fold index, from 1.
func (s splitter) fold(set *Set, index, count int) (rest, held *Set) {
	subjects := s.shuffledSubjects(set)
	slices.SortStableFunc(subjects, func(a, b subject) int { return a.classes[0] - b.classes[0] })
	isHeld := make([]bool, set.Len())
	for k := index - 1; k < len(subjects); k += count {
		mark(isHeld, subjects[k].images)
	}
	held, rest = set.partition(isHeld)
	return rest, s.withoutCopies(held, rest)
}

func (d *Dataset) checkTestGroups() error {
	all, want := d.ownParts().Train, d.Source.TestGroups
	if all.groups == nil {
		return errors.New("--test-groups needs groups, as in folders of class/object/image, and these images have none: " +
			"use --fold or --test-share")
	}
	for class, count := range all.subjectCounts() {
		if count <= want && count > 0 {
			return fmt.Errorf("--test-groups %d leaves no group of class %q to train on: it has %d", want, all.Classes[class], count)
		}
	}
	return nil
}

func (d *Dataset) checkFold() error {
	all, noun := d.ownParts().Train, "image"
	if all.groups != nil {
		noun = "group"
		d.Guesses = append(d.Guesses, "each group lies whole in one fold")
	}
	_, count, _ := parseFold(d.Source.Fold)
	if have := len(splitter{firstRules: d.Source.SplitRules == FirstRules}.shuffledSubjects(all)); have < count {
		return fmt.Errorf("--fold %s: there are too few %ss for %d folds: %d", d.Source.Fold, noun, count, have)
	}
	if class := slices.Index(all.subjectCounts(), 1); class >= 0 {
		d.warn("class %q has only one %s, so one fold tests it without training on it", all.Classes[class], noun)
	}
	return nil
}
