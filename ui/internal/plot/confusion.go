package plot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data"
	"kronoscope/model/metric"
	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
)

// Confusion shows which held-out images the model takes for which class.
var Confusion = Kind{
	Name: "confusion", Draw: drawConfusion, Table: confusionTable, NeedsData: true, Aspect: 0.85,
	Options: []Option{{
		Name: "shares", Help: "give confusion as shares of each true class",
		Values: toggle(func(o *Options) *bool { return &o.Shares }),
	}, {
		Name: "cell", Help: "show the images in this `ROW,COLUMN` of the confusion matrix",
		Values: parsed(Text, parsePair, (*ClassPair).String, func(o *Options) **ClassPair { return &o.Pair }),
	}},
	Measure: func(ctx context.Context, s *Input, threads int) (err error) {
		whole := WholeSample(s.Run, s.Parts)
		s.Score, err = whole.Score(ctx, s.Run, threads)
		if err == nil {
			s.Baseline, err = whole.Baseline(ctx, threads)
		}
		if err == nil {
			s.Untrained, err = whole.Untrained(ctx, s.Run, s.Parts.Train, threads)
		}
		return err
	},
}

// A Sample is the images that accuracy is measured on.
type Sample struct {
	Gallery *data.Set // the training images that 1-NN searches
	Test    *data.Set // those that are classified
	Final   bool      // they are the test part, and not the validation part
}

// WholeSample is all the test images for a finished run, and otherwise all those of [data.Parts.HeldOut].
func WholeSample(r *train.Run, parts *train.Parts) Sample {
	if r.Status == train.Finished || parts.Validation == nil {
		return Sample{parts.Train, parts.Test, true}
	}
	return Sample{parts.Train, parts.Validation, false}
}

// A Score is how a model classified a sample.
type Score struct {
	Sample
	*metric.Confusion
	Copies int // of training images, among those classified
}

// A ClassPair is a place in a confusion matrix.
type ClassPair struct{ True, Predicted int }

// String gives the row and the column, counting from 1.
func (p *ClassPair) String() string { return fmt.Sprintf("%d,%d", p.True+1, p.Predicted+1) }

func parsePair(text string) (*ClassPair, error) {
	before, after, _ := strings.Cut(text, ",")
	row, badRow := strconv.Atoi(strings.TrimSpace(before))
	col, badCol := strconv.Atoi(strings.TrimSpace(after))
	if badRow != nil || badCol != nil || min(row, col) < 1 {
		return nil, errors.New("a row and a column that count from 1, as in 3,5")
	}
	return &ClassPair{True: row - 1, Predicted: col - 1}, nil
}

// Score classifies the sample with a run's model. It gives nil for unlabelled images.
func (s Sample) Score(ctx context.Context, r *train.Run, threads int) (*Score, error) {
	c, err := metric.Classify(ctx, r.Model, s.Gallery, s.Test, threads)
	if c == nil {
		return nil, err
	}
	return &Score{s, c, s.Test.CopiesOf(s.Gallery)}, nil
}

// Baseline is the accuracy of 1-NN on raw pixels, or nil for unlabelled images.
func (s Sample) Baseline(ctx context.Context, threads int) (*float64, error) {
	c, err := metric.ClassifyPixels(ctx, s.Gallery, s.Test, threads)
	if c == nil {
		return nil, err
	}
	return new(c.Accuracy()), nil
}

// Untrained is the accuracy of the run's model as it would begin on its training images, or nil for unlabelled ones.
func (s Sample) Untrained(ctx context.Context, r *train.Run, training *data.Set, threads int) (*float64, error) {
	untrained, err := r.Untrained(training)
	if err != nil {
		return nil, err
	}
	score, err := s.Score(ctx, untrained, threads)
	if score == nil {
		return nil, err
	}
	return new(score.Accuracy()), nil
}

func drawConfusion(s Input, o Options) picture.Titled {
	if o.OverTime {
		return drawAccuracy(s, o)
	}
	t := picture.Titled{Title: "Confusion"}
	switch {
	case s.Run.Data.Classes == nil || s.Parts != nil && s.Parts.Test.Classes == nil:
		t.Picture = picture.Message("These images have no labels, so there are no classes to confuse. The model learns without them.")
	case s.Parts == nil:
		return withoutData(t.Title, s.Run)
	case s.Score == nil:
		t.Picture = picture.Message("Classifying the held-out images…")
	case o.Pair != nil && max(o.Pair.True, o.Pair.Predicted) < len(s.Score.Classes):
		return drawPair(s.Score, *o.Pair)
	default:
		t.Caption = scoreCaption(s)
		t.Picture = picture.Confusion{Classes: s.Score.Classes, Counts: slices.Concat(s.Score.Counts...), Shares: o.Shares}
	}
	return t
}

// scoreCaption has two lines whatever is known, so that the matrix keeps its size.
func scoreCaption(s Input) string {
	method, baseline, untrained := "Accuracy", "…", "…"
	if !s.Run.Shape().Predicts() {
		method = "1-NN on hidden means"
	}
	if s.Baseline != nil {
		baseline = Percent(*s.Baseline)
	}
	if s.Untrained != nil {
		untrained = Percent(*s.Untrained)
	}
	images := someOf(s.Score.Test.Len(), s.Parts.Test.Len()) + " test images"
	if !s.Score.Final {
		images = someOf(s.Score.Test.Len(), s.Parts.HeldOut().Len()) + " validation images"
	}
	if s.Score.Copies > 0 {
		images += fmt.Sprintf(" (%s are copies of training images)", Count(s.Score.Copies))
	}
	return fmt.Sprintf("%s %s; untrained %s; 1-NN on raw pixels %s\nOn %s; 1-NN searches %s training images",
		method, Percent(s.Score.Accuracy()), untrained, baseline, images, someOf(s.Score.Gallery.Len(), s.Parts.Train.Len()))
}

// Percent writes an accuracy.
func Percent(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }

func drawPair(score *Score, pair ClassPair) picture.Titled {
	const most = 120
	var found []int
	for i, guess := range score.Predicted {
		if guess == pair.Predicted && score.Test.Label(i) == pair.True {
			found = append(found, i)
		}
	}
	t := picture.Titled{Title: score.Classes[pair.True] + " taken for " + score.Classes[pair.Predicted]}
	if len(found) == 0 {
		t.Picture = picture.Message("No image is in this cell.")
		return t
	}
	set := score.Test.Subset(found[:min(len(found), most)])
	pixels, g := Images(set), picture.Gallery{Rows: make([]picture.GalleryRow, 1)}
	for i := range set.Len() {
		g.Columns = append(g.Columns, picture.GalleryColumn{Images: []picture.Matrix{nth(set, pixels, i)}})
	}
	t.Picture, t.Caption = g, fmt.Sprintf("Showing %s in this cell", someOf(set.Len(), len(found)))
	return t
}

func confusionTable(s Input, o Options) [][]string {
	if o.OverTime {
		return accuracyTable(s, o)
	}
	if s.Score == nil {
		return nil
	}
	rows := [][]string{{"true class"}}
	for i, counts := range s.Score.Counts {
		name, total := SpreadsheetText(s.Score.Classes[i]), 0
		for _, n := range counts {
			total += n
		}
		row := []string{name}
		for _, n := range counts {
			if o.Shares {
				row = append(row, strconv.FormatFloat(float64(n)/float64(max(total, 1)), 'g', 6, 64))
			} else {
				row = append(row, strconv.Itoa(n))
			}
		}
		rows[0] = append(rows[0], name)
		rows = append(rows, row)
	}
	return rows
}
