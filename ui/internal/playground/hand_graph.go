package playground

import (
	"fmt"
	"image/color"
	"math"
	"strings"

	"kronoscope/model/toy"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// The parts of the hand machine's pictures that answer to the pointer.
const (
	onUnit    = iota // Col is the unit
	onClamp          // likewise
	onTerm           // Row and Col are its From and To
	onState          // Col is the state
	onPattern        // Col is the x
)

// Click does what a click on a spot of either picture asks for.
func (h *Hand) Click(spot picture.Spot) {
	switch spot.Part {
	case onUnit:
		h.Flip(spot.Col)
	case onClamp:
		h.ToggleClamp(spot.Col)
	case onState:
		h.GoTo(toy.State(spot.Col))
	case onPattern:
		h.TogglePattern(toy.State(spot.Col))
	}
}

// TermAt gives the weight or bias at a spot of [HandView.DrawGraph], if there is one.
func TermAt(spot picture.Spot) (toy.Term, bool) {
	return toy.Term{From: spot.Row, To: spot.Col}, spot.Part == onTerm
}

// DrawGraph pictures the units and the weights, over the energy of their state.
func (v HandView) DrawGraph() picture.Titled {
	return picture.Titled{
		Title: "The machine", Picture: graph{HandView: v},
		Caption: "Click a unit to flip it, or its lock to clamp it. Drag a number up or down.",
	}
}

// A graph is laid out anew each time that it is drawn.
type graph struct {
	HandView
	c       *picture.Canvas
	em      float64 // its type grows and shrinks with the room
	radius  float64
	area    picture.Rect // of the units
	sum     picture.Rect // of the energy, written out
	pointed picture.Spot
}

const sumPitch = 1.55 // ems from line to line

// Draw implements [picture.Picture].
func (g graph) Draw(c *picture.Canvas, box picture.Rect) {
	lines := float64(g.weights.Hidden + 3)
	g.c, g.em = c, min(box.W/33, box.H/(sumPitch*lines+19), c.Em(1.7))
	g.radius = 1.5 * g.em
	g.sum = picture.Rect{X: box.Centre().X - 16*g.em, Y: box.Bottom() - (sumPitch*lines+0.2)*g.em, W: 32 * g.em, H: sumPitch * lines * g.em}
	g.area = picture.Point{X: box.Centre().X, Y: (box.Y + g.sum.Y - 0.8*g.em) / 2}.Around(min(box.W, 44*g.em), min(g.sum.Y-0.8*g.em-box.Y, 28*g.em))
	g.area = g.area.Inset(g.em, 0, 0, 0) // for the layers' names
	c.MarkData(box)
	g.pointed = picture.Spot{Part: -1}
	if at, ok := c.Pointer(box); ok {
		g.point(at)
	}
	terms := g.weights.Terms()
	for _, t := range terms {
		g.drawEdge(t)
	}
	for unit := range g.weights.Units() {
		g.drawUnit(unit)
	}
	for _, t := range terms {
		g.drawValue(t)
	}
	name := g.font(0.85, c.Ink.Muted)
	name.Upwards = true
	for i, layer := range []string{"visible", "hidden"} {
		c.Text(picture.Point{X: g.area.X - 0.5*g.em, Y: g.centre(i * toy.Visible).Y}, picture.Centre, name, layer)
	}
	g.drawSum()
}

func (g graph) font(ems float64, colour color.NRGBA) picture.Font {
	f := g.c.Plain()
	f.Size, f.Colour = math.Round(2*ems*g.em)/2, colour // in steps, since each size's glyphs are kept
	return f
}

func (g graph) centre(unit int) picture.Point {
	margin := g.radius + 2.6*g.em // for the bias
	if unit < toy.Visible {
		return picture.Point{X: g.area.X + g.area.W*(float64(unit)+0.5)/toy.Visible, Y: g.area.Bottom() - margin}
	}
	place := float64(unit-toy.Visible) - float64(g.weights.Hidden-1)/2
	return picture.Point{X: g.area.Centre().X + place*g.area.W/(float64(g.weights.Hidden)+0.6), Y: g.area.Y + margin}
}

// pill is where a term's value is written. Each hidden unit's weights have a height of their own, so none collide.
func (g graph) pill(t toy.Term) picture.Rect {
	at := g.centre(t.From)
	switch {
	case t.From != t.To:
		hidden := g.centre(t.To)
		rise := (at.Y-hidden.Y)*0.42 + 1.6*g.em*(float64(t.To-toy.Visible)-float64(g.weights.Hidden-1)/2)
		at = at.Towards(hidden, rise/(at.Y-hidden.Y))
	case t.From < toy.Visible:
		at.Y += g.radius + 1.5*g.em
	default:
		at.Y -= g.radius + 1.5*g.em
	}
	return at.Around(3.1*g.em, 1.4*g.em)
}

func (g graph) lock(unit int) picture.Rect {
	at := g.centre(unit)
	return picture.Point{X: at.X + g.radius + 1.2*g.em, Y: at.Y}.Around(1.6*g.em, 2*g.em)
}

// cell is a term's place in the written sum: as in the matrix W, with C on the right and B below.
func (g graph) cell(t toy.Term) picture.Rect {
	row, col := t.To-toy.Visible, min(t.From, toy.Visible)
	if t.To < toy.Visible {
		row = g.weights.Hidden
	}
	return picture.Rect{X: g.sum.X + (4.1+5.6*float64(col))*g.em, Y: g.sum.Y + sumPitch*g.em*float64(row+1), W: 5.6 * g.em, H: sumPitch * g.em}
}

// point finds what lies under the pointer. Of things that overlap, the last that it looks at wins.
func (g *graph) point(at picture.Point) {
	nearest := 0.6 * g.em
	for _, t := range g.weights.Terms() {
		if d := at.DistanceTo(g.centre(t.From), g.centre(t.To)); d < nearest {
			nearest, g.pointed = d, termSpot(t)
		}
	}
	for _, t := range g.weights.Terms() {
		if g.pill(t).Grow(2).Contains(at) || g.cell(t).Contains(at) {
			g.pointed = termSpot(t)
		}
	}
	for unit := range g.weights.Units() {
		if at.DistanceTo(g.centre(unit), g.centre(unit)) < 1.25*g.radius {
			g.pointed = picture.Spot{Part: onUnit, Col: unit}
		} else if g.lock(unit).Contains(at) {
			g.pointed = picture.Spot{Part: onClamp, Col: unit}
		}
	}
	if g.pointed.Part >= 0 {
		g.c.Claim(g.pointed)
	}
}

func termSpot(t toy.Term) picture.Spot { return picture.Spot{Part: onTerm, Row: t.From, Col: t.To} }

// colour is orange for a positive term and blue for a negative one, as weights are everywhere.
func (g graph) colour(t toy.Term) color.NRGBA {
	switch value := g.weights.Value(t); {
	case math.Abs(value) < 0.05:
		return g.c.Ink.Muted
	case value > 0:
		return g.c.Ink.Bad
	}
	return g.c.Ink.Accent
}

func (g graph) drawEdge(t toy.Term) {
	from, to, opacity := g.centre(t.From), g.centre(t.To), 0.25
	if t.From == t.To {
		to = g.pill(t).Centre()
	}
	if t.Active(g.state) || g.pointed == termSpot(t) {
		opacity = 0.95
	}
	width := g.em * (0.08 + 0.13*min(math.Abs(g.weights.Value(t)), MostWeight))
	g.c.Line(picture.Pen{Colour: picture.Fade(g.colour(t), opacity), Width: width}, from, to)
}

func (g graph) drawValue(t toy.Term) {
	box, ground, ink := g.pill(t), g.c.Ink.Ground, g.colour(t)
	ground.A = 0xff
	if g.pointed == termSpot(t) {
		g.c.Pill(box.Grow(0.25*g.em), g.c.Ink.Text)
	}
	g.c.Pill(box.Grow(0.08*g.em), ink)
	if t.Active(g.state) {
		ground, ink = ink, ground
	}
	g.c.Pill(box, ground)
	g.c.Text(box.Centre(), picture.Centre, g.font(0.98, ink), signed(g.weights.Value(t)))
}

// signed writes a value to one decimal place, with its sign.
func signed(v float64) string {
	return strings.NewReplacer("-0.0", "+0.0", "-", "−").Replace(fmt.Sprintf("%+.1f", v))
}

func unsigned(v float64) string { return strings.TrimPrefix(signed(v), "+") }

// unitName is a unit's name on the screen, such as x₁.
func unitName(unit int) string {
	word := unitWord(unit)
	return word[:1] + string('₀'+rune(word[1]-'0'))
}

func (g graph) bit(unit int) string { return fmt.Sprint(g.state >> unit & 1) }

// drawUnit rings the unit with its chance of being on, given the other layer.
func (g graph) drawUnit(unit int) {
	c, at, ink := g.c, g.centre(unit), g.c.Ink
	disc := func(radius float64, colour color.NRGBA) { c.Pill(at.Around(2*radius, 2*radius), colour) }
	chance := g.chance(unit)
	disc(1.24*g.radius, ink.Rule)
	if !g.conditions.Clamped.Has(unit) {
		c.Polygon(ink.Good, append(picture.Arc(at, 1.24*g.radius, 0, chance), at)...)
	}
	disc(1.04*g.radius, ink.Raised)
	fill, digit := ink.Raised, ink.Muted
	if g.state.Has(unit) {
		fill, digit = ink.Text, ink.Raised
	}
	disc(0.94*g.radius, fill)
	f := g.font(1.5, digit)
	f.Bold = true
	c.Text(at, picture.Centre, f, g.bit(unit))
	c.Text(picture.Point{X: at.X - 1.24*g.radius - 0.3*g.em, Y: at.Y}, picture.Right, g.font(1.15, ink.Text), unitName(unit))
	g.drawLock(unit)
	if g.pointed == (picture.Spot{Part: onUnit, Col: unit}) {
		layer := "Hidden"
		if unit < toy.Visible {
			layer = "Visible"
		}
		c.Tip(layer+" unit "+unitName(unit), "The green ring: on with probability "+words.Percent(chance)+",", "given the other layer")
	}
}

func (g graph) drawLock(unit int) {
	at, em, colour := g.lock(unit).Centre(), g.em, picture.Fade(g.c.Ink.Muted, 0.4)
	clamped := g.conditions.Clamped.Has(unit)
	if clamped || g.pointed == (picture.Spot{Part: onClamp, Col: unit}) {
		colour = g.c.Ink.Text
	}
	body := picture.Point{X: at.X, Y: at.Y + 0.25*em}.Around(0.9*em, 0.7*em)
	top := picture.Point{X: at.X, Y: body.Y - 0.25*em}
	if !clamped { // the shackle swings open
		top.X += 0.55 * em
	}
	shackle := append([]picture.Point{{X: top.X - 0.28*em, Y: body.Y}}, picture.Arc(top, 0.28*em, -0.25, 0.25)...)
	g.c.Line(picture.Pen{Colour: colour, Width: 0.14 * em}, append(shackle, picture.Point{X: top.X + 0.28*em, Y: body.Y})...)
	g.c.Fill(body, colour)
}

// drawSum writes the energy out. The terms that count stand in their colours.
func (g graph) drawSum() {
	c, plain := g.c, g.font(1, g.c.Ink.Text)
	bold := plain
	bold.Bold = true
	line := func(n int) picture.Point {
		return picture.Point{X: g.sum.X, Y: g.sum.Y + sumPitch*g.em*(float64(n)+0.5)}
	}
	write := func(at picture.Point, symbol, rest string) {
		c.Text(at, picture.Left, bold, symbol)
		c.Text(picture.Point{X: at.X + g.em, Y: at.Y}, picture.Left, plain, rest)
	}
	write(line(0), "E", "= −( Σ weight·x·y + Σ bias·unit )")
	write(line(1), "", "= −(")
	for _, t := range g.weights.Terms() {
		text, f, cell := signed(g.weights.Value(t))+"·"+g.bit(t.From), g.font(1, picture.Fade(c.Ink.Muted, 0.7)), g.cell(t)
		if t.From != t.To {
			text += "·" + g.bit(t.To)
		}
		if t.Active(g.state) {
			f.Colour, f.Bold = g.colour(t), true
		}
		if g.pointed == termSpot(t) {
			c.Pill(cell.Inset(-0.3*g.em, 0, 0.1*g.em, 0), c.Ink.Rule)
		}
		c.Text(picture.Point{X: cell.X, Y: cell.Centre().Y}, picture.Left, f, text)
	}
	E, end := g.weights.Energy(g.state), line(g.weights.Hidden+1)
	end.X = g.cell(toy.Term{From: toy.Visible, To: toy.Visible}).X
	c.Text(end, picture.Left, bold, ") = "+unsigned(E))
	write(line(g.weights.Hidden+2), "p", fmt.Sprintf("= exp(−E/T) / Z = %s / %s = %s",
		exponential(-E/g.conditions.Temperature), exponential(g.logZ), percent(g.p[g.state])))
}

// exponential writes e to a power, which may be too large for a float.
func exponential(power float64) string {
	if math.Abs(power) > 11 {
		return "exp(" + unsigned(power) + ")"
	}
	return words.Number(math.Exp(power), 3)
}

// percent keeps two digits of a small share.
func percent(share float64) string {
	switch {
	case share == 0 || share >= 0.01:
		return fmt.Sprintf("%.1f%%", 100*share)
	case share < 1e-5:
		return "under 0.001%"
	}
	return words.Number(100*share, 2) + "%"
}
