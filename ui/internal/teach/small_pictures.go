package teach

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// DrawDistribution pictures the data's distribution, the model's and the chain's, over every image.
func (w *Walk) DrawDistribution() picture.Titled {
	d := w.distribution
	onData, images := d.OnData()
	s := spikes{distribution: d, recent: slices.Clone(w.recent), rows: []spikeRow{
		{fmt.Sprintf("Share of the data: %d images", images), d.Data},
		{fmt.Sprintf("The model's probability: %s is on those", words.Percent(onData)), d.P},
		{"The chain's visits: none yet", w.shares()},
	}}
	if images == 0 {
		s.rows[0].label, s.rows[1].label = "The data is not at hand", "The model"
	}
	if w.steps > 0 {
		s.rows[2].label = fmt.Sprintf("The chain's visits: %s steps, %s off the model", words.Count(w.steps), words.Percent(w.Mismatch()))
	}
	return picture.Titled{Title: fmt.Sprintf("All %s images", words.Count(len(d.P))), Picture: s}
}

// DrawLikeliest pictures the images of least energy, with their probabilities.
func (w *Walk) DrawLikeliest() picture.Titled {
	const shown = 16
	d := w.distribution
	order := make([]int, len(d.P))
	for state := range order {
		order[state] = state
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(d.F[a], d.F[b]) })
	g := picture.Gallery{Rows: []picture.GalleryRow{{Framed: true}}}
	for _, state := range order[:min(shown, len(order))] {
		g.Columns = append(g.Columns, picture.GalleryColumn{
			Images: []picture.Matrix{d.image(state)}, Caption: fmt.Sprintf("%.1f%%", 100*d.P[state]), Wrong: d.Data[state] == 0,
			Tip: d.describe(state),
		})
	}
	return picture.Titled{Title: "Most probable", Picture: g, Caption: "Orange: not in the data"}
}

func (d *Distribution) image(state int) picture.Matrix {
	return nthImage(d.model.Shape(), d.images, state)
}

func (d *Distribution) describe(state int) []string {
	return []string{
		"probability " + words.Number(100*d.P[state], 3) + "%",
		"free energy " + words.Number(d.F[state], 3),
		words.Number(100*d.Data[state], 3) + "% of the data",
	}
}

// spikes shows distributions over the same images, one under another and on one
// scale. Under them walks the chain.
type spikes struct {
	distribution *Distribution
	rows         []spikeRow
	recent       []int
}

// The colours of the data, the model and the chain are those of the machine to work by hand.
const chainColour = 1

var spikeColours = []int{2, 0, chainColour}

type spikeRow struct {
	label  string
	shares []float64
}

// Draw implements [picture.Picture].
func (s spikes) Draw(c *picture.Canvas, box picture.Rect) {
	side := min(c.Em(3.6), box.H/6)
	plot := box.Inset(c.Em(2.6), 0, 0, side+c.Em(2.4))
	states := len(s.distribution.P)
	x := func(state int) float64 { return plot.X + plot.W*(float64(state)+0.5)/float64(states) }
	// The chain's first few visits would dwarf the rest, so they are cut off.
	top := 1.1 * max(slices.Max(s.rows[0].shares), slices.Max(s.rows[1].shares))
	unit := math.Pow(10, math.Floor(math.Log10(top)))
	tick := unit * math.Floor(top/unit)
	height, width := plot.H/float64(len(s.rows)), max(plot.W/float64(states)*0.8, c.Em(0.15))
	for i, row := range s.rows {
		band, f := picture.Rect{X: plot.X, Y: plot.Y + float64(i)*height, W: plot.W, H: height}, c.Plain()
		c.Text(picture.Point{X: band.X, Y: band.Y + c.Em(0.9)}, picture.Left, f, f.Shorten(row.label, band.W))
		band = band.Inset(0, c.Em(1.7), 0, 0)
		c.Fill(picture.Rect{X: band.X, Y: band.Bottom(), W: band.W, H: 1}, c.Ink.Rule)
		for _, share := range []float64{0, tick} {
			y := band.Bottom() - band.H*share/top
			c.Text(picture.Point{X: band.X - c.Em(0.5), Y: y}, picture.Right, c.Small(), words.Number(100*share, 1)+"%")
			c.Fill(picture.Rect{X: band.X - c.Em(0.3), Y: y, W: c.Em(0.3), H: 1}, c.Ink.Muted)
		}
		for state, share := range row.shares {
			if h := band.H * min(1, share/top); h > 0.3 {
				c.Fill(picture.Rect{X: x(state) - width/2, Y: band.Bottom() - h, W: width, H: h}, c.Ink.Series(spikeColours[i]))
			}
		}
	}
	for age, state := range slices.Backward(s.recent) {
		c.Dot(picture.Point{X: x(state), Y: plot.Bottom() + c.Em(0.4)}, c.Em(0.3),
			picture.Fade(c.Ink.Series(chainColour), float64(age+1)/float64(len(s.recent))))
	}
	axis := fmt.Sprintf("one place for each of the %s images, from all black to all white", words.Count(states))
	c.Text(picture.Point{X: plot.Centre().X, Y: plot.Bottom() + c.Em(1.4)}, picture.Centre, c.Small(), c.Small().Shorten(axis, plot.W))
	shown, name := s.recent[len(s.recent)-1], "the chain is here"
	if _, state, ok := c.PointedCell(plot, 1, states); ok {
		shown, name = s.tallestNear(state), ""
		c.Tip(s.distribution.describe(shown)...)
	}
	c.Line(picture.Pen{Colour: picture.Fade(c.Ink.Muted, 0.35), Width: 1}, picture.Point{X: x(shown), Y: plot.Bottom()},
		picture.Point{X: x(shown), Y: box.Bottom()})
	tile := picture.Rect{X: min(max(x(shown)-side/2, box.X), box.Right()-side), Y: box.Bottom() - side, W: side, H: side}
	c.Tile(tile, s.distribution.image(shown), picture.Pixels)
	c.Frame(tile, c.Ink.Series(chainColour), 1.5)
	if tile.X < box.Centre().X {
		c.Text(picture.Point{X: tile.Right() + c.Em(0.6), Y: tile.Centre().Y}, picture.Left, c.Small(), name)
	} else {
		c.Text(picture.Point{X: tile.X - c.Em(0.6), Y: tile.Centre().Y}, picture.Right, c.Small(), name)
	}
}

// tallestNear finds the spike that the user means, since each is too thin to point at.
func (s spikes) tallestNear(state int) int {
	P := s.distribution.P
	reach := len(P) / 200
	from := max(0, state-reach)
	return from + floats.MaxIdx(P[from:min(len(P), state+reach+1)])
}
