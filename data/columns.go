package data

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/names"
	"kronoscope/data/internal/table"
)

// columns takes from a matrix, step by step, the columns that are not pixels.
type columns struct {
	*reader
	matrix
	pixels []int // what is left
	labels []string
	given  bool         // the labels were named by the user or the file, not guessed
	parts  []names.Part // nil unless a column gives the split
}

func (c *columns) remove(cols ...int) {
	gone := map[int]bool{}
	for _, col := range cols {
		gone[col] = true
	}
	c.pixels = slices.DeleteFunc(c.pixels, func(col int) bool { return gone[col] })
}

func (c *columns) heading(col int) string {
	if c.header == nil || c.header[col] == "" {
		return fmt.Sprintf("column %d", col+1)
	}
	return fmt.Sprintf("column %d (%s)", col+1, c.header[col])
}

// texts returns a column as labels.
func (c *columns) texts(col int) []string {
	texts := make([]string, c.rows)
	for row := range texts {
		texts[row] = numberLabel(c.at(row, col))
	}
	for _, word := range c.words[col] {
		if texts[word.Row] = word.Text; table.Missing(word.Text) {
			texts[word.Row] = ""
		}
	}
	return texts
}

func (c *columns) takeLabels(col int) {
	c.labels = c.texts(col)
	c.remove(col)
	c.guess("the labels are in %s (--labels sets another)", c.heading(col))
	// One word among many numbers is a slip or a row of totals, not a class.
	if words := filter(c.words[col], func(w table.Word) bool { return !table.Missing(w.Text) }); len(words) == 1 && c.rows > 10 {
		c.labels[words[0].Row] = ""
	}
}

func (c *columns) passOver(col int) {
	c.remove(col)
	c.guess("%s is neither pixels nor labels, and is passed over", c.heading(col))
}

// isIndex tells a column that gives each row a whole number or a name of its own.
func (c *columns) isIndex(col int) bool {
	texts := c.texts(col)
	fraction := len(c.words[col]) == 0 && strings.Contains(strings.Join(texts, ""), ".")
	return c.rows > 1 && !fraction && countDistinct(texts) == c.rows
}

// wordy tells a column of words from one of numbers with a few faults.
func (c *columns) wordy(col int) bool {
	present := filter(c.words[col], func(w table.Word) bool { return !table.Missing(w.Text) })
	return len(c.words[col]) == c.rows || len(present) > 1+c.rows/10
}

// described returns the columns that their words, or a heading unlike the pixels', set apart.
func (c *columns) described() []int {
	stems, counts := make([]string, len(c.header)), map[string]int{}
	for col, heading := range c.header {
		stems[col] = strings.Map(func(r rune) rune {
			if r >= '0' && r <= '9' || r == '.' || r == ' ' || r == '_' {
				return -1
			}
			return r
		}, strings.ToLower(heading))
		counts[stems[col]]++
	}
	usual := slices.ContainsFunc(slices.Collect(maps.Values(counts)), func(count int) bool { return 2*count > c.width })
	return filter(c.pixels, func(col int) bool {
		if c.wordy(col) || c.header == nil {
			return c.wordy(col)
		}
		if usual {
			return 2*counts[stems[col]] <= c.width || col == 0 && c.header[0] == ""
		}
		return counts[stems[col]] == 1 && (names.OfLabels(c.header[col]) || col == 0 && names.OfIndex(c.header[0])) && (col < 2 || col == c.width-1)
	})
}

// takeDescribed takes the columns that the user, the header or their words explain.
func (c *columns) takeDescribed() error {
	var rest []int
	chosen := c.chosenColumn()
	for _, col := range c.described() {
		texts := c.texts(col)
		labelHeading := c.header != nil && names.OfLabels(c.header[col])
		const fewRows = 10 // in which every label may differ
		switch {
		case col == chosen:
		case len(c.words[col]) == c.rows && countDistinct(texts) == 1 && texts[0] == "":
			c.remove(col)
		case c.header != nil && names.OfIndex(c.header[col]) && (c.isIndex(col) || c.header[col] == "" || c.rows == 1),
			!labelHeading && c.wordy(col) && c.isIndex(col) && (c.rows > fewRows || strings.ContainsAny(texts[0], "./")):
			c.passOver(col)
		case !labelHeading && c.wordy(col) && c.takeParts(texts):
			c.remove(col)
			c.guess("%s gives the training and test parts", c.heading(col))
		default:
			rest = append(rest, col)
		}
	}
	switch labels := c.src.Labels; {
	case c.labels != nil || len(c.pixels) == 0:
	case labels == "first":
		chosen = c.pixels[0]
	case labels == "last":
		chosen = c.pixels[len(c.pixels)-1]
	case chosen < 0 && labels != "" && labels != "none":
		return fmt.Errorf("--labels %s names no file and no column of %s: give first, last, none, a heading, or a number from 1", labels, c.title)
	case chosen < 0 && len(rest) > 1 && c.takeHot(rest):
		return nil
	case chosen < 0 && len(rest) > 0:
		var err error
		if chosen, err = c.likeliestLabels(rest); err != nil {
			return err
		}
	}
	if chosen >= 0 && c.labels == nil {
		c.given = c.src.Labels != "" || c.header != nil && names.OfLabels(c.header[chosen])
		c.takeLabels(chosen)
	}
	for _, col := range rest {
		if col != chosen {
			c.passOver(col)
		}
	}
	return nil
}

// chosenColumn returns the column that Source.Labels gives by heading or by number, or else -1.
func (c *columns) chosenColumn() int {
	if c.src.Labels == "" || c.labels != nil {
		return -1
	}
	if number, err := strconv.Atoi(c.src.Labels); err == nil && number >= 1 && number <= c.width {
		return number - 1
	}
	return slices.IndexFunc(c.header, func(heading string) bool { return strings.EqualFold(heading, c.src.Labels) })
}

func (c *columns) likeliestLabels(cols []int) (int, error) {
	cols = prefer(cols, func(col int) bool { return c.header != nil && names.OfLabels(c.header[col]) })
	cols = prefer(cols, func(col int) bool { return !c.isIndex(col) })
	cols = prefer(cols, func(col int) bool { return countDistinct(c.texts(col)) > 1 })
	if c.src.Labels == "none" || !slices.ContainsFunc(cols, func(col int) bool { return !sameClasses(c.texts(col), c.texts(cols[0])) }) {
		return prefer(cols, c.wordy)[0], nil
	}
	return 0, c.whichLabels(cols[:min(len(cols), 4)]...)
}

func (c *columns) whichLabels(cols ...int) error {
	var headings, choices []string
	for _, col := range cols {
		headings, choices = append(headings, c.heading(col)), append(choices, strconv.Itoa(col+1))
	}
	return &AmbiguousError{"the labels could be in " + strings.Join(headings, " or in "), "labels", choices}
}

// takeParts takes a column that says "train" or "test" in every row.
func (c *columns) takeParts(texts []string) bool {
	known := map[string]names.Part{}
	parts := make([]names.Part, len(texts))
	for row, text := range texts {
		if _, found := known[text]; !found {
			known[text] = names.PartOf(text)
		}
		if parts[row] = known[text]; parts[row] == names.Whole {
			return false
		}
	}
	c.parts = parts
	return true
}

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
	if flat.Colour != guess.Grey && c.pixels[len(c.pixels)-1]-c.pixels[0] >= len(c.pixels) {
		return fmt.Errorf("the colour pixels of %s have other columns among them: move those to one end", c.title)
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
