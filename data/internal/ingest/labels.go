package ingest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format/mat"
	"kronoscope/data/internal/labelling"
	"kronoscope/data/internal/names"
)

// labeller finds labels that are kept apart from their images: in another array, a file or a table of file names.
type labeller struct {
	*report
	opener     *opener
	option     string // Options.Labels; a file of labels is cleared once the training images have been read
	classLevel int

	classOrder []string // the classes in the data's own order, where it lists them
	depth      int      // the most levels of names that led to an image
}

// labelList is labels that are kept apart from their images. The zero value is none.
type labelList struct {
	from   string
	labels []string
	headed bool     // the first may be a heading
	order  []string // the classes, where the file lists them
}

func listIn(a array.Array) labelList {
	return labelList{from: a.Name, labels: labelling.InArray(a), order: a.Names}
}

// fit returns the labels if there are count of them, or else nil.
func (l labelList) fit(count int) []string {
	switch {
	case len(l.labels) == count:
		return l.labels
	case len(l.labels) == count+1 && l.headed:
		return l.labels[1:]
	}
	return nil
}

func (l labelList) mismatch(images string) error {
	return fmt.Errorf("the %d labels in %s do not match %s (--labels none opens the images without them)", len(l.labels), l.from, images)
}

// likeliestLabels returns the one array that holds the labels, or else the rivals.
func likeliestLabels(arrays []array.Array) []array.Array {
	lists := make([]labelling.List, len(arrays))
	for i, a := range arrays {
		lists[i] = labelling.List{Name: a.Name, Labels: labelling.InArray(a)}
	}
	return pick(arrays, labelling.Likeliest(lists))
}

// findLabels looks for the labels of images among the file's other arrays, and then beside the file.
func (lb *labeller) findLabels(images array.Array, part names.Part, arrays []array.Array, in input) (labelList, error) {
	if slices.Contains([]string{"none", "first", "last"}, lb.option) {
		return labelList{}, nil
	}
	if IsLabelFile(lb.option) || in.format.OneArray && len(arrays) == 1 {
		return lb.labelsBeside(in, cmp.Or(part, names.PartOf(in.file.Name())), images.Dims)
	}
	wanted := strings.Split(lb.option, ",")
	others := filter(arrays, func(a array.Array) bool {
		part := names.PartOf(a.Name)
		return a.Name != images.Name && (lb.option == "" || slices.Contains(wanted, a.Name)) &&
			(part == names.PartOf(images.Name) || part == names.Whole || len(wanted) == 1 && wanted[0] == a.Name)
	})
	if _, err := strconv.Atoi(lb.option); others == nil && lb.option != "" && err != nil {
		return labelList{}, fmt.Errorf("--labels %s names no file, nor a variable to go with %s; the file holds %s",
			lb.option, images.Name, describe(arrays))
	}
	others = prefer(others, func(a array.Array) bool { return names.PartOf(a.Name) == names.PartOf(images.Name) })
	best := likeliestLabels(filter(others, func(a array.Array) bool {
		labels := labelling.InArray(a)
		counted := slices.Contains(images.Dims, len(labels)) || len(images.Cells) == len(labels) ||
			len(labels) == 1 && names.OfLabels(a.Name) && isOnePicture(images, in.format)
		// A vector whose name does not suggest labels must repeat its values, and hold no fractions.
		plausible := lb.option != "" || images.Cells != nil && labelling.IsText(a) && names.OfClassNames(a.Name) ||
			!names.OfCounts(a.Name) && !names.OfSplit(a.Name) && labelling.Repeat(labels) &&
				(labelling.IsText(a) || !strings.Contains(strings.Join(labels, ""), "."))
		return counted && (len(labels) > 1 && plausible || len(labels) > 0 && names.OfLabels(a.Name))
	}))
	if len(best) > 1 {
		return labelList{}, &AmbiguousError{"several arrays could be the labels of " + images.Name, "labels", namesOf(best)}
	}
	if len(best) == 1 {
		return listIn(best[0]), nil
	}
	// An array that is named as labels but does not fit is an error: the images must not open unlabelled in silence.
	for _, a := range others {
		if a.Other == mat.Object && lb.option != "" {
			return labelList{}, fmt.Errorf("%s cannot be read; %s", a.Name, convertAdvice(a, in))
		}
		classNames := labelling.IsText(a) && strings.Contains(a.Name, "name")
		calledLabels := names.OfLabels(a.Name) && a.Other != mat.Object && len(a.Squeezed().Dims) > 0 && !classNames
		if lb.option != "" || calledLabels && images.Cells == nil {
			return labelList{}, fmt.Errorf("the labels in %v do not match the images in %v (--labels none opens the images without them)",
				a, images)
		}
	}
	return labelList{}, nil
}

// labelFromSiblings gives lone images the labels that lie with them in a group or a struct, as 7/label does with 7/image, if all have one.
func (lb *labeller) labelFromSiblings(images []stack, arrays []array.Array) {
	parent := func(name string) string { return name[:strings.LastIndexAny(name, "/.")+1] }
	siblings := map[string][]array.Array{}
	for _, a := range arrays {
		if holder := parent(a.Name); holder != "" && names.OfLabels(a.Name) && len(labelling.InArray(a)) == 1 {
			siblings[holder] = append(siblings[holder], a)
		}
	}
	own := func(s stack) []array.Array { return siblings[parent(s.name(0))] }
	if lb.option != "" || lb.classLevel > 0 || images == nil || slices.ContainsFunc(images, func(s stack) bool { return len(own(s)) != 1 }) {
		return
	}
	lb.retract(names.ClassesFrom)
	lb.guess("the labels come from %s and its like", own(images[0])[0].Name)
	for i, s := range images {
		images[i].labels, images[i].groups = labelling.InArray(own(s)[0]), nil
	}
}

// nameClasses puts names in place of the labels 0, 1, ... or 1, 2, ..., and reports whether they fitted.
func (lb *labeller) nameClasses(stacks []stack, classes []string) bool {
	lb.blankUnknown(stacks)
	lowest, highest := len(classes), 0
	for _, s := range stacks {
		for _, label := range s.labels {
			if number, err := strconv.Atoi(label); err == nil {
				lowest, highest = min(lowest, number), max(highest, number)
			} else if label != "" {
				return false
			}
		}
	}
	first := highest + 1 - len(classes) // the label of classes[0], if the last class occurs
	if lowest == 0 && first < 0 {
		first = 0
	}
	distinct := len(slices.Compact(slices.Sorted(slices.Values(classes)))) == len(classes) && !slices.Contains(classes, "")
	if first < 0 || first > 1 || lowest < first || !distinct {
		return false
	}
	for _, s := range stacks {
		for i, label := range s.labels {
			if number, err := strconv.Atoi(label); err == nil {
				s.labels[i] = classes[number-first]
			}
		}
	}
	lb.classOrder = classes
	return true
}
