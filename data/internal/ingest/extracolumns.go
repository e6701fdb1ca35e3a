package ingest

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kronoscope/data/internal/guess"
)

// takeExtra takes the one or two columns by which the rows are still longer than an image.
func (c *columns) takeExtra(flat flatLayout) error {
	if len(c.pixels) == flat.Width()+2 {
		c.skip(c.pixels[0])
	}
	if len(c.pixels) > flat.Width() {
		col, err := c.extraEnd(flat)
		if err != nil {
			return err
		}
		const manyRows = 40 // too many for each to be a class
		switch {
		case c.isIndex(col) && (c.labels != nil || c.rows > manyRows),
			c.labels != nil && (c.labelsNamed || sameClasses(c.labels, c.texts(col))):
			c.skip(col)
		case c.labels != nil:
			reason := "besides the labels, " + c.heading(col) + " is not pixels and could be labels too"
			return &AmbiguousError{reason, "labels", []string{"first", "last"}}
		default:
			c.takeLabels(col)
		}
	}
	if flat.Colour != guess.Grey && (!slices.IsSorted(c.pixels) || c.pixels[len(c.pixels)-1]-c.pixels[0] >= len(c.pixels)) {
		return fmt.Errorf("the colour pixels of %s are out of order, or have other columns among them", c.title)
	}
	const enoughToTell, farApart = 10, 2.5
	if c.labels == nil && c.header == nil && c.rows >= enoughToTell && flat.Lines > 1 && flat.Line > 1 && repeats(c.texts(c.pixels[0])) &&
		c.dissimilarity(c.pixels[0], c.pixels[1], c.pixels[flat.Line]).distance > farApart {
		c.warn("%s is read as a pixel but looks like labels; if it is, a column of pixels is missing", c.heading(c.pixels[0]))
	}
	return nil
}

// extraEnd reports whether the first or the last column is the one that is no pixel.
func (c *columns) extraEnd(flat flatLayout) (int, error) {
	n, line := len(c.pixels), min(flat.Line, len(c.pixels)-1)
	first, last := c.pixels[0], c.pixels[n-1]
	// Were it a pixel, it would be a corner, and like the pixels beside and below it.
	firstEnd := c.dissimilarity(first, c.pixels[1], c.pixels[line])
	lastEnd := c.dissimilarity(last, c.pixels[n-2], c.pixels[n-1-line])
	switch {
	case c.labels != nil && c.isIndex(first):
		return first, nil
	case firstEnd.exceeds(lastEnd) && !lastEnd.exceeds(firstEnd):
		c.labelsEnd = "first"
		return first, nil
	case lastEnd.exceeds(firstEnd) && !firstEnd.exceeds(lastEnd):
		c.labelsEnd = "last"
		return last, nil
	case c.labelsEnd == "first":
		return first, nil
	case c.labelsEnd == "last":
		return last, nil
	}
	reason := fmt.Sprintf("%s has one column more than the %d pixels of an image, and it could be the first or the last",
		c.title, flat.Width())
	return 0, &AmbiguousError{reason, "labels", []string{"first", "last"}}
}

// dissimilarity is how unlike the nearer of its neighbours a column is.
type dissimilarity struct {
	whole    bool    // it holds integers, and so could be labels
	distance float64 // 0 for the same values, about 1 for unrelated pixels, and more for values of another kind
	often    float64 // the share of rows in which it differs
}

// exceeds reports whether s is clearly more like labels than t is.
func (s dissimilarity) exceeds(t dissimilarity) bool {
	// A little ink in a blank neighbour swamps the distance, but not how often they differ.
	further, oftener := s.distance > max(0.9, 1.3*t.distance), s.distance > 0.5 && s.often > max(0.3, 3*t.often)
	return s.whole && (!t.whole || further || oftener)
}

func (c *columns) dissimilarity(col int, neighbours ...int) dissimilarity {
	const sampled, tiny = 5000, 1e-9
	rows := filter(steps(min(c.rows, sampled), max(1, c.rows/sampled)), func(row int) bool {
		return !math.IsNaN(0 * (c.at(row, col) + c.at(row, neighbours[0]) + c.at(row, neighbours[1])))
	})
	if rows == nil {
		return dissimilarity{}
	}
	column := func(col int) []float64 {
		values := make([]float64, len(rows))
		for k, row := range rows {
			values[k] = c.at(row, col)
		}
		return values
	}
	own, count := column(col), float64(len(rows))
	s := dissimilarity{!slices.ContainsFunc(own, func(v float64) bool { return v != math.Trunc(v) }), math.Inf(1), 1}
	for _, neighbour := range neighbours {
		other := column(neighbour)
		differences := floats.SubTo(make([]float64, len(own)), own, other)
		spread := stat.PopVariance(own, nil) + stat.PopVariance(other, nil) + tiny
		s.distance = min(s.distance, floats.Dot(differences, differences)/count/spread)
		s.often = min(s.often, float64(floats.Count(func(d float64) bool { return d != 0 }, differences))/count)
	}
	return s
}
