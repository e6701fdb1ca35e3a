package ingest

import (
	"fmt"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format/table"
	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/names"
)

// matrixReader reads matrices and tables that have a flat image in each row or column.
type matrixReader struct {
	*report
	labeller   *labeller
	shape      Size
	firstIndex string // Options.FirstIndex, or else what the first sparse file showed
	indexed    bool   // a sparse file has been read

	// What the first matrix settles holds for later ones, so that a test part is read as its training part was.
	flat      flatLayout
	labelsEnd string // "first" or "last": the column of the labels
}

// matrix is a table with a flat image in each row, and perhaps labels and indices beside the pixels.
type matrix struct {
	values           *array.Values
	rows, width      int
	rowStep, colStep int
	header           []string             // nil if there is none
	words            map[int][]table.Word // by column
	title            string
	name             func(row int) string
}

func (m matrix) at(row, col int) float64 { return m.values.At(row*m.rowStep + col*m.colStep) }

func (m matrix) profile(cols []int) *guess.Profile {
	return guess.NewProfile(m.rows, len(cols), func(row, k int) float64 { return m.at(row, cols[k]) })
}

func (mr *matrixReader) readTable(in input) ([]stack, error) {
	t, err := table.Read(in.content)
	if err != nil {
		return nil, err
	}
	name := func(line int) string { return fmt.Sprintf("line %d of %s", line, in.file.Name()) }
	for _, rejected := range t.Rejected {
		mr.drop(name(rejected.Line), rejected.Reason)
	}
	for _, heading := range t.Empty {
		mr.warn("the column %q of %s has no values", heading, in.file.Name())
	}
	if t.Preamble > 0 {
		mr.guess("the text above the table in %s is passed over (%d lines)", in.file.Name(), t.Preamble)
	}
	m := matrix{
		values: t.Values, rows: len(t.Lines), width: t.Width, rowStep: t.Width, colStep: 1, header: t.Header, words: t.Words,
		title: fmt.Sprintf("the table of %d rows and %d columns", len(t.Lines), t.Width),
		name:  func(row int) string { return name(t.Lines[row]) },
	}
	if shape := mr.shape; shape.Rows > 1 && shape.Cols == m.width && m.rows%shape.Rows == 0 && len(m.words) == 0 { // a line is a row of pixels
		m.rows, m.width, m.rowStep, m.header = m.rows/shape.Rows, shape.area(), shape.area(), nil
		m.name = func(i int) string { return name(t.Lines[i*shape.Rows]) }
	}
	var labels labelList
	// Unless a file is named, labels are looked for beside the table only if all its columns seem to be pixels.
	if IsLabelFile(mr.labeller.option) || mr.labeller.option == "" && (guess.Side(m.width) > 0 || m.width == mr.shape.area()) {
		labels, err = mr.labeller.labelsBeside(in, names.PartOf(in.file.Name()), []int{m.rows})
		if err != nil {
			return nil, err
		}
	}
	if labels.labels != nil {
		mr.guess("the labels come from %s", labels.from)
	}
	if m.header == nil && len(m.words) == 0 {
		return mr.readMatrix(array.Array{Name: in.file.Name(), Dims: []int{m.rows, m.width}, Values: m.values}, m, labels, in)
	}
	if labels.labels != nil && labels.fit(m.rows) == nil {
		return nil, labels.mismatch(m.title)
	}
	return mr.unflatten(m, labels.fit(m.rows), in)
}

// readMatrix reads an array of two axes by its rows, as they are given, or else by its columns.
func (mr *matrixReader) readMatrix(a array.Array, m matrix, labels labelList, in input) ([]stack, error) {
	way, err := mr.chooseAxes(a, labels, in.format)
	if err != nil {
		return nil, err
	}
	if way == inColumns {
		mr.guess("each column of %s is an image", m.title)
		m = way.matrix(a)
	}
	return mr.unflatten(m, labels.fit(m.rows), in)
}

// knownWidths are those of a flat image by Options.Shape, or by an earlier matrix.
func (mr *matrixReader) knownWidths() []int {
	return []int{mr.shape.area(), 3 * mr.shape.area(), mr.flat.Width()}
}
