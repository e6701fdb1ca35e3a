package teach

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"kronoscope/model"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

// Weights says which of a model's weights the diagram draws as lines.
type Weights int

// The weights, in the order of [WeightNames].
const (
	DenseWeights Weights = iota
	RowWeights
	ColumnWeights
)

// WeightNames are the papers' letters for each [Weights].
var WeightNames = []string{"W", "U", "V"}

// A diagram shows the two layers, and the connections of the hidden unit that is
// pointed at, or else of the chosen one. Its spot is that unit.
type diagram struct {
	shape         model.Shape
	image, hidden picture.Matrix
	bank          picture.FilterBank
	U, V          picture.Matrix // they have no data if the model is dense
	someOfW       picture.Matrix // rows that are spread evenly over it
	blended       bool           // the weights are on their principal axes
	weights       Weights
	unit          int
}

// DrawDiagram pictures the machine, with a test image in it if there is one.
func (s *Explain) DrawDiagram(r *train.Run, parts *train.Parts) picture.Titled {
	const mostWeights = 1 << 20
	m, shape := r.Model, r.Model.Shape()
	blended := shape.Linear() && shape.Terms <= 1
	if blended {
		m = m.OnPrincipalAxes() // as in the filter bank
	}
	pixels := make([]float32, max(shape.Channels, 1)*shape.Image.Rows*shape.Image.Cols)
	if parts != nil {
		parts.HeldOut().Image(0, pixels)
	}
	m, shape, pixels = m.Top(), shape.Top(), m.Input(pixels)
	units, area := shape.Hidden.Rows*shape.Hidden.Cols, shape.Image.Rows*shape.Image.Cols
	d := diagram{shape: shape, image: nthImage(shape, pixels, 0), bank: plot.FilterBank(m, 0), unit: s.Unit % units, blended: blended}
	d.hidden = picture.Matrix{Rows: shape.Hidden.Rows, Cols: shape.Hidden.Cols, Data: m.Hidden(pixels)}
	if U, factored := m.Array("U"); factored {
		V, _ := m.Array("V")
		d.U, d.V, d.weights = asMatrix(U), asMatrix(V), s.Weights
	}
	d.someOfW = picture.Matrix{Rows: min(units, max(mostWeights/area, 1)), Cols: area}
	for row := range d.someOfW.Rows {
		d.someOfW.Data = append(d.someOfW.Data, d.filter(row*units/d.someOfW.Rows).Data...)
	}
	return picture.Titled{Title: "The two layers", Picture: described{aboutTop(r) + d.explain(), d}}
}

// filterName tells a unit's own filter from a blend.
func filterName(blended bool) string {
	if blended {
		return "Main pattern"
	}
	return "Filter"
}

// filter holds a unit's weights to the first visible layer.
func (d diagram) filter(unit int) picture.Matrix {
	filter := d.bank.Filter(unit/d.hidden.Cols, unit%d.hidden.Cols)
	filter.Data = filter.Data[:filter.Rows*filter.Cols]
	return filter
}

func (d diagram) explain() string {
	s := d.shape
	I, J, K, L := s.Image.Rows, s.Image.Cols, s.Hidden.Rows, s.Hidden.Cols
	var text string
	switch {
	case d.weights == RowWeights:
		text = fmt.Sprintf("U joins each of the image's %d rows to each of the hidden layer's %d rows: %s weights. "+
			"All %d units of a row share them.", I, K, words.Count(I*K), L)
	case d.weights == ColumnWeights:
		text = fmt.Sprintf("V joins each of the image's %d columns to each of the hidden layer's %d columns: %s weights. "+
			"All %d units of a column share them.", J, L, words.Count(J*L), K)
	case d.U.Data == nil:
		text = fmt.Sprintf("Every pixel is joined to every hidden unit, and nothing within a layer. "+
			"This model stores all %s weights, and has no U or V.", words.Count(s.DenseWeights()))
	default:
		text = fmt.Sprintf("Every pixel is joined to every hidden unit, and nothing within a layer. "+
			"Each of these %s weights is a weight of U times one of V, so only %s are stored.",
			words.Count(s.DenseWeights()), words.Count(s.Weights()))
	}
	if s.Linear() {
		text += " Units weigh how the image differs from the average image, so one is negative if the image is darker than usual under its orange."
	}
	if d.blended {
		text += " Each unit here is a blend of the real ones: a main pattern of the filter bank."
	}
	if s.Terms > 1 {
		text += fmt.Sprintf(" There are %d such pairs of U and V, which add up; the lines of U and V are the first pair's.", s.Terms)
	}
	if s.Channels > 1 {
		text += fmt.Sprintf(" Each of the %d visible layers has weights of its own, and these are the first's.", s.Channels)
	}
	if s.Predicts() {
		text += fmt.Sprintf(" The hidden units are joined to the %d classes too, which are not drawn.", s.Classes)
	}
	return text
}

// fitted is the largest box of rows×cols square cells in the middle of the room.
func fitted(room picture.Rect, rows, cols int) picture.Rect {
	zoom := min(room.W/float64(cols), room.H/float64(rows))
	w, h := zoom*float64(cols), zoom*float64(rows)
	return picture.Rect{X: room.X + (room.W-w)/2, Y: room.Y + (room.H-h)/2, W: w, H: h}
}

// cell is one cell of a box that holds a matrix.
func cell(box picture.Rect, m picture.Matrix, row, col int) picture.Rect {
	w, h := box.W/float64(m.Cols), box.H/float64(m.Rows)
	return picture.Rect{X: box.X + float64(col)*w, Y: box.Y + float64(row)*h, W: w, H: h}
}

// Draw implements [picture.Picture].
func (d diagram) Draw(c *picture.Canvas, box picture.Rect) {
	const layersShare = 0.68
	layers := box.Inset(0, box.H*0.18, box.W*(1-layersShare), c.Em(1.8))
	visible := fitted(layers.Inset(0, 0, layers.W*0.58, 0), d.image.Rows, d.image.Cols)
	hidden := fitted(layers.Inset(layers.W*0.66, 0, 0, 0), d.hidden.Rows, d.hidden.Cols)
	if k, l, ok := c.PointedCell(hidden, d.hidden.Rows, d.hidden.Cols); ok {
		d.unit = k*d.hidden.Cols + l
	}
	shades, activity := picture.Pixels, picture.Chances
	if d.shape.Signed || d.shape.Channels > 1 && !d.shape.Colour {
		shades = c.Signed(picture.Extreme(d.image.Data))
	}
	if !d.shape.HiddenUnits().Bounded() {
		activity = c.Signed(picture.Extreme(d.hidden.Data))
	}
	c.Tile(visible, d.image, shades)
	c.Frame(visible, c.Ink.Rule, 1)
	d.drawUnits(c, hidden, activity)
	label := func(under picture.Rect, text string) {
		c.Text(picture.Point{X: under.Centre().X, Y: max(visible.Bottom(), hidden.Bottom()) + c.Em(1.1)}, picture.Centre, c.Plain(), text)
	}
	label(visible, "visible: "+words.Size(d.shape.Image)+" pixels")
	label(hidden, "hidden: "+words.Size(d.shape.Hidden)+" units")

	k, l := d.unit/d.hidden.Cols, d.unit%d.hidden.Cols
	unit := cell(hidden, d.hidden, k, l)
	switch d.weights {
	case RowWeights:
		d.joinRows(c, visible, hidden, k)
		c.Frame(picture.Rect{X: hidden.X, Y: unit.Y, W: hidden.W, H: unit.H}, c.Ink.Text, 1)
	case ColumnWeights:
		d.joinColumns(c, visible, hidden, l, box.Y)
		c.Frame(picture.Rect{X: unit.X, Y: hidden.Y, W: unit.W, H: hidden.H}, c.Ink.Text, 1)
	default:
		d.joinPixels(c, visible, unit.Centre())
	}
	c.Frame(unit, c.Ink.Text, 2)
	d.drawWeights(c, box.Inset(box.W*layersShare+c.Em(2), 0, 0, 0))
}

// drawUnits draws the hidden layer as discs, if there is room for them.
func (d diagram) drawUnits(c *picture.Canvas, box picture.Rect, scale picture.Scale) {
	radius := 0.42 * box.W / float64(d.hidden.Cols)
	if radius < 2.5 {
		c.Tile(box, d.hidden, scale)
		return
	}
	for unit, value := range d.hidden.Data {
		at := cell(box, d.hidden, unit/d.hidden.Cols, unit%d.hidden.Cols).Centre()
		c.Dot(at, radius, picture.Fade(c.Ink.Muted, 0.6))
		c.Dot(at, radius-0.8, c.Colour(scale, value))
	}
}

// pen draws a weight: orange if positive and blue if not, and the stronger the nearer it is to the extreme.
func pen(c *picture.Canvas, weight, extreme float32, opacity float64) picture.Pen {
	strength := math.Abs(float64(weight / max(extreme, 1e-20)))
	colour := c.Ink.Series(0)
	if weight > 0 {
		colour = c.Ink.Series(1)
	}
	return picture.Pen{Colour: picture.Fade(colour, opacity*(0.15+0.85*strength)), Width: c.Em(0.05 + 0.14*strength*opacity)}
}

// joinPixels draws a unit's strongest connections. All of them would be one blot.
func (d diagram) joinPixels(c *picture.Canvas, visible picture.Rect, unit picture.Point) {
	const most = 90
	filter := d.filter(d.unit)
	order := make([]int, len(filter.Data))
	for pixel := range order {
		order[pixel] = pixel
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Compare(math.Abs(float64(filter.Data[b])), math.Abs(float64(filter.Data[a])))
	})
	extreme := picture.Extreme(filter.Data)
	for _, pixel := range slices.Backward(order[:min(most, len(order))]) {
		from := cell(visible, filter, pixel/filter.Cols, pixel%filter.Cols).Centre()
		c.Line(pen(c, filter.Data[pixel], extreme, 0.55), from, unit)
		c.Dot(from, c.Em(0.17), pen(c, filter.Data[pixel], extreme, 1).Colour)
	}
	if len(order) > most {
		c.Text(picture.Point{X: visible.X, Y: visible.Y - c.Em(0.9)}, picture.Left, c.Small(),
			fmt.Sprintf("the unit's %d strongest weights, of %s", most, words.Count(len(order))))
	}
}

// join draws the first rows of a factor faintly, if they are not too many, and then the chosen row.
func join(c *picture.Canvas, factor picture.Matrix, rows, chosen int, path func(row, col int) []picture.Point) {
	const mostFaint = 800
	extreme := picture.Extreme(factor.Data[:rows*factor.Cols])
	for row := 0; row < rows && rows*factor.Cols <= mostFaint; row++ {
		for col, weight := range factor.Row(row) {
			c.Line(pen(c, weight, extreme, 0.14), path(row, col)...)
		}
	}
	for col, weight := range factor.Row(chosen) {
		c.Line(pen(c, weight, picture.Extreme(factor.Row(chosen)), 1), path(chosen, col)...)
	}
}

func (d diagram) joinRows(c *picture.Canvas, visible, hidden picture.Rect, chosen int) {
	join(c, d.U, d.hidden.Rows, chosen, func(k, i int) []picture.Point {
		return []picture.Point{
			{X: visible.Right(), Y: cell(visible, d.image, i, 0).Centre().Y}, {X: hidden.X, Y: cell(hidden, d.hidden, k, 0).Centre().Y},
		}
	})
}

// joinColumns draws arches, from the top of one layer to the top of the other.
func (d diagram) joinColumns(c *picture.Canvas, visible, hidden picture.Rect, chosen int, ceiling float64) {
	join(c, d.V, d.hidden.Cols, chosen, func(l, j int) []picture.Point {
		from, to := cell(visible, d.image, 0, j).Centre().X, cell(hidden, d.hidden, 0, l).Centre().X
		rise := (visible.Y - ceiling) * (to - from) / (hidden.Right() - visible.X)
		arch := make([]picture.Point, 13)
		for i := range arch {
			sin, cos := math.Sincos(math.Pi * float64(i) / float64(len(arch)-1))
			along := (1 - cos) / 2
			arch[i] = picture.Point{X: from + along*(to-from), Y: visible.Y + along*along*(hidden.Y-visible.Y) - rise*sin}
		}
		return arch
	})
}
