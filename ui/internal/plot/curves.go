package plot

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"kronoscope/model"
	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
)

// Curves shows the error as the run went on.
var Curves = Kind{
	Name: "curves", Draw: drawCurves, Table: curveTable, Aspect: 0.6,
	Measure: func(ctx context.Context, s *Input, threads int) (err error) {
		s.Limit, err = train.Limit(ctx, s.Run.Shape(), s.Parts.Train, s.Parts.HeldOut(), threads)
		return err
	},
}

// CurveNames are the words for the error that a run's curve records.
type CurveNames struct{ Title, Axis string }

// CurveNamesOf gives the words for a model's curve.
func CurveNamesOf(shape model.Shape) CurveNames {
	if shape.Predicts() {
		return CurveNames{"Classification error", "share wrong"}
	}
	return CurveNames{"Reconstruction error", "‖X − X′‖ / ‖X‖"}
}

// HasLimit reports whether [train.Limit] is a level that the model can be held to. PCA is none for binary hidden units.
func HasLimit(shape model.Shape) bool { return shape.Predicts() || shape.Linear() }

// HeldOutName says which images a run's curve and panels show: "validation" ones if it has any, or else "test".
func HeldOutName(r *train.Run) string {
	if r.Validates() {
		return "validation"
	}
	return "test"
}

func heldOutTitle(r *train.Run) string {
	if r.Validates() {
		return "Validation"
	}
	return "Test"
}

func drawCurves(s Input, o Options) picture.Titled {
	r := s.Run
	onTrain, onHeldOut := func(p train.Point) float64 { return p.Train }, func(p train.Point) float64 { return p.Test }
	seen, unseen := Along(r.Curve, onTrain), Along(r.Curve, onHeldOut)
	seen.Name, unseen.Name, unseen.Colour = "train", HeldOutName(r), 1
	names := CurveNamesOf(r.Shape())
	chart := picture.Chart{Series: []picture.Series{seen, unseen}, XLabel: "epoch", YLabel: names.Axis, LogY: o.LogY}
	s.placeInTime(&chart, onTrain, onHeldOut)
	t := picture.Titled{Title: names.Title}
	if s.Limit != nil && HasLimit(r.Shape()) {
		chart.Limits = []picture.Limit{{Name: fmt.Sprintf("%s, %.3f", train.LimitName(r.Shape()), *s.Limit), Y: *s.Limit}}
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
		setting, _ := train.Lookup(c.Name)
		marks = append(marks, picture.Mark{Label: cmp.Or(setting.Short, c.Name) + " → " + c.Shown(), X: c.Epoch})
	}
	return marks
}

func curveTable(s Input, _ Options) [][]string {
	rows := [][]string{{"step", "epoch", "seconds", "train_error", HeldOutName(s.Run) + "_error", "lr"}}
	for _, p := range s.Run.Curve {
		rows = append(rows, pointRow(p, p.Seconds, p.Train, p.Test, p.Rate))
	}
	return rows
}

// pointRow writes a point's step and epoch, and then some of its metrics.
func pointRow(p train.Point, metrics ...float64) []string {
	row := []string{strconv.FormatInt(p.Step, 10)}
	for _, v := range append([]float64{p.Epoch}, metrics...) {
		row = append(row, strconv.FormatFloat(v, 'g', -1, 64))
	}
	return row
}
