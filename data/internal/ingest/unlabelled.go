package ingest

import (
	"slices"

	"kronoscope/data/internal/labelling"
	"kronoscope/data/internal/names"
)

// blankUnknown takes NaN that was made text for no label, and likewise −1 beside several classes that count from 0 or 1.
func (r *report) blankUnknown(stacks []stack) {
	var all []string
	for _, s := range stacks {
		all = append(all, s.labels...)
	}
	others := filter(all, func(label string) bool { return label != "" && label != "-1" && label != "nan" })
	counted := others == nil || labelling.Count(others) > 1 && (slices.Contains(others, "0") || slices.Contains(others, "1")) &&
		!slices.ContainsFunc(others, func(label string) bool { return !names.IsNumber(label) })
	unknown := func(label string) bool { return label == "nan" || label == "-1" && counted }
	i := slices.IndexFunc(all, unknown)
	if i < 0 || r.formerly("a label of "+all[i]+" is a class") {
		return
	}
	r.guess("a label of %s is taken to mean that the class is not known", all[i])
	for _, s := range stacks {
		for i, label := range s.labels {
			if unknown(label) {
				s.labels[i] = ""
			}
		}
	}
}

// labelled reports whether any image has a label.
func (s stack) labelled() bool {
	return slices.ContainsFunc(s.labels, func(label string) bool { return label != "" })
}
