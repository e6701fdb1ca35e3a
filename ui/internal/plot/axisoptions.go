package plot

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"kronoscope/ui/internal/picture"
)

// AxisOptions are the choices about a chart. The zero value leaves it as its kind draws it.
type AxisOptions struct {
	XName, YName     string
	XBounds, YBounds picture.Bounds
	LogX             bool
	Legend           picture.LegendPlace
}

// applied gives a picture these axes, if it is a chart.
func (a AxisOptions) applied(t picture.Titled) picture.Titled {
	chart, ok := t.Picture.(picture.Chart)
	if !ok {
		return t
	}
	chart.XLabel, chart.YLabel = cmp.Or(a.XName, chart.XLabel), cmp.Or(a.YName, chart.YLabel)
	chart.XBounds, chart.YBounds, chart.Legend = a.XBounds, a.YBounds, a.Legend
	if a.LogX {
		chart.XSpacing = picture.Logarithmic
	}
	t.Picture = chart
	return t
}

func bounds(field func(*Options) *picture.Bounds) Values {
	const most = 1e12
	return parsed(Text, func(text string) (picture.Bounds, error) {
		before, after, _ := strings.Cut(text, "..")
		from, badFrom := strconv.ParseFloat(strings.TrimSpace(before), 64)
		to, badTo := strconv.ParseFloat(strings.TrimSpace(after), 64)
		size := max(math.Abs(from), math.Abs(to))
		return picture.Bounds{From: from, To: to},
			unless(badFrom == nil && badTo == nil && size <= most && to-from > max(size, 1)/most, "a number and a larger one, as in 0..0.5")
	}, func(b picture.Bounds) string { return formatNumber(b.From) + ".." + formatNumber(b.To) }, field)
}
