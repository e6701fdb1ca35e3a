package ingest

import (
	"fmt"
	"slices"
	"strings"

	"kronoscope/data/internal/array"
)

// An Unused is an option that was given, and that the data had no use for.
type Unused struct{ Setting, Reason string }

func (r *reader) unuse(setting, format string, args ...any) {
	if u := (Unused{setting, fmt.Sprintf(format, args...)}); !slices.Contains(r.unused, u) {
		r.unused = append(r.unused, u)
	}
}

// noteNames adds the names of arrays to a list.
func noteNames(list *[]string, arrays ...array.Array) {
	for _, a := range arrays {
		*list = append(*list, a.Name)
	}
}

// findUnused goes through the options as they were given, once every part has been read. A name
// in a list is used if any part used it.
func (r *reader) findUnused(given Options, origin Origin, stacks []stack) {
	inMemory := origin.Images != nil && given.Test == nil && given.Validation == nil
	if given.Tiles != (Size{}) && !slices.ContainsFunc(stacks, func(s stack) bool { return s.white != 0 && origin.Images == nil }) {
		r.unuse("tiles", "--tiles cuts only image files, and does nothing here")
	}
	if given.Shape != (Size{}) && inMemory && given.Shape != origin.Images.Size {
		r.unuse("shape", "--shape does nothing to %s, whose images are not flat; --size resizes them", origin.Name)
	}
	switch missing := notAmong(given.Variable, r.imageArrays); {
	case missing == nil || given.Variable == "" || r.options.Variable == "": // it named a file, and was cleared
	case r.imageArrays == nil:
		r.unuse("variable", "--variable %s does nothing: %s holds no named arrays, nor a file of data of that name", given.Variable, origin.Name)
	default:
		r.unuse("variable", "--variable %s: no images were read from %q; the arrays are %s",
			given.Variable, missing[0], listFirst(r.allArrays, 20, ", "))
	}
	switch missing := notAmong(given.Labels, r.allArrays); {
	case given.Labels == "" || given.Labels == "none":
	case inMemory:
		r.unuse("labels", "--labels %s does nothing to %s, which has its own labels", given.Labels, origin.Name)
	case !slices.ContainsFunc(stacks, func(s stack) bool { return s.labels != nil }):
		r.unuse("labels", "--labels %s finds no labels in %s: first, last and numbers are for the columns of a table", given.Labels, origin.Name)
	case missing != nil && len(missing) <= strings.Count(given.Labels, ","): // a list, with some name that was found
		r.unuse("labels", "--labels %s: there is no array %q; there are %s", given.Labels, missing[0], listFirst(r.allArrays, 20, ", "))
	}
}

// notAmong returns those of a list's names, which commas part, that are not known.
func notAmong(list string, known []string) []string {
	return filter(strings.Split(list, ","), func(name string) bool { return !slices.Contains(known, name) })
}
