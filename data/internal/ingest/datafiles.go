package ingest

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format"
	"kronoscope/data/internal/format/npy"
	"kronoscope/data/internal/format/table"
	"kronoscope/data/internal/limit"
	"kronoscope/data/internal/names"
	"kronoscope/data/internal/tree"
)

// readWithTestFile reads a file and, if it is the training part of an IDX or npy set, the test part beside it.
func (r *reader) readWithTestFile(file tree.File, beside []tree.File) ([]stack, error) {
	stacks, oneArray, err := r.readFile(file, beside)
	if err != nil || !oneArray || r.testGiven || IsLabelFile(r.options.Labels) || names.PartOf(file.Name()) != names.Train {
		return stacks, err
	}
	for _, other := range beside {
		if name := other.Name(); names.PartOf(name) != names.Test || names.OfLabels(name) || names.Family(name) != names.Family(file.Name()) {
			continue
		}
		if f := r.preview(other).format; f == nil || !f.OneArray {
			continue
		}
		test, _, err := r.readFile(other, beside)
		if err != nil {
			return nil, inFile(other.Path, err)
		}
		r.guess("the test images come from %s", other.Path)
		return append(asPart(stacks, names.Train), asPart(test, names.Test)...), nil
	}
	return stacks, nil
}

// holdsImages tells a file of data from a read-me or a list of labels.
func (r *reader) holdsImages(file tree.File, f *format.Format) bool {
	if f.Holds != format.Text {
		return true
	}
	content, err := file.Open(r.ctx, nil)
	if err != nil {
		return false
	}
	defer content.Close()
	return table.Width(content) >= minFlatPixels
}

// dataFile is a file that holds many images, or their arrays.
type dataFile struct {
	tree.File
	format *format.Format
}

// readDataFiles reads the one set of images that the candidates among files hold: in up to three parts, in shards, or an array a file.
func (r *reader) readDataFiles(candidates []dataFile, files []tree.File) ([]stack, error) {
	candidates = prefer(candidates, func(f dataFile) bool { return f.format.Holds != format.Unreadable })
	candidates = prefer(candidates, func(f dataFile) bool { return !names.OfLabels(f.Name()) && !isClassList(f.File) })
	if chosen := filter(candidates, func(f dataFile) bool { return f.Path == r.options.Variable || f.Name() == r.options.Variable }); chosen != nil {
		candidates, r.options.Variable = chosen[:1], ""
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
			return r.readArrayFiles(arrays, files)
		}
		return nil, &AmbiguousError{"it holds several files of data, " + listFirst(paths, 10, ", "), "variable", paths[:min(len(paths), 4)]}
	}
	var all []stack
	for _, i := range trainFirst(parts) {
		file := candidates[i].File
		stacks, _, err := r.readFile(file, filter(files, func(f tree.File) bool { return path.Dir(f.Path) == path.Dir(file.Path) }))
		if err != nil {
			return nil, inFile(file.Path, err)
		}
		if slices.Max(parts) > names.Train && len(candidates) > 1 {
			stacks = asPart(stacks, max(parts[i], names.Train))
		}
		all = append(all, stacks...)
	}
	r.guess("the images come from %s", listFirst(paths, 6, " and "))
	r.nameClassesFromFile(all, filter(files, isClassList))
	return all, nil
}

// areShards tells files that are pieces of one set, as CIFAR's and Hugging Face's are. A test part may be in one piece.
func areShards(files []dataFile, parts []names.Part) bool {
	for i, file := range files {
		if file.format != files[0].format || !names.OfShard(file.Name()) && parts[i] < names.Validation {
			return false
		}
	}
	return slices.ContainsFunc(files, func(f dataFile) bool { return names.OfShard(f.Name()) })
}

// arrayFiles returns the files of one array each, if they are nearly all, and are not a few named as X.npy and X_noisy.npy are.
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

// isClassList tells CIFAR's batches.meta and the like.
func isClassList(f tree.File) bool { return slices.Contains(strings.Split(f.Name(), "."), "meta") }

func (r *reader) nameClassesFromFile(stacks []stack, files []tree.File) {
	for _, file := range files {
		records, arrays, _ := r.readRecordsOrArrays(file) // the classes keep their numbers
		lists := [][]string{labelsInRecords(records)}
		for _, a := range filter(arrays, isText) {
			lists = append(lists, labelsIn(a))
		}
		slices.SortStableFunc(lists, func(a, b []string) int { return len(a) - len(b) })
		for _, list := range filter(lists, func(list []string) bool { return len(list) > 1 }) {
			fitted := r.nameClasses(stacks, list)
			if fitted {
				r.guess("the classes' names come from %s", file.Path)
				return
			}
		}
	}
}

// oneSplit tells whether the parts are a training part and at most one of each other kind.
func oneSplit(parts []names.Part) bool {
	distinct := slices.Compact(slices.Sorted(slices.Values(parts)))
	return len(distinct) == len(parts) && distinct[0] == names.Train
}

func trainFirst(parts []names.Part) []int {
	order := steps(len(parts), 1)
	slices.SortStableFunc(order, func(a, b int) int { return int(parts[a] - parts[b]) })
	return order
}

func isNPZ(members []tree.File) bool {
	return len(members) > 0 && !slices.ContainsFunc(members, func(f tree.File) bool { return path.Ext(f.Path) != ".npy" })
}

// isArrayFolder tells a folder of npy files that was zipped from what numpy.savez writes.
func isArrayFolder(members []tree.File, archive tree.File) bool {
	const mostVariables = 6
	plain := !slices.ContainsFunc(members, func(f tree.File) bool {
		return names.OfLabels(f.Name()) || names.OfImages(f.Name()) && len(members) <= mostVariables
	})
	return plain && strings.EqualFold(path.Ext(archive.Name()), ".zip") && len(members) > 1
}

func (r *reader) npzArrays(members []tree.File) ([]array.Array, error) {
	var all []array.Array
	total := 0
	for _, member := range members {
		content, err := r.openFile(member)
		if err != nil {
			return nil, inFile(member.Path, err)
		}
		arrays, err := npy.Read(content.content)
		if err := errors.Join(err, content.content.Close()); err != nil {
			return nil, fmt.Errorf("%s: %w", member.Path, err)
		}
		arrays[0].Name = strings.TrimSuffix(member.Path, ".npy")
		all, total = append(all, arrays[0]), total+valueCount(arrays[0])
		if total > limit.Values {
			return nil, fmt.Errorf("it holds more than the limit of %d values", limit.Values)
		}
	}
	return all, nil
}
