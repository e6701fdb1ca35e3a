package ingest

import (
	"slices"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/labelling"
	"kronoscope/data/internal/names"
)

// divideByMasks splits one set of images by the lists beside it, such as is_train, that say yes or no of each image.
// An image that two of them claim is held out.
func (pk *picker) divideByMasks(stacks []stack, arrays []array.Array) []stack {
	if len(stacks) != 1 || stacks[0].part != names.Whole {
		return stacks
	}
	parts := make([]names.Part, len(stacks[0].starts))
	var masks []string
	var given []names.Part
	for _, a := range arrays {
		part := names.PartOfMask(a.Name)
		if part == names.Whole || a.Name == pk.labeller.option || a.Values == nil || a.Values.Len() != len(parts) {
			continue
		}
		marks := labelling.InArray(a)
		members := filter(steps(len(marks), 1), func(i int) bool { return marks[i] == "1" })
		usable := part == names.Validation && 2*len(members) > len(parts) // as is_valid may mean
		if usable || len(marks) != len(parts) || slices.ContainsFunc(marks, func(m string) bool { return m != "0" && m != "1" }) {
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
