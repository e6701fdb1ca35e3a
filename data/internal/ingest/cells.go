package ingest

import (
	"fmt"
	"slices"
	"strconv"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/labelling"
	"kronoscope/data/internal/names"
)

// readCells reads a MATLAB cell array: an image in each cell, with a class in each row if it has both rows
// and columns; or else a whole class in each cell. outer is the names of the cells that it lies in.
func (ar *arrayReader) readCells(a array.Array, labels labelList, in input, outer []string) (all []stack, err error) {
	order, classes, err := ar.cellClasses(a, labels)
	if err != nil {
		return nil, err
	}
	sets := holdsSet(a.Cells[order[0]], ar.shape, inRows, inColumns)
	if sets && classes == nil {
		classes = labelling.Numbers(len(order), 1)
	}
	shared := sets && labelling.Count(classes) < len(classes)
	for k, i := range order {
		cell, levels, guesses := a.Cells[i], slices.Clip(outer), len(ar.guesses)
		cell.Name = fmt.Sprintf("%s{%d}", a.Name, i+1)
		if classes != nil {
			levels = append(levels, classes[k])
		}
		if shared { // several cells of one class are its groups
			levels = append(levels, strconv.Itoa(i+1))
		}
		var stacks []stack
		switch {
		case !sets || !mayHoldImages(cell, ar.shape):
			stacks, err = ar.readOneImage(cell, in)
		case cell.Cells != nil:
			stacks, err = ar.readCells(cell, labelList{}, in, levels)
		default:
			stacks, err = ar.readImages(cell, labelList{}, in)
		}
		if err != nil {
			return nil, err
		}
		if k > 0 { // the first cell's guesses stand for all
			ar.guesses = ar.guesses[:guesses]
		}
		if class, group := names.Levels(levels, ar.labeller.classLevel); cell.Cells == nil && levels != nil {
			if group != "" { // the first cells of two classes have nothing in common
				group = class + " " + group
			}
			stacks, ar.labeller.depth = asClass(stacks, class, group), max(ar.labeller.depth, len(levels))
		}
		all = append(all, stacks...)
	}
	nested := outer == nil && !shared && slices.ContainsFunc(all, func(s stack) bool { return len(s.groups) > 0 && s.groups[0] != "" })
	if nested && ar.formerly("inner cells are no groups") {
		for i := range all {
			all[i].groups = nil
		}
	} else if sets && outer == nil && labels.labels == nil && ar.labeller.classLevel == 0 {
		ar.guess(names.ClassesFrom+"the cells of %s, and the groups from any inner ones (--class-level sets another level)", a.Name)
	}
	return all, nil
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
