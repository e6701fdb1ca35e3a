package ingest

import (
	"slices"

	"kronoscope/data/internal/names"
)

// readParts reads the origin, and any separate test and validation images in place of its own.
func (r *reader) readParts(origin Origin) ([]stack, error) {
	r.testGiven = r.options.Test != nil
	stacks, err := r.read(origin)
	if err != nil {
		return nil, err
	}
	stacks = r.withoutUnlabelledTest(stacks)
	switch {
	case !hasPart(stacks, names.Validation):
	case hasPart(stacks, names.Test) && !slices.ContainsFunc(stacks, stack.trains):
		stacks = renamePart(stacks, names.Validation, names.Train)
	case !hasPart(stacks, names.Test) && (!r.testGiven || r.options.FirstRules || !hasPart(stacks, names.Train)):
		stacks = renamePart(stacks, names.Validation, names.Test)
		if hasPart(stacks, names.Train) {
			r.guess("the validation images are used as test images, since there are no others")
		}
	}
	if r.testGiven {
		stacks, err = r.replacePart(stacks, names.Test, "test", *r.options.Test)
	}
	if err == nil && r.options.Validation != nil {
		stacks, err = r.replacePart(stacks, names.Validation, "validation", *r.options.Validation)
	}
	return stacks, err
}

// withoutUnlabelledTest lets a labelled validation part stand in for a test part that has no labels.
func (r *reader) withoutUnlabelledTest(stacks []stack) []stack {
	if !hasPart(stacks, names.Test) || hasLabels(stacks, names.Test) || !hasLabels(stacks, names.Validation) || r.options.Labels == "none" {
		return stacks
	}
	r.warn("the %d test images have no labels and are left out", countImages(ofPart(stacks, names.Test)))
	return slices.DeleteFunc(stacks, func(s stack) bool { return s.part == names.Test })
}

// replacePart makes the images of another origin the only ones of a part, which flag names.
func (r *reader) replacePart(stacks []stack, part names.Part, flag string, origin Origin) ([]stack, error) {
	if !slices.ContainsFunc(stacks, stack.trains) || r.options.FirstRules && !hasPart(stacks, names.Train) {
		stacks = asPart(stacks, names.Train)
	}
	if hasPart(stacks, part) {
		r.guess("--%s takes the place of the data's own %[1]s part", flag)
		stacks = slices.DeleteFunc(stacks, func(s stack) bool { return s.part == part })
	}
	if err := r.chooseSize(r.sizesOf(stacks)); err != nil {
		return nil, err
	}
	if IsLabelFile(r.options.Labels) {
		r.options.Labels = "" // they are the training images' labels
	}
	r.testGiven = true // so that no test part is drawn from these
	given, err := r.read(origin)
	if err != nil {
		return nil, err
	}
	given = r.withoutUnlabelledTest(given)
	for _, own := range []names.Part{part, names.Test, names.Validation} {
		if hasPart(given, own) {
			given = ofPart(given, own)
			break
		}
	}
	given, stacks = asPart(given, part), renamePart(stacks, names.Whole, names.Train)
	if hasLabels(stacks, names.Train) && !hasLabels(given, part) && r.options.Labels != "none" {
		return nil, &AmbiguousError{"the training images have labels but the " + flag + " images have none", "labels", []string{"none"}}
	}
	return slices.Concat(stacks, given), nil
}

// trains tells images that are not held out.
func (s stack) trains() bool { return s.part == names.Whole || s.part == names.Train }

func ofPart(stacks []stack, part names.Part) []stack {
	return filter(stacks, func(s stack) bool { return s.part == part })
}

func hasPart(stacks []stack, part names.Part) bool {
	return slices.ContainsFunc(stacks, func(s stack) bool { return s.part == part })
}

func hasLabels(stacks []stack, part names.Part) bool {
	return slices.ContainsFunc(stacks, func(s stack) bool { return s.part == part && s.labels != nil })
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
