package ingest

import (
	"slices"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/labelling"
	"kronoscope/data/internal/names"
)

// arrayReader finds the images in one array, of numbers, cells or image files.
type arrayReader struct {
	*report
	matrices *matrixReader
	pictures *pictureReader
	labeller *labeller
	shape    Size
	colour   bool

	offsets map[Size][]int // shared among lone images, since they take more memory than the pixels do
}

// readImages returns the images in an array of any rank.
func (ar *arrayReader) readImages(a array.Array, labels labelList, in input) ([]stack, error) {
	if labels.labels != nil {
		ar.guess("the labels come from %s", labels.from)
	}
	if a.Cells != nil {
		return ar.readCells(a, labels, in, nil)
	}
	if a.Files != nil {
		return ar.pictures.readEncoded(a, labels)
	}
	stackOfOne := len(a.Dims) > 2 && a.Dims[0] == 1 && a.Dims[1] > 1
	oneOfFour := len(a.Dims) == 4 && (a.Dims[0] == 1 && a.Dims[1] == 3 || a.Dims[2] == 3 && a.Dims[3] == 1 && in.format.MATLAB)
	a = a.Squeezed()
	way, dims := oneGrey, a.Dims
	lone := len(dims) == 2 && (stackOfOne || oneGrey.size(a) == ar.shape || len(labels.labels) == 1) && !holdsSet(a, ar.shape, inRows)
	switch {
	case oneOfFour && len(dims) == 3 && len(labels.labels) <= 1 && !ar.formerly("the colours of its one image are three images"):
		way, _ = loneImage(a)
	case labels.labels == nil && holdsClasses(a, in.format) && !ar.formerly("an axis of 3 or 4 is the colours"):
		if ar.labeller.classLevel == 0 && ar.labeller.option != "none" {
			return nil, &AmbiguousError{a.String() + " may be classes x images x rows x columns", "class-level", []string{"1"}}
		}
		s := inClasses.stack(a)
		s.starts, ar.labeller.depth = grid(Size{dims[0], dims[1]}, a.Strides()[0], a.Strides()[1]), 1
		s.labels = pick(labelling.Numbers(dims[0], 0), grid(Size{dims[0], dims[1]}, 1, 0))
		return []stack{s}, nil
	case len(dims) > 2:
		var err error
		if way, err = ar.matrices.chooseAxes(a, labels, in.format); err != nil {
			return nil, err
		}
	case !lone:
		a.Dims = append([]int{1, 1}, dims...)[len(dims):]
		return ar.matrices.readMatrix(a, inRows.matrix(a), labels, in)
	case len(labels.labels) > 1:
		return nil, labels.mismatch(a.String())
	}
	classes := labels.fit(way.count(a))
	if way.flat() {
		ar.guess("%v is read as batches of flat images", a)
		if classes == nil && way == inColumns && in.format.MATLAB { // as in Sam Roweis's usps_all.mat
			ar.guess(names.ClassesFrom + "the last axis (--labels none ignores that)")
			classes = pick(labelling.Numbers(dims[2], 1), grid(Size{dims[2], dims[1]}, 1, 0))
		}
		return ar.matrices.unflatten(inRows.matrix(a.Along(way.row)), classes, in)
	}
	s := ar.stackOf(a, way)
	s.labels = classes
	if way.unusual(a, in.format) > 0 && way.image >= 0 {
		ar.guess("axis %d of %v counts the images, which are %v (--shape sets another)", way.image+1, a, s.size)
	}
	if strings.HasPrefix(in.file.Name(), "emnist-") && strings.Contains(in.file.Name(), "idx3") {
		ar.guess("EMNIST stores its images on their side, so they are turned upright (--transpose turns them back)")
		s = s.transposed()
	}
	return []stack{s}, nil
}

func (ar *arrayReader) stackOf(a array.Array, way axes) stack {
	if way.channel >= 0 && ar.colour {
		ar.guess("the colour channels are read as red, green and blue")
	} else if way.channel >= 0 {
		ar.guess("the colour channels are read as red, green and blue, and turned grey (--colour keeps them)")
	}
	return way.stack(a)
}

// readOneImage reads a file, variable or cell that should be one image, as its fellows are.
func (ar *arrayReader) readOneImage(a array.Array, in input) ([]stack, error) {
	way, found := loneImage(a)
	switch {
	case len(a.Dims) == 1 && in.format.OneArray:
		return ar.readImages(a, labelList{}, in)
	case !found || !isPicture(a) && !in.format.OneArray:
		ar.drop(a.String(), "it is not one image, as the first is")
		return nil, nil
	}
	s := ar.stackOf(a, way)
	if !slices.Equal(ar.offsets[s.size], s.offsets) {
		ar.offsets[s.size] = s.offsets
	}
	s.offsets = ar.offsets[s.size]
	return []stack{s}, nil
}

// unbatch joins minibatches of flat images, such as cases × pixels × batches, with labels that are cut into batches as they are.
func (ar *arrayReader) unbatch(arrays []array.Array, in input) {
	for i, a := range arrays {
		for k, labels := range arrays {
			if a.Values == nil || len(a.Dims) != 3 || slices.Min(a.Dims) < 2 || names.OfLabels(a.Name) || labels.Values == nil {
				continue
			}
			for axis := range a.Dims {
				if len(arrays[k].Dims) == 2 { // a number for each image, and not a one-hot row
					labels.Dims = slices.Insert(slices.Clone(arrays[k].Dims), axis, 1)
				}
				outer := func(dims []int) []int { return slices.Delete(slices.Clone(dims), axis, axis+1) }
				if len(labels.Dims) != 3 || !slices.Equal(outer(labels.Dims), outer(a.Dims)) || labels.Dims[axis] >= a.Dims[axis] {
					continue
				}
				if way, err := ar.matrices.chooseAxes(a, labelList{}, in.format); err == nil && way.flat() && way.row == axis {
					ar.guess("%v is read as batches of flat images", a)
					arrays[i], arrays[k] = a.Along(axis), labels.Along(axis)
				}
			}
		}
	}
}
