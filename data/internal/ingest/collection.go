package ingest

import (
	"cmp"
	"slices"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/tree"
)

// arrayFile is an array that stands for a file of its own.
type arrayFile struct {
	input
	array array.Array
}

// imagePerVariable returns the variables as files, named by their paths, if they are many and each is one image.
func (pk *picker) imagePerVariable(candidates []array.Array, in input) []arrayFile {
	const fewest = 8
	first := candidates[0]
	unlike := func(a array.Array) bool { return !isPicture(a) || !slices.Equal(a.Dims, first.Dims) }
	if len(candidates) < fewest || slices.ContainsFunc(candidates, unlike) || filesHoldSets(first, pk.shape) {
		return nil
	}
	if rows, cols := first.Dims[0], first.Dims[1]; (Size{rows, cols}).longerThan(2) || rows != cols && guess.Side(cols) >= 8 {
		return nil // each may be a class of flat images
	}
	var all []arrayFile
	for _, a := range candidates {
		in.file = tree.File{Path: a.Name}
		all = append(all, arrayFile{in, a})
	}
	return all
}

func (pk *picker) readCollection(collection []arrayFile, files []tree.File) ([]stack, error) {
	var images []imageFile
	byPath := map[string]arrayFile{}
	for _, member := range collection {
		images, byPath[member.file.Path] = append(images, imageFile{File: member.file, count: 1}), member
	}
	first := collection[0]
	sets := filesHoldSets(first.array, pk.shape) || first.format.Drawn && isColumnOfPictures(first.array)
	for i := 0; sets && i < len(images); i++ {
		images[i].count = 2 // or more
	}
	images, list, err := pk.labeller.labelPictures(images, files)
	if err != nil {
		return nil, err
	}
	offsets := map[Size][]int{}
	var all []stack
	for k, image := range images {
		guesses, member := len(pk.guesses), byPath[image.Path]
		var stacks []stack
		if sets && member.format.Drawn {
			member.array, err = pk.matrices.cutDrawing(member.array, member.input)
		}
		if err == nil && (sets || len(member.array.Dims) == 1) {
			stacks, err = pk.arrays.readImages(member.array, labelList{}, member.input)
		} else if err == nil {
			stacks = pk.arrays.readOneImage(member.array, offsets)
		}
		if err != nil {
			return nil, inFile(image.Path, err)
		}
		if k > 0 { // the first file's guesses stand for all
			pk.guesses = pk.guesses[:guesses]
		}
		all = append(all, image.describe(stacks)...)
	}
	return all, labelInOrder(all, list, pk.report)
}

// filesHoldSets judges by one file's array whether each file holds many images.
func filesHoldSets(a array.Array, shape Size) bool {
	switch dims := a.Dims; {
	case len(dims) == 3:
		return dims[0] != 3 && dims[2] != 3 && dims[2] != 4
	case len(dims) != 2:
		return len(dims) > 3
	}
	return holdsRows(a, shape)
}

// describe gives stacks the part, class and group of the file that they come from.
func (f imageFile) describe(stacks []stack) []stack {
	for i, s := range stacks {
		stacks[i].part = cmp.Or(f.part, s.part)
		if f.label != "" {
			stacks[i].labels = slices.Repeat([]string{f.label}, len(s.starts))
			stacks[i].groups = slices.Repeat([]string{f.group}, len(s.starts))
		}
	}
	return stacks
}
