package plot

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"kronoscope/data"
	"kronoscope/model/metric"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// Projection shows test images as points in the plane where their features vary most.
var Projection = Kind{
	Name: "projection", Draw: drawProjection, Table: projectionTable, NeedsData: true, Aspect: 0.85,
	Measure: func(ctx context.Context, s *Input, _ int) (err error) {
		s.Plane, err = metric.Project(ctx, s.Run.Model, s.Parts.HeldOut(), nil)
		return err
	},
}

func drawProjection(s Input, o Options) picture.Titled {
	t, p := picture.Titled{Title: "Features in two dimensions"}, s.Plane
	if s.Parts == nil {
		return withoutData(t.Title, s.Run)
	}
	if p == nil {
		t.Picture = picture.Message("Projecting the held-out images…")
		return t
	}
	test := s.Parts.HeldOut()
	label := func(k int) string {
		return fmt.Sprintf("component %d: %.0f%% of the variance", k+1, 100*p.Components[k].Share)
	}
	scatter := picture.Scatter{
		X: p.Components[0].Scores, Y: p.Components[1].Scores, XLabel: label(0), YLabel: label(1), Names: test.Classes, Chosen: -1,
		Image: func(i int) picture.Matrix { return nth(test, metric.Pixels(test.Subset(p.Indices[i:i+1])), 0) },
	}
	if o.Ringed {
		scatter.Chosen = slices.Index(p.Indices, o.chosen(test.Len()))
	}
	t.Caption = "Principal components of the hidden means of " + someOf(len(p.Indices), test.Len()) + " " + HeldOutName(s.Run) + " images"
	if scatter.Chosen >= 0 {
		t.Caption += "; number " + words.Count(p.Indices[scatter.Chosen]+1) + " is framed"
	}
	if test.Classes != nil {
		for _, i := range p.Indices {
			scatter.Class = append(scatter.Class, test.Label(i))
		}
	}
	t.Picture = scatter
	return t
}

func projectionTable(s Input, _ Options) [][]string {
	if s.Plane == nil {
		return nil
	}
	rows, test := [][]string{{HeldOutName(s.Run) + "_image", "class", "component_1", "component_2"}}, s.Parts.HeldOut()
	for i, index := range s.Plane.Indices {
		row := []string{strconv.Itoa(index + 1), ""}
		if test.Classes != nil {
			row[1] = data.SpreadsheetText(test.Classes[test.Label(index)])
		}
		for _, c := range s.Plane.Components {
			row = append(row, strconv.FormatFloat(c.Scores[i], 'g', 6, 64))
		}
		rows = append(rows, row)
	}
	return rows
}
