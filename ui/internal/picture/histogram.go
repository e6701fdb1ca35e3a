package picture

import (
	"math"

	"kronoscope/model/words"
)

// A Histogram shows how some sets of values are spread, over shared bins.
type Histogram struct {
	XLabel          string
	centre, extreme float64  // the bins reach this far on either side of the centre
	series          []Series // Y holds the percentage in each bin
}

// NamedValues are one of the sets in a histogram.
type NamedValues struct {
	Name   string
	Values []float32
}

// histogramBins is odd, so that zero lies in the middle of a bin.
const histogramBins = 41

// NewHistogram counts the sets' finite values, in bins that are centred on zero.
func NewHistogram(xLabel string, sets ...NamedValues) Histogram {
	h := Histogram{XLabel: xLabel, extreme: 1e-9}
	for _, s := range sets {
		h.extreme = max(h.extreme, float64(Extreme(s.Values)))
	}
	// Rounding the range gives the axis round ticks, and keeps the bins still from step to step.
	unit := math.Pow(10, math.Floor(math.Log10(h.extreme)))
	for _, times := range []float64{1, 2, 5, 10} {
		if unit*times >= h.extreme {
			h.extreme = unit * times
			break
		}
	}
	h.count(sets)
	return h
}

// NewRangeHistogram is [NewHistogram] with bins that span just the values.
func NewRangeHistogram(xLabel string, sets ...NamedValues) Histogram {
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, s := range sets {
		for _, v := range s.Values {
			if math.Abs(float64(v)) <= math.MaxFloat32 {
				lo, hi = min(lo, float64(v)), max(hi, float64(v))
			}
		}
	}
	if lo > hi {
		lo, hi = 0, 0
	}
	h := Histogram{XLabel: xLabel, centre: (lo + hi) / 2, extreme: max(0.52*(hi-lo), 1e-3*(1+math.Abs(hi)))}
	h.count(sets)
	return h
}

func (h *Histogram) count(sets []NamedValues) {
	for i, s := range sets {
		shares := make([]float64, histogramBins)
		for _, v := range s.Values {
			if at := (float64(v) - h.centre) / h.extreme; math.Abs(at) <= 1 {
				shares[min(int((at+1)/2*histogramBins), histogramBins-1)] += 100 / float64(len(s.Values))
			}
		}
		h.series = append(h.series, Series{Name: s.Name, Y: shares, Colour: i})
	}
}

func (h Histogram) edge(bin int) float64 {
	return h.centre + h.extreme*(2*float64(bin)/histogramBins-1)
}

// Draw implements [Picture].
func (h Histogram) Draw(c *Canvas, box Rect) {
	frame := Chart{
		XLabel: h.XLabel, YLabel: "% of values",
		Series: append([]Series{{X: []float64{h.centre - 1.001*h.extreme, h.centre + 1.001*h.extreme}, Y: []float64{0}}}, h.series...),
	}
	a, ok := frame.drawAxes(c, box.Inset(0, frame.drawLegend(c, box), 0, 0))
	if !ok {
		return
	}
	for _, s := range h.series {
		outline := []Point{{a.area.X, a.area.Bottom()}}
		for bin, share := range s.Y {
			outline = append(outline, Point{a.x(h.edge(bin)), a.y(share)}, Point{a.x(h.edge(bin + 1)), a.y(share)})
		}
		outline = append(outline, Point{a.area.Right(), a.area.Bottom()})
		pen := s.pen(c)
		pen.Width = c.Em(0.12)
		c.Polygon(Fade(pen.Colour, 0.25), outline...)
		c.Line(pen, outline...)
	}
	if _, bin, ok := c.PointedCell(a.area, 1, histogramBins); ok {
		c.Fill(Rect{a.x(h.edge(bin)), a.area.Y, a.area.W / histogramBins, a.area.H}, Fade(c.Ink.Muted, 0.2))
		lines := []string{words.Number(h.edge(bin), 3) + " to " + words.Number(h.edge(bin+1), 3)}
		for _, s := range h.series {
			lines = append(lines, s.Name+"  "+words.Number(s.Y[bin], 3)+"%")
		}
		c.Tip(lines...)
	}
}
