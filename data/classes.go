package data

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// NoLabel is the label of an image whose class is not known.
const NoLabel = -1

// Class names the class of image i, or is "" if it has no label.
func (s *Set) Class(i int) string {
	if label := s.Label(i); label != NoLabel {
		return s.Classes[label]
	}
	return ""
}

// Where returns the images for which keep is true: the set itself, if that is all of them.
func (s *Set) Where(keep func(i int) bool) *Set {
	var kept []int
	for i := range s.Len() {
		if keep(i) {
			kept = append(kept, i)
		}
	}
	if len(kept) == s.Len() {
		return s
	}
	return s.Subset(kept)
}

// Labelled returns the set without the images that lack a label. A set with no classes comes back whole.
func (s *Set) Labelled() *Set {
	if !slices.Contains(s.labels, NoLabel) {
		return s
	}
	return s.Where(func(i int) bool { return s.Label(i) != NoLabel })
}

// WithClasses returns the same images, with their labels numbered as in classes. Those of any other class lose their label.
func (s *Set) WithClasses(classes []string) *Set {
	if s.Classes == nil || slices.Equal(s.Classes, classes) {
		return s
	}
	numbers := map[string]int{}
	for i, name := range classes {
		numbers[name] = i
	}
	other := *s
	other.Classes, other.labels = classes, slices.Repeat([]int{NoLabel}, len(s.labels))
	for i := range s.Len() {
		if number, known := numbers[s.Class(i)]; known {
			other.labels[s.position(i)] = number
		}
	}
	return &other
}

// Renamed returns the same images and labels, with other names for the classes, of which there are as many.
func (d *Dataset) Renamed(classes []string) *Dataset {
	rename := func(s *Set) *Set {
		if s == nil {
			return nil
		}
		other := *s
		other.Classes, other.groupNames = classes, slices.Clone(s.groupNames)
		for i := 0; s.groups != nil && i < s.Len(); i++ {
			if own, found := strings.CutPrefix(s.groupName(i), s.Class(i)+"/"); found {
				other.groupNames[s.group(i)] = other.Class(i) + "/" + own
			}
		}
		return &other
	}
	d.Fingerprint() // so that no other goroutine stores it while it is copied
	again := *d
	again.All, again.unwhitened, again.Warnings = rename(d.All), rename(d.unwhitened), slices.Clip(d.Warnings)
	return &again
}

// keepClasses leaves only the images of the classes that the Source names, if it names any.
func (d *Dataset) keepClasses() error {
	all, text := d.All, d.Source.Classes
	if text == "" {
		return nil
	}
	if all.Classes == nil {
		return errors.New("--classes needs labels, and these images have none")
	}
	named := strings.Split(text, ",")
	for i := range named {
		named[i] = strings.TrimSpace(named[i])
		if !slices.Contains(all.Classes, named[i]) {
			const listed = 20
			return fmt.Errorf("--classes: %s has no class %q; its %d classes begin %q",
				d.Name, named[i], len(all.Classes), all.Classes[:min(listed, len(all.Classes))])
		}
	}
	all = all.WithClasses(slices.DeleteFunc(slices.Clone(all.Classes), func(class string) bool { return !slices.Contains(named, class) }))
	var kept []int
	for i := range all.Len() {
		if all.Label(i) != NoLabel {
			kept = append(kept, i)
		}
	}
	d.All, d.isValidation = all.gather(kept), gather(d.isValidation, kept, 1)
	if d.ownTrain, _ = slices.BinarySearch(kept, d.ownTrain); d.ownTrain == len(kept) {
		d.ownTrain = 0
	}
	if d.isValidation != nil {
		pool := d.isValidation[:cmp.Or(d.ownTrain, len(kept))]
		if !slices.Contains(pool, true) || !slices.Contains(pool, false) {
			d.isValidation = nil
		}
	}
	return nil
}

// gather copies some images of a whole set into a whole set of their own. They keep their names.
func (s *Set) gather(indices []int) *Set {
	some, area := *s, s.size().area()
	some.bytes, some.rgb, some.floats = gather(s.bytes, indices, area), gather(s.rgb, indices, area), gather(s.floats, indices, area)
	some.labels, some.groups, some.places = gather(s.labels, indices, 1), gather(s.groups, indices, 1), gather(s.places, indices, 1)
	some.files, some.hashes = make([]string, len(indices)), new(imageHashes)
	for k, i := range indices {
		some.files[k] = s.File(i)
	}
	return &some
}

// gather copies the runs of so many items that have the given indices. It gives nil for nil.
func gather[T any](items []T, indices []int, each int) []T {
	if items == nil {
		return nil
	}
	some := make([]T, 0, len(indices)*each)
	for _, i := range indices {
		some = append(some, items[i*each:(i+1)*each]...)
	}
	return some
}
