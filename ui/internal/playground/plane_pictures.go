package playground

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"kronoscope/model/toy"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// A PlaneView is a moment of the plane. It does not change.
type PlaneView struct {
	// Fit may be a little older than the points, and is nil at first.
	Fit  *Fit
	Look PlaneLook

	points *toy.Points
	chains []picture.Point
}

// View returns this moment.
func (p *Plane) View() PlaneView {
	v := PlaneView{Fit: p.fit, Look: p.Look, points: p.points}
	if p.Look.Chains && !p.Look.Gaussian && p.points.Len() > 0 {
		v.chains = p.walkers.places()
	}
	return v
}

// Equal reports whether two views look the same.
func (v PlaneView) Equal(w PlaneView) bool {
	return v.Fit == w.Fit && v.Look == w.Look && v.points == w.points && slices.Equal(v.chains, w.chains)
}

func pointOf(values []float32) picture.Point {
	return picture.Point{X: float64(values[0]), Y: float64(values[1])}
}

// shown is the density on show, which has no values if there is none.
func (v PlaneView) shown() surface {
	switch {
	case v.Fit == nil || v.points.Len() == 0:
		return noSurface
	case v.Look.Gaussian:
		return v.Fit.gaussian
	}
	return v.Fit.machine
}

func nats(v float64) string { return strings.Replace(fmt.Sprintf("%.2f", v), "-", "−", 1) }

// DrawMap pictures the density, with the points, the hidden units' lines and the chains.
func (v PlaneView) DrawMap() picture.Titled {
	t, s := picture.Titled{Title: "Density", Picture: densityMap{v}}, v.shown()
	switch {
	case v.Fit != nil && v.Fit.err != nil && !v.Look.Gaussian:
		t.Caption = words.Sentence(v.Fit.err.Error()) + "\nLower the rate, and start again."
	case math.IsNaN(s.likelihood):
		t.Caption = "Draw some points.\nThe machine learns them as you go."
	case v.Look.Gaussian:
		t.Caption = fmt.Sprintf("One Gaussian: log-likelihood %s; the machine has %s.", nats(s.likelihood), nats(v.Fit.machine.likelihood))
	default:
		t.Caption = fmt.Sprintf("Log-likelihood %s; one Gaussian has %s.", nats(s.likelihood), nats(v.Fit.gaussian.likelihood))
	}
	if !math.IsNaN(s.astray) {
		t.Caption += fmt.Sprintf("\n%.0f%% of the probability is far from every point.", 100*s.astray)
	}
	return t
}

// DrawLandscape pictures the energy as heights.
func (v PlaneView) DrawLandscape() picture.Titled {
	t := picture.Titled{Title: "Energy", Picture: picture.Message("There is no density yet.")}
	if s := v.shown(); s.logs != nil {
		relief := picture.Relief{Heights: s.heights, Turn: v.Look.Turn, BallColour: chainColour}
		for _, at := range v.chains {
			relief.Balls = append(relief.Balls, onto(picture.Rect{W: 1, H: 1}, at))
		}
		t.Picture, t.Caption = relief, "Valleys are likely. High ground is flattened. Drag to turn."
	}
	return t
}

// DrawCurve pictures the likelihood along the run.
func (v PlaneView) DrawCurve() picture.Titled {
	const belowBaseline = 1.5 // nats: further down, a collapse would squash the rest
	t := picture.Titled{Title: "Held-out log-likelihood", Picture: picture.Message("There are no points yet.")}
	if fit := v.Fit; fit != nil && fit.near != nil {
		t.Picture = picture.Chart{
			Series: []picture.Series{{X: fit.steps, Y: fit.curve, Colour: modelColour}},
			Limits: []picture.Limit{{Name: "one Gaussian", Y: fit.gaussian.likelihood}},
			Floor:  new(fit.gaussian.likelihood - belowBaseline), XMax: float64(fit.round),
			XLabel: "step", YLabel: "nats a point",
		}
	}
	return t
}

// mapCells is how many places the pointer can take across the map.
const mapCells = 1000

// PlaceAt gives the place on the plane that a spot of [PlaneView.DrawMap] is at.
func PlaceAt(spot picture.Spot) picture.Point {
	along := func(cell int) float64 { return planeHalf * (2*(float64(cell)+0.5)/mapCells - 1) }
	return picture.Point{X: along(spot.Col), Y: -along(spot.Row)}
}

// onto gives the place in a box that shows a place on the plane.
func onto(box picture.Rect, p picture.Point) picture.Point {
	return picture.Point{X: box.X + box.W*(1+p.X/planeHalf)/2, Y: box.Y + box.H*(1-p.Y/planeHalf)/2}
}

type densityMap struct{ PlaneView }

var densityScale = picture.Scale{Hi: 1.3, Palette: picture.Blues} // the peak stops short of the points' own colour

// Draw implements [picture.Picture].
func (m densityMap) Draw(c *picture.Canvas, box picture.Rect) {
	const mostDots = 1000
	side := math.Floor(min(box.W, box.H))
	square := box.Centre().Around(side, side)
	row, col, pointed := c.PointedCell(square, mapCells, mapCells)
	if c.Locating() {
		return
	}
	if s := m.shown(); s.logs != nil {
		c.Blend(square, s.shades, densityScale)
	} else {
		c.Fill(square, c.Colour(densityScale, 0))
		c.Text(square.Centre(), picture.Centre, c.Small(), "draw here")
	}
	if m.showsLines() {
		m.drawLines(c, square, PlaceAt(picture.Spot{Row: row, Col: col}), pointed)
	}
	dot := func(at picture.Point, radius float64, colour color.NRGBA) {
		if at = onto(square, at); square.Grow(-radius).Contains(at) {
			c.Dot(at, radius, colour)
		}
	}
	n, radius := m.points.Len(), max(side/400, 1)
	for i := range min(n, mostDots) {
		dot(pointOf(m.points.Train[2*(i*n/min(n, mostDots)):]), radius, picture.Fade(c.Ink.Text, 0.75))
	}
	for _, at := range m.chains {
		dot(at, 2.2*radius+1, c.Ink.Raised)
		dot(at, 2.2*radius, c.Ink.Series(chainColour))
	}
	m.drawKey(c, square, radius)
}

// drawKey names what is on the map, along its top.
func (m densityMap) drawKey(c *picture.Canvas, square picture.Rect, radius float64) {
	f, at := c.Small(), picture.Point{X: square.X + c.Em(0.9), Y: square.Y + c.Em(0.9)}
	f.Colour = c.Ink.Text
	entry := func(name string, shown bool, mark func()) {
		if width := f.Width(name) + c.Em(1.6); shown && at.X+width < square.Right() {
			c.Fill(picture.Rect{X: at.X - c.Em(0.6), Y: at.Y - c.Em(0.65), W: width, H: c.Em(1.3)}, c.Colour(densityScale, 0))
			mark()
			c.Text(picture.Point{X: at.X + c.Em(0.6), Y: at.Y}, picture.Left, f, name)
			at.X += width
		}
	}
	entry("data", m.points.Len() > 0, func() { c.Dot(at, 1.4*radius, c.Ink.Text) })
	entry("chains", m.chains != nil, func() { c.Dot(at, 2.2*radius, c.Ink.Series(chainColour)) })
	entry("hidden units", m.showsLines(), func() { c.Fill(at.Around(c.Em(0.8), c.Em(0.15)), c.Ink.Good) })
}

func (v PlaneView) showsLines() bool {
	return v.Look.Lines && !v.Look.Gaussian && v.shown().logs != nil
}

// drawLines draws where each hidden unit is as likely on as off. The one near the pointer has the side shaded on which it is on.
func (m densityMap) drawLines(c *picture.Canvas, square picture.Rect, pointer picture.Point, pointed bool) {
	const firm = 12 // a slope at which a unit goes from off to on within a few σ
	nearest, chosen := 0.025, -1
	for unit, line := range m.Fit.lines {
		if d := math.Abs(line.At(pointer.X, pointer.Y)) / math.Hypot(line.X, line.Y); pointed && d < nearest {
			nearest, chosen = d, unit
		}
	}
	strongest := min(0.9, 2/math.Sqrt(float64(len(m.Fit.lines))))
	for unit, line := range m.Fit.lines {
		on, ends := cut(square, line)
		pen := picture.Pen{Colour: picture.Fade(c.Ink.Good, strongest*min(0.2+math.Hypot(line.X, line.Y)/firm, 1)), Width: c.Em(0.11)}
		if unit == chosen {
			c.Polygon(picture.Fade(c.Ink.Good, 0.14), on...)
			pen = picture.Pen{Colour: c.Ink.Good, Width: c.Em(0.22)}
			f := c.Plain()
			c.Text(picture.Point{X: square.X + c.Em(0.6), Y: square.Bottom() - c.Em(1)}, picture.Left, f,
				f.Shorten(fmt.Sprintf("Hidden unit %d is on in the green", unit+1), square.W-c.Em(1)))
		}
		if len(ends) == 2 {
			c.LongLine(pen, ends[0], ends[1])
		}
	}
}

// cut gives the corners of the part of the map where a unit's input is positive, and the ends of its line if that crosses the map.
func cut(square picture.Rect, line toy.Line) (on, ends []picture.Point) {
	corners := []picture.Point{{X: -planeHalf, Y: -planeHalf}, {X: planeHalf, Y: -planeHalf}, {X: planeHalf, Y: planeHalf}, {X: -planeHalf, Y: planeHalf}}
	for i, from := range corners {
		to := corners[(i+1)%len(corners)]
		here, there := line.At(from.X, from.Y), line.At(to.X, to.Y)
		if here > 0 {
			on = append(on, onto(square, from))
		}
		if (here > 0) != (there > 0) {
			end := onto(square, from.Towards(to, here/(here-there)))
			on, ends = append(on, end), append(ends, end)
		}
	}
	return on, ends
}
