package metric

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/internal/kernel"
	"kronoscope/model/internal/nearest"
)

// Confusion records how the images of a labelled set were classified.
type Confusion struct {
	Classes   []string
	Counts    [][]int // by true class, then by predicted class
	Predicted []int   // for each image
	Labelled  int     // the images that are counted, since they have a label
}

func newConfusion(test *data.Set, predicted []int) (*Confusion, error) {
	classes := int64(len(test.Classes))
	if err := data.CheckMemory(8 * classes * classes); err != nil {
		return nil, fmt.Errorf("the confusion of %d classes %w: give --labels none, or labels with fewer classes", classes, err)
	}
	c := &Confusion{Classes: test.Classes, Counts: make([][]int, len(test.Classes)), Predicted: predicted}
	for t := range c.Counts {
		c.Counts[t] = make([]int, len(test.Classes))
	}
	for i, guess := range predicted {
		if label := test.Label(i); label != data.NoLabel {
			c.Counts[label][guess]++
			c.Labelled++
		}
	}
	return c, nil
}

// Accuracy is the share of the labelled images that were given their own class.
func (c *Confusion) Accuracy() float64 {
	right := 0
	for t, row := range c.Counts {
		right += row[t]
	}
	return float64(right) / float64(max(c.Labelled, 1))
}

// Classify labels the test images as the papers do. A classifier takes its most
// probable class, and needs no training images. Any other model takes the class
// of the training image whose hidden means are nearest (1-NN).
// The result is nil if the images are unlabelled. Labelled ones must number their
// classes as the training images do.
func Classify(ctx context.Context, m *model.Model, train, test *data.Set, threads int) (*Confusion, error) {
	each, err := ClassifyEach(ctx, m, train, []*data.Set{test}, threads)
	if err != nil {
		return nil, err
	}
	return each[0], nil
}

// ClassifyEach is [Classify] for several sets, which 1-NN searches for in one pass over the training images.
func ClassifyEach(ctx context.Context, m *model.Model, train *data.Set, tests []*data.Set, threads int) ([]*Confusion, error) {
	var scored []*data.Set
	for _, test := range tests {
		if labelled, err := canScore(m, train, test); err != nil {
			return nil, err
		} else if labelled {
			scored = append(scored, test)
		}
	}
	each := make([]*Confusion, len(tests))
	if scored == nil {
		return each, nil
	}
	predicted, err := predict(ctx, m, train, scored, threads)
	for i, test := range tests {
		if err == nil && slices.Contains(scored, test) {
			each[i], err = newConfusion(test, slices.Clip(predicted[:test.Len()]))
			predicted = predicted[test.Len():]
		}
	}
	return each, err
}

// canScore reports whether the test images have labels to hold a model's classes against.
func canScore(m *model.Model, train, test *data.Set) (bool, error) {
	if err := checkInput(m, "test images", test); err != nil || !hasLabels(test) {
		return false, err
	}
	switch shape := m.Shape(); {
	case !shape.Predicts():
		return sameClasses(train, test)
	case len(test.Classes) != shape.Classes:
		return false, fmt.Errorf("the model knows %d classes, and the test images have %d", shape.Classes, len(test.Classes))
	}
	return true, nil
}

// Predict returns the class that [Classify] gives each image, labelled or not, as an
// index into the classes of the training images.
func Predict(ctx context.Context, m *model.Model, train, images *data.Set, threads int) ([]int, error) {
	if err := checkInput(m, "images", images); err != nil {
		return nil, err
	}
	return predict(ctx, m, train, []*data.Set{images}, threads)
}

// predict gives the classes of one set after another.
func predict(ctx context.Context, m *model.Model, train *data.Set, sets []*data.Set, threads int) (all []int, err error) {
	shape := m.Shape()
	if !shape.Predicts() {
		if err := checkInput(m, "training images", train); err != nil {
			return nil, err
		}
		if !hasLabels(train) {
			return nil, errors.New("the training images have no labels to predict")
		}
		return nearestClasses(ctx, train, threads, shape.Hidden.Rows*shape.Hidden.Cols, m.AppendHidden, sets...)
	}
	for _, images := range sets {
		predicted := make([]int, images.Len())
		err := eachChunk(ctx, images, threads, func(from int, some []float32) {
			for p := range slices.Chunk(m.Classify(some), shape.Classes) {
				predicted[from] = max(slices.Index(p, slices.Max(p)), 0)
				from++
			}
		})
		if err != nil {
			return nil, err
		}
		all = append(all, predicted...)
	}
	return all, nil
}

// ClassifyPixels is the baseline for [Classify]: 1-NN on raw pixels.
func ClassifyPixels(ctx context.Context, train, test *data.Set, threads int) (*Confusion, error) {
	if err := checkPair(train, test); err != nil {
		return nil, err
	}
	if labelled, err := sameClasses(train, test); !labelled {
		return nil, err
	}
	predicted, err := nearestClasses(ctx, train, threads, train.Rows*train.Cols, unchanged, test)
	if err != nil {
		return nil, err
	}
	return newConfusion(test, predicted)
}

// mapping appends the features of each of the images to dst.
type mapping func(dst, images []float32) []float32

func unchanged(dst, images []float32) []float32 { return append(dst, images...) }

// hasLabels is true of an empty set with classes, which is then refused for being empty.
func hasLabels(set *data.Set) bool {
	return set.Classes != nil && (set.Len() == 0 || set.Labelled().Len() > 0)
}

// sameClasses reports whether both sets have labels that can be compared. Labels
// that cannot are an error.
func sameClasses(train, test *data.Set) (bool, error) {
	switch {
	case train == nil:
		return false, errors.New("there are no training images")
	case !hasLabels(train) || !hasLabels(test):
		return false, nil
	case !slices.Equal(train.Classes, test.Classes):
		return false, fmt.Errorf("the training images have the classes %q, and the test images %q", train.Classes, test.Classes)
	}
	return true, nil
}

// nearestClasses returns the class of each image's nearest labelled training image.
func nearestClasses(ctx context.Context, train *data.Set, threads, width int, features mapping, sets ...*data.Set) ([]int, error) {
	train = train.Labelled()
	found, err := nearest.FindRows(ctx, features.rows(width, train), features.rows(width, sets...), threads)
	for i, neighbour := range found {
		found[i] = train.Label(neighbour)
	}
	return found, err
}

// rows are the features of the images of one set after another.
func (features mapping) rows(width int, sets ...*data.Set) nearest.Rows {
	rows := nearest.Rows{Width: width, Fill: func(dst kernel.Matrix, from int) {
		done := 0
		for _, set := range sets {
			for chunk := chunkOf(set.Rows * set.Cols); done < dst.Rows && from < set.Len(); {
				n := min(chunk, dst.Rows-done, set.Len()-from)
				withPixels(set, from, from+n, func(images []float32) { features(dst.Data[:done*width], images) })
				done, from = done+n, from+n
			}
			from -= set.Len()
		}
	}}
	for _, set := range sets {
		rows.Count += set.Len()
	}
	return rows
}
