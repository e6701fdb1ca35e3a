package ingest

import (
	"slices"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/names"
)

// provenance is what an exported data set says of each image beside its pixels and label.
type provenance struct{ groups, files []string }

// withoutProvenance takes an export's parts, groups and files out of its
// arrays, where they could pass for labels. One that Options.Labels names stays.
func (lb *labeller) withoutProvenance(arrays []array.Array) ([]array.Array, provenance) {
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
	return filter(arrays, func(a array.Array) bool { return !slices.Contains(added, a.Name) || a.Name == lb.option }), p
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

// The files that the apply command writes hold a model's predictions beside the true labels. Those must never pass for labels,
// unless Options.Labels names them, or a stored run took them so under Options.FirstRules.

// applied is what an archive from the apply command says of each image beside its features.
type applied struct {
	files []string
	parts []names.Part // nil in the archives of release 0.1
}

// withoutPredictions keeps, of an archive that apply wrote, only what may be images and the true labels.
func (lb *labeller) withoutPredictions(arrays []array.Array) ([]array.Array, applied) {
	byName := map[string]array.Array{}
	for _, a := range arrays {
		byName[a.Name] = a
	}
	has := func(name string) bool { return byName[name].Name != "" }
	if lb.firstRules || !has("features") || byName["files"].Text == nil || !has("predicted") && !has("error") {
		return arrays, applied{}
	}
	about := applied{files: byName["files"].Text}
	test, validation := byName["is_test"].Values, byName["is_validation"].Values
	for i := 0; test != nil && validation != nil && i < min(test.Len(), validation.Len()); i++ {
		switch {
		case test.At(i) != 0:
			about.parts = append(about.parts, names.Test)
		case validation.At(i) != 0:
			about.parts = append(about.parts, names.Validation)
		default:
			about.parts = append(about.parts, names.Train)
		}
	}
	added := strings.Fields("files classes predicted probabilities error free_energy is_train is_validation is_test")
	kept := filter(arrays, func(a array.Array) bool { return !slices.Contains(added, a.Name) || a.Name == lb.option })
	for i, a := range kept {
		if a.Name == "y" {
			kept[i].Names = byName["classes"].Text
		}
	}
	return kept, about
}

// restore gives the images their file names and their split back. The model that made the
// features saw the training part, so a new split would test on images that it has learned.
func (a applied) restore(stacks []stack) []stack {
	if len(stacks) != 1 || len(a.files) != len(stacks[0].starts) {
		return stacks
	}
	whole := stacks[0]
	whole.name = func(i int) string { return a.files[i] }
	if len(a.parts) != len(a.files) || !slices.Contains(a.parts, names.Train) || !slices.Contains(a.parts, names.Test) {
		return []stack{whole}
	}
	var split []stack
	for _, part := range []names.Part{names.Train, names.Validation, names.Test} {
		if indices := filter(steps(len(a.parts), 1), func(i int) bool { return a.parts[i] == part }); indices != nil {
			split = append(split, asPart([]stack{whole.only(indices)}, part)...)
		}
	}
	return split
}

// predictionColumns returns the columns of a CSV file from the apply command that hold the model's predictions.
// The features are not among them.
func (lb *labeller) predictionColumns(header []string) []int {
	if lb.firstRules || len(header) < 3 || header[0] != "file" {
		return nil
	}
	first := 1
	if header[first] == "label" {
		first++
	}
	if header[first] != "predicted" || first+1 == len(header) || !slices.Contains([]string{"probability", "error"}, header[first+1]) {
		return nil
	}
	return filter(steps(len(header), 1)[first:], func(col int) bool { return !strings.HasPrefix(header[col], "feature_") })
}
