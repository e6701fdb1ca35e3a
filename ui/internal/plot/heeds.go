package plot

import (
	"slices"
	"strings"
)

// optionKinds says which kinds of figure the [Options], and those of overlaid curves, change, by the names of their flags.
var optionKinds = []struct{ flags, kinds []string }{
	{[]string{"units", "top", "order", "columns", "contrast", "term"}, []string{Filters.Name, Overview.Name}},
	{[]string{"raw"}, []string{Filters.Name, Overview.Name, Hidden.Name, Weights.Name}},
	{[]string{"images", "page"}, []string{Reconstructions.Name, Overview.Name}},
	{[]string{"image"}, []string{Hidden.Name, Projection.Name}},
	{[]string{"shares", "cell"}, []string{Confusion.Name}},
	{[]string{"log", "against", "smooth", "each-seed", "train"}, []string{Curves.Name, Accuracy.Name}},
}

// Heeds reports whether a flag can change a kind of figure. One of the [Look] can change any.
func Heeds(kind, flag string) bool {
	for _, row := range optionKinds {
		if slices.Contains(row.flags, flag) {
			return slices.Contains(row.kinds, kind)
		}
	}
	return true
}

// HeededBy returns the flags that a kind heeds, with their values, none of which may begin with --.
func (f Flags) HeededBy(kind string) Flags {
	heeded := true
	return slices.DeleteFunc(slices.Clone(f), func(word string) bool {
		if flag, ok := strings.CutPrefix(word, "--"); ok {
			heeded = Heeds(kind, flag)
		}
		return !heeded
	})
}
