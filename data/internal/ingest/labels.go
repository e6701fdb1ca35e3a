package ingest

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format/mat"
	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/limit"
	"kronoscope/data/internal/names"
)

// labeller finds labels that are kept apart from their images: in another array, a file or a table of file names.
type labeller struct {
	*report
	opener     *opener
	option     string // Options.Labels; a file of labels is cleared once the training images have been read
	classLevel int

	classOrder []string // the classes in the data's own order, where it lists them
	depth      int      // the most levels of names that led to an image
}

// labelList is labels that are kept apart from their images. The zero value is none.
type labelList struct {
	from   string
	labels []string
	headed bool     // the first may be a heading
	order  []string // the classes, where the file lists them
}

func listIn(a array.Array) labelList {
	return labelList{from: a.Name, labels: labelsIn(a), order: a.Names}
}

// fit returns the labels if there are count of them, or else nil.
func (l labelList) fit(count int) []string {
	switch {
	case len(l.labels) == count:
		return l.labels
	case len(l.labels) == count+1 && l.headed:
		return l.labels[1:]
	}
	return nil
}

func (l labelList) mismatch(images string) error {
	return fmt.Errorf("the %d labels in %s do not match %s (--labels none opens the images without them)", len(l.labels), l.from, images)
}

// numberLabel spells a label so that 7, 7.0 and 07 are one class. NaN is no label.
func numberLabel(v float64) string {
	switch {
	case math.IsNaN(v):
		return ""
	case v == math.Trunc(v):
		return strconv.FormatFloat(v+0, 'f', -1, 64)
	}
	return strconv.FormatFloat(v, 'g', -1, 32)
}

func isText(a array.Array) bool {
	return a.Text != nil || len(a.Cells) > 0 && a.Cells[0].Text != nil
}

// labelsIn returns the labels that a vector of numbers, strings or cells, or a one-hot matrix, gives; or else nil.
func labelsIn(a array.Array) []string {
	if len(a.Squeezed().Dims) > 1 {
		return oneHotRows(a)
	}
	var labels []string
	for _, text := range a.Text {
		labels = append(labels, strings.TrimSpace(text))
	}
	for _, cell := range a.Cells {
		inner := labelsIn(cell)
		if len(inner) > 1 || inner == nil && cell.Values == nil && cell.Text == nil {
			return nil
		}
		labels = append(labels, strings.Join(inner, ""))
	}
	for i := 0; a.Values != nil && i < a.Values.Len() && a.Values.Len() <= limit.Items; i++ {
		switch v := a.Values.At(i); {
		case a.Names == nil:
			labels = append(labels, numberLabel(v))
		case v >= 0 && v < float64(len(a.Names)):
			labels = append(labels, a.Names[int(v)])
		default:
			labels = append(labels, "")
		}
	}
	return labels
}

// oneHotRows decodes a matrix with a single 1 in each row, or else in each column; or returns nil.
func oneHotRows(a array.Array) []string {
	a = a.Squeezed()
	if a.Values == nil || len(a.Dims) != 2 {
		return nil
	}
	m := matrixOf(a)
	for _, m := range []matrix{m, m.transposed()} {
		if hot := guess.HotColumns(m.rows, m.at, steps(m.width, 1)); hot != nil {
			return pick(numberNames(m.width, 0), hot)
		}
	}
	return nil
}

// numberNames returns count numbers from first, as text.
func numberNames(count, first int) []string {
	texts := make([]string, count)
	for i := range texts {
		texts[i] = strconv.Itoa(first + i)
	}
	return texts
}

func countDistinct(labels []string) int {
	seen := map[string]bool{}
	for _, label := range labels {
		seen[label] = true
	}
	return len(seen)
}

// findLabels looks for the labels of images among the file's other arrays, and then beside the file.
func (lb *labeller) findLabels(role role, arrays []array.Array, in input) (labelList, error) {
	images := role.images
	if role.labels != nil {
		return listIn(*role.labels), nil
	}
	if slices.Contains([]string{"none", "first", "last"}, lb.option) {
		return labelList{}, nil
	}
	if IsLabelFile(lb.option) || in.format.OneArray && len(arrays) == 1 {
		return lb.labelsBeside(in, cmp.Or(role.part, names.PartOf(in.file.Name())), images.Dims)
	}
	wanted := strings.Split(lb.option, ",")
	others := filter(arrays, func(a array.Array) bool {
		part := names.PartOf(a.Name)
		return a.Name != images.Name && (lb.option == "" || slices.Contains(wanted, a.Name)) &&
			(part == names.PartOf(images.Name) || part == names.Whole || len(wanted) == 1 && wanted[0] == a.Name)
	})
	if _, err := strconv.Atoi(lb.option); others == nil && lb.option != "" && err != nil {
		return labelList{}, fmt.Errorf("--labels %s names no file, nor a variable to go with %s; the file holds %s",
			lb.option, images.Name, describe(arrays))
	}
	others = prefer(others, func(a array.Array) bool { return names.PartOf(a.Name) == names.PartOf(images.Name) })
	var fitting []labelList
	for _, a := range others {
		labels := labelsIn(a)
		counted := slices.Contains(images.Dims, len(labels)) || len(images.Cells) == len(labels)
		// A vector whose name does not suggest labels must repeat its values, and hold no fractions.
		plausible := lb.option != "" || names.OfLabels(a.Name) ||
			images.Cells != nil && isText(a) && names.OfClassNames(a.Name) || !names.OfCounts(a.Name) && repeats(labels) &&
			(isText(a) || !strings.Contains(strings.Join(labels, ""), "."))
		if len(labels) > 1 && counted && plausible || len(labels) == 1 && counted && names.OfLabels(a.Name) {
			fitting = append(fitting, listIn(a))
		}
	}
	fitting = prefer(fitting, func(l labelList) bool { return names.OfLabels(l.from) })
	if len(fitting) > 1 && slices.ContainsFunc(fitting[1:], func(l labelList) bool { return !sameClasses(l.labels, fitting[0].labels) }) {
		var choices []string
		for _, l := range fitting {
			choices = append(choices, l.from)
		}
		return labelList{}, &AmbiguousError{"several arrays could be the labels of " + images.Name, "labels", choices}
	}
	if len(fitting) > 0 {
		return fitting[0], nil
	}
	// An array that is named as labels but does not fit is an error: the images must not open unlabelled in silence.
	for _, a := range others {
		if a.Other == mat.Object && lb.option != "" {
			return labelList{}, fmt.Errorf("%s cannot be read; %s", a.Name, convertAdvice(a, in))
		}
		classNames := isText(a) && strings.Contains(a.Name, "name")
		calledLabels := names.OfLabels(a.Name) && a.Other != mat.Object && len(a.Squeezed().Dims) > 0 && !classNames
		if lb.option != "" || calledLabels && images.Cells == nil {
			return labelList{}, fmt.Errorf("the labels in %v do not match the images in %v (--labels none opens the images without them)",
				a, images)
		}
	}
	return labelList{}, nil
}

// repeats reports whether a list has several values, most of which occur more than once.
func repeats(labels []string) bool {
	distinct := countDistinct(labels)
	return distinct > 1 && 2*distinct <= len(labels)
}

// sameClasses reports whether two lists of labels differ only in what they call the classes.
func sameClasses(a, b []string) bool {
	if len(a) != len(b) {
		return false
	}
	pairs := make([]string, len(a))
	for i := range a {
		pairs[i] = a[i] + "\x00" + b[i]
	}
	return countDistinct(pairs) == countDistinct(a) && countDistinct(a) == countDistinct(b)
}

// nameClasses puts names in place of the labels 0, 1, ... or 1, 2, ..., and reports whether they fitted.
func (lb *labeller) nameClasses(stacks []stack, classes []string) bool {
	lowest, highest := len(classes), 0
	for _, s := range stacks {
		for _, label := range s.labels {
			if number, err := strconv.Atoi(label); err == nil {
				lowest, highest = min(lowest, number), max(highest, number)
			} else if label != "" {
				return false
			}
		}
	}
	first := highest + 1 - len(classes) // the label of classes[0], if the last class occurs
	if lowest == 0 && first < 0 {
		first = 0
	}
	distinct := len(slices.Compact(slices.Sorted(slices.Values(classes)))) == len(classes) && !slices.Contains(classes, "")
	if first < 0 || first > 1 || lowest < first || !distinct {
		return false
	}
	for _, s := range stacks {
		for i, label := range s.labels {
			if number, err := strconv.Atoi(label); err == nil {
				s.labels[i] = classes[number-first]
			}
		}
	}
	lb.classOrder = classes
	return true
}
