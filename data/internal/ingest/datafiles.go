package ingest

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"kronoscope/data/internal/format"
	"kronoscope/data/internal/labelling"
	"kronoscope/data/internal/limit"
	"kronoscope/data/internal/names"
	"kronoscope/data/internal/tree"
)

// dataFile is a file that holds many images, or their arrays.
type dataFile struct {
	tree.File
	format *format.Format
}

func setsOf(files []dataFile) names.Sets {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return names.SetsOf(paths)
}

// readDataFiles reads the one data set that the candidates among files hold: in parts, in shards, or a class or an image a file.
func (w *walker) readDataFiles(candidates []dataFile, files []tree.File) ([]stack, error) {
	candidates = w.chooseFiles(candidates)
	sets, arrays := setsOf(candidates), arrayFiles(candidates)
	several := !sets.AreOne() && candidates[0].format.Holds != format.Unreadable
	configurations := several && w.labeller.classLevel == 0 && sets.AreConfigurations()
	if configurations && w.formerly("all its files are pooled") {
		configurations, several = false, arrays != nil && !sets.HasShards()
	}
	if arrays != nil && !configurations && (several || sets.OnlyNumberedShards()) {
		return w.readArrayFiles(arrays, files)
	}
	if several && w.labeller.classLevel == 0 && (configurations || !sets.MayBeClasses()) {
		return nil, whichFiles(sets)
	}
	order := steps(len(sets), 1)
	slices.SortStableFunc(order, func(a, b int) int { return int(sets[a].Part - sets[b].Part) })
	parted, serial := len(sets) > 1 && sets[order[len(order)-1]].Part > names.Train, sets.Serial()
	var all []stack
	var images []imageFile
	byPath := map[string][]stack{}
	for _, i := range order {
		file := candidates[i].File
		stacks, _, err := w.readFile(file, filter(files, func(f tree.File) bool { return path.Dir(f.Path) == path.Dir(file.Path) }))
		if _, asks := errors.AsType[*AmbiguousError](err); err != nil && (asks || !several) {
			return nil, inFile(file.Path, err)
		}
		// Files of different classes have images of one size, and none has labels of several classes.
		unlike := func(s stack) bool {
			return s.size != slices.Concat(all[:min(len(all), 1)], stacks)[0].size || labelling.Count(s.labels) > 1 && !serial
		}
		if several && (err != nil || w.labeller.classLevel == 0 && slices.ContainsFunc(stacks, unlike)) {
			return nil, whichFiles(sets)
		}
		if parted {
			stacks = asPart(stacks, max(sets[i].Part, names.Train))
		}
		all, images, byPath[file.Path] = append(all, stacks...), append(images, imageFile{File: file, count: 2}), stacks
	}
	w.guess("the images come from %s", listFirst(pathsOf(images), 6, " and "))
	if several && (all[0].labels == nil || w.labeller.classLevel > 0) {
		all = nil
		for _, file := range w.labeller.arrange(images) {
			all = append(all, file.describe(byPath[file.Path])...)
		}
	}
	w.labeller.nameClassesFromFile(all, filter(files, isClassList))
	return all, nil
}

// chooseFiles keeps the files that Options.Variable names, and leaves out labels, copies and the parts that have no use here.
func (w *walker) chooseFiles(files []dataFile) []dataFile {
	files = prefer(files, func(f dataFile) bool { return f.format.Holds != format.Unreadable })
	files = prefer(files, func(f dataFile) bool { return !names.OfLabels(f.Name()) && !isClassList(f.File) })
	wanted, sets, seen := strings.Split(w.picker.variable, ","), setsOf(files), map[string]bool{}
	if chosen := filter(steps(len(files), 1), func(i int) bool {
		return w.picker.variable != "" && slices.ContainsFunc(wanted, func(name string) bool {
			return strings.Contains("/"+files[i].Path+"/", "/"+name+"/") || name == sets[i].Name
		})
	}); chosen != nil {
		files, w.picker.variable = pick(files, chosen), ""
	}
	var kept []dataFile
	for i, set := range setsOf(files) {
		switch name := strings.TrimSuffix(set.Path, ".gz"); {
		case seen[name]: // a file is often there twice, gzipped and not
		case set.Aside && (!set.Shard || !w.formerly("every part but the held-out ones is trained on")):
			w.drop(set.Path, "it is for neither training, validation nor testing")
		default:
			kept, seen[name] = append(kept, files[i]), true
		}
	}
	return kept
}

// whichFiles asks which of several data sets to read.
func whichFiles(sets names.Sets) error {
	var choices []string
	for _, name := range sets.Names() {
		own := names.Sets(filter(sets, func(s names.Set) bool { return s.Name == name }))
		var paths []string
		for _, set := range own {
			paths = append(paths, set.Path)
		}
		switch {
		case len(own) == 1 || !own.AreOne():
			choices = append(choices, paths...)
		default:
			choices = append(choices, cmp.Or(name, strings.Join(paths, ",")))
		}
	}
	reason := "it holds several files of data, " + listFirst(choices, 10, ", ") + " (--class-level 1 makes each a class)"
	return &AmbiguousError{reason, "variable", choices[:min(len(choices), 4)]}
}

// arrayFiles returns the files that hold one array each, if nearly all do, or else nil. A few files
// with names such as X.npy and X_noisy.npy do not count, since those are versions of one set.
func arrayFiles(files []dataFile) []tree.File {
	const few = 4
	var arrays []tree.File
	for _, file := range files {
		if file.format.OneArray && (len(files) > few || !names.OfImages(file.Name())) {
			arrays = append(arrays, file.File)
		}
	}
	if len(arrays) < 2 || 10*len(arrays) < 9*len(files) {
		return nil
	}
	return arrays
}

// isArrayFolder tells a folder of npy files that was zipped from what numpy.savez writes.
func isArrayFolder(members []tree.File, archive tree.File) bool {
	const mostVariables = 6
	plain := !slices.ContainsFunc(members, func(f tree.File) bool {
		return names.OfLabels(f.Name()) || names.OfImages(f.Name()) && len(members) <= mostVariables
	})
	return plain && strings.EqualFold(path.Ext(archive.Name()), ".zip") && len(members) > 1
}

// readArrayFiles reads files of one array each as image files are read: each is an image, or else a stack of them.
func (w *walker) readArrayFiles(candidates, files []tree.File) ([]stack, error) {
	loaded, failures := make([]arrayFile, len(candidates)), make([]error, len(candidates))
	var budget limit.Budget
	var mu sync.Mutex
	take := func(values int) error {
		mu.Lock()
		defer mu.Unlock()
		return budget.Take(values, 0)
	}
	err := w.opener.each("Reading arrays", len(candidates), func(i int) {
		loaded[i].input, loaded[i].array, failures[i] = w.opener.readLoneArray(candidates[i], take)
	})
	if err := errors.Join(err, take(0)); err != nil {
		return nil, err
	}
	var usable []arrayFile
	for i, file := range candidates {
		if failures[i] != nil {
			w.drop(file.Path, failures[i].Error())
		} else {
			usable = append(usable, loaded[i])
		}
	}
	if usable == nil {
		return nil, w.nothingUsable()
	}
	return w.picker.readCollection(usable, files)
}
