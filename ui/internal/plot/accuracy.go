package plot

import (
	"fmt"
	"slices"

	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
)

// Accuracy shows the share of held-out images that were classified rightly as the run went on.
var Accuracy = Kind{Name: "accuracy", Draw: drawAccuracy, Table: accuracyTable, Aspect: 0.6}

// AccuracyOf returns how to read a run's accuracy from a point of its curve, or nil if it has none.
func AccuracyOf(r *train.Run) func(train.Point) float64 {
	switch {
	case r.Shape().Predicts():
		return func(p train.Point) float64 { return 1 - p.Test }
	case len(r.Curve) == 0 || slices.ContainsFunc(r.Curve, func(p train.Point) bool { return !p.Classified }):
		return nil
	}
	return func(p train.Point) float64 { return p.Accuracy }
}

func drawAccuracy(s Input, _ Options) picture.Titled {
	r, value := s.Run, AccuracyOf(s.Run)
	t := picture.Titled{Title: "Accuracy over time"}
	switch {
	case r.Data.Classes == nil:
		t.Picture = picture.Message("These images have no labels, so there is no accuracy.")
		return t
	case value == nil || len(r.Curve) == 0:
		t.Picture = picture.Message("This run did not record its accuracy as it went. A replay of it will.")
		return t
	}
	series, untrained := Along(r.Curve, value), value(r.Curve[0])
	series.Name, series.Colour = HeldOutName(r), 1
	chart := picture.Chart{
		Series: []picture.Series{series}, XLabel: "epoch", YLabel: "share right",
		Limits: []picture.Limit{{Name: fmt.Sprintf("untrained, %.3f", untrained), Y: untrained}},
	}
	s.placeInTime(&chart, value)
	t.Picture, t.Caption = chart, "On the "+HeldOutName(r)+" images of the error curve"
	if !r.Shape().Predicts() {
		t.Caption += ", by 1-NN on hidden means among its training images: up to 500 of each, so watch the trend and not the level"
	}
	return t
}

func accuracyTable(s Input, _ Options) [][]string {
	value := AccuracyOf(s.Run)
	if value == nil {
		return nil
	}
	rows := [][]string{{"step", "epoch", HeldOutName(s.Run) + "_accuracy"}}
	for _, p := range s.Run.Curve {
		rows = append(rows, pointRow(p, value(p)))
	}
	return rows
}
