package ingest

import (
	"fmt"
	"maps"
	"slices"

	"kronoscope/data/internal/limit"
	"kronoscope/data/internal/names"
)

// assemble turns the stacks of any format into one set of images.
func assemble(stacks []stack, sc *scaler, rd renderer, classOrder []string) (*Images, error) {
	scales, err := sc.chooseScales(stacks)
	if err != nil {
		return nil, err
	}
	all, err := rd.render(stacks, scales)
	if err != nil {
		return nil, err
	}
	all.Seen, all.Range, all.Stretched = sc.seen, sc.blackToWhite, sc.stretched
	describeImages(all, stacks)
	return all, numberClasses(all, stacks, classOrder, sc.report)
}

// describeImages gives the set the name, the part and the place of each image.
func describeImages(all *Images, stacks []stack) {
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
}

// numberClasses numbers the classes and groups, and warns where they cannot serve a classifier.
func numberClasses(all *Images, stacks []stack, order []string, r *report) error {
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
	unlabelled := slices.Contains(labels, "") && r.keepsUnlabelled
	if unlabelled {
		delete(index, "")
	}
	if len(index) > limit.Classes {
		reason := fmt.Sprintf("the labels have %d values, above the limit of %d classes", len(index), limit.Classes)
		return &AmbiguousError{reason, "labels", []string{"none"}}
	}
	all.Classes = slices.Collect(maps.Keys(index))
	names.SortClasses(all.Classes)
	listed := map[string]int{}
	for i, class := range order {
		listed[names.Tidy(class)] = i - len(order)
	}
	slices.SortStableFunc(all.Classes, func(a, b string) int { return listed[a] - listed[b] })
	for i, class := range all.Classes {
		index[class] = i
	}
	groupIndex := map[string]int{}
	trained := make([]bool, len(all.Classes))
	for i, label := range labels {
		if unlabelled && label == "" { // no split asks for its group
			all.Labels, all.Groups = append(all.Labels, -1), append(all.Groups, 0)
			continue
		}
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
	warnOfClasses(all.Classes, trained, r)
	return nil
}

func warnOfClasses(classes []string, trained []bool, r *report) {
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
