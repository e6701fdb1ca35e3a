package ingest

import (
	"slices"
	"strings"

	"kronoscope/data/internal/guess"
)

// hotColumns returns for each row which of cols holds its only 1, the others being 0 or -1; or else nil.
func (m matrix) hotColumns(cols []int) []int {
	var hot []int
	for row := range m.rows {
		for k, col := range cols {
			if v := m.at(row, col); v == 1 && len(hot) == row {
				hot = append(hot, k)
			} else if v != 0 && v != -1 {
				return nil
			}
		}
		if len(hot) == row {
			return nil
		}
	}
	return hot
}

// takeHot takes cols as one-hot labels, if that is what they are.
func (c *columns) takeHot(cols []int) bool {
	hot := c.hotColumns(cols)
	if hot == nil {
		return false
	}
	classes := numberNames(len(cols), 0)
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
			shortest, longest := c.oneHotLengths(end[:len(end)/2])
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

// oneHotLengths returns how few and how many of the first cols have exactly one 1 in each row, not all in one column.
func (c *columns) oneHotLengths(cols []int) (shortest, longest int) {
	nearest, longest := len(cols), len(cols)
	for row := 0; row < c.rows && shortest <= longest; row++ {
		hot := len(cols)
		for k, col := range cols[:longest] {
			if v := c.at(row, col); v == 1 && hot == len(cols) {
				hot = k
			} else if v != 0 && v != -1 {
				longest = k
				break
			}
		}
		nearest, shortest = min(nearest, hot), max(shortest, hot+1)
	}
	if nearest+1 == shortest {
		return 1, 0
	}
	return shortest, longest
}
