package ingest

import (
	"fmt"
	"maps"
	"slices"

	"kronoscope/data/internal/limit"
	"kronoscope/data/internal/names"
)

// assemble turns what the formats' readers found into one set of images.
func (r *reader) assemble(stacks []stack) (*Images, error) {
	stacks = r.orderParts(stacks)
	scales, err := r.chooseScales(stacks)
	if err != nil {
		return nil, err
	}
	if err := r.chooseSize(r.sizesOf(stacks)); err != nil {
		return nil, err
	}
	all, err := r.render(stacks, scales)
	if err != nil {
		return nil, err
	}
	all.Files = make([]string, 0, all.len())
	for _, s := range stacks {
		if s.part != names.Test {
			all.Train += len(s.starts)
		}
		for i := range s.starts {
			all.Files, all.IsValidation = append(all.Files, s.name(i)), append(all.IsValidation, s.part == names.Validation)
		}
		all.Places = append(all.Places, s.places...)
	}
	if !slices.Contains(all.IsValidation, true) {
		all.IsValidation = nil
	}
	if all.Train == all.len() {
		all.Train = 0
	}
	if err := r.label(all, stacks); err != nil {
		return nil, err
	}
	if r.dropped > maxNamed {
		r.warn("%d more are left out, %d in all", r.dropped-maxNamed, r.dropped)
	}
	return all, nil
}

// orderParts puts the training images first, and sees that both parts have labels or neither has.
func (r *reader) orderParts(stacks []stack) []stack {
	var train, test []stack
	for _, s := range stacks {
		if r.options.Labels == "none" {
			s.labels, s.groups = nil, nil
		}
		if s.part == names.Test {
			test = append(test, s)
		} else {
			train = append(train, s)
		}
	}
	labelled := func(s stack) bool { return s.labels != nil }
	if slices.ContainsFunc(train, labelled) && len(test) > 0 && !slices.ContainsFunc(test, labelled) {
		r.warn("the %d test images have no labels and are left out; test images are drawn from the training part instead", countImages(test))
		test = nil
	}
	if !slices.ContainsFunc(train, func(s stack) bool { return s.trains() && labelled(s) }) && r.options.Validation != nil {
		for i := range train {
			train[i].labels, train[i].groups = nil, nil
		}
	}
	if len(train) > 0 && !slices.ContainsFunc(train, labelled) && slices.ContainsFunc(test, labelled) {
		r.warn("the training images have no labels, so those of the test images are not used")
		for i := range test {
			test[i].labels, test[i].groups = nil, nil
		}
	}
	stacks = slices.Concat(train, test)
	if slices.ContainsFunc(stacks, labelled) {
		for i, s := range stacks {
			if s.labels == nil {
				stacks[i].labels = make([]string, len(s.starts))
			}
		}
	}
	return stacks
}

func countImages(stacks []stack) int {
	count := 0
	for _, s := range stacks {
		count += len(s.starts)
	}
	return count
}

// label numbers the classes and groups, and warns where they cannot serve a classifier.
func (r *reader) label(all *Images, stacks []stack) error {
	if stacks[0].labels == nil {
		r.guess("the images have no labels, so only the unsupervised models can train on them")
		return nil
	}
	var labels, groups []string
	index := map[string]int{}
	for _, s := range stacks {
		for i, label := range s.labels {
			label = names.Tidy(label)
			labels, index[label] = append(labels, label), 0
			if s.groups != nil {
				label += "/" + s.groups[i]
			}
			groups = append(groups, label)
		}
	}
	if len(index) > limit.Classes {
		return &AmbiguousError{fmt.Sprintf("the labels have %d values, above the limit of %d classes", len(index), limit.Classes), "labels", []string{"none"}}
	}
	all.Classes = slices.Collect(maps.Keys(index))
	names.SortClasses(all.Classes)
	listed := map[string]int{}
	for i, class := range r.classOrder {
		listed[names.Tidy(class)] = i - len(r.classOrder)
	}
	slices.SortStableFunc(all.Classes, func(a, b string) int { return listed[a] - listed[b] })
	for i, class := range all.Classes {
		index[class] = i
	}
	groupIndex := map[string]int{}
	trained := make([]bool, len(all.Classes))
	for i, label := range labels {
		if _, known := groupIndex[groups[i]]; !known {
			groupIndex[groups[i]] = len(groupIndex)
			all.GroupNames = append(all.GroupNames, groups[i])
		}
		all.Labels, all.Groups = append(all.Labels, index[label]), append(all.Groups, groupIndex[groups[i]])
		trained[index[label]] = trained[index[label]] || all.Train == 0 || i < all.Train
	}
	if len(groupIndex) == len(all.Classes) {
		all.Groups, all.GroupNames = nil, nil
	}
	r.warnOfClasses(all.Classes, trained)
	return nil
}

func (r *reader) warnOfClasses(classes []string, trained []bool) {
	var unseen []string
	for i, class := range classes {
		if !trained[i] {
			unseen = append(unseen, class)
		}
	}
	if a, b, found := names.NearDuplicates(classes); found {
		r.warn("%q and %q are kept as two classes; if they are one, spell them alike", a, b)
	}
	if unseen != nil {
		r.warn("these classes have test images but no training image: %s", listFirst(unseen, 10, ", "))
	}
	if len(classes) == 1 {
		r.warn("there is only one class, %q, so a classifier has nothing to learn and accuracy means nothing", classes[0])
	}
}
