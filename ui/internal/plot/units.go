package plot

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// Units shows every hidden unit's answer to a batch, and which units never vary.
var Units = Kind{
	Name: "units", Draw: drawUnits, NeedsData: true, Aspect: 0.5,
	Measure: func(_ context.Context, s *Input, _ int) error {
		s.UnitStats = metric.NewUnitStats(s.Run.Model, s.Parts.Train)
		return nil
	},
}

const rasterImages = 50

// hiddenScale is the colours of hidden means: over their range, or centred on zero if they have none.
func hiddenScale(units model.Units) picture.Scale {
	if !units.Bounded() {
		return picture.Scale{}
	}
	return picture.Scale{Lo: float32(units.Min), Hi: float32(units.Max), Palette: picture.Chances.Palette}
}

func drawUnits(s Input, _ Options) picture.Titled {
	t, c := picture.Titled{Title: "Activity of every unit"}, s.UnitStats
	if s.Parts == nil {
		return withoutData(t.Title, s.Run)
	}
	if c == nil {
		t.Picture = picture.Message("Trying the units…")
		return t
	}
	batch, means := unitRaster(c)
	raster := picture.Flagged{
		Map: picture.HeatMap{
			Values: means, Scale: hiddenScale(c.Shape.HiddenUnits()), Stretch: true, Thinned: true,
			Tip:      func(row, unit int) []string { return unitTip(c, batch, means.Row(row)[unit], row, unit) },
			RowTitle: "image", ColTitle: words.Count(c.Units()) + " hidden units",
		},
		Flags: []picture.Flag{{Name: words.Count(len(c.Dead)) + " dead", Columns: c.Dead, Colour: 3}},
	}
	if batch.Classes != nil {
		raster.Map.RowTitle = "image, by class"
	}
	if c.Shape.HiddenUnits().Bounded() {
		raster.Flags = append(raster.Flags, picture.Flag{
			Name: words.Count(len(c.Saturated)) + " saturated", Columns: c.Saturated, Colour: 1,
		})
	}
	t.Picture = raster
	t.Caption = fmt.Sprintf("Hidden means of %d training images. Units are judged on %s.",
		batch.Len(), someOf(c.Images.Len(), s.Parts.Train.Len()))
	return t
}

// unitRaster picks a few of the images, in order of class, and gives a row of hidden means for each.
func unitRaster(c *metric.UnitStats) (*data.Set, picture.Matrix) {
	order := variety(c.Images, 0, rasterImages)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(c.Images.Label(a), c.Images.Label(b)) })
	means := picture.Matrix{Rows: len(order), Cols: c.Units()}
	for _, i := range order {
		means.Data = append(means.Data, c.Means[i]...)
	}
	return c.Images.Subset(order), means
}

func unitTip(c *metric.UnitStats, batch *data.Set, mean float32, row, unit int) []string {
	name := fmt.Sprintf("unit (%d, %d)", unit/c.Shape.Hidden.Cols+1, unit%c.Shape.Hidden.Cols+1)
	if slices.Contains(c.Dead, unit) {
		name += ", dead"
	} else if slices.Contains(c.Saturated, unit) {
		name += ", saturated"
	}
	lines := []string{words.Number(float64(mean), 3), name}
	if class := batch.Class(row); class != "" {
		lines = append(lines, "class "+class)
	}
	return lines
}
