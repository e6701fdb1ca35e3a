package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/labelling"
	"kronoscope/data/internal/names"
	"kronoscope/data/internal/tree"
)

// labelsBeside reads the file that Options.Labels names, or else one whose name pairs it with the input.
// A file that is only called "labels" must have as many as one of counts, or it belongs to other data.
func (lb *labeller) labelsBeside(in input, part names.Part, counts []int) (labelList, error) {
	name := in.file.Name()
	paired := filter(in.beside, func(f tree.File) bool {
		family := names.Family(f.Name())
		return f.Name() != name && names.OfLabels(f.Name()) && names.PartOf(f.Name()) == names.PartOf(name) &&
			(family == names.Family(name) || family == "" && in.format.OneArray)
	})
	paired = prefer(paired, func(f tree.File) bool { return names.Family(f.Name()) == names.Family(name) })
	paired = prefer(paired, func(f tree.File) bool { return !strings.Contains(f.Name(), "classes") })
	paired = prefer(paired, func(f tree.File) bool { return path.Ext(f.Name()) == path.Ext(name) })
	if lb.option != "" {
		var err error
		paired, err = lb.namedLabelFile(in.beside)
		if err != nil {
			return labelList{}, err
		}
	}
	if paired == nil {
		return labelList{}, nil
	}
	list, err := lb.readLabelFile(paired[0], part, counts)
	sure := lb.option != "" || in.format.OneArray && names.Family(paired[0].Name()) == names.Family(name)
	if !sure && !slices.ContainsFunc(counts, func(count int) bool { return list.fit(count) != nil }) {
		lb.guess("%s does not hold a label for each image, and is passed over", paired[0].Name())
		return labelList{}, nil
	}
	return list, inFile(paired[0].Path, err)
}

// labelFromBeside gives images that their own file leaves unlabelled the labels of a file that is named to go with it,
// as y.pkl is with X.pkl. Each part needs a list of its own.
func (lb *labeller) labelFromBeside(stacks []stack, in input) error {
	if lb.option != "" || in.format.OneArray || partsInOrder[len(stacks)] == nil || slices.ContainsFunc(stacks, stack.labelled) {
		return nil
	}
	var all labelList
	var lists [][]string
	for _, s := range stacks {
		list, err := lb.labelsBeside(in, cmp.Or(s.part, names.PartOf(in.file.Name())), []int{len(s.starts)})
		labels := list.fit(len(s.starts))
		if err != nil || labels == nil || slices.ContainsFunc(lists, func(taken []string) bool { return slices.Equal(taken, labels) }) {
			return err
		}
		all.from, lists = list.from, append(lists, labels)
	}
	all.labels = slices.Concat(lists...)
	return labelInOrder(stacks, all, lb.report)
}

// namedLabelFile finds the file that Options.Labels names, on disk or among files. It is no error if that is a column's number.
func (lb *labeller) namedLabelFile(files []tree.File) ([]tree.File, error) {
	if info, err := os.Stat(lb.option); err == nil && info.Mode().IsRegular() {
		return []tree.File{tree.OnDisk(lb.option, info)}, nil
	}
	found := filter(files, func(f tree.File) bool { return f.Name() == lb.option || f.Path == lb.option })
	if _, err := strconv.Atoi(lb.option); found == nil && err != nil {
		return nil, fmt.Errorf("--labels %s: there is no such file", lb.option)
	}
	return found, nil
}

// readLabelFile reads the labels in a file of any format. If it has several lists, the part and the possible counts choose.
func (lb *labeller) readLabelFile(file tree.File, part names.Part, counts []int) (labelList, error) {
	const advice = "(--labels none opens the images without it)"
	records, arrays, err := lb.opener.readRecordsOrArrays(file)
	if err != nil {
		return labelList{}, err
	}
	if labels := labelling.InRecords(records); labels != nil {
		return labelList{from: file.Name(), labels: labels, headed: true}, nil
	}
	if arrays == nil {
		return labelList{}, errors.New("it holds no list of labels " + advice)
	}
	arrays, _ = lb.withoutAdditions(arrays)
	lists := filter(arrays, func(a array.Array) bool { return labelling.InArray(a) != nil })
	lists = prefer(lists, func(a array.Array) bool { return slices.Contains(counts, len(labelling.InArray(a))) })
	lists = prefer(lists, func(a array.Array) bool { return names.PartOf(a.Name) == part })
	switch lists = likeliestLabels(lists); {
	case len(lists) == 0:
		return labelList{}, fmt.Errorf("it holds no list of labels, but %s %s", describe(arrays), advice)
	case len(lists) > 1:
		return labelList{}, fmt.Errorf("several arrays could be the labels, %s: save one by itself", describe(lists))
	}
	list := listIn(lists[0])
	list.from = file.Name()
	return list, nil
}

// records returns a file as a table, if it can be one: its vectors of the same length are columns.
func (lb *labeller) records(file tree.File) [][]string {
	records, arrays, err := lb.opener.readRecordsOrArrays(file)
	if err != nil && isNamedAsLabels(file) {
		lb.warn("%s gives no labels, since it cannot be read: %v", file.Path, err)
	}
	for _, a := range arrays {
		column := append([]string{a.Name}, labelling.InArray(a)...)
		if len(column) > len(records) {
			records = make([][]string, len(column))
		}
		for i := 0; i < len(column) && len(column) == len(records); i++ {
			records[i] = append(records[i], column[i])
		}
	}
	return records
}

func isNamedAsLabels(f tree.File) bool {
	return names.OfLabels(f.Name()) || strings.HasPrefix(f.Name(), "metadata")
}

// isClassList recognises CIFAR's batches.meta and the like.
func isClassList(f tree.File) bool { return slices.Contains(strings.Split(f.Name(), "."), "meta") }

func (lb *labeller) nameClassesFromFile(stacks []stack, files []tree.File) {
	for _, file := range files {
		records, arrays, _ := lb.opener.readRecordsOrArrays(file) // the classes keep their numbers
		lists := [][]string{labelling.InRecords(records)}
		for _, a := range filter(arrays, labelling.IsText) {
			lists = append(lists, labelling.InArray(a))
		}
		slices.SortStableFunc(lists, func(a, b []string) int { return len(a) - len(b) })
		for _, list := range filter(lists, func(list []string) bool { return len(list) > 1 }) {
			fitted := lb.nameClasses(stacks, list)
			if fitted {
				lb.guess("the classes' names come from %s", file.Path)
				return
			}
		}
	}
}
