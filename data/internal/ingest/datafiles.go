package ingest

import (
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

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

// readDataFiles reads the one set of images that the candidates among files hold: in up to three parts, in shards, or an array a file.
func (w *walker) readDataFiles(candidates []dataFile, files []tree.File) ([]stack, error) {
	candidates = prefer(candidates, func(f dataFile) bool { return f.format.Holds != format.Unreadable })
	candidates = prefer(candidates, func(f dataFile) bool { return !names.OfLabels(f.Name()) && !isClassList(f.File) })
	wanted := w.picker.variable
	if chosen := filter(candidates, func(f dataFile) bool { return f.Path == wanted || f.Name() == wanted }); chosen != nil {
		candidates, w.picker.variable = chosen[:1], ""
	}
	// A file is often there twice, gzipped and not.
	seen := map[string]bool{}
	candidates = filter(candidates, func(f dataFile) bool {
		name := strings.TrimSuffix(f.Path, ".gz")
		first := !seen[name]
		seen[name] = true
		return first
	})
	parts, paths := make([]names.Part, len(candidates)), make([]string, len(candidates))
	for i, file := range candidates {
		parts[i], paths[i] = names.PartOf(file.Path), file.Path
	}
	if len(candidates) > 1 && !oneSplit(parts) && !areShards(candidates, parts) {
		if arrays := arrayFiles(candidates); arrays != nil {
			return w.readArrayFiles(arrays, files)
		}
		return nil, &AmbiguousError{"it holds several files of data, " + listFirst(paths, 10, ", "), "variable", paths[:min(len(paths), 4)]}
	}
	var all []stack
	for _, i := range trainFirst(parts) {
		file := candidates[i].File
		stacks, _, err := w.readFile(file, filter(files, func(f tree.File) bool { return path.Dir(f.Path) == path.Dir(file.Path) }))
		if err != nil {
			return nil, inFile(file.Path, err)
		}
		if slices.Max(parts) > names.Train && len(candidates) > 1 {
			stacks = asPart(stacks, max(parts[i], names.Train))
		}
		all = append(all, stacks...)
	}
	w.guess("the images come from %s", listFirst(paths, 6, " and "))
	w.labeller.nameClassesFromFile(all, filter(files, isClassList))
	return all, nil
}

// areShards recognises files that are pieces of one set, as CIFAR's and Hugging Face's are. A test part may be in one piece.
func areShards(files []dataFile, parts []names.Part) bool {
	for i, file := range files {
		if file.format != files[0].format || !names.OfShard(file.Name()) && parts[i] < names.Validation {
			return false
		}
	}
	return slices.ContainsFunc(files, func(f dataFile) bool { return names.OfShard(f.Name()) })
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

// oneSplit reports whether the parts are a training part and at most one of each other kind.
func oneSplit(parts []names.Part) bool {
	distinct := slices.Compact(slices.Sorted(slices.Values(parts)))
	return len(distinct) == len(parts) && distinct[0] == names.Train
}

func trainFirst(parts []names.Part) []int {
	order := steps(len(parts), 1)
	slices.SortStableFunc(order, func(a, b int) int { return int(parts[a] - parts[b]) })
	return order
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
