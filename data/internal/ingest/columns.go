package ingest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data/internal/format/table"
	"kronoscope/data/internal/labelling"
	"kronoscope/data/internal/names"
)

// columns takes from a matrix, step by step, the columns that are not pixels.
type columns struct {
	*matrixReader
	matrix
	pixels      []int // the columns not taken out so far
	labels      []string
	labelsNamed bool         // the labels were named by the user or the file, not guessed
	parts       []names.Part // of each row; a column may give them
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
		texts[row] = labelling.OfNumber(c.at(row, col))
	}
	for _, word := range c.words[col] {
		texts[word.Row] = word.Text
		if table.Missing(word.Text) {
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

func (c *columns) skip(col int) {
	c.remove(col)
	c.guess("%s is neither pixels nor labels, and is passed over", c.heading(col))
}

func (c *columns) hasFractions(col int) bool {
	return !c.holdsWords(col) && slices.ContainsFunc(c.texts(col), func(text string) bool { return strings.Contains(text, ".") })
}

// isIndex recognises a column that gives each row a whole number or a name of its own.
func (c *columns) isIndex(col int) bool {
	return c.rows > 1 && labelling.Count(c.texts(col)) == c.rows && (len(c.words[col]) > 0 || !c.hasFractions(col))
}

// isMeasurement recognises a column of fractions that hardly repeat, such as a keypoint's place.
func (c *columns) isMeasurement(col int) bool {
	present := filter(c.texts(col), func(text string) bool { return text != "" })
	return c.hasFractions(col) && 2*labelling.Count(present) > len(present)
}

// holdsWords tells a column of words from one of numbers with a few faults.
func (c *columns) holdsWords(col int) bool {
	present := filter(c.words[col], func(w table.Word) bool { return !table.Missing(w.Text) })
	return len(c.words[col]) == c.rows || len(present) > 1+c.rows/10
}

// described returns the columns that are plainly no pixels: those that hold words, or whose heading is unlike the others.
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
		if c.holdsWords(col) || c.header == nil {
			return c.holdsWords(col)
		}
		if usual {
			return 2*counts[stems[col]] <= c.width || col == 0 && c.header[0] == ""
		}
		atAnEnd := col < 2 || col == c.width-1
		return atAnEnd && counts[stems[col]] == 1 && (names.OfLabels(c.header[col]) || col == 0 && names.OfIndex(c.header[0]))
	})
}

// takeDescribed takes out the labels, parts and indices that are known by Options.Labels, by a heading or by holding words.
func (c *columns) takeDescribed() error {
	var rest []int
	chosen := c.chosenColumn()
	c.remove(c.labeller.predictionColumns(c.header)...)
	for _, col := range c.described() {
		texts := c.texts(col)
		labelHeading := c.header != nil && names.OfLabels(c.header[col])
		const fewRows = 10 // in which every label may differ
		switch {
		case col == chosen:
		case len(c.words[col]) == c.rows && labelling.Count(texts) == 1 && texts[0] == "":
			c.remove(col)
			if c.header != nil && c.header[col] != "" {
				c.warn("%s has no values", c.heading(col))
			}
		case c.header != nil && names.OfIndex(c.header[col]) && (c.isIndex(col) || c.header[col] == "" || c.rows == 1),
			!labelHeading && c.holdsWords(col) && c.isIndex(col) && (c.rows > fewRows || strings.ContainsAny(texts[0], "./")):
			c.skip(col)
		case !labelHeading && c.holdsWords(col) && labelling.Parts(texts) != nil:
			c.parts = labelling.Parts(texts)
			c.remove(col)
			c.guess("%s gives the training and test parts", c.heading(col))
		case (!labelHeading || c.rows > fewRows) && c.isMeasurement(col):
			c.skip(col)
		default:
			rest = append(rest, col)
		}
	}
	switch labels := c.labeller.option; {
	case c.labels != nil || len(c.pixels) == 0:
	case labels == "first":
		chosen = c.pixels[0]
	case labels == "last":
		chosen = c.pixels[len(c.pixels)-1]
	case chosen < 0 && labels != "" && labels != "none":
		return fmt.Errorf("--labels %s names no file and no column of %s: give first, last, none, a heading, or a number from 1",
			labels, c.title)
	case chosen < 0 && len(rest) > 1 && c.takeHot(rest):
		return nil
	case chosen < 0 && len(rest) > 0:
		var err error
		chosen, err = c.likeliestLabels(rest)
		if err != nil {
			return err
		}
	}
	if chosen >= 0 && c.labels == nil {
		c.labelsNamed = c.labeller.option != "" || c.header != nil && names.OfLabels(c.header[chosen])
		c.takeLabels(chosen)
	}
	for _, col := range rest {
		if col != chosen {
			c.skip(col)
		}
	}
	return nil
}

var numberedHeading = regexp.MustCompile(`^\D*\d+$`)

// sortByHeading puts pixel0, pixel1, pixel10, ... back in the order of their numbers.
func (c *columns) sortByHeading() {
	headings := pick(c.header, c.pixels)
	if slices.IsSortedFunc(headings, names.Compare) || labelling.Count(headings) < len(headings) {
		return
	}
	stem := func(heading string) string { return strings.TrimRight(heading, "0123456789") }
	if !slices.ContainsFunc(headings, func(h string) bool { return !numberedHeading.MatchString(h) || stem(h) != stem(headings[0]) }) {
		slices.SortFunc(c.pixels, func(a, b int) int { return names.Compare(c.header[a], c.header[b]) })
		c.guess("the columns are put in the order of the numbers in their headings")
	}
}

// chosenColumn returns the column that Options.Labels gives by heading or by number, or else -1.
func (c *columns) chosenColumn() int {
	if c.labeller.option == "" || c.labels != nil {
		return -1
	}
	if number, err := strconv.Atoi(c.labeller.option); err == nil && number >= 1 && number <= c.width {
		return number - 1
	}
	return slices.IndexFunc(c.header, func(heading string) bool { return strings.EqualFold(heading, c.labeller.option) })
}

func (c *columns) likeliestLabels(cols []int) (int, error) {
	cols = slices.Concat(filter(cols, c.holdsWords), filter(cols, func(col int) bool { return !c.holdsWords(col) })) // words read better
	lists := make([]labelling.List, len(cols))
	for i, col := range cols {
		lists[i].Labels = c.texts(col)
		if c.header != nil {
			lists[i].Name = c.header[col]
		}
	}
	cols = pick(cols, labelling.Likeliest(lists))
	if len(cols) == 1 || c.labeller.option == "none" {
		return cols[0], nil
	}
	var headings, choices []string
	for _, col := range slices.Sorted(slices.Values(cols)) {
		headings, choices = append(headings, c.heading(col)), append(choices, strconv.Itoa(col+1))
	}
	return 0, &AmbiguousError{"the labels could be in " + strings.Join(headings, " or in "), "labels", choices}
}
