package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"kronoscope/data/internal/labelling"
	"kronoscope/data/internal/names"
	"kronoscope/data/internal/tree"
)

var tableExtensions = strings.Fields(".csv .tsv .txt .jsonl .json .parquet")

// labelByTables gives files the labels that a table of their names does, if there is one. Where Options.Labels names
// a plain list of labels, it returns that. count is how many images there are, if that is known.
func (lb *labeller) labelByTables(images []names.Place, files []tree.File, count int) (labelList, error) {
	if lb.option == "none" {
		return labelList{}, nil
	}
	// A name that is no file's is a column's.
	tables, noFile := lb.namedLabelFile(files)
	named, column := noFile == nil && tables != nil, ""
	if !named {
		tables, column = likelyTables(images, files), lb.option
	}
	listed, used, err := lb.readListedLabels(tables, images, column)
	switch {
	case err != nil:
		return labelList{}, err
	case used == nil && named:
		list, err := lb.readLabelFile(tables[0], names.Whole, []int{count})
		_, namesImages := labelling.MatchTable(lb.records(tables[0]), indexByName(images, tables[0]))
		if namesImages && count == len(images) && !labelling.Repeat(list.labels) {
			err = errors.New("it names the images, but no column of it is plainly their labels: head that one \"label\"")
		}
		return list, inFile(tables[0].Path, err)
	case used == nil && column != "":
		return labelList{}, fmt.Errorf("--labels %s: there is no such file, nor such a column in a table of the images' names", column)
	}
	if lb.relabel(images, listed) {
		if !slices.ContainsFunc(images, names.Place.InClassFolder) {
			lb.retract(names.ClassesFrom)
		}
		lb.guess("the labels come from %s", strings.Join(used, " and "))
	}
	return labelList{}, nil
}

// partByTables gives images that are in no part the split that tables of their names do: train.txt beside test.txt, or a column
// of parts. Unlisted images are for training. Tables that share test images only number their own rows, and say nothing.
func (lb *labeller) partByTables(images []names.Place, files []tree.File) {
	if slices.ContainsFunc(images, func(p names.Place) bool { return p.Part != names.Whole }) {
		return
	}
	parts := make([]names.Part, len(images))
	var used []string
	for _, file := range likelyTables(images, files) {
		t, found := labelling.MatchTable(lb.records(file), indexByName(images, file))
		if !found {
			continue
		}
		for row, part := range t.Parts(names.PartOf(file.Name())) {
			was := parts[t.Images[row]]
			if was != names.Whole && (was == names.Test) != (part == names.Test) {
				return
			}
			parts[t.Images[row]], used = max(was, part), slices.Compact(append(used, file.Path))
		}
	}
	if !slices.Contains(parts, names.Train) || slices.Max(parts) == names.Train || lb.formerly("tables of the images' names give no parts") {
		return
	}
	lb.guess("the parts come from %s", strings.Join(used, " and "))
	for i, part := range parts {
		images[i].Part = max(part, names.Train)
	}
}

// likelyTables returns the files that may list labels, where some images are in no class's folder.
func likelyTables(images []names.Place, files []tree.File) []tree.File {
	const mostTables = 12 // more are annotations of single images
	classFolders := map[string]bool{}
	for _, image := range filter(images, names.Place.InClassFolder) {
		classFolders[image.Class] = true
	}
	tables := filter(files, func(f tree.File) bool {
		return slices.Contains(tableExtensions, strings.ToLower(path.Ext(f.Path))) && !classFolders[path.Base(path.Dir(f.Path))] &&
			!strings.Contains(strings.ToLower(f.Name()), "submission")
	})
	if len(tables) > mostTables {
		tables = filter(tables, isNamedAsLabels)
	}
	if len(tables) > mostTables {
		return nil
	}
	return tables
}

// relabel gives images their listed labels, and reports whether it did. Without Options.Labels,
// a part that is sorted into class folders keeps those, and the table is used only if it names one of those classes.
func (lb *labeller) relabel(images []names.Place, listed []string) (changed bool) {
	filed, classes := map[names.Part]bool{}, map[string]bool{}
	for _, image := range images {
		if lb.option == "" && image.InClassFolder() {
			filed[image.Part], classes[image.Class] = true, true
		}
	}
	for i, image := range images {
		changed = changed || !filed[image.Part] && listed[i] != "" && (len(classes) == 0 || classes[listed[i]])
	}
	for i := 0; changed && i < len(images); i++ {
		if !filed[images[i].Part] {
			images[i].Class, images[i].Group = listed[i], ""
		}
	}
	return changed
}

// readListedLabels returns the label that the tables give each image by its name, and which tables gave any.
func (lb *labeller) readListedLabels(tables []tree.File, images []names.Place, column string) (labels, used []string, err error) {
	labels = make([]string, len(images))
	if lb.option == "" && !slices.ContainsFunc(images, func(f names.Place) bool { return !f.InClassFolder() }) {
		return labels, nil, nil
	}
	for _, file := range tables {
		t, found := labelling.MatchTable(lb.records(file), indexByName(images, file))
		if !found {
			continue
		}
		t.Predicted = lb.predictionColumns(t.Header)
		given, rivals := t.Labels(column)
		if rivals != nil {
			reason := "the labels could be in " + strings.Join(rivals, " or in ")
			return nil, nil, inFile(file.Path, &AmbiguousError{reason, "labels", rivals})
		}
		if !slices.ContainsFunc(given, func(label string) bool { return label != "" }) {
			lb.guess("%s lists the images, but no column of it is plainly their labels (--labels names one)", file.Path)
			continue
		}
		for row, i := range t.Images {
			labels[i] = given[row]
		}
		used = append(used, file.Path)
	}
	return labels, used, nil
}

// indexByName covers the images that a table could be about: train.csv is not about test/.
func indexByName(images []names.Place, table tree.File) (index labelling.Index) {
	part := cmp.Or(names.PartOf(table.Name()), names.PartOf(path.Base(path.Dir(table.Path))))
	if !slices.ContainsFunc(images, func(f names.Place) bool { return f.Part == part }) && names.PartOf(table.Name()) == names.Whole {
		part = names.Whole
	}
	for i, image := range images {
		if part == names.Whole || image.Part == names.Whole || part == image.Part {
			index.Add(image.Path, i)
		}
	}
	return index
}

// labelInOrder gives the images of the stacks a plain list of labels, if there is one.
func labelInOrder(stacks []stack, list labelList, r *report) error {
	if list.labels == nil {
		return nil
	}
	labels := list.fit(countImages(stacks))
	if labels == nil {
		return list.mismatch(fmt.Sprintf("the %d images", countImages(stacks)))
	}
	r.guess("the labels come from %s, in the order of the images", list.from)
	for i, s := range stacks {
		stacks[i].labels, stacks[i].groups, labels = labels[:len(s.starts)], nil, labels[len(s.starts):]
	}
	return nil
}
