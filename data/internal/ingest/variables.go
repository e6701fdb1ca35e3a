package ingest

import (
	"fmt"
	"slices"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/labelling"
	"kronoscope/data/internal/names"
)

// picker chooses which of a file's named arrays hold the images, and which part or class each is.
type picker struct {
	*report
	arrays   *arrayReader
	matrices *matrixReader
	labeller *labeller
	shape    Size
	variable string // Options.Variable; cleared once it turns out to name a file

	allArrays, imageArrays []string // the names of those that were found, and of those that gave images
}

// minFlatPixels is the least that a flat row is taken to be an image with, unless Options.Shape says so.
const minFlatPixels = 9

// readArrays finds the images and their labels among a file's variables.
func (pk *picker) readArrays(arrays []array.Array, in input) ([]stack, error) {
	for i, a := range arrays {
		if a.AsStored != nil && pk.formerly("a transposed array is read in the order of its memory") {
			arrays[i], arrays[i].Name = *a.AsStored, a.Name
		}
	}
	arrays, results := pk.labeller.withoutPredictions(arrays)
	arrays, exported := pk.labeller.withoutProvenance(arrays)
	arrays = pk.arrays.unbatch(arrays, in.format.MATLAB)
	var err error
	switch {
	case in.format.Sparse:
		arrays[0], err = pk.matrices.padRows(arrays[0])
	case in.format.Drawn:
		arrays[0], err = pk.matrices.cutDrawing(arrays[0], in)
	}
	if err != nil {
		return nil, err
	}
	candidates := filter(arrays, func(a array.Array) bool { return mayHoldImages(a, pk.shape) })
	if !in.format.OneArray {
		noteNames(&pk.allArrays, arrays...)
	}
	if pk.variable != "" && !in.format.OneArray {
		wanted := strings.Split(pk.variable, ",")
		candidates = filter(candidates, func(a array.Array) bool { return slices.Contains(wanted, a.Name) })
		if candidates == nil {
			return nil, fmt.Errorf("--variable %s names no array of images; the file holds %s", pk.variable, describe(arrays))
		}
	}
	if candidates == nil {
		return nil, fmt.Errorf("it holds no images, only %s", describe(arrays))
	}
	for _, set := range setsIn(candidates) {
		if set.Aside && !set.Shard && pk.variable == "" {
			pk.drop(set.Path, "it is for neither training, validation nor testing")
			candidates = filter(candidates, func(a array.Array) bool { return a.Name != set.Path })
		}
	}
	if collection := pk.imagePerVariable(candidates, in); collection != nil {
		pk.guess("each variable is an image")
		noteNames(&pk.imageArrays, candidates...)
		return pk.readCollection(collection, nil)
	}
	if stacks, found, err := pk.readVariablePerClass(candidates, arrays, in); found {
		noteNames(&pk.imageArrays, candidates...)
		return stacks, err
	}
	roles, err := pk.findRoles(candidates, arrays)
	if err != nil {
		return nil, err
	}
	var all []stack
	for _, role := range roles {
		a := role.images
		labels, err := pk.labeller.findLabels(role, arrays, in)
		if err != nil {
			return nil, err
		}
		if labels.order != nil {
			pk.labeller.classOrder = labels.order
		}
		stacks, err := pk.arrays.readImages(a, labels, in)
		if err != nil && len(arrays) > 1 {
			return nil, fmt.Errorf("%w; the file holds %s", err, describe(arrays))
		}
		if err != nil {
			return nil, err
		}
		if len(roles) > 1 {
			stacks = asPart(stacks, role.part)
		}
		if !in.format.OneArray {
			pk.guess("the images come from %v", a)
			noteNames(&pk.imageArrays, a)
		}
		all = append(all, stacks...)
	}
	for _, a := range arrays {
		if !names.OfClassNames(a.Name) || !labelling.IsText(a) {
			continue
		}
		fitted := pk.labeller.nameClasses(all, labelling.InArray(a))
		if fitted {
			pk.guess("the classes' names come from %s", a.Name)
			break
		}
	}
	exported.restore(all)
	pk.warnOfUnread(arrays, all, in)
	return results.restore(all), nil
}

func describe(arrays []array.Array) string {
	if len(arrays) == 0 {
		return "a header"
	}
	descriptions := make([]string, len(arrays))
	for i, a := range arrays {
		descriptions[i] = a.String()
	}
	return listFirst(descriptions, 20, ", ")
}

func mayHoldImages(a array.Array, shape Size) bool {
	if a.Cells != nil {
		usable := filter(a.Cells, func(cell array.Array) bool { return mayHoldImages(cell, shape) || isPicture(cell) })
		return 2*len(usable) >= max(1, len(a.Cells))
	}
	if a.Values == nil || a.Values.Len() == 0 {
		return a.Files != nil
	}
	switch dims := a.Squeezed().Dims; {
	case len(dims) < 2:
		// One flat image looks like any vector, so only its name or Options.Shape can tell.
		named := names.OfImages(a.Name) && names.PartOf(a.Name) != names.Whole && a.Values.Len() >= minFlatPixels
		return named || a.Values.Len() == shape.area() && !names.OfLabels(a.Name)
	case len(dims) == 2:
		large := slices.Max(dims) >= minFlatPixels || shape != Size{} || len(a.Dims) > 2
		return large && (names.OfImages(a.Name) || labelling.OneHot(a) == nil)
	}
	return true
}

// isPicture recognises a cell that could be one image.
func isPicture(a array.Array) bool {
	return a.Values != nil && len(a.Dims) >= 2 && min(a.Dims[0], a.Dims[1]) >= 4
}

// chooseImages picks one array, or one for each part of a split with the training part first.
func (pk *picker) chooseImages(candidates []array.Array) ([]array.Array, error) {
	var chosen []array.Array
	var parts []names.Part
	for _, part := range []names.Part{names.Whole, names.Train, names.Validation, names.Test} {
		ofPart := filter(candidates, func(a array.Array) bool { return names.PartOf(a.Name) == part })
		if ofPart == nil {
			continue
		}
		// Means, masks and lists of indices are far smaller than the images.
		largest := slices.MaxFunc(candidates, func(a, b array.Array) int { return a.Count() - b.Count() })
		ofPart = prefer(ofPart, func(a array.Array) bool { return names.OfImages(a.Name) })
		if len(ofPart) > 1 || part == names.Whole {
			ofPart = filter(ofPart, func(a array.Array) bool {
				alike := len(a.Dims) > 1 && len(largest.Dims) > 1 && a.Dims[0] > 1 && slices.Equal(a.Dims[1:], largest.Dims[1:])
				return 5*a.Count() > largest.Count() || alike || len(ofPart) == 1 && names.OfImages(a.Name)
			})
		}
		// scikit-learn keeps the same images both flat and shaped.
		if len(ofPart) == 2 && ofPart[0].Count() == ofPart[1].Count() {
			ofPart = prefer(ofPart, func(a array.Array) bool { return len(a.Dims) > 2 })
		}
		for _, a := range ofPart {
			chosen, parts = append(chosen, a), append(parts, part)
		}
	}
	if len(chosen) > 1 && parts[0] == names.Whole && names.OfImages(chosen[0].Name) && parts[1] != names.Whole &&
		!slices.ContainsFunc(chosen[1:], func(a array.Array) bool { return names.OfImages(a.Name) }) {
		chosen = chosen[:1] // fea, beside trainIdx and testIdx
	}
	if len(chosen) == 0 {
		chosen = candidates
	} else if setsIn(chosen).AreOne() && len(slices.Compact(partsOf(chosen))) == len(chosen) {
		if rest := filter(candidates, func(a array.Array) bool {
			return !slices.ContainsFunc(chosen, func(b array.Array) bool { return a.Name == b.Name })
		}); rest != nil {
			pk.guess("passed over: %s (--variable picks another array)", describe(rest))
		}
		return chosen, nil
	}
	var choices []string
	for _, a := range chosen[:min(len(chosen), 4)] {
		choices = append(choices, a.Name)
	}
	if len(chosen) == 2 && !slices.Equal(chosen[0].Dims, chosen[1].Dims) {
		choices = append(choices, strings.Join(choices, ",")) // for training and for testing
	}
	reason := "several arrays could be the images: " + describe(chosen) + " (--class-level 1 makes each a class)"
	return nil, &AmbiguousError{reason, "variable", choices}
}
