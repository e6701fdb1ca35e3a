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
	"kronoscope/data/internal/tree"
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
func (pk *picker) readArrays(arrays []array.Array, in input) (all []stack, err error) {
	for i, a := range arrays {
		if a.AsStored != nil && pk.formerly("a transposed array is read in the order of its memory") {
			arrays[i], arrays[i].Name = *a.AsStored, a.Name
		}
	}
	arrays, added := pk.labeller.withoutAdditions(arrays)
	pk.arrays.unbatch(arrays, in)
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
		pk.allArrays = append(pk.allArrays, namesOf(arrays)...)
	}
	if pk.variable != "" && !in.format.OneArray {
		exact := inOrder(candidates, pk.variable)
		if candidates = pick(candidates, named(namesOf(candidates), pk.variable)); exact != nil {
			candidates = exact
		} else if len(candidates) > 0 { // it names a configuration
			pk.imageArrays = append(pk.imageArrays, pk.variable)
		} else {
			return nil, fmt.Errorf("--variable %s names no array of images; the file holds %s", pk.variable, describe(arrays))
		}
	}
	if candidates == nil {
		return nil, fmt.Errorf("it holds no images, only %s", describe(arrays))
	}
	const fewest = 8
	unlike := func(a array.Array) bool { return !isPicture(a) || !slices.Equal(a.Dims, candidates[0].Dims) }
	if len(candidates) >= fewest && !slices.ContainsFunc(candidates, unlike) && !holdsSet(candidates[0], pk.shape, inRows, inColumns) {
		pk.guess("each variable is an image")
		pk.imageArrays = append(pk.imageArrays, namesOf(candidates)...)
		all, err = pk.readLoneImages(candidates, in, nil)
		pk.labeller.labelFromSiblings(all, arrays)
		return all, err
	}
	if all, err = pk.readSets(candidates, arrays, in); err != nil {
		return nil, err
	}
	if err := pk.labeller.labelFromBeside(all, in); err != nil {
		return nil, err
	}
	for _, a := range arrays {
		if names.OfClassNames(a.Name) && labelling.IsText(a) && pk.labeller.nameClasses(all, labelling.InArray(a)) {
			pk.guess("the classes' names come from %s", a.Name)
			break
		}
	}
	pk.warnOfUnread(arrays, all, in)
	return pk.divideByMasks(added.restore(all), arrays, in.format.MATLAB), nil
}

// readLoneImages reads arrays that are one image each, and are named by their paths.
func (pk *picker) readLoneImages(arrays []array.Array, in input, files []tree.File) ([]stack, error) {
	places, err := pk.labeller.arrange(pk.labeller.layout(pk.report, false), namesOf(arrays))
	if err != nil {
		return nil, err
	}
	list, err := pk.labeller.labelByTables(places, files, len(places))
	if err != nil {
		return nil, err
	}
	stacks, err := pk.labeller.readPlaces(places, false, func(p names.Place) ([]stack, error) {
		stacks, err := pk.arrays.readOneImage(arrays[p.Index], in)
		return stacks, inFile(p.Path, err)
	})
	if err != nil {
		return nil, err
	}
	return stacks, labelInOrder(stacks, list, pk.report)
}

// partsInOrder says which parts one, two or three arrays stand for when their names do not say.
var partsInOrder = map[int][]names.Part{
	1: {names.Whole}, 2: {names.Train, names.Test}, 3: {names.Train, names.Validation, names.Test},
}

// unnamed matches what numpy.savez, and a pickle's tuples, call arrays that were given no name.
var unnamed = regexp.MustCompile(`^arr_\d+$|\.\d$`)

// readSets reads those of the candidates that hold the data set: by their names, or by their order where those say nothing.
func (pk *picker) readSets(images, arrays []array.Array, in input) ([]stack, error) {
	labels := filter(arrays, func(a array.Array) bool { return len(labelling.InArray(a)) > 1 && unnamed.MatchString(a.Name) })
	if pk.labeller.option != "" {
		labels = inOrder(arrays, pk.labeller.option)
	}
	paired := slices.EqualFunc(images, labels, func(a, l array.Array) bool { return slices.Contains(a.Dims, len(labelling.InArray(l))) })
	nameless := !slices.ContainsFunc(images, func(a array.Array) bool { return !unnamed.MatchString(a.Name) })
	listed := len(images) > 1 && len(inOrder(images, pk.variable)) == len(images)
	places, sound := pk.placeVariables(images, arrays, pk.scratch())
	switch {
	case sound && (nameless || listed || places[0].Class != "" && (pk.labeller.classLevel == 0 || len(filter(images, isNamed)) != 1)):
		places, _ = pk.placeVariables(images, arrays, pk.report)
	case partsInOrder[len(images)] != nil && (nameless && paired || listed):
		places = nil
		for i, part := range partsInOrder[len(images)] {
			places = append(places, names.Place{Index: i, Part: part})
		}
		pk.guess("by their order, %s is for training and %s for testing (--variable sets another)", images[0].Name, images[len(images)-1].Name)
	default:
		images, paired = pk.likeliestImages(images), false
		if places, sound = pk.placeVariables(images, arrays, pk.report); !sound {
			return nil, whichArray(images)
		}
	}
	return pk.labeller.readPlaces(places, true, func(place names.Place) (stacks []stack, err error) {
		a, list := images[place.Index], labelList{}
		if paired {
			list = listIn(labels[place.Index])
		} else if place.Class == "" {
			list, err = pk.labeller.findLabels(a, place.Part, arrays, in)
		}
		if err != nil {
			return nil, err
		}
		if list.order != nil {
			pk.labeller.classOrder = list.order
		}
		if !in.format.OneArray {
			pk.guess("the images come from %v", a)
			pk.imageArrays = append(pk.imageArrays, a.Name)
		}
		if stacks, err = pk.arrays.readImages(a, list, in); err != nil && len(arrays) > 1 {
			err = fmt.Errorf("%w; the file holds %s", err, describe(arrays))
		}
		return stacks, err
	})
}

// placeVariables reports whether the images are one data set. Unlike files, a few variables are as likely to be views of the same
// images as classes. So to be those, unasked, they have to be numbered or be in parts, and have no labels beside them.
func (pk *picker) placeVariables(images, arrays []array.Array, r *report) (places []names.Place, sound bool) {
	if len(images) == 1 {
		return []names.Place{{Path: images[0].Name}}, true
	}
	layout := pk.labeller.layout(r, true)
	layout.Variables = true
	places, err := pk.labeller.arrange(layout, namesOf(images))
	if err != nil || places[0].Class == "" || layout.ClassLevel > 0 {
		return places, err == nil
	}
	numbered := len(places) >= 3 && !slices.ContainsFunc(places, func(p names.Place) bool {
		return !names.IsNumber(p.Class) && strings.TrimRight(p.Group, "0123456789") == p.Group
	})
	labelled := slices.ContainsFunc(arrays, func(a array.Array) bool { return names.OfLabels(a.Name) && len(labelling.InArray(a)) > len(images) })
	return places, (numbered || places[0].Part != names.Whole) && !labelled && !unnamed.MatchString(images[0].Name)
}

// inOrder returns the arrays that a list such as "a,b" names.
func inOrder(arrays []array.Array, list string) (found []array.Array) {
	for name := range strings.SplitSeq(list, ",") {
		found = append(found, filter(arrays, func(a array.Array) bool { return a.Name == name })...)
	}
	return found
}

func namesOf(arrays []array.Array) (all []string) {
	for _, a := range arrays {
		all = append(all, a.Name)
	}
	return all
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

func isNamed(a array.Array) bool { return names.OfImages(a.Name) }

// likeliestImages passes over the arrays that are means, masks, lists of indices or copies.
func (pk *picker) likeliestImages(candidates []array.Array) (chosen []array.Array) {
	largest := slices.MaxFunc(candidates, func(a, b array.Array) int { return a.Count() - b.Count() })
	for part := names.Whole; part <= names.Test; part++ {
		own := prefer(filter(candidates, func(a array.Array) bool { return names.PartOf(a.Name) == part }), isNamed)
		own = filter(own, func(a array.Array) bool {
			alike := len(a.Dims) > 1 && len(largest.Dims) > 1 && a.Dims[0] > 1 && slices.Equal(a.Dims[1:], largest.Dims[1:])
			return 5*a.Count() > largest.Count() || alike || len(own) == 1 && (part != names.Whole || isNamed(a) && !isNamed(largest))
		})
		if len(own) == 2 && own[0].Count() == own[1].Count() { // scikit-learn keeps the same images both flat and shaped
			own = prefer(own, func(a array.Array) bool { return len(a.Dims) > 2 })
		}
		chosen = append(chosen, own...)
	}
	if named := filter(chosen, isNamed); len(named) == 1 && names.PartOf(named[0].Name) == names.Whole {
		chosen = named // fea, beside trainIdx and testIdx
	}
	if chosen == nil {
		return candidates
	}
	if rest := filter(candidates, func(a array.Array) bool { return !slices.Contains(namesOf(chosen), a.Name) }); rest != nil {
		pk.guess("passed over: %s (--variable picks another array)", describe(rest))
	}
	return chosen
}

func whichArray(images []array.Array) error {
	choices := namesOf(images[:min(len(images), 4)])
	if len(images) == 2 && !slices.Equal(images[0].Dims, images[1].Dims) {
		choices = append(choices, strings.Join(choices, ",")) // for training and for testing
	}
	reason := "several arrays could be the images: " + describe(images) + " (--class-level 1 makes each a class)"
	return &AmbiguousError{reason, "variable", choices}
}

// warnOfUnread names the variables that could not be read and would have mattered.
func (pk *picker) warnOfUnread(arrays []array.Array, stacks []stack, in input) {
	unlabelled := pk.labeller.option != "none" && !slices.ContainsFunc(stacks, stack.labelled)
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
