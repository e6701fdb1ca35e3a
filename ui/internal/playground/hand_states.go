package playground

import (
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kronoscope/model/toy"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// The colours of what every machine's pictures share; see [picture.Ink.Series].
const (
	modelColour = 0
	chainColour = 1
	dataColour  = 2
)

// DrawStates pictures the probability of every state, in a table of y against x, over their sums for each x.
func (v HandView) DrawStates() picture.Titled {
	caption := "Blue: exact probabilities. Orange: the chain, which draws y given x, then x given y."
	if v.hops > 1 {
		caption = fmt.Sprintf("Blue: exact. Orange: the chain's visits, %s off after step %s.", percent(v.mismatch()), words.Count(v.hops/2))
	}
	if len(v.patterns) > 0 {
		caption += "\nGreen: the patterns to learn, which have " + percent(floats.Sum(v.ofPatterns())) + " of the probability."
	} else {
		caption += "\nTick the patterns that it should learn."
	}
	title := fmt.Sprintf("All %d states", len(v.p))
	if v.conditions.Clamped != 0 {
		title += ", given the clamps"
	}
	return picture.Titled{Title: title, Picture: stateTable{HandView: v}, Caption: caption}
}

const columns = int(toy.VisibleUnits) + 1

// A stateTable is laid out anew each time that it is drawn.
type stateTable struct {
	HandView
	c                    *picture.Canvas
	joint, sums, legends picture.Rect // the rows of states; their sums; each x with its tick
	pitch                float64      // of the dots that spell a state
}

// Draw implements [picture.Picture].
func (t stateTable) Draw(c *picture.Canvas, box picture.Rect) {
	c.MarkData(box)
	t.c, t.pitch = c, min(box.W/34, box.H/26, c.Em(1.4))
	body := box.Inset(max(c.Em(2.8), float64(t.weights.Hidden)*t.pitch+c.Em(0.6)), c.Em(1.2), 0, 0)
	t.legends = body.Inset(0, body.H-(toy.Visible+1.9)*t.pitch, 0, 0)
	bars := t.legends.Y - body.Y - 0.3*t.pitch
	t.joint, t.sums = body, body
	t.joint.H = bars * []float64{0.5, 0.64, 0.72}[t.weights.Hidden-1]
	t.sums.Y, t.sums.H = t.joint.Bottom()+c.Em(0.4), bars-t.joint.H-c.Em(0.4)
	t.drawLabels()
	t.drawJoint()
	t.drawSums()
	t.drawChain()
}

// column is the part of a band that belongs to an x. They count up in binary, with x₁ as the highest digit.
func (t stateTable) column(band picture.Rect, x toy.State) picture.Rect {
	band.W /= float64(columns)
	band.X += band.W * float64(reversed(x&toy.VisibleUnits, toy.Visible))
	return band
}

func reversed(s toy.State, units int) (n int) {
	for unit := range units {
		n = 2*n + int(s>>unit&1)
	}
	return n
}

func (t stateTable) cell(s toy.State) picture.Rect {
	cell := t.column(t.joint, s)
	cell.H /= float64(int(1) << t.weights.Hidden)
	cell.Y += cell.H * float64(reversed(s>>toy.Visible, t.weights.Hidden))
	return cell
}

func (t stateTable) drawDot(at picture.Point, on bool) {
	t.c.Dot(at, 0.36*t.pitch, t.c.Ink.Text)
	if !on {
		t.c.Dot(at, 0.36*t.pitch-1, t.c.Ink.Raised)
	}
}

func (t stateTable) drawLabels() {
	c, f := t.c, t.c.Small()
	left := t.joint.X - c.Em(0.5)
	name := f
	name.Size = min(f.Size, 0.85*t.pitch)
	for unit := toy.Visible; unit < t.weights.Units(); unit++ {
		x := left - t.pitch*(float64(t.weights.Units()-unit)-0.5)
		c.Text(picture.Point{X: x, Y: t.joint.Y - c.Em(0.4)}, picture.Centre, name, unitName(unit))
		for s := toy.State(0); int(s) < len(t.p); s += toy.State(columns) {
			t.drawDot(picture.Point{X: x, Y: t.cell(s).Centre().Y}, s.Has(unit))
		}
	}
	for unit := range toy.Visible {
		y := t.legends.Y + t.pitch*(float64(unit)+0.5)
		c.Text(picture.Point{X: left, Y: y}, picture.Right, name, unitName(unit))
		for x := range toy.State(columns) {
			t.drawDot(picture.Point{X: t.column(t.legends, x).Centre().X, Y: y}, x.Has(unit))
		}
	}
	c.Text(picture.Point{X: t.joint.Right(), Y: t.joint.Y - c.Em(0.7)}, picture.Right, f, "p(x, y), in %")
	c.Text(picture.Point{X: left, Y: t.sums.Centre().Y - c.Em(0.6)}, picture.Right, f, "sum,")
	c.Text(picture.Point{X: left, Y: t.sums.Centre().Y + c.Em(0.6)}, picture.Right, f, "p(x)")
	c.Text(picture.Point{X: left, Y: t.tick(0).Centre().Y}, picture.Right, name, "learn")
}

func (t stateTable) tick(x toy.State) picture.Rect {
	return picture.Point{X: t.column(t.legends, x).Centre().X, Y: t.legends.Bottom() - 0.8*t.pitch}.Around(t.pitch, t.pitch)
}

// drawBar draws a probability and the chain's share of visits, on a scale that ends at top.
func (t stateTable) drawBar(cell picture.Rect, p, visited, top float64) {
	c, f := t.c, t.c.Small()
	f.Size = min(f.Size, float64(int(cell.W/1.7)))
	numbered := cell.H > 2.2*f.Size
	room := cell.H - 3
	if numbered {
		room -= 1.1 * f.Size
	}
	level := func(share float64) float64 { return cell.Bottom() - room*min(share/top, 1) }
	bar := picture.Rect{X: cell.X + 0.14*cell.W, Y: level(p), W: 0.72 * cell.W, H: cell.Bottom() - level(p)}
	if t.hops > 1 {
		bar.W = 0.48 * cell.W
		t.fillIfSeen(picture.Rect{X: bar.Right(), Y: level(visited), W: 0.24 * cell.W, H: cell.Bottom() - level(visited)}, c.Ink.Series(chainColour))
	}
	t.fillIfSeen(bar, c.Ink.Series(modelColour))
	if numbered && p >= 0.005 {
		c.Text(picture.Point{X: bar.Centre().X, Y: bar.Y - 0.6*f.Size}, picture.Centre, f, fmt.Sprintf("%.0f", 100*p))
	}
}

func (t stateTable) fillIfSeen(bar picture.Rect, colour color.NRGBA) {
	if bar.H > 0.2 {
		t.c.Fill(bar, colour)
	}
}

// leastTop keeps an even distribution's bars short, so that they grow as it sharpens.
const leastTop = 4

func (t stateTable) drawJoint() {
	c, top := t.c, max(slices.Max(t.p), leastTop/float64(len(t.p)))
	for i, p := range t.p {
		s := toy.State(i)
		cell := t.cell(s)
		switch {
		case !t.conditions.Allows(s):
			c.Fill(cell, picture.Fade(c.Ink.Rule, 0.9))
		case s == t.state:
			c.Fill(cell, picture.Fade(c.Ink.Series(chainColour), 0.18))
		case s.Has(t.weights.Units() - 1): // every other row
			c.Fill(cell, picture.Fade(c.Ink.Rule, 0.3))
		}
		c.Fill(picture.Rect{X: cell.X, Y: cell.Bottom(), W: cell.W, H: 1}, c.Ink.Rule)
		t.drawBar(cell, p, t.visited[s], top)
		if _, ok := c.Pointer(cell); ok {
			c.Claim(picture.Spot{Part: onState, Col: i})
			c.Frame(cell.Grow(-1), c.Ink.Muted, 1)
			c.Tip("x = "+digits(s, 0, toy.Visible)+", y = "+digits(s, toy.Visible, t.weights.Units()),
				"energy "+unsigned(t.weights.Energy(s)), "probability "+percent(p))
		}
	}
}

func digits(s toy.State, from, to int) (text string) {
	for unit := from; unit < to; unit++ {
		text += fmt.Sprint(s >> unit & 1)
	}
	return text
}

func (t stateTable) drawSums() {
	c, p, visited := t.c, toy.OverVisible(t.p), toy.OverVisible(t.visited)
	top, green := max(slices.Max(p), leastTop/float64(columns)), t.c.Ink.Series(dataColour)
	whole := t.sums
	whole.H = t.legends.Bottom() - whole.Y
	for x := range toy.State(columns) {
		tick, ticked := t.tick(x), slices.Contains(t.patterns, x)
		c.Frame(tick.Grow(-1), picture.Fade(c.Ink.Muted, 0.6), 1)
		if ticked {
			c.Fill(t.column(whole, x).Inset(1, 0, 1, 0), picture.Fade(green, 0.14))
			c.Fill(tick, green)
			at := func(x, y float64) picture.Point { return picture.Point{X: tick.X + x*tick.W, Y: tick.Y + y*tick.H} }
			c.Line(picture.Pen{Colour: c.Ink.Raised, Width: tick.W / 7}, at(0.2, 0.52), at(0.42, 0.74), at(0.8, 0.26))
		}
		t.drawBar(t.column(t.sums, x), p[x], visited[x], top)
		if _, ok := c.Pointer(t.column(whole, x)); ok {
			c.Claim(picture.Spot{Part: onPattern, Col: int(x)})
			c.Frame(t.column(whole, x).Grow(-1), c.Ink.Muted, 1)
			c.Tip("x = "+digits(x, 0, toy.Visible), "probability "+percent(p[x]), "Click to learn it, or not to")
		}
	}
	c.Fill(picture.Rect{X: t.sums.X, Y: t.sums.Bottom(), W: t.sums.W, H: 1}, c.Ink.Muted)
}

// drawChain joins the latest states. A draw of y moves along a column, and one of x along a row.
func (t stateTable) drawChain() {
	colour, path := t.c.Ink.Series(chainColour), append(slices.Clip(t.trail), t.state)
	for i, s := range path[1:] {
		pen := picture.Pen{Colour: picture.Fade(colour, 0.8*float64(i+1)/float64(len(path)-1)), Width: t.c.Em(0.16)}
		if s != path[i] {
			t.c.Line(pen, t.cell(path[i]).Centre(), t.cell(s).Centre())
			t.c.Dot(t.cell(path[i]).Centre(), t.c.Em(0.22), pen.Colour)
		}
	}
	t.c.Frame(t.cell(t.state).Grow(-1), colour, 2)
}
