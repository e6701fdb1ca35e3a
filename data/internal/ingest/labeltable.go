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

// labelPictures labels image files from their folders or names, or from a table of file names and labels.
// Where Options.Labels names a plain list of labels, it returns that.
func (lb *labeller) labelPictures(images []imageFile, files []tree.File) ([]imageFile, labelList, error) {
	guesses := len(lb.guesses)
	images = lb.arrange(images)
	if slices.ContainsFunc(images, func(f imageFile) bool { return f.Garbled }) {
		lb.warn("the archive's file names are not in UTF-8, so they may look garbled; unpack it and open the folder to mend that")
	}
	if lb.option == "none" {
		return images, labelList{}, nil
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
		return nil, labelList{}, err
	case used == nil && named:
		list, err := lb.readLabelFile(tables[0], names.Whole, []int{countPictures(images)})
		_, namesImages := labelling.MatchTable(lb.records(tables[0]), indexByName(images, tables[0]))
		if namesImages && countPictures(images) == len(images) && !labelling.Repeat(list.labels) {
			err = errors.New("it names the images, but no column of it is plainly their labels: head that one \"label\"")
		}
		return images, list, inFile(tables[0].Path, err)
	case used == nil && column != "":
		return nil, labelList{}, fmt.Errorf("--labels %s: there is no such file, nor such a column in a table of the images' names", column)
	}
	changed := lb.relabel(images, listed)
	if changed && !slices.ContainsFunc(images, inClassFolder) {
		stillTrue := filter(lb.guesses[guesses:], func(g string) bool { return !strings.HasPrefix(g, "the classes") })
		lb.guesses = append(lb.guesses[:guesses], stillTrue...)
	}
	if changed {
		lb.guess("the labels come from %s", strings.Join(used, " and "))
	}
	return images, labelList{}, nil
}

// likelyTables returns the files that may list labels, where some images are in no class's folder.
func likelyTables(images []imageFile, files []tree.File) []tree.File {
	const mostTables = 12 // more are annotations of single images
	classFolders := map[string]bool{}
	for _, image := range filter(images, inClassFolder) {
		classFolders[image.label] = true
	}
	tables := filter(files, func(f tree.File) bool {
		return slices.Contains(tableExtensions, strings.ToLower(path.Ext(f.Path))) && !classFolders[path.Base(path.Dir(f.Path))] &&
			!strings.Contains(strings.ToLower(f.Name()), "submission")
	})
	if len(tables) > mostTables {
		tables = filter(tables, func(f tree.File) bool { return names.OfLabels(f.Name()) || strings.HasPrefix(f.Name(), "metadata") })
	}
	if len(tables) > mostTables {
		return nil
	}
	return tables
}

// arrange gives files the part, class and group that their paths say, and leaves out those that have no place.
func (lb *labeller) arrange(files []imageFile) (arranged []imageFile) {
	layout := names.Layout{
		NoLabels: lb.option == "none", InArchive: lb.opener.archiveDepth > 0, ClassLevel: lb.classLevel,
		Many:  !slices.ContainsFunc(files, func(f imageFile) bool { return f.count < 2 }),
		Guess: lb.guess, Drop: lb.drop, Formerly: lb.formerly,
	}
	for _, place := range layout.Places(pathsOf(files)) {
		f := files[place.Index]
		f.part, f.label, f.group = place.Part, place.Class, place.Group
		arranged = append(arranged, f)
	}
	lb.depth = max(lb.depth, layout.Depth)
	return arranged
}

func inClassFolder(image imageFile) bool {
	return names.Place{Path: image.Path, Class: image.label}.InClassFolder()
}

// relabel gives images their listed labels, and reports whether it did. Without Options.Labels,
// a part that is sorted into class folders keeps those, and the table is used only if it names one of those classes.
func (lb *labeller) relabel(images []imageFile, listed []string) (changed bool) {
	filed, classes := map[names.Part]bool{}, map[string]bool{}
	for _, image := range images {
		if lb.option == "" && inClassFolder(image) {
			filed[image.part], classes[image.label] = true, true
		}
	}
	for i, image := range images {
		changed = changed || !filed[image.part] && listed[i] != "" && (len(classes) == 0 || classes[listed[i]])
	}
	for i := 0; changed && i < len(images); i++ {
		if !filed[images[i].part] {
			images[i].label, images[i].group = listed[i], ""
		}
	}
	return changed
}

// readListedLabels returns the label that the tables give each image by its name, and which tables gave any.
func (lb *labeller) readListedLabels(tables []tree.File, images []imageFile, column string) (labels, used []string, err error) {
	labels = make([]string, len(images))
	if lb.option == "" && !slices.ContainsFunc(images, func(f imageFile) bool { return !inClassFolder(f) }) {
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
func indexByName(images []imageFile, table tree.File) (index labelling.Index) {
	part := cmp.Or(names.PartOf(table.Name()), names.PartOf(path.Base(path.Dir(table.Path))))
	if !slices.ContainsFunc(images, func(f imageFile) bool { return f.part == part }) && names.PartOf(table.Name()) == names.Whole {
		part = names.Whole
	}
	for i, image := range images {
		if part == names.Whole || image.part == names.Whole || part == image.part {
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
