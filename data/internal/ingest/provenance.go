package ingest

import (
	"slices"
	"strings"

	"kronoscope/data/internal/array"
)

// provenance is what an exported data set says of each image beside its pixels and label.
type provenance struct{ groups, files []string }

// withoutProvenance takes an export's parts, groups and files out of its
// arrays, where they could pass for labels. One that Options.Labels names stays.
func (r *reader) withoutProvenance(arrays []array.Array) ([]array.Array, provenance) {
	added := []string{"is_test", "groups", "files"}
	found := filter(arrays, func(a array.Array) bool { return slices.Contains(added, a.Name) })
	if len(found) != len(added) {
		return arrays, provenance{}
	}
	added = append(added, "is_train", "is_validation") // the first exports lack these
	var p provenance
	for _, a := range found {
		switch a.Name {
		case "groups":
			p.groups = a.Text
		case "files":
			p.files = a.Text
		}
	}
	return filter(arrays, func(a array.Array) bool { return !slices.Contains(added, a.Name) || a.Name == r.options.Labels }), p
}

// restore gives the images of an export their groups and file names back.
func (p provenance) restore(stacks []stack) {
	if len(stacks) != 1 || len(p.files) != len(stacks[0].starts) || len(p.groups) != len(p.files) {
		return
	}
	s := &stacks[0]
	s.name = func(i int) string { return p.files[i] }
	for i, label := range s.labels {
		s.groups = append(s.groups, strings.TrimPrefix(p.groups[i], label+"/"))
	}
}
