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
	"kronoscope/model/words"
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
		set := s.Run.EvalSet(s.Parts)
		s.Score, err = s.Run.Score(ctx, set, threads)
		if s.Score == nil {
			return err
		}
		result, err := s.Run.WithBaselines(ctx, train.Result{Accuracy: new(s.Score.Accuracy())}, s.Parts.Train, set.Test, threads)
		if err == nil {
			s.Baseline, s.Untrained = result.RawAccuracy, result.Untrained.Accuracy
		}
		return err
	},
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
		baseline = words.Percent(*s.Baseline)
	}
	if s.Untrained != nil {
		untrained = words.Percent(*s.Untrained)
	}
	images := someOf(s.Score.Test.Len(), s.Parts.Test.Len()) + " test images"
	if !s.Score.Final {
		images = someOf(s.Score.Test.Len(), s.Parts.HeldOut().Len()) + " validation images"
	}
	if s.Score.Copies > 0 {
		images += fmt.Sprintf(" (%s are copies of training images)", words.Count(s.Score.Copies))
	}
	labelled, part := s.Parts.Train.Len()-s.Run.Data.Unlabelled, "training"
	if s.Run.Data.Unlabelled > 0 {
		part = "labelled"
	}
	return fmt.Sprintf("%s %s; untrained %s; 1-NN on raw pixels %s\nOn %s; 1-NN searches %s %s images",
		method, words.Percent(s.Score.Accuracy()), untrained, baseline, images, someOf(s.Score.Gallery.Len(), labelled), part)
}

func drawPair(score *train.Score, pair ClassPair) picture.Titled {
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
	pixels, g := metric.Pixels(set), picture.Gallery{Rows: make([]picture.GalleryRow, 1)}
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
		name, total := data.SpreadsheetText(s.Score.Classes[i]), 0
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
