package ingest

import (
	"cmp"
	"fmt"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/names"
)

// Two formats of text leave open where an image begins or ends.

// padRows gives the rows of a sparse file the first and last pixels that are zero in every image, and so are never stated.
func (mr *matrixReader) padRows(a array.Array) (array.Array, error) {
	m, first := inRows.matrix(a), 0
	mr.indexed = true
	if !a.OneBased && mr.firstIndex == "1" {
		mr.warn("a file that has an index 0 is read from 0, unlike the others (--first-index 0 reads all so)")
	}
	if a.OneBased && mr.firstIndex == "0" {
		first = 1
	}
	width := max(guess.NewProfile(m.rows, m.width, m.at).PaddedSquare(), m.width+first)
	if known := filter(mr.knownWidths(), func(w int) bool { return w >= m.width+first }); known != nil {
		width = known[0]
	}
	if a.OneBased && mr.firstIndex == "" && width > m.width { // both fit, and later files follow the first
		line, other := cmp.Or(mr.shape.Cols, guess.Side(width)), "0"
		mr.firstIndex = "1"
		if line > 1 && line <= m.width && guess.CountsFromZero(m.rows, m.width, line, m.at) && !mr.formerly("the indices count from 1") {
			first, mr.firstIndex, other = 1, "0", "1"
		}
		mr.doubt(fmt.Sprintf("the indices are taken to count from %s; if they count from %s, give --first-index %[2]s "+
			"(LIBSVM writes from 1, and scikit-learn from 0)", mr.firstIndex, other), "first-index", other)
	} else if !a.OneBased && mr.firstIndex == "" {
		mr.firstIndex = "0"
	}
	if width == m.width {
		return a, nil
	}
	mr.guess("%d of the %d values are never stated, and are read as 0", width-m.width, width)
	return a.Padded(first, width)
}

func isColumnOfPictures(a array.Array) bool { return len(a.Dims) == 2 && a.Dims[0] >= 2*a.Dims[1] }

// cutDrawing cuts rows of characters into the pictures that are drawn one below another: by Options.Shape, by
// the number of their labels, or into squares. Where each row is a whole image, they stay as they are.
func (mr *matrixReader) cutDrawing(a array.Array, in input) (array.Array, error) {
	if len(a.Dims) != 2 || holdsSet(a, mr.shape, inRows) && !inRows.reading(a, in.format).Faint || a.Dims[1] == mr.shape.area() {
		return a, nil
	}
	rows, size := a.Dims[0], mr.shape
	if size == (Size{}) {
		size = Size{rows, a.Dims[1]}
		var labels labelList
		if mr.labeller.option != "first" && mr.labeller.option != "last" {
			anyLabels := labeller{report: mr.report, opener: mr.labeller.opener, option: strings.TrimSuffix(mr.labeller.option, "none")}
			labels, _ = anyLabels.labelsBeside(in, names.PartOf(in.file.Name()), nil) // any error comes again when they are needed
		}
		const stripped = 5 // blank columns
		side := guess.SquareSide(a)
		switch count := len(labels.labels); {
		case count > 0 && rows%count == 0:
			size.Rows = rows / count
			if a.Ragged && size.Rows <= size.Cols+stripped {
				size.Cols = max(size.Cols, size.Rows)
			}
		case !isColumnOfPictures(a):
		case side > 0 && !oneGrey.stack(a).roughness().Noisy():
			size = Size{side, side}
			mr.guess("the pictures are taken to be square (--shape sets another)")
		default:
			reason := fmt.Sprintf("nothing shows how many of its %d lines make a picture", rows)
			return a, &AmbiguousError{reason, "shape", []string{Size{size.Cols, size.Cols}.String(), Size{1, size.Cols}.String()}}
		}
	}
	if rows%size.Rows != 0 || guess.InkedWidth(a) > size.Cols {
		return a, fmt.Errorf("--shape %v does not fit its %d lines of %d characters", size, rows, a.Dims[1])
	}
	a, err := a.Padded(0, size.Cols)
	a.Dims = []int{rows / size.Rows, size.Rows, size.Cols}
	return a, err
}
