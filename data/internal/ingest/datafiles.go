package ingest

import (
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format"
	"kronoscope/data/internal/limit"
	"kronoscope/data/internal/names"
	"kronoscope/data/internal/tree"
)

// dataFile is a file that holds many images, or their arrays.
type dataFile struct {
	tree.File
	format *format.Format
}

// readDataFiles reads the one data set that the candidates among files hold: in parts, in shards, or a class or an image a file.
func (w *walker) readDataFiles(candidates []dataFile, files []tree.File) ([]stack, error) {
	candidates, paths := w.chooseFiles(candidates)
	read := func(i int) ([]stack, error) {
		stacks, _, err := w.readFile(candidates[i].File, filter(files, func(f tree.File) bool { return path.Dir(f.Path) == path.Dir(paths[i]) }))
		return stacks, inFile(paths[i], err)
	}
	var stacks []stack
	var err error
	switch {
	case len(candidates) == 1 || candidates[0].format.Holds == format.Unreadable:
		stacks, err = read(0)
	case w.holdOneImageEach(candidates):
		return w.readArrayFiles(candidates, files)
	default:
		stacks, err = w.readSets(paths, candidates[0].format.OneArray, files, read)
	}
	if err != nil {
		return nil, err
	}
	w.labeller.nameClassesFromFile(stacks, filter(files, isClassList))
	return stacks, nil
}

// chooseFiles keeps the files that Options.Variable names, and leaves out labels, copies and the odd file among arrays.
func (w *walker) chooseFiles(files []dataFile) (kept []dataFile, paths []string) {
	files = prefer(files, func(f dataFile) bool { return f.format.Holds != format.Unreadable })
	files = prefer(files, func(f dataFile) bool {
		return (!names.OfLabels(f.Name()) || names.OfOneClass(f.Name())) && !isClassList(f.File)
	})
	if arrays := filter(files, func(f dataFile) bool { return f.format.OneArray }); 10*len(arrays) >= 9*len(files) && w.picker.variable == "" {
		files = arrays
	}
	seen := map[string]bool{}
	for _, file := range files {
		if name := strings.TrimSuffix(file.Path, ".gz"); !seen[name] { // a file is often there twice, gzipped and not
			kept, paths, seen[name] = append(kept, file), append(paths, file.Path), true
		}
	}
	if chosen := named(paths, w.picker.variable); chosen != nil {
		kept, paths, w.picker.variable = pick(kept, chosen), pick(paths, chosen), ""
	}
	return kept, paths
}

// readSets reads files of many images each. A table or a list among files may label bare arrays, as it does image files.
func (w *walker) readSets(paths []string, bare bool, files []tree.File, read func(i int) ([]stack, error)) ([]stack, error) {
	lb, list := w.labeller, labelList{}
	places, err := lb.arrange(lb.layout(w.report, true), paths)
	if option := lb.option; err == nil && (bare && option == "" || IsLabelFile(option)) {
		list, err = lb.labelByTables(places, files, 0)
		lb.option = ""
		defer func() { lb.option = option }()
	}
	if err != nil {
		return nil, err
	}
	w.guess("the images come from %s", listFirst(pathsOf(places), 6, " and "))
	stacks, err := lb.readPlaces(places, true, func(p names.Place) ([]stack, error) { return read(p.Index) })
	if err != nil {
		return nil, err
	}
	return stacks, labelInOrder(stacks, list, w.report)
}

// holdOneImageEach judges files by the first. A few with names such as X_train.npy hold sets, whatever their values.
func (w *walker) holdOneImageEach(files []dataFile) bool {
	const few = 4
	if name := files[0].Name(); !files[0].format.OneArray || len(files) <= few && (names.OfImages(name) || names.PartOf(name) != names.Whole) {
		return false
	}
	in, a, err := w.opener.readLoneArray(files[0].File)
	return err != nil && len(files) > few ||
		err == nil && !holdsSet(a, w.picker.shape, inRows, inColumns) && (!in.format.Drawn || !isColumnOfPictures(a))
}

// isArrayFolder tells a folder of npy files that was zipped from what numpy.savez writes.
func isArrayFolder(members []tree.File, archive tree.File) bool {
	const mostVariables = 6
	plain := !slices.ContainsFunc(members, func(f tree.File) bool {
		return names.OfLabels(f.Name()) || names.OfImages(f.Name()) && len(members) <= mostVariables
	})
	return plain && strings.EqualFold(path.Ext(archive.Name()), ".zip") && len(members) > 1
}

// readArrayFiles reads files of one array each as image files are read.
func (w *walker) readArrayFiles(candidates []dataFile, files []tree.File) ([]stack, error) {
	inputs, arrays := make([]input, len(candidates)), make([]array.Array, len(candidates))
	var budget limit.Budget
	var mu sync.Mutex
	take := func(values int) error {
		mu.Lock()
		defer mu.Unlock()
		return budget.Take(values, 0)
	}
	usable, err := w.opener.each("Reading arrays", len(candidates), func(i int) (name string, err error) {
		if err = take(0); err == nil {
			inputs[i], arrays[i], err = w.opener.readLoneArray(candidates[i].File)
		}
		return candidates[i].Path, errors.Join(err, take(arrays[i].Count()))
	})
	if err := errors.Join(err, take(0)); err != nil {
		return nil, err
	}
	if usable == nil {
		return nil, w.nothingUsable()
	}
	return w.picker.readLoneImages(pick(arrays, usable), inputs[usable[0]], files)
}
