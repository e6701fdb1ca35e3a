package data

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kronoscope/data/internal/guess"
)

// takeSpare takes the one or two columns by which the rows are still longer than an image.
func (c *columns) takeSpare(flat flatLayout) error {
	if len(c.pixels) == flat.Width()+2 {
		c.passOver(c.pixels[0])
	}
	if len(c.pixels) > flat.Width() {
		col, err := c.spareEnd(flat)
		if err != nil {
			return err
		}
		const manyRows = 40 // too many for each to be a class
		switch {
		case c.isIndex(col) && (c.labels != nil || c.rows > manyRows), c.labels != nil && (c.given || sameClasses(c.labels, c.texts(col))):
			c.passOver(col)
		case c.labels != nil:
			return &AmbiguousError{"besides the labels, " + c.heading(col) + " is not pixels and could be labels too", "labels", []string{"first", "last"}}
		default:
			c.takeLabels(col)
		}
	}
	if flat.Colour != guess.Grey && (!slices.IsSorted(c.pixels) || c.pixels[len(c.pixels)-1]-c.pixels[0] >= len(c.pixels)) {
		return fmt.Errorf("the colour pixels of %s are out of order, or have other columns among them", c.title)
	}
	const enoughToTell, veryStrange = 10, 2.5
	if c.labels == nil && c.header == nil && c.rows >= enoughToTell && flat.Lines > 1 && flat.Line > 1 && repeats(c.texts(c.pixels[0])) &&
		c.strangeness(c.pixels[0], c.pixels[1], c.pixels[flat.Line]) > veryStrange {
		c.warn("%s is read as a pixel but looks like labels; if it is, a column of pixels is missing", c.heading(c.pixels[0]))
	}
	return nil
}

// spareEnd tells whether the first or the last column is the one that is no pixel.
func (c *columns) spareEnd(flat flatLayout) (int, error) {
	n, line := len(c.pixels), min(flat.Line, len(c.pixels)-1)
	first, last := c.pixels[0], c.pixels[n-1]
	// Were it a pixel, it would be a corner, and like the pixels beside and below it.
	firstScore := c.strangeness(first, c.pixels[1], c.pixels[line])
	lastScore := c.strangeness(last, c.pixels[n-2], c.pixels[n-1-line])
	const clearly, unlike = 1.3, 0.9
	switch {
	case c.labels == nil && c.labelsEnd == "first", c.labels != nil && c.isIndex(first):
		return first, nil
	case c.labels == nil && c.labelsEnd == "last":
		return last, nil
	case firstScore > max(clearly*lastScore, unlike), lastScore < 0 && firstScore >= 0:
		c.labelsEnd = "first"
		return first, nil
	case lastScore > max(clearly*firstScore, unlike), firstScore < 0 && lastScore >= 0:
		c.labelsEnd = "last"
		return last, nil
	}
	reason := fmt.Sprintf("%s has one column more than the %d pixels of an image, and it could be the first or the last", c.title, flat.Width())
	return 0, &AmbiguousError{reason, "labels", []string{"first", "last"}}
}

// strangeness says how unlike its neighbours a column is: 0 for the same, about 1 for unrelated
// pixels, and more for values of another kind. It is -1 if the column cannot be labels.
func (c *columns) strangeness(col int, neighbours ...int) float64 {
	rows := filter(steps(min(c.rows, 5000), max(1, c.rows/5000)), func(row int) bool {
		return !math.IsNaN(0 * (c.at(row, col) + c.at(row, neighbours[0]) + c.at(row, neighbours[1])))
	})
	column := func(col int) []float64 {
		values := make([]float64, len(rows))
		for k, row := range rows {
			values[k] = c.at(row, col)
		}
		return values
	}
	own := column(col)
	if len(own) == 0 || slices.ContainsFunc(own, func(v float64) bool { return v != math.Trunc(v) }) {
		return -1
	}
	const tiny = 1e-9
	score := math.Inf(1)
	for _, neighbour := range neighbours {
		other := column(neighbour)
		distance := floats.Distance(own, other, 2)
		score = min(score, distance*distance/float64(len(rows))/(stat.PopVariance(own, nil)+stat.PopVariance(other, nil)+tiny))
	}
	return score
}
