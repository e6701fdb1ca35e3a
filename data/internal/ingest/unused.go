package ingest

import (
	"slices"
	"strings"
)

// findUnused goes through the options as they were given, once every part has been read. A name
// in a list is used if any part used it.
func (pk *picker) findUnused(given Options, origin Origin, stacks []stack) {
	inMemory := origin.Images != nil && given.Test == nil && given.Validation == nil
	if given.Tiles != (Size{}) && !slices.ContainsFunc(stacks, func(s stack) bool { return s.white != 0 && origin.Images == nil }) {
		pk.noteUnused("tiles", "--tiles cuts only image files, and does nothing here")
	}
	if given.Shape != (Size{}) && inMemory && given.Shape != origin.Images.Size {
		pk.noteUnused("shape", "--shape does nothing to %s, whose images are not flat; --size resizes them", origin.Name)
	}
	if given.ClassLevel > pk.labeller.depth {
		pk.noteUnused("class-level", "--class-level %d: the names in %s have only %d levels of classes and groups",
			given.ClassLevel, origin.Name, pk.labeller.depth)
	}
	if given.FirstIndex != "" && !pk.matrices.indexed {
		pk.noteUnused("first-index", "--first-index is only for LIBSVM files")
	}
	switch missing := notAmong(given.Variable, pk.imageArrays); {
	case missing == nil || pk.variable == "": // it was not given, or it named a file
	case pk.imageArrays == nil:
		pk.noteUnused("variable",
			"--variable %s does nothing: %s holds no named arrays, nor a file of data of that name", given.Variable, origin.Name)
	default:
		pk.noteUnused("variable", "--variable %s: no images were read from %q; the arrays are %s",
			given.Variable, missing[0], listFirst(pk.allArrays, 20, ", "))
	}
	switch missing := notAmong(given.Labels, pk.allArrays); {
	case given.Labels == "" || given.Labels == "none":
	case inMemory:
		pk.noteUnused("labels", "--labels %s does nothing to %s, which has its own labels", given.Labels, origin.Name)
	case !slices.ContainsFunc(stacks, stack.labelled):
		pk.noteUnused("labels",
			"--labels %s finds no labels in %s: first, last and numbers are for the columns of a table", given.Labels, origin.Name)
	case missing != nil && len(missing) <= strings.Count(given.Labels, ","): // a list, with some name that was found
		pk.noteUnused("labels",
			"--labels %s: there is no array %q; there are %s", given.Labels, missing[0], listFirst(pk.allArrays, 20, ", "))
	}
}

// notAmong returns the names in a comma-separated list that are not known.
func notAmong(list string, known []string) []string {
	return filter(strings.Split(list, ","), func(name string) bool { return !slices.Contains(known, name) })
}
