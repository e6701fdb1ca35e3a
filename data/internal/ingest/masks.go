package ingest

import (
	"slices"
	"strconv"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/labelling"
	"kronoscope/data/internal/names"
)

// divideByMasks splits one set of images by the lists beside it, such as is_train or test_idx, that say which are in a part.
// An image that two of them claim is held out.
func (pk *picker) divideByMasks(stacks []stack, arrays []array.Array, matlab bool) []stack {
	if len(stacks) != 1 || stacks[0].part != names.Whole {
		return stacks
	}
	parts := make([]names.Part, len(stacks[0].starts))
	var masks []string
	var given []names.Part
	arrays = filter(arrays, func(a array.Array) bool {
		vector := a.Values != nil && len(a.Squeezed().Dims) == 1 && a.Name != pk.labeller.option
		if vector && names.OfSplit(a.Name) && a.Values.Len() == len(parts) {
			pk.warn("the parts in %s are passed over, as numbers do not say which is which: save them as train, validation and test", a.Name)
		}
		return vector && names.PartOfMask(a.Name) != names.Whole
	})
	first := firstPlace(arrays, len(parts), matlab)
	for _, a := range arrays {
		part, members := names.PartOfMask(a.Name), membersOf(a, len(parts), first)
		if members == nil || part == names.Validation && 2*len(members) > len(parts) { // is_valid may mean "usable"
			continue
		}
		for _, i := range members {
			parts[i] = max(parts[i], part)
		}
		masks, given = append(masks, a.Name), append(given, part)
	}
	rest := names.Whole
	if !slices.Contains(given, names.Train) {
		rest = names.Train
	} else if !slices.Contains(given, names.Test) {
		rest = names.Test
	}
	for i := range parts {
		if parts[i] == names.Whole {
			parts[i] = rest
		}
	}
	by := strings.Join(masks, ", ")
	if !slices.Contains(parts, names.Train) || slices.Max(parts) == names.Train || pk.formerly("no parts come from "+by) {
		return stacks
	}
	pk.guess("the training and test parts come from %s", by)
	kept := filter(steps(len(parts), 1), func(i int) bool { return parts[i] != names.Whole })
	if len(kept) < len(parts) {
		pk.warn("the images that are in none of %s are left out: %d", by, len(parts)-len(kept))
	}
	return stacks[0].divide(kept, func(i int) names.Part { return parts[i] })
}

// membersOf returns those of count images that a mask marks, or that a shorter list gives by their places, from first. Otherwise it is nil.
func membersOf(a array.Array, count, first int) []int {
	members := []int{}
	for i := range a.Values.Len() {
		v, isMask := a.Values.At(i), a.Values.Len() == count
		switch place := int(v) - first; {
		case isMask && v == 0:
		case isMask && v == 1:
			members = append(members, i)
		case a.Values.Len() < count && v == float64(int(v)) && place >= 0 && place < count:
			members = append(members, place)
		default:
			return nil
		}
	}
	if len(slices.Compact(slices.Sorted(slices.Values(members)))) < len(members) {
		return nil
	}
	return members
}

// firstPlace returns the number by which lists of places know the first of count images. If none has 0 or count, custom decides.
func firstPlace(lists []array.Array, count int, matlab bool) int {
	has := func(place int) bool {
		return slices.ContainsFunc(lists, func(a array.Array) bool {
			return a.Values.Len() < count && slices.Contains(labelling.InArray(a), strconv.Itoa(place))
		})
	}
	if !has(0) && (matlab || has(count)) {
		return 1
	}
	return 0
}
