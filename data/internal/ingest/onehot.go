package ingest

import (
	"slices"
	"strings"

	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/labelling"
)

// takeHot takes cols as one-hot labels, if that is what they are.
func (c *columns) takeHot(cols []int) bool {
	hot := guess.HotColumns(c.rows, c.at, cols)
	if hot == nil || slices.Contains(hot, -1) {
		return false
	}
	classes := labelling.Numbers(len(cols), 0)
	if headings := pick(c.header, cols); headings != nil && c.header[cols[0]] != "" && slices.Contains(c.described(), cols[0]) {
		// pandas' get_dummies writes label_cat, label_dog.
		prefix := headings[0][:strings.IndexByte(headings[0], '_')+1]
		if !slices.ContainsFunc(headings, func(h string) bool { return !strings.HasPrefix(h, prefix) || h == prefix }) {
			for i := range headings {
				headings[i] = headings[i][len(prefix):]
			}
		}
		classes = headings
	}
	c.guess("columns %d to %d are one-hot labels", cols[0]+1, cols[len(cols)-1]+1)
	c.labels, c.labeller.classOrder = pick(classes, hot), classes
	c.remove(cols...)
	return true
}

// takeOneHot looks for one-hot labels at the end of the rows, and then at their start.
func (c *columns) takeOneHot() {
	if len(c.pixels) < minFlatPixels || c.rows < 2 {
		return
	}
	pixels := slices.Clone(c.pixels)
	if c.rows > 2 && c.isIndex(pixels[0]) && guess.Side(len(pixels)) == 0 {
		pixels = pixels[1:]
	}
	reversed := slices.Clone(pixels)
	slices.Reverse(reversed)
	profile := c.profile(pixels)
	whole := guess.Side(len(pixels)) > 0 || guess.Side(len(pixels)-1) > 0
	// Blank pixels beside the block could belong to it, so its length is the one that leaves an image.
	for _, leavesImage := range []func(width int) bool{
		func(width int) bool { return width == c.shape.area() || width == c.flat.Width() },
		func(width int) bool { return c.shape == Size{} && guess.Side(width) > 0 },
		func(width int) bool {
			return c.shape == Size{} && !whole && c.rows >= 10 && profile.Layout(width).Evident
		},
	} {
		for _, end := range [][]int{reversed, pixels} {
			shortest, longest := guess.OneHotLengths(c.rows, c.at, end[:len(end)/2])
			for length := shortest; length <= longest; length++ {
				if !leavesImage(len(pixels) - length) {
					continue
				}
				taken := c.takeHot(slices.Sorted(slices.Values(end[:length])))
				if taken {
					return
				}
			}
		}
	}
}
