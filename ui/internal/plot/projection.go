package plot

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// Projection shows test images as points in the plane where their features vary most.
var Projection = Kind{
	Name: "projection", Draw: drawProjection, Table: projectionTable, NeedsData: true, Aspect: 0.85,
	Measure: func(ctx context.Context, s *Input, _ int) (err error) {
		s.Plane, err = Project(ctx, s.Run.Model, s.Parts.HeldOut(), nil)
		return err
	},
}

const projectedImages = 600

// A Plane is the first two principal components of some images' hidden means.
type Plane struct {
	Indices    []int // of the images, in the test set
	components []metric.Component
}

// Project finds the plane of a sample of the test images. Given the last one, it
// keeps that one's orientation, so that the picture does not flip as the model learns.
func Project(ctx context.Context, m *model.Model, test *data.Set, last *Plane) (*Plane, error) {
	indices := make([]int, min(test.Len(), metric.Affordable(projectedImages, test)))
	for i := range indices {
		indices[i] = i * test.Len() / len(indices)
	}
	var near []metric.Component
	if last != nil {
		near = last.components
	}
	components, err := metric.PrincipalComponents(ctx, m.Hidden(Images(test.Subset(indices))), len(indices), 2, near)
	if err != nil {
		return nil, err
	}
	return &Plane{indices, components}, nil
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
		return fmt.Sprintf("component %d: %.0f%% of the variance", k+1, 100*p.components[k].Share)
	}
	scatter := picture.Scatter{
		X: p.components[0].Scores, Y: p.components[1].Scores, XLabel: label(0), YLabel: label(1), Names: test.Classes, Chosen: -1,
		Image: func(i int) picture.Matrix { return nth(test, Images(test.Subset(p.Indices[i:i+1])), 0) },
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
			row[1] = SpreadsheetText(test.Classes[test.Label(index)])
		}
		for _, c := range s.Plane.components {
			row = append(row, strconv.FormatFloat(c.Scores[i], 'g', 6, 64))
		}
		rows = append(rows, row)
	}
	return rows
}
