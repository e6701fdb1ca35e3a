package ingest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format/mat"
	"kronoscope/data/internal/labelling"
	"kronoscope/data/internal/names"
)

// role is an array of images, with the part that it is, and its labels if its place among the arrays gives them.
type role struct {
	images array.Array
	part   names.Part
	labels *array.Array
}

// partsInOrder says which parts one, two or three arrays stand for when their names do not say.
var partsInOrder = map[int][]names.Part{
	1: {names.Whole}, 2: {names.Train, names.Test}, 3: {names.Train, names.Validation, names.Test},
}

// unnamed matches what numpy.savez, and a pickle's tuples, call arrays that were given no name.
var unnamed = regexp.MustCompile(`^arr_\d+$|\.\d$`)

// findRoles picks the arrays of images: by their order where names say nothing, and else by their names.
func (pk *picker) findRoles(candidates, arrays []array.Array) ([]role, error) {
	images := candidates
	labels := filter(arrays, func(a array.Array) bool { return len(labelling.InArray(a)) > 1 && unnamed.MatchString(a.Name) })
	if pk.variable != "" {
		images = inOrder(candidates, pk.variable)
	}
	if pk.labeller.option != "" {
		labels = inOrder(arrays, pk.labeller.option)
	}
	paired := slices.EqualFunc(images, labels, func(a, l array.Array) bool { return slices.Contains(a.Dims, len(labelling.InArray(l))) })
	nameless := !slices.ContainsFunc(images, func(a array.Array) bool { return !unnamed.MatchString(a.Name) })
	parts, split := partsOf(images), setsIn(images).Parted() && setsIn(images).AreOne()
	switch {
	case split && paired && (nameless || pk.variable != ""):
	case partsInOrder[len(images)] != nil && (nameless && paired || len(images) > 1 && pk.variable != "" && !split):
		parts = partsInOrder[len(images)]
		if len(images) > 1 {
			pk.guess("by their order, %s is for training and %s for testing (--variable sets another)",
				images[0].Name, images[len(images)-1].Name)
		}
	default:
		var err error
		images, err = pk.chooseImages(candidates)
		if err != nil {
			return nil, err
		}
		parts, paired = partsOf(images), false
	}
	roles := make([]role, len(images))
	for i := range roles {
		roles[i].images = images[i]
		if len(images) > 1 {
			roles[i].part = max(parts[i], names.Train)
		}
		if paired {
			roles[i].labels = &labels[i]
		}
	}
	return roles, nil
}

// inOrder returns the arrays that a list such as "a,b" names.
func inOrder(arrays []array.Array, list string) []array.Array {
	var found []array.Array
	for name := range strings.SplitSeq(list, ",") {
		found = append(found, filter(arrays, func(a array.Array) bool { return a.Name == name })...)
	}
	return found
}

func partsOf(arrays []array.Array) []names.Part {
	parts := make([]names.Part, len(arrays))
	for i, a := range arrays {
		parts[i] = names.PartOf(a.Name)
	}
	return parts
}

func setsIn(arrays []array.Array) names.Sets {
	var paths []string
	noteNames(&paths, arrays...)
	return names.SetsOf(paths)
}

// readVariablePerClass reads variables whose names differ only in the part and the class: train0, train1, ...,
// test0, ..., as in Sam Roweis's mnist_all.mat.
func (pk *picker) readVariablePerClass(candidates, arrays []array.Array, in input) (all []stack, found bool, err error) {
	sets := setsIn(candidates)
	hasLabels := slices.ContainsFunc(arrays, func(a array.Array) bool {
		return !slices.ContainsFunc(sets, func(s names.Set) bool { return s.Path == a.Name }) &&
			names.OfLabels(a.Name) && len(labelling.InArray(a)) > len(candidates)
	})
	// Two or three arrays are as likely to be views of the same images.
	whole := len(filter(sets, func(s names.Set) bool { return s.Part == names.Whole }))
	plain := whole == 0 && len(sets) >= 4 || whole == len(sets) && sets.Numbered() && len(sets.Names()) >= 3
	likely := plain && sets.MayBeClasses() && !hasLabels && !unnamed.MatchString(sets[0].Path)
	if !likely && (pk.labeller.classLevel == 0 || len(sets.Names()) < 2 || slices.Contains(sets.Names(), "")) {
		return nil, false, nil
	}
	pk.labeller.depth = max(pk.labeller.depth, 1)
	pk.guess("each variable is a class: %s is %q (--variable picks one)", sets[0].Path, sets[0].Name)
	for i, a := range candidates {
		stacks, err := pk.arrays.readImages(a, labelList{}, in)
		if err != nil {
			return nil, true, err
		}
		all = append(all, asPart(asClass(stacks, sets[i].Name), sets[i].Part)...)
	}
	return all, true, nil
}

// warnOfUnread names the variables that could not be read and would have mattered.
func (pk *picker) warnOfUnread(arrays []array.Array, stacks []stack, in input) {
	unlabelled := pk.labeller.option != "none" && !slices.ContainsFunc(stacks, func(s stack) bool { return s.labels != nil })
	for _, a := range arrays {
		switch {
		case a.Other == mat.Object && unlabelled:
			pk.warn("%s cannot be read; %s", a.Name, convertAdvice(a, in))
		case strings.HasPrefix(a.Other, array.Link):
			pk.warn("%v is passed over; if it holds held-out images, give that file with --test or --validation", a)
		case a.Other != "" && pk.variable == "" && (names.OfImages(a.Name) || unlabelled && names.OfLabels(a.Name)):
			pk.warn("%v is passed over", a)
		}
	}
}

// convertAdvice gives the MATLAB line that turns an object into labels that can be read.
func convertAdvice(object array.Array, in input) string {
	variable, _, _ := strings.Cut(object.Name, ".")
	return fmt.Sprintf("if it holds the labels as a categorical or string array, convert it in MATLAB with: "+
		"load('%[1]s'); %[2]s = cellstr(%[2]s); save('%[1]s', '%[3]s', '-append')",
		strings.ReplaceAll(in.file.Name(), "'", "''"), object.Name, variable)
}
