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
func (s *Set) shuffledSubjects(seed uint64) []subject {
	all := s.subjects()
	order := make([]int, len(all))
	for i := range order {
		order[i] = i
	}
	shuffle(order, newRandom(seed))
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

// holdGroups sets aside whole groups: wanted(n) of a class that has n, but never its last.
// Where classes share only some of their subjects, one may have to give more or fewer.
func (s *Set) holdGroups(wanted func(groups int) int, seed uint64) (rest, held *Set) {
	subjects, counts := s.shuffledSubjects(seed), s.subjectCounts()
	// Those in the most classes come first, so that the others can make up each class's number.
	slices.SortStableFunc(subjects, func(a, b subject) int { return len(b.classes) - len(a.classes) })
	taken, isHeld := make([]int, len(counts)), make([]bool, s.Len())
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
			for _, image := range one.images {
				isHeld[image] = true
			}
		}
	}
	held, rest = s.partition(isHeld)
	rest.wholeGroups = true
	return rest, held
}

// fold deals the subjects into count folds, class by class, and sets aside fold index, from 1.
func (s *Set) fold(index, count int, seed uint64) (rest, held *Set) {
	subjects := s.shuffledSubjects(seed)
	slices.SortStableFunc(subjects, func(a, b subject) int { return a.classes[0] - b.classes[0] })
	isHeld := make([]bool, s.Len())
	for k := index - 1; k < len(subjects); k += count {
		for _, image := range subjects[k].images {
			isHeld[image] = true
		}
	}
	held, rest = s.partition(isHeld)
	rest.wholeGroups = s.groups != nil
	return rest, held
}

func (d *Dataset) checkTestGroups() error {
	all, want := d.All, d.Source.TestGroups
	if all.groups == nil {
		return errors.New("--test-groups needs groups, as in folders of class/object/image, and these images have none: use --fold or --test-share")
	}
	for class, count := range all.subjectCounts() {
		if count <= want {
			return fmt.Errorf("--test-groups %d leaves no group of class %q to train on: it has %d", want, all.Classes[class], count)
		}
	}
	return nil
}

func (d *Dataset) checkFold() error {
	all, noun := d.All, "image"
	if all.groups != nil {
		noun = "group"
		d.Guesses = append(d.Guesses, "each group lies whole in one fold")
	}
	_, count, _ := parseFold(d.Source.Fold)
	if have := len(all.subjects()); have < count {
		return fmt.Errorf("--fold %s: there are too few %ss for %d folds: %d", d.Source.Fold, noun, count, have)
	}
	if class := slices.Index(all.subjectCounts(), 1); class >= 0 {
		d.warn("class %q has only one %s, so one fold tests it without training on it", all.Classes[class], noun)
	}
	return nil
}
