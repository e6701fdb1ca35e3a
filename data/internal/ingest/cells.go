package ingest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/labelling"
	"kronoscope/data/internal/names"
)

// readCells reads a MATLAB cell array: an image in each cell, with a class in each row if it
// has both rows and columns; or else a whole class in each cell.
func (ar *arrayReader) readCells(a array.Array, labels labelList, in input) ([]stack, error) {
	stacks, err := ar.walkCells(a, labels, in)
	for i, s := range stacks {
		stacks[i].groups = make([]string, len(s.labels))
		for j, label := range s.labels {
			levels := strings.Split(label, levelMark)
			class, group := names.Levels(levels, ar.labeller.classLevel)
			if group != "" { // the first cells of two classes have nothing in common
				group = class + " " + group
			}
			if group != "" && ar.labeller.classLevel == 0 {
				ar.guess("the inner cells of %s give the groups (--class-level 2 makes them the classes)", a.Name)
			}
			s.labels[j], stacks[i].groups[j], ar.labeller.depth = class, group, max(ar.labeller.depth, len(levels))
		}
	}
	return stacks, err
}

// levelMark parts the names of the cells that lead to an image.
const levelMark = "\x00"

// walkCells labels each image with all those names.
func (ar *arrayReader) walkCells(a array.Array, labels labelList, in input) ([]stack, error) {
	order, classes, err := ar.cellClasses(a, labels)
	if err != nil {
		return nil, err
	}
	sets := holdsSets(a.Cells[order[0]], ar.shape)
	if sets && classes == nil {
		ar.guess("each cell of %s is a class", a.Name)
		classes = labelling.Numbers(len(order), 1)
	}
	shared := sets && labelling.Count(classes) < len(classes)
	var all []stack
	offsets := map[Size][]int{}
	for k, i := range order {
		cell := a.Cells[i]
		cell.Name = fmt.Sprintf("%s{%d}", a.Name, i+1)
		greyOrRGB := len(cell.Dims) == 2 || len(cell.Dims) == 3 && cell.Dims[2] == 3
		var stacks []stack
		switch {
		case sets && mayHoldImages(cell, ar.shape):
			guesses := len(ar.guesses)
			read := ar.readImages
			if cell.Cells != nil {
				read = ar.walkCells
			}
			if stacks, err = read(cell, labelList{}, in); err != nil {
				return nil, err
			}
			if k > 0 || cell.Cells != nil { // the first cell's guesses stand for all, and the outermost for the classes
				ar.guesses = ar.guesses[:guesses]
			}
		case !sets && isPicture(cell) && greyOrRGB && (Size{cell.Dims[0], cell.Dims[1]}).Valid():
			layout := axes{-1, 0, 1, -1}
			if len(cell.Dims) == 3 {
				layout.channel = 2
			}
			stacks = []stack{ar.oneImage(cell, layout, offsets)}
		case cell.Values != nil && cell.Values.Len() == 0:
			ar.drop(cell.Name, "it is empty")
		default:
			ar.drop(cell.String(), "it is not an image")
		}
		for j := 0; classes != nil && j < len(stacks); j++ {
			name, inner := classes[k], stacks[j].labels
			if shared { // several cells of one class are its groups
				name += levelMark + strconv.Itoa(i+1)
			}
			asClass(stacks[j:j+1], name)
			for m, label := range inner {
				stacks[j].labels[m] += levelMark + label
			}
		}
		all = append(all, stacks...)
	}
	return all, nil
}

// oneImage returns an array's one image. Images with the same layout share one list of offsets,
// which takes more memory than their pixels.
func (ar *arrayReader) oneImage(a array.Array, layout axes, offsets map[Size][]int) stack {
	s := ar.stackOf(a, layout)
	if !slices.Equal(offsets[s.size], s.offsets) {
		offsets[s.size] = s.offsets
	}
	s.offsets, s.name = offsets[s.size], func(int) string { return a.Name }
	return s
}

// holdsSets reports whether a cell holds many images and not one.
func holdsSets(cell array.Array, shape Size) bool {
	switch {
	case cell.Values == nil:
		return cell.Cells != nil
	case len(cell.Dims) != 2:
		return len(cell.Dims) > 3 || cell.Dims[2] != 3
	case shape != Size{}:
		return slices.Contains(cell.Dims, shape.area())
	}
	m := matrixOf(cell)
	return m.rows != m.width && (holdsFlatImages(m) || holdsFlatImages(m.transposed()))
}

// cellClasses returns the cells that hold images, in order, and the class of each if it is known.
func (ar *arrayReader) cellClasses(a array.Array, labels labelList) (order []int, classes []string, err error) {
	dims := a.Squeezed().Dims
	if fitted := labels.fit(len(a.Cells)); fitted != nil || len(dims) != 2 {
		if fitted == nil && labels.labels != nil {
			return nil, nil, labels.mismatch(a.String())
		}
		return steps(len(a.Cells), 1), fitted, nil
	}
	rows, cols := dims[0], dims[1]
	if second := labelling.InArray(array.Array{Cells: a.Cells[rows:]}); cols == 2 && second != nil {
		ar.guess("the second column of %s holds the labels", a.Name)
		return steps(rows, 1), second, nil
	}
	// The grid is walked class by class.
	size, classStep, imageStep, line := Size{rows, cols}, 1, rows, "row"
	if labels.fit(rows) == nil && labels.fit(cols) != nil {
		size, classStep, imageStep, line = Size{cols, rows}, rows, 1, "column"
	}
	ar.guess("each %s of %v is a class", line, a)
	classNames := labels.fit(size.Rows)
	if classNames == nil {
		classNames = labelling.Numbers(size.Rows, 1)
	}
	ar.labeller.classOrder = classNames
	return grid(size, classStep, imageStep), pick(classNames, grid(size, 1, 0)), nil
}

// readOneImage reads an array that should be one image: grey, or with channels first or last.
func (ar *arrayReader) readOneImage(a array.Array, offsets map[Size][]int) []stack {
	layout := axes{-1, 0, 1, -1}
	switch {
	case len(a.Dims) == 3 && (a.Dims[2] == 3 || a.Dims[2] == 4):
		layout.channel = 2
	case len(a.Dims) == 3 && a.Dims[0] == 3:
		layout = axes{-1, 1, 2, 0}
	}
	if len(a.Dims) > 2 && layout.channel < 0 || !layout.size(a).Valid() {
		ar.drop(a.String(), "it is not one image, as the first file is")
		return nil
	}
	return []stack{ar.oneImage(a, layout, offsets)}
}
