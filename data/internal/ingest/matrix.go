package ingest

import (
	"cmp"
	"fmt"
	"slices"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format"
	"kronoscope/data/internal/format/table"
	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/limit"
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

func matrixOf(a array.Array) matrix {
	strides := a.Strides()
	return matrix{
		values: a.Values, rows: a.Dims[0], width: a.Dims[1], rowStep: strides[0], colStep: strides[1], title: a.String(),
		name: func(i int) string { return fmt.Sprintf("image %d of %s", i+1, a.Name) },
	}
}

func (m matrix) at(row, col int) float64 { return m.values.At(row*m.rowStep + col*m.colStep) }

func (m matrix) transposed() matrix {
	m.rows, m.width, m.rowStep, m.colStep = m.width, m.rows, m.colStep, m.rowStep
	return m
}

func (m matrix) profile(cols []int) *guess.Profile {
	return guess.NewProfile(m.rows, len(cols), func(row, k int) float64 { return m.at(row, cols[k]) })
}

// layout guesses how the rows are images, allowing for a label, and says whether they are as smooth as images are.
func (m matrix) layout() (layout guess.Layout, smooth bool) {
	profile := guess.NewProfile(m.rows, m.width, m.at)
	layout = profile.Layout(m.width, m.width-1)
	return layout, layout.Evident && profile.Smooth(layout.Line)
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
	if shape := mr.shape; shape == (Size{m.rows, m.width}) && len(m.words) == 0 && m.rows > 1 {
		m.rows, m.width, m.header = 1, shape.area(), nil // the whole table is one image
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
	return mr.readMatrix(m, labels, in)
}

// readMatrix works out whether the images are in the rows or in the columns, and reads them.
func (mr *matrixReader) readMatrix(m matrix, labels labelList, in input) ([]stack, error) {
	ways := []matrix{m}
	if m.header == nil && len(m.words) == 0 && !in.format.Sparse {
		flipped := m.transposed()
		if in.format.Holds == format.Text {
			flipped.name = func(i int) string { return fmt.Sprintf("column %d of %s", i+1, in.file.Name()) }
		}
		ways = append(ways, flipped)
	}
	ways = filter(ways, func(way matrix) bool { return way.rows <= limit.Items })
	if ways == nil {
		return nil, fmt.Errorf("%s has more than the limit of %d images", m.title, limit.Items)
	}
	if labels.labels != nil {
		ways = filter(ways, func(way matrix) bool { return labels.fit(way.rows) != nil })
		if ways == nil {
			return nil, labels.mismatch(m.title)
		}
	}
	if len(ways) == 2 {
		way, err := mr.rowsOrColumns(ways[0], ways[1], in)
		if err != nil {
			return nil, err
		}
		ways = []matrix{way}
	}
	if ways[0].rowStep != m.rowStep {
		mr.guess("each column of %s is an image", m.title)
	}
	return mr.unflatten(ways[0], labels.fit(ways[0].rows), in)
}

// rowsOrColumns chooses between a matrix and its transpose.
func (mr *matrixReader) rowsOrColumns(rows, columns matrix, in input) (matrix, error) {
	rowSize, byRows := mr.reading(rows, in)
	columnSize, byColumns := mr.reading(columns, in)
	// A table of text is all but always by rows, so only the values themselves can say otherwise.
	if in.format.Holds == format.Text && byColumns.Custom < guess.EvidentSquare {
		byColumns.Custom = 0
	}
	// Any number may be a square, so that alone does not make noise images.
	if !byColumns.Evident && byColumns.Roughness.Noisy() && byColumns.Custom > byRows.Custom && byColumns.Custom < guess.KnownWidth &&
		!mr.formerly("each column is an image") {
		byColumns.Custom = 0
	}
	known := max(byRows.Custom, byColumns.Custom) >= guess.KnownWidth
	byRows.Evident = byRows.Evident && !known
	flipped, closeCall := guess.Weigh(byRows, byColumns)
	if closeCall && !known && rows.width != columns.width && min(rowSize.Rows, columnSize.Rows) > 0 &&
		!mr.formerly("it is not asked whether the images are in rows or in columns") {
		reason := fmt.Sprintf("%s could be %d images of %v in its rows, or %d of %v in its columns",
			rows.title, rows.rows, rowSize, columns.rows, columnSize)
		return rows, &AmbiguousError{reason, "shape", []string{rowSize.String(), columnSize.String()}}
	}
	if flipped {
		return columns, nil
	}
	return rows, nil
}

// reading weighs the rows of a matrix as images, in the shape that suits them best.
func (mr *matrixReader) reading(m matrix, in input) (Size, guess.Reading) {
	profile := guess.NewProfile(m.rows, m.width, m.at)
	layout := profile.Layout(m.width, m.width-1)
	custom := profile.Likeness(layout)
	known := mr.knownWidths()
	if m.width > 1 && (slices.Contains(known, m.width) || slices.Contains(known, m.width-1)) {
		custom += guess.KnownWidth
	}
	if !layout.Evident {
		layout = cmp.Or(profile.Faint(), layout)
	}
	size, roughness := m.folded(layout, in.format.MATLAB)
	return size, guess.Reading{Roughness: roughness, Evident: layout.Evident && size.Valid(), Custom: custom}
}

// knownWidths are those of a flat image by Options.Shape, or by an earlier matrix.
func (mr *matrixReader) knownWidths() []int {
	return []int{mr.shape.area(), 3 * mr.shape.area(), mr.flat.Width()}
}
