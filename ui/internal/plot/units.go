package plot

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/ui/internal/picture"
)

// Units shows every hidden unit's answer to a batch, and which units never vary.
var Units = Kind{
	Name: "units", Draw: drawUnits, NeedsData: true, Aspect: 0.5,
	Measure: func(_ context.Context, s *Input, _ int) error {
		s.UnitStats = NewUnitStats(s.Run.Model, s.Parts.Train)
		return nil
	},
}

const (
	statsImages  = 300
	rasterImages = 50
	// A unit is idle if its mean varies by less than this over the images. A
	// Bernoulli unit can vary by 1, and a Gaussian one has noise of about 1.
	idleRange = 0.02
	fullyOn   = 0.95 // of the most that a unit can be
)

// A UnitStats says which hidden units answer every image alike.
type UnitStats struct {
	Images, Units int
	// Saturated units are always on. Dead ones are stuck at any other level.
	Dead, Saturated []int

	shape model.Shape
	batch *data.Set      // a few of the images, by class
	means picture.Matrix // batch × unit
}

// NewUnitStats tries the model's units on a sample of the training images.
func NewUnitStats(m *model.Model, images *data.Set) *UnitStats {
	sample, shape := metric.Sample(images, atMost(statsImages, images)), m.Shape()
	c := &UnitStats{Images: sample.Len(), Units: shape.Hidden.Rows * shape.Hidden.Cols, shape: shape}
	means := m.Hidden(Images(sample))
	lo, hi := slices.Clone(means[:c.Units]), slices.Clone(means[:c.Units])
	for row := range slices.Chunk(means, c.Units) {
		for unit, v := range row {
			if v < lo[unit] {
				lo[unit] = v
			} else if v > hi[unit] {
				hi[unit] = v
			}
		}
	}
	for unit := range c.Units {
		switch {
		case hi[unit]-lo[unit] >= idleRange:
		case float64(lo[unit]) > fullyOn*shape.HiddenUnits().Max:
			c.Saturated = append(c.Saturated, unit)
		default:
			c.Dead = append(c.Dead, unit)
		}
	}

	order := variety(sample, 0, rasterImages)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sample.Label(a), sample.Label(b)) })
	c.batch, c.means = sample.Subset(order), picture.Matrix{Rows: len(order), Cols: c.Units}
	for _, i := range order {
		c.means.Data = append(c.means.Data, means[i*c.Units:][:c.Units]...)
	}
	return c
}

// Idle counts the units that are dead or saturated.
func (c *UnitStats) Idle() int { return len(c.Dead) + len(c.Saturated) }

// hiddenScale is the colours of hidden means: over their range, or centred on zero if they have none.
func hiddenScale(units model.Units) picture.Scale {
	if !units.Bounded() {
		return picture.Scale{}
	}
	return picture.Scale{Lo: float32(units.Min), Hi: float32(units.Max), Palette: picture.Viridis}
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
	raster := picture.Flagged{
		Map: picture.HeatMap{
			Values: c.means, Scale: hiddenScale(c.shape.HiddenUnits()), Stretch: true, Tip: c.tip,
			RowTitle: "image", ColTitle: Count(c.Units) + " hidden units",
		},
		Flags: []picture.Flag{{Name: Count(len(c.Dead)) + " dead", Columns: c.Dead, Colour: 3}},
	}
	if c.batch.Classes != nil {
		raster.Map.RowTitle = "image, by class"
	}
	if c.shape.HiddenUnits().Bounded() {
		raster.Flags = append(raster.Flags, picture.Flag{Name: Count(len(c.Saturated)) + " saturated", Columns: c.Saturated, Colour: 1})
	}
	t.Picture = raster
	t.Caption = fmt.Sprintf("Hidden means of %d training images. Units are judged on %s.", c.batch.Len(), someOf(c.Images, s.Parts.Train.Len()))
	return t
}

func (c *UnitStats) tip(row, unit int) []string {
	name := fmt.Sprintf("unit (%d, %d)", unit/c.shape.Hidden.Cols+1, unit%c.shape.Hidden.Cols+1)
	if slices.Contains(c.Dead, unit) {
		name += ", dead"
	} else if slices.Contains(c.Saturated, unit) {
		name += ", saturated"
	}
	lines := []string{picture.Number(float64(c.means.Row(row)[unit]), 3), name}
	if c.batch.Classes != nil {
		lines = append(lines, "class "+c.batch.Classes[c.batch.Label(row)])
	}
	return lines
}

// atMost returns n, or less if so many of the set's images would take much memory as floats.
func atMost(n int, set *data.Set) int {
	const mostPixels, fewest = 1 << 25, 8
	return min(n, max(mostPixels/(set.Rows*set.Cols), fewest))
}
