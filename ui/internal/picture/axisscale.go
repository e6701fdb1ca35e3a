package picture

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
)

// A Spacing is how values are spread along an axis.
type Spacing int

// The spacings.
const (
	Even Spacing = iota
	// SquareRoot gives more room to the start of a run, and still shows its step 0 and what happens late.
	SquareRoot
	Logarithmic // leaves out 0
)

// Bounds are the ends of an axis. The zero value suits the data.
type Bounds struct{ From, To float64 }

// fix gives an axis these ends, unless they are unset or a logarithm cannot reach them.
func (b Bounds) fix(axis *plot.Axis, log bool) {
	if b == (Bounds{}) || log && b.To <= 0 {
		return
	}
	axis.Min, axis.Max = min(axis.Min, b.To/10), b.To
	if !log || b.From > 0 {
		axis.Min = b.From
	}
}

// rootScale implements [plot.Normalizer] for [SquareRoot].
type rootScale struct{}

func (rootScale) Normalize(lo, hi, v float64) float64 {
	root := func(v float64) float64 { return math.Sqrt(max(v, 0)) }
	return (root(v) - root(lo)) / (root(hi) - root(lo))
}

// rootTicks gives 0, and those multiples of 1, 2 and 5 that lie a share of the axis apart.
func rootTicks(hi, apart float64) plot.ConstantTicks {
	ticks, last := plot.ConstantTicks{}, math.Inf(1)
	for _, tick := range slices.Backward(logTicks(hi*apart*apart, hi, math.MaxInt16)) {
		if at := math.Sqrt(tick.Value / hi); last-at >= apart {
			ticks, last = append(ticks, tick), at
		}
	}
	ticks = append(ticks, plot.Tick{Label: "0"})
	slices.Reverse(ticks)
	return ticks
}

// spreadX gives the x axis its spacing and bounds, once it spans the data.
func (ch Chart) spreadX(x *plot.Axis) {
	switch ch.XSpacing {
	case Even:
	case SquareRoot:
		x.Min, x.Scale = 0, rootScale{}
	case Logarithmic:
		x.Min, x.Scale = x.Max/10, plot.LogScale{}
		for _, s := range ch.Series {
			if i := slices.IndexFunc(s.X, func(v float64) bool { return v > 0 }); i >= 0 {
				x.Min = min(x.Min, s.X[i])
			}
		}
	}
	ch.XBounds.fix(x, ch.XSpacing == Logarithmic)
}

// xTicks gives about n ticks.
func (ch Chart) xTicks(lo, hi, n float64) plot.ConstantTicks {
	switch {
	case ch.XSpacing == SquareRoot && lo == 0:
		return rootTicks(hi, 0.75/max(n, 2))
	case ch.XSpacing == Logarithmic && hi > 5*lo:
		return logTicks(lo, hi, 1.5*n)
	}
	return roundTicks(lo, hi, n)
}

// valueAt is the x that lies at a place across the axes.
func (a axes) valueAt(place float64) float64 {
	lo, hi := a.plot.X.Min, a.plot.X.Max
	for range 40 {
		if middle := (lo + hi) / 2; a.x(middle) < place {
			lo = middle
		} else {
			hi = middle
		}
	}
	return lo
}

// clipped gives the pieces of a line that lie in a box.
func clipped(line []Point, box Rect) (pieces [][]Point) {
	joined := false
	for i := 1; i < len(line); i++ {
		p, d := line[i-1], Point{line[i].X - line[i-1].X, line[i].Y - line[i-1].Y}
		enter, leave := 0.0, 1.0
		for _, edge := range [][2]float64{{-d.X, p.X - box.X}, {d.X, box.Right() - p.X}, {-d.Y, p.Y - box.Y}, {d.Y, box.Bottom() - p.Y}} {
			switch towards, room := edge[0], edge[1]; {
			case towards < 0:
				enter = max(enter, room/towards)
			case towards > 0:
				leave = min(leave, room/towards)
			case room < 0:
				leave = -1
			}
		}
		if enter > leave {
			joined = false
			continue
		}
		if !joined {
			pieces = append(pieces, []Point{{p.X + enter*d.X, p.Y + enter*d.Y}})
		}
		pieces[len(pieces)-1] = append(pieces[len(pieces)-1], Point{p.X + leave*d.X, p.Y + leave*d.Y})
		joined = leave == 1
	}
	return pieces
}
