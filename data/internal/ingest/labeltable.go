package ingest

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"kronoscope/data/internal/format/table"
	"kronoscope/data/internal/names"
	"kronoscope/data/internal/tree"
)

// labelPictures labels image files from their folders or names, or from a table of file names and labels.
func (r *reader) labelPictures(images []imageFile, files []tree.File) ([]imageFile, error) {
	tables := filter(files, func(f tree.File) bool { return slices.Contains([]string{".csv", ".tsv", ".txt"}, path.Ext(f.Path)) })
	named := r.options.Labels != "" && r.options.Labels != "none"
	if named {
		var err error
		tables, err = r.namedLabelFile(files)
		if err != nil {
			return nil, err
		}
	}
	guesses := len(r.guesses)
	images = r.arrange(images)
	const mostTables = 4 // more are annotations of single images
	if r.options.Labels == "none" || len(tables) > mostTables || !named && slices.ContainsFunc(images, inClassFolder) {
		return images, nil
	}
	listed := make([]string, len(images))
	var used []string
	for _, file := range tables {
		isList := r.readListedLabels(file, images, listed)
		if isList {
			used = append(used, file.Path)
		}
	}
	if used == nil && named {
		return nil, fmt.Errorf("--labels %s: for image files, give a table with their names in one column and their labels in another", r.options.Labels)
	}
	if used != nil {
		r.guesses = append(r.guesses[:guesses], filter(r.guesses[guesses:], func(g string) bool { return !strings.HasPrefix(g, "the classes") })...)
		r.guess("the labels come from %s", strings.Join(used, " and "))
		for i := range images {
			images[i].label, images[i].group = listed[i], ""
		}
	}
	return images, nil
}

func inClassFolder(image imageFile) bool {
	return image.label != "" && slices.Contains(strings.Split(path.Dir(image.Path), "/"), image.label)
}

// readListedLabels fills in the labels that a table gives by file name, and reports whether it is such a table.
func (r *reader) readListedLabels(file tree.File, images []imageFile, labels []string) bool {
	content, err := file.Open(r.ctx, nil)
	if err != nil {
		return false
	}
	defer content.Close()
	records, err := table.Records(content)
	if err != nil || len(records) < 2 || strings.Contains(strings.ToLower(file.Name()), "submission") {
		return false
	}
	labelColumn := slices.IndexFunc(records[0], func(heading string) bool { return names.OfLabels(heading) && !strings.Contains(heading, ".") })
	if labelColumn < 0 && len(records[0]) == 2 {
		labelColumn = 1
	}
	nameColumn := 0
	if labelColumn == 0 || records[0][0] == "" {
		nameColumn = 1
	}
	// A name may be given with its folder or without, and with its extension or without.
	const shared = -1
	byName := map[string]int{}
	for i, image := range images {
		if part := names.PartOf(file.Name()); part != names.Whole && image.part != names.Whole && part != image.part {
			continue
		}
		parent := path.Base(path.Dir(image.Path))
		for _, key := range []string{parent + "/" + image.Name(), image.Name(), strings.TrimSuffix(image.Name(), path.Ext(image.Path))} {
			if other, taken := byName[key]; taken && other != i {
				byName[key] = shared
			} else {
				byName[key] = i
			}
		}
	}
	found := map[int]string{}
	for _, record := range records {
		if labelColumn < 0 || len(record) <= max(labelColumn, nameColumn) {
			continue
		}
		name := strings.ReplaceAll(record[nameColumn], `\`, "/")
		for _, key := range []string{path.Base(name), path.Base(path.Dir(name)) + "/" + path.Base(name)} {
			if i, known := byName[key]; known && i != shared {
				found[i] = textLabel(record[labelColumn])
			}
		}
	}
	if 2*len(found) < min(len(records), len(images)) || len(found) == 0 {
		return false
	}
	for i, label := range found {
		labels[i] = label
	}
	return true
}
