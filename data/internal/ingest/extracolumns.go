package ingest

import (
	"cmp"
	"fmt"
	"slices"

	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/labelling"
)

// takeExtra takes the one or two columns by which the rows are still longer than an image.
func (c *columns) takeExtra(flat flatLayout) error {
	if len(c.pixels) == flat.Width()+2 {
		col := c.pixels[0]
		if !c.isIndex(col) && c.unlikeEnd(flat) == "last" {
			col = c.pixels[len(c.pixels)-1]
		}
		c.skip(col)
	}
	if len(c.pixels) > flat.Width() {
		col, err := c.extraEnd(flat)
		if err != nil {
			return err
		}
		const manyRows = 40 // too many for each to be a class
		switch {
		case c.isIndex(col) && (c.labels != nil || c.rows > manyRows),
			c.labels != nil && (c.labelsNamed || c.labeller.option == "none" || labelling.SameClasses(c.labels, c.texts(col))):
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
	if c.labels == nil && c.header == nil && c.rows >= enoughToTell && flat.Lines > 1 && flat.Line > 1 &&
		labelling.Repeat(c.texts(c.pixels[0])) &&
		guess.DissimilarityOf(c.rows, c.at, c.pixels[0], c.pixels[1], c.pixels[flat.Line]).Distance > farApart {
		c.warn("%s is read as a pixel but looks like labels; if it is, a column of pixels is missing", c.heading(c.pixels[0]))
	}
	return nil
}

// unlikeEnd returns "first" or "last" if that column is plainly less like a pixel than the other, or else "".
func (c *columns) unlikeEnd(flat flatLayout) string {
	n, line := len(c.pixels), min(flat.Line, len(c.pixels)-1)
	// Were it a pixel, it would be a corner, and like the pixels beside and below it.
	first := guess.DissimilarityOf(c.rows, c.at, c.pixels[0], c.pixels[1], c.pixels[line])
	last := guess.DissimilarityOf(c.rows, c.at, c.pixels[n-1], c.pixels[n-2], c.pixels[n-1-line])
	switch {
	case first.Exceeds(last) == last.Exceeds(first):
		return ""
	case first.Exceeds(last):
		return "first"
	}
	return "last"
}

// extraEnd returns the first or the last column, whichever is no pixel.
func (c *columns) extraEnd(flat flatLayout) (int, error) {
	first, last := c.pixels[0], c.pixels[len(c.pixels)-1]
	if c.labels != nil && c.isIndex(first) {
		return first, nil
	}
	switch c.labelsEnd = cmp.Or(c.unlikeEnd(flat), c.labelsEnd); {
	case c.labelsEnd == "last":
		return last, nil
	case c.labelsEnd == "first", c.labeller.option != "": // asking about the labels again would settle nothing
		return first, nil
	}
	reason := fmt.Sprintf("%s has one column more than the %d pixels of an image, and it could be the first or the last",
		c.title, flat.Width())
	return 0, &AmbiguousError{reason, "labels", []string{"first", "last"}}
}
