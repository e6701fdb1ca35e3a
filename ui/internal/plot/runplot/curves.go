package runplot

import (
	"context"
	"fmt"
	"strconv"

	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/train"
	"kronoscope/ui/internal/plot/picture"
)

// Curves shows the error as the run went on.
var Curves = Kind{
	Name: "curves", Draw: drawCurves, Table: curveTable, Aspect: 0.6,
	Measure: func(ctx context.Context, s *Input, threads int) (err error) {
		s.Limit, err = Limit(ctx, s.Run.Model.Shape(), s.Parts, threads)
		return err
	},
}

// Limit is the level that a curve is drawn against, on the curve's own
// held-out images: the error of the best linear projection of this shape or,
// for a classifier, that of 1-NN on raw pixels.
func Limit(ctx context.Context, shape model.Shape, parts *train.Parts, threads int) (*float64, error) {
	probe := train.Probe(parts.HeldOut(), shape.Kind)
	if !shape.Kind.Classifier() {
		limit, err := metric.LinearLimit(ctx, shape, parts.Train, probe, threads)
		if limit < 1e-4 {
			limit = 0 // a projection that loses nothing; its rounding error would stretch a log scale
		}
		return &limit, err
	}
	accuracy, err := Sample{parts.Train, probe}.Baseline(ctx, threads)
	if accuracy == nil {
		return nil, err
	}
	return new(1 - *accuracy), nil
}

func heldOutName(r *train.Run) string {
	if r.Settings.Holdout > 0 {
		return "validation"
	}
	return "test"
}

func drawCurves(s Input, o Options) picture.Titled {
	r := s.Run
	onTrain, onHeldOut := func(p train.Point) float64 { return p.Train }, func(p train.Point) float64 { return p.Test }
	seen, unseen := along(r.Curve, onTrain), along(r.Curve, onHeldOut)
	seen.Name, unseen.Name, unseen.Colour = "train", heldOutName(r), 1
	chart := picture.Chart{
		Series: []picture.Series{seen, unseen}, XLabel: "epoch", YLabel: "‖X − X′‖ / ‖X‖", LogY: o.LogY,
	}
	s.placeInTime(&chart, onTrain, onHeldOut)
	t, limit := picture.Titled{Title: "Reconstruction error"}, "best linear projection"
	if r.Settings.Model.Classifier() {
		t.Title, chart.YLabel, limit = "Classification error", "share wrong", "1-NN on raw pixels"
	}
	if s.Limit != nil {
		chart.Limits = []picture.Limit{{Name: fmt.Sprintf("%s, %.3f", limit, *s.Limit), Y: *s.Limit}}
	}
	if s.Parts != nil {
		held := s.Parts.HeldOut()
		t.Caption = fmt.Sprintf("On %s training and %s %s images",
			someOf(train.Probe(s.Parts.Train, r.Settings.Model).Len(), s.Parts.Train.Len()),
			someOf(train.Probe(held, r.Settings.Model).Len(), held.Len()), unseen.Name)
	}
	t.Picture = chart
	return t
}

// Marks gives a mark for each change of a knob, by epoch. A dragged slider
// makes a string of changes, of which only the last is marked.
func Marks(r *train.Run) []picture.Mark {
	var marks []picture.Mark
	for i, c := range r.Changes {
		if next := r.Changes[i+1:]; len(next) > 0 && next[0].Name == c.Name && next[0].Epoch-c.Epoch <= r.Epoch()/40 {
			continue
		}
		name := c.Name
		if name == "lr" {
			name = "rate"
		}
		marks = append(marks, picture.Mark{Label: name + " → " + Value(c.Choice), X: c.Epoch})
	}
	return marks
}

func curveTable(s Input, _ Options) [][]string {
	rows := [][]string{{"step", "epoch", "seconds", "train_error", heldOutName(s.Run) + "_error", "lr"}}
	for _, p := range s.Run.Curve {
		row := []string{strconv.FormatInt(p.Step, 10)}
		for _, v := range []float64{p.Epoch, p.Seconds, p.Train, p.Test, p.Rate} {
			row = append(row, strconv.FormatFloat(v, 'g', -1, 64))
		}
		rows = append(rows, row)
	}
	return rows
}
