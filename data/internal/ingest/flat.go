package ingest

import (
	"fmt"
	"math"
	"slices"

	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/names"
)

// flatLayout is how a flat row folds into an upright image.
type flatLayout struct {
	guess.Layout
	columnMajor bool // the lines are the image's columns
	matlab      bool // it was found in a MAT file
}

// unflatten separates the pixels of a matrix from its other columns, and folds them into images.
func (mr *matrixReader) unflatten(m matrix, labels []string, in input) ([]stack, error) {
	c := &columns{matrixReader: mr, matrix: m, pixels: steps(m.width, 1), labels: labels, labelsNamed: labels != nil}
	c.parts = make([]names.Part, m.rows)
	if err := c.takeDescribed(); err != nil {
		return nil, err
	}
	c.sortByHeading()
	if c.labels == nil {
		c.takeOneHot()
	}
	profile := m.profile(c.pixels)
	widths := []int{len(c.pixels), len(c.pixels) - 1}
	if len(c.pixels) > 2 && c.isIndex(c.pixels[0]) {
		widths = append(widths, len(c.pixels)-2)
	} else if mr.labeller.option == "none" && profile.Layout(widths...).Line == 0 && profile.Layout(len(c.pixels)-2).Evident {
		widths = append(widths, len(c.pixels)-2)
	}
	if side := guess.Side(len(c.pixels)); side > 2 && c.labels == nil && c.unlikeEnd(flatLayout{Layout: guess.Layout{Line: side}}) != "" &&
		profile.Layout(len(c.pixels)-1).Evident { // as 12×10 pixels and a label make 11×11
		widths[0], widths[1] = widths[1], widths[0]
	}
	flat, settled := mr.flat, slices.Contains(widths, mr.flat.Width()) && mr.flat.Width() > 0 && mr.flat.matlab == in.format.MATLAB
	var err error
	if !settled {
		flat, err = mr.findLayout(m, profile, widths, in.format.MATLAB)
	}
	if !settled && mr.shape == (Size{}) && c.isChain(flat, profile) {
		flat, err = flatLayout{guess.Layout{Lines: 1, Line: len(c.pixels), Evident: true}, false, in.format.MATLAB}, nil
	}
	if err == nil && !settled && !flat.Evident && flat.Width() < len(c.pixels) &&
		c.hasFractions(c.pixels[0]) && c.hasFractions(c.pixels[len(c.pixels)-1]) { // so neither end is labels
		err = shapeUnknown(m, profile, widths)
	}
	if err == nil {
		err = c.takeExtra(flat)
	}
	if err != nil {
		return nil, err
	}
	if !flat.Evident && !settled && c.labels == nil && (m.rows == m.width || flat.Line >= 8 && m.rows >= 64 && profile.Smooth(flat.Line)) {
		reason := m.title + " shows no sign of holding an image in each row, and could be a single one"
		shapes := []string{Size{flat.Lines, flat.Line}.String(), Size{m.rows, m.width}.String(), Size{1, m.width}.String()}
		return nil, &AmbiguousError{reason, "shape", shapes}
	}
	s := flat.fold(m, c.pixels)
	s.labels = c.labels
	if !settled {
		if in.format.MATLAB && mr.digitsByRows(s) {
			mr.guess("in MATLAB's order these images would lie on their side, so they are read row by row")
			flat.columnMajor = !flat.columnMajor
			s = s.transposed()
		}
		mr.flat = flat
		mr.describeLayout(flat, s, profile)
	}
	return s.divide(c.usableRows(), func(row int) names.Part { return c.parts[row] }), nil
}

// isChain recognises rows of two levels, such as spins, that have no lines and no end that is unlike the rest.
func (c *columns) isChain(flat flatLayout, profile *guess.Profile) bool {
	const fewestRows = 10
	folds := flat.Width() == len(c.pixels) || flat.Evident && flat.Line > 3 || profile.Layout(len(c.pixels)-2).Evident
	if c.rows < fewestRows || len(c.pixels) < 2 || folds {
		return false
	}
	all := flatLayout{Layout: guess.Layout{Lines: 1, Line: len(c.pixels)}}.fold(c.matrix, c.pixels)
	if _, two := twoLevels(all); !two || !all.size.Valid() {
		return false
	}
	// Rows that are like the next may be those of pictures, one below another.
	whole := stack{values: c.values, starts: []int{0}, size: Size{min(c.rows, 1000), c.width}}
	whole.offsets = grid(whole.size, c.rowStep, c.colStep)
	return (c.rows%c.width != 0 || !whole.roughness().Smooth()) && (flat.Width() == 0 || c.unlikeEnd(flat) == "")
}

// fold returns the images whose pixels are in the given columns of m.
func (f flatLayout) fold(m matrix, cols []int) stack {
	s := stack{values: m.values, starts: steps(m.rows, m.rowStep), size: Size{f.Lines, f.Line}, name: m.name}
	step := 1
	switch f.Colour {
	case guess.Planar:
		s.channelStep = f.Lines * f.Line * m.colStep
	case guess.Interleaved:
		s.channelStep, step = m.colStep, 3
	}
	for _, col := range pick(cols, steps(f.Lines*f.Line, step)) {
		s.offsets = append(s.offsets, col*m.colStep)
	}
	if f.columnMajor {
		return s.transposed()
	}
	return s
}

func (mr *matrixReader) findLayout(m matrix, profile *guess.Profile, widths []int, matlab bool) (flatLayout, error) {
	shape := mr.shape
	if shape == (Size{}) {
		layout := profile.Layout(widths...)
		if !(Size{layout.Lines, layout.Line}).Valid() {
			return flatLayout{}, shapeUnknown(m, profile, widths)
		}
		return flatLayout{layout, matlab, matlab}, nil
	}
	flat := flatLayout{guess.Layout{Lines: shape.Rows, Line: shape.Cols, Evident: true}, matlab, matlab}
	step := 1
	if !slices.Contains(widths, shape.area()) {
		flat.Colour = guess.Planar
		if !slices.Contains(widths, flat.Width()) {
			return flat, fmt.Errorf("--shape %v needs %d values for each image, but %s has %d", shape, shape.area(), m.title, widths[0])
		}
		if profile.Interleaved(3 * shape.Cols) {
			flat.Colour, step = guess.Interleaved, 3
		}
	}
	// Unless the images are square, the length of their lines tells rows from columns.
	byRows, byColumns := profile.Difference(step*shape.Cols), profile.Difference(step*shape.Rows)
	if profile.Dips(step*shape.Cols) && byRows < 0.8*byColumns || profile.Dips(step*shape.Rows) && byColumns < 0.8*byRows {
		flat.columnMajor = byColumns < byRows
	}
	if flat.columnMajor {
		flat.Lines, flat.Line = flat.Line, flat.Lines
	}
	return flat, nil
}

func shapeUnknown(m matrix, profile *guess.Profile, widths []int) error {
	if inner := profile.Layout(widths[0] - 2); inner.Evident {
		reason := fmt.Sprintf("%s has two columns besides the %d pixels of an image, and either could be the labels",
			m.title, inner.Width())
		return &AmbiguousError{reason, "labels", []string{"first", "last"}}
	}
	shapes := append(likelyShapes(widths), Size{1, widths[0]}.String())
	if whole := (Size{m.rows, m.width}); m.rows > 1 && !whole.longerThan(2) {
		shapes = append(shapes, whole.String()) // the whole of it may be one image
	} else if m.rows%m.width == 0 {
		shapes = append(shapes, Size{m.width, m.width}.String()) // or squares, one below another
	}
	reason := fmt.Sprintf("%s has %d values for each image, and neither their number nor they themselves show the shape",
		m.title, widths[0])
	return &AmbiguousError{reason, "shape", shapes}
}

// likelyShapes returns the squarest shapes that have one of the first two areas.
func likelyShapes(areas []int) []string {
	var shapes []string
	for _, area := range areas[:2] {
		for cols := int(math.Sqrt(float64(max(area, 0)))); cols > 1 && 4*cols*cols >= area; cols-- {
			if area%cols == 0 {
				shapes = append(shapes, Size{area / cols, cols}.String(), Size{cols, area / cols}.String())
				break
			}
		}
	}
	return slices.Compact(shapes)
}

func (mr *matrixReader) describeLayout(flat flatLayout, s stack, profile *guess.Profile) {
	order := "row by row"
	if flat.columnMajor {
		order = "column by column"
	}
	if flat.Colour != guess.Grey {
		order += ", in red, green and blue"
	}
	mr.guess("each image is %v, stored %s (--shape and --transpose change that)", s.size, order)
	// The rows may be features, whose number happens to factor. Any number has factors, so an oblong needs better evidence than a square.
	const enoughToTell, plenty = 10, 100
	roughness := s.roughness()
	rough := roughness.Noisy() || flat.Lines != flat.Line && !roughness.Smooth() && min(flat.Lines, flat.Line) < fewestLines
	features := flat.Colour == guess.Grey && profile.Curve(flat.Line) || profile.Unrelated()
	if mr.shape != (Size{}) || flat.Lines == 1 || profile.Difference(1) == 0 || flat.Evident && !rough && !features {
		return
	}
	note := mr.guess
	if len(s.starts) >= plenty || len(s.starts) >= enoughToTell && (features || !roughness.Smooth()) {
		note = mr.warn
	}
	note("the values show no rows of pixels, so these may be features and not images; %v is a guess (--shape sets another)", s.size)
}

// usableRows drops the rows that have a word among their pixels.
func (c *columns) usableRows() []int {
	faults := map[int]string{}
	for _, col := range c.pixels {
		for _, word := range c.words[col] {
			if faults[word.Row] == "" {
				faults[word.Row] = fmt.Sprintf("column %d holds %q, not a number", col+1, word.Text)
			}
		}
	}
	return filter(steps(c.rows, 1), func(row int) bool {
		if faults[row] != "" {
			c.drop(c.name(row), faults[row])
		}
		return faults[row] == ""
	})
}
