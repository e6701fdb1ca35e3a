package table

import (
	"cmp"
	"fmt"
	"strings"

	"kronoscope/data"
	"kronoscope/model/train"
)

// protocol is all that decides a run's training and test images, but for its seed and its fold.
// Runs can share baselines only if they share it.
type protocol struct {
	fingerprint string
	splitting   data.Source // with the number of folds for its Fold
	holdout     float64
}

func protocolOf(r *train.Run) protocol {
	source := r.Data.Source
	for _, stage := range []data.Stage{data.Locating, data.Reading, data.Preparing} { // the fingerprint covers these
		source = source.With(stage, data.Source{})
	}
	_, source.Fold, _ = strings.Cut(source.Fold, "/")
	return protocol{r.Data.Fingerprint, source, r.Start.Holdout}
}

// titles heads each section with its data and its split, and with whatever else it takes to make the titles differ.
func titles(sections [][]group) []string {
	var names []string
	for _, s := range sections {
		names = append(names, title(s[0][0]))
	}
	var details []func(i int) string
	add := func(detail func(*train.Run) string) {
		details = append(details, func(i int) string { return detail(sections[i][0][0]) })
	}
	add(func(r *train.Run) string { return fmt.Sprintf("holdout %.3g", r.Start.Holdout) })
	settings := data.Table()
	for _, s := range append(settings[1:], settings[0]) { // the data's own path is the longest, and says least
		if s.Stage != data.Splitting && s.Stage != data.Labelling {
			add(func(r *train.Run) string { return spell(s, r.Data.Source) })
		}
	}
	add(func(r *train.Run) string { return "fingerprint " + r.Data.Fingerprint })
	add(func(r *train.Run) string { return fmt.Sprintf("%d training images", r.Data.Train) })
	return tellApart(names, details...)
}

func title(r *train.Run) string {
	source, words := r.Data.Source, []string{r.Data.Name, size(r.Data.Image)}
	if source.Patches != (data.Size{}) {
		words[1] += " patches"
	}
	if r.Data.Kind == data.Colour {
		words = append(words, "in colour")
	}
	if source.Whiten {
		words = append(words, "whitened")
	}
	if source.LabelsPerClass > 0 {
		words = append(words, fmt.Sprintf("labels per class %d", source.LabelsPerClass))
	}
	if _, count, isFold := strings.Cut(source.Fold, "/"); isFold {
		return strings.Join(append(words, count+"-fold cross-validation"), ", ")
	}
	for _, s := range data.Table() {
		if s.Stage == data.Splitting && s.Get(source) != "" {
			words = append(words, spell(s, source))
		}
	}
	return strings.Join(words, ", ")
}

// spell puts a data setting into words, or gives "" if it is not set.
func spell(s data.Setting, source data.Source) string {
	name, value := strings.ToLower(cmp.Or(s.Label, s.Name)), s.Get(source)
	switch {
	case value == "":
		return ""
	case s.Switch:
		return name
	}
	return name + " " + value
}
