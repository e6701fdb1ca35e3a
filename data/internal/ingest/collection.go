package ingest

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/limit"
	"kronoscope/data/internal/names"
	"kronoscope/data/internal/tree"
)

// readArrayFiles reads files of one array each as image files are read: each is an image, or else a stack of them.
func (r *reader) readArrayFiles(candidates, files []tree.File) ([]stack, error) {
	loaded, failures := make([]arrayFile, len(candidates)), make([]error, len(candidates))
	var budget limit.Budget
	err := r.each("Reading arrays", len(candidates), func(i int) {
		loaded[i].input, loaded[i].array, failures[i] = r.readLoneArray(candidates[i], &budget)
	})
	if err := errors.Join(err, budget.Take(0, 0)); err != nil {
		return nil, err
	}
	var usable []arrayFile
	for i, file := range candidates {
		if failures[i] != nil {
			r.drop(file.Path, failures[i].Error())
		} else {
			usable = append(usable, loaded[i])
		}
	}
	if usable == nil {
		return nil, r.nothingUsable()
	}
	return r.readCollection(usable, files)
}

// arrayFile is an array that stands for a file of its own.
type arrayFile struct {
	input
	array array.Array
}

// imagePerVariable returns the variables as files, named by their paths, if they are many and each is one image.
func (r *reader) imagePerVariable(candidates []array.Array, in input) []arrayFile {
	const fewest = 8
	first := candidates[0]
	unlike := func(a array.Array) bool { return !isPicture(a) || !slices.Equal(a.Dims, first.Dims) }
	if len(candidates) < fewest || slices.ContainsFunc(candidates, unlike) || r.filesHoldSets(first) {
		return nil
	}
	if rows, cols := first.Dims[0], first.Dims[1]; max(rows, cols) > 2*min(rows, cols) || rows != cols && guess.Side(cols) >= 8 {
		return nil // each may be a class of flat images
	}
	var all []arrayFile
	for _, a := range candidates {
		in.file = tree.File{Path: a.Name}
		all = append(all, arrayFile{in, a})
	}
	return all
}

func (r *reader) readCollection(collection []arrayFile, files []tree.File) ([]stack, error) {
	var images []imageFile
	byPath := map[string]arrayFile{}
	for _, member := range collection {
		images, byPath[member.file.Path] = append(images, imageFile{File: member.file, count: 1}), member
	}
	sets := r.filesHoldSets(collection[0].array)
	for i := 0; sets && i < len(images); i++ {
		images[i].count = 2 // or more
	}
	images, list, err := r.labelPictures(images, files)
	if err != nil {
		return nil, err
	}
	read := r.imageInFile(map[Size][]int{})
	if sets {
		read = r.imagesInFile
	}
	var all []stack
	for k, image := range images {
		guesses, member := len(r.guesses), byPath[image.Path]
		stacks, err := read(member.array, member.input)
		if err != nil {
			return nil, inFile(image.Path, err)
		}
		if k > 0 { // the first file's guesses stand for all
			r.guesses = r.guesses[:guesses]
		}
		all = append(all, image.describe(stacks)...)
	}
	return all, r.labelInOrder(all, list)
}

func (r *reader) readLoneArray(file tree.File, budget *limit.Budget) (input, array.Array, error) {
	take := func(values int) error {
		r.mu.Lock()
		defer r.mu.Unlock()
		return budget.Take(values, 0)
	}
	if err := take(0); err != nil {
		return input{}, array.Array{}, err
	}
	quiet := &reader{ctx: r.ctx, progress: func(string, int64, int64) {}} // each reports for all
	in, err := quiet.openFile(file)
	if err != nil {
		return in, array.Array{}, err
	}
	defer in.content.Close()
	arrays, err := in.arrays()
	if err != nil {
		return in, array.Array{}, err
	}
	a := arrays[0].Squeezed()
	a.Name = file.Path
	if a.Values == nil || a.Values.Len() < minFlatPixels {
		return in, a, fmt.Errorf("it holds no image, but %v", a)
	}
	return in, a, take(a.Values.Len())
}

// filesHoldSets tells from one file's array whether each holds many images.
func (r *reader) filesHoldSets(a array.Array) bool {
	switch dims := a.Dims; {
	case len(dims) == 3:
		return dims[0] != 3 && dims[2] != 3 && dims[2] != 4
	case len(dims) != 2:
		return len(dims) > 3
	}
	return r.holdsRows(a)
}

func (r *reader) imagesInFile(a array.Array, in input) ([]stack, error) {
	return r.readImages(a, labelList{}, in)
}

// imageInFile returns a reader of arrays that are one image each: flat, grey, or with channels first or last.
func (r *reader) imageInFile(offsets map[Size][]int) func(array.Array, input) ([]stack, error) {
	return func(a array.Array, in input) ([]stack, error) {
		if len(a.Dims) == 1 {
			return r.imagesInFile(a, in)
		}
		layout := axes{-1, 0, 1, -1}
		switch {
		case len(a.Dims) == 3 && (a.Dims[2] == 3 || a.Dims[2] == 4):
			layout.channel = 2
		case len(a.Dims) == 3 && a.Dims[0] == 3:
			layout = axes{-1, 1, 2, 0}
		}
		if len(a.Dims) > 2 && layout.channel < 0 || !layout.size(a).Valid() {
			r.drop(a.String(), "it is not one image, as the first file is")
			return nil, nil
		}
		return []stack{r.oneImage(a, layout, offsets)}, nil
	}
}

// describe gives stacks the part, class and group of the file that they come from.
func (f imageFile) describe(stacks []stack) []stack {
	for i, s := range stacks {
		stacks[i].part = f.part
		if f.label != "" {
			stacks[i].labels = slices.Repeat([]string{f.label}, len(s.starts))
			stacks[i].groups = slices.Repeat([]string{f.group}, len(s.starts))
		}
	}
	return stacks
}

// classPerFile makes a class of each file of many images, where neither folders nor names have sorted them.
func (r *reader) classPerFile(images []imageFile) {
	if len(images) < 2 || slices.ContainsFunc(images, func(f imageFile) bool { return f.count < 2 || names.OfShard(f.Name()) }) {
		return
	}
	parts := make([]names.Part, len(images))
	for i, f := range images {
		parts[i] = names.PartOf(f.Name())
	}
	split := slices.Contains(parts, names.Train) && slices.Contains(parts, names.Test) && !slices.Contains(parts, names.Whole)
	unlabelled := !slices.ContainsFunc(images, func(f imageFile) bool { return f.label != "" })
	for i, f := range images {
		if split && f.part == names.Whole {
			images[i].part = parts[i]
		}
		if unlabelled && !split && r.options.Labels != "none" {
			name := strings.TrimSuffix(f.Name(), ".gz")
			images[i].label = strings.TrimSuffix(name, path.Ext(name))
			r.guess("each file is a class (--labels none ignores that)")
		}
	}
}
