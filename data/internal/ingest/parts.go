package ingest

import (
	"slices"

	"kronoscope/data/internal/names"
)

// partReader reads the origins, and settles which images are for training, validation and testing.
type partReader struct {
	*report
	walker  *walker
	sizer   *sizer
	options Options
}

// readParts reads the origin, and any separate test and validation images in place of its own.
func (pr *partReader) readParts(origin Origin) ([]stack, error) {
	testGiven := pr.options.Test != nil
	stacks, err := pr.walker.read(origin, testGiven)
	if err != nil {
		return nil, err
	}
	stacks = pr.withoutUnlabelledTest(stacks)
	switch {
	case !hasPart(stacks, names.Validation):
	case hasPart(stacks, names.Test) && !slices.ContainsFunc(stacks, stack.trains):
		stacks = renamePart(stacks, names.Validation, names.Train)
	case !hasPart(stacks, names.Test) && (!testGiven || pr.options.FirstRules || !hasPart(stacks, names.Train)):
		stacks = renamePart(stacks, names.Validation, names.Test)
		if hasPart(stacks, names.Train) {
			pr.guess("the validation images are used as test images, since there are no others")
		}
	}
	if testGiven {
		stacks, err = pr.replacePart(stacks, names.Test, "test", *pr.options.Test)
	}
	if err == nil && pr.options.Validation != nil {
		stacks, err = pr.replacePart(stacks, names.Validation, "validation", *pr.options.Validation)
	}
	return stacks, err
}

// withoutUnlabelledTest lets a labelled validation part stand in for a test part that has no labels.
func (pr *partReader) withoutUnlabelledTest(stacks []stack) []stack {
	pr.blankUnknown(stacks)
	if !hasPart(stacks, names.Test) || hasLabels(stacks, names.Test) || !hasLabels(stacks, names.Validation) ||
		pr.options.Labels == "none" {
		return stacks
	}
	pr.warn("the %d test images have no labels and are left out", countImages(ofPart(stacks, names.Test)))
	return slices.DeleteFunc(stacks, func(s stack) bool { return s.part == names.Test })
}

// replacePart makes the images of another origin the only ones of a part, which flag names.
func (pr *partReader) replacePart(stacks []stack, part names.Part, flag string, origin Origin) ([]stack, error) {
	if !slices.ContainsFunc(stacks, stack.trains) || pr.options.FirstRules && !hasPart(stacks, names.Train) {
		stacks = asPart(stacks, names.Train)
	}
	if hasPart(stacks, part) {
		pr.guess("--%s takes the place of the data's own %[1]s part", flag)
		stacks = slices.DeleteFunc(stacks, func(s stack) bool { return s.part == part })
	}
	if err := pr.sizer.chooseSize(pr.sizer.sizesOf(stacks)); err != nil {
		return nil, err
	}
	if labeller := pr.walker.labeller; IsLabelFile(labeller.option) {
		labeller.option = "" // they are the training images' labels
	}
	given, err := pr.walker.read(origin, true)
	if err != nil {
		return nil, err
	}
	given = pr.withoutUnlabelledTest(given)
	for _, own := range []names.Part{part, names.Test, names.Validation} {
		if hasPart(given, own) {
			given = ofPart(given, own)
			break
		}
	}
	given, stacks = asPart(given, part), renamePart(stacks, names.Whole, names.Train)
	if hasLabels(stacks, names.Train) && !hasLabels(given, part) && pr.options.Labels != "none" {
		return nil, &AmbiguousError{"the training images have labels but the " + flag + " images have none", "labels", []string{"none"}}
	}
	return slices.Concat(stacks, given), nil
}

// trains reports whether the images are for training, and not held out.
func (s stack) trains() bool { return s.part == names.Whole || s.part == names.Train }

func ofPart(stacks []stack, part names.Part) []stack {
	return filter(stacks, func(s stack) bool { return s.part == part })
}

func hasPart(stacks []stack, part names.Part) bool {
	return slices.ContainsFunc(stacks, func(s stack) bool { return s.part == part })
}

func hasLabels(stacks []stack, part names.Part) bool {
	return slices.ContainsFunc(stacks, func(s stack) bool { return s.part == part && s.labelled() })
}

func asPart(stacks []stack, part names.Part) []stack {
	for i := range stacks {
		stacks[i].part = part
	}
	return stacks
}

func renamePart(stacks []stack, from, to names.Part) []stack {
	for i := range stacks {
		if stacks[i].part == from {
			stacks[i].part = to
		}
	}
	return stacks
}

// orderParts puts the training images first, and sees that both parts have labels or neither has.
func (pr *partReader) orderParts(stacks []stack) []stack {
	rest, test := filter(stacks, func(s stack) bool { return s.part != names.Test }), ofPart(stacks, names.Test)
	training := prefer(stacks, stack.trains)
	labelled := slices.ContainsFunc(training, stack.labelled) && pr.options.Labels != "none"
	switch testLabelled := hasLabels(test, names.Test); {
	case labelled && test != nil && !testLabelled:
		pr.warn("the %d test images have no labels and are left out; test images are drawn from the training part instead", countImages(test))
		test = nil
	case !labelled && testLabelled && pr.options.Labels != "none":
		pr.warn("the training images have no labels, so those of the test images are not used")
	}
	stacks = slices.Concat(rest, test)
	for i, s := range stacks {
		if !labelled {
			stacks[i].labels, stacks[i].groups = nil, nil
		} else if s.labels == nil {
			stacks[i].labels = make([]string, len(s.starts))
		}
	}
	partly := slices.ContainsFunc(stacks, func(s stack) bool { return s.trains() && slices.Contains(s.labels, "") })
	pr.keepsUnlabelled = partly && !pr.formerly("images without a label are left out")
	return stacks
}
