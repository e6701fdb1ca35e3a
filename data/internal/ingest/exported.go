package ingest

import (
	"slices"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/labelling"
	"kronoscope/data/internal/names"
)

// Our own files say more of each image than its pixels and label: an export its group and file, and the results of apply
// a model's predictions. Those must never pass for labels, unless Options.Labels names them, or a stored run took them so.

// additions are what such a file says of each image.
type additions struct {
	files, groups []string
	parts         []names.Part // from a column that names them, or else those of the model that made the features
}

// withoutAdditions keeps, of an archive that we wrote, only what may be images and the true labels.
func (lb *labeller) withoutAdditions(arrays []array.Array) ([]array.Array, additions) {
	byName := map[string]array.Array{}
	for _, a := range arrays {
		byName[a.Name] = a
	}
	has := func(name string) bool { return byName[name].Name != "" }
	about := additions{files: byName["files"].Text, groups: byName["groups"].Text}
	added := strings.Fields("files groups is_train is_validation is_test")
	applied := !lb.firstRules && has("features") && (has("predicted") || has("error"))
	if about.files == nil || !applied && (!has("is_test") || !has("groups")) {
		return lb.withoutPartColumn(arrays)
	}
	if applied {
		added = append(added, "classes", "predicted", "probabilities", "error", "free_energy")
		test, validation := labelling.InArray(byName["is_test"]), labelling.InArray(byName["is_validation"])
		for i := range min(len(test), len(validation)) {
			about.parts = append(about.parts, map[string]names.Part{"00": names.Train, "01": names.Validation, "10": names.Test}[test[i]+validation[i]])
		}
	}
	kept := filter(arrays, func(a array.Array) bool { return !slices.Contains(added, a.Name) || a.Name == lb.option })
	for i, a := range kept {
		if applied && a.Name == "y" {
			kept[i].Names = byName["classes"].Text
		}
	}
	return kept, about
}

// withoutPartColumn takes out a list that says "train" or "test" of each image.
func (lb *labeller) withoutPartColumn(arrays []array.Array) ([]array.Array, additions) {
	for i, a := range arrays {
		if !labelling.IsText(a) || a.Name == lb.option || names.OfLabels(a.Name) {
			continue
		}
		texts := labelling.InArray(a)
		if parts := labelling.Parts(texts); parts != nil && labelling.Repeat(texts) && !lb.formerly(a.Name+" gives no parts") {
			lb.guess("%s gives the training and test parts", a.Name)
			return slices.Delete(arrays, i, i+1), additions{parts: parts}
		}
	}
	return arrays, additions{}
}

// restore gives the images their file names, groups and split back. A new split would test on images that a model has learned.
func (a additions) restore(stacks []stack) []stack {
	if len(stacks) != 1 {
		return stacks
	}
	s := stacks[0]
	if len(a.files) == len(s.starts) {
		s.name = func(i int) string { return a.files[i] }
	}
	for i := 0; i < len(s.labels) && len(a.groups) == len(s.labels); i++ {
		s.groups = append(s.groups, strings.TrimPrefix(a.groups[i], s.labels[i]+"/"))
	}
	if len(a.parts) != len(s.starts) || !slices.Contains(a.parts, names.Train) || slices.Max(a.parts) == names.Train {
		return []stack{s}
	}
	return s.divide(steps(len(a.parts), 1), func(i int) names.Part { return a.parts[i] })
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
