package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"kronoscope/data"
	"kronoscope/model/table"
	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

// An Overlay draws the curves of several runs on shared axes.
type Overlay struct {
	plot.Options
	Accuracy bool // draw that in place of the error
}

func (o Overlay) xAxis() string { return cmp.Or(o.Against, plot.XAxes[0]) }

// Lines gives each of some readable rows the number of its line, which picks its colour.
func (o Overlay) Lines(rows []Row) []int {
	lines := make([]int, len(rows))
	var groups [][]*train.Run
	index := table.RepeatIndex{}
	for i, r := range rows {
		lines[i] = index.Find(r.Run, func(line int) bool {
			same := func(other *train.Run) bool {
				return other.Start.Seed == r.Run.Start.Seed && other.Data.Source.Fold == r.Run.Data.Source.Fold
			}
			return !o.EachSeed && table.Repeats(groups[line][0], r.Run) && !slices.ContainsFunc(groups[line], same)
		})
		if lines[i] < 0 {
			lines[i], groups = len(groups), append(groups, nil)
			index.Add(r.Run, lines[i])
		}
		groups[lines[i]] = append(groups[lines[i]], r.Run)
	}
	return lines
}

// Draw pictures the curves of some readable rows.
func (o Overlay) Draw(rows []Row) picture.Titled {
	t := picture.Titled{Title: "Error", Caption: "On the held-out images of each run's own curve"}
	if len(rows) == 0 {
		return picture.Titled{Title: t.Title, Picture: picture.Message("Tick some runs to see their curves together.")}
	}
	if !slices.ContainsFunc(rows, func(r Row) bool { return !r.Run.Validates() }) {
		t.Caption = "On the validation images of each run's own curve"
	}
	chart := picture.Chart{Series: o.series(rows), XLabel: o.xAxis(), LogY: o.LogY, YLabel: "‖X − X′‖ / ‖X‖, or share wrong"}
	names := plot.CurveNamesOf(rows[0].Run.Shape())
	if !slices.ContainsFunc(rows, func(r Row) bool { return plot.CurveNamesOf(r.Run.Shape()).Title != names.Title }) {
		t.Title, chart.YLabel = names.Title, names.Axis
	}
	if o.Accuracy {
		t.Title, chart.YLabel = "Accuracy", "share right"
		t.Caption += "; by 1-NN among up to 500 training images, unless the model is a classifier"
	} else if o.Train {
		t.Caption += "; the lighter lines, of its training images"
	}
	if slices.ContainsFunc(chart.Series, func(s picture.Series) bool { return s.Spread != nil }) {
		t.Caption += ". Bands are the mean ± one standard deviation, over the runs that got so far"
	}
	if o.Smooth > 0 {
		t.Caption += ". Smoothed"
	}
	t.Picture = chart
	if len(chart.Series) == 0 {
		t.Picture = picture.Message("These runs have no record of their accuracy.")
	}
	return t
}

// Records gives the points of the named lines, under a header.
func (o Overlay) Records(rows []Row) [][]string {
	records := [][]string{{"run", o.xAxis(), "error", "spread"}}
	number := func(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }
	o.Train = false
	if o.Accuracy {
		records[0][2] = "accuracy"
	}
	for _, s := range o.series(rows) {
		for i, x := range s.X {
			record := []string{data.SpreadsheetText(s.Name), number(x), number(s.Y[i]), ""}
			if s.Spread != nil {
				record[3] = number(s.Spread[i])
			}
			records = append(records, record)
		}
	}
	return records
}

func (o Overlay) series(rows []Row) []picture.Series {
	var groups [][]*train.Run
	var firsts []Row
	for i, line := range o.Lines(rows) {
		if line == len(groups) {
			groups, firsts = append(groups, nil), append(firsts, rows[i])
		}
		groups[line] = append(groups[line], rows[i].Run)
	}
	var ignore []string
	if len(groups) < len(rows) {
		ignore = []string{train.Seed.Name}
		if !slices.ContainsFunc(firsts, func(r Row) bool { return r.Run.Data.Source.Fold == "" }) {
			ignore = append(ignore, "split")
		}
	}
	var all []picture.Series
	for line, label := range briefLabels(firsts, ignore...) {
		value := func(p train.Point) float64 { return p.Test }
		if o.Accuracy {
			value = plot.AccuracyOf(groups[line][0])
		}
		if value == nil {
			continue
		}
		s := o.mean(groups[line], value)
		s.Name, s.Colour = label, line
		if len(groups[line]) > 1 {
			s.Name += fmt.Sprintf(" (%d %s)", len(groups[line]), table.RepeatedOver(groups[line]))
		}
		all = append(all, s)
		if o.Train && !o.Accuracy {
			s = o.mean(groups[line], func(p train.Point) float64 { return p.Train })
			all = append(all, picture.Series{X: s.X, Y: s.Y, Colour: line, Dashed: true})
		}
	}
	return all
}

// mean averages curves at the points of the longest, over the runs that get so far.
func (o Overlay) mean(runs []*train.Run, value func(train.Point) float64) picture.Series {
	var curves []picture.Series
	axis := slices.Index(plot.XAxes, o.xAxis())
	for _, r := range runs {
		var s picture.Series
		for _, p := range r.Curve {
			s.X, s.Y = append(s.X, []float64{p.Epoch, float64(p.Step), p.Seconds}[axis]), append(s.Y, value(p))
		}
		s.Y = smooth(s.Y, o.Smooth)
		if len(s.X) > 0 {
			curves = append(curves, s)
		}
	}
	if len(curves) < 2 {
		return append(curves, picture.Series{})[0]
	}
	longest := slices.MaxFunc(curves, func(a, b picture.Series) int { return cmp.Compare(a.X[len(a.X)-1], b.X[len(b.X)-1]) })
	s := picture.Series{X: longest.X}
	for _, x := range s.X {
		var values []float64
		for _, c := range curves {
			if x <= c.X[len(c.X)-1] {
				values = append(values, interpolate(c, x))
			}
		}
		mean, deviation := stat.MeanStdDev(values, nil)
		if len(values) == 1 {
			deviation = 0
		}
		s.Y, s.Spread = append(s.Y, mean), append(s.Spread, deviation)
	}
	return s
}

func interpolate(s picture.Series, x float64) float64 {
	i, exact := slices.BinarySearch(s.X, x)
	if exact || i == 0 {
		return s.Y[i]
	}
	return s.Y[i-1] + (s.Y[i]-s.Y[i-1])*(x-s.X[i-1])/(s.X[i]-s.X[i-1])
}

// smooth takes means over a window centred on each point, so that the line does
// not lag. The window narrows towards the ends, and spans a quarter of the points at most.
func smooth(y []float64, amount float64) []float64 {
	reach := int(math.Ceil(amount * float64(len(y)) / 8))
	smoothed := make([]float64, len(y))
	for i := range y {
		half := min(reach, i, len(y)-1-i)
		smoothed[i] = stat.Mean(y[i-half:i+half+1], nil)
	}
	return smoothed
}
