package picture

import (
	"image/color"
	"math"
	"slices"
)

// A Scatter shows points in a plane. Each class has its own colour and shape,
// and its name among its points.
type Scatter struct {
	X, Y           []float64
	Class          []int    // of each point; nil with Names if there are no classes
	Names          []string // of the classes
	XLabel, YLabel string
	Chosen         int // the index of a point to ring, or −1
	// Image, if set, gives what to show of the point under the pointer.
	Image func(i int) Matrix
}

// Draw implements [Picture]. The spot's Col is the index of the nearest point.
func (s Scatter) Draw(c *Canvas, box Rect) {
	if len(s.X) == 0 {
		return
	}
	lo, hi := slices.Min(s.X), slices.Max(s.X)
	margin := max(0.04*(hi-lo), 1e-9)
	a, ok := Chart{XLabel: s.XLabel, YLabel: s.YLabel, Series: []Series{{X: []float64{lo - margin, hi + margin}, Y: s.Y}}}.drawAxes(c, box)
	if !ok {
		return
	}
	pts := make([]Point, len(s.X))
	for i := range pts {
		pts[i] = Point{a.x(s.X[i]), a.y(s.Y[i])}
	}
	pointed := nearest(c, a.area, pts)
	radius := c.Em(min(max(math.Sqrt(a.area.W*a.area.H/float64(len(pts)))/c.Em(6), 0.2), 0.4))
	for i, at := range pts {
		opacity := 0.8
		if pointed >= 0 && s.class(i) != s.class(pointed) {
			opacity = 0.15
		}
		c.marker(at, radius, s.class(i), Fade(c.Ink.Series(s.class(i)), opacity))
	}
	s.drawNames(c, a.area, pts, radius)
	if s.Chosen >= 0 && s.Chosen < len(pts) {
		c.Frame(Rect{X: pts[s.Chosen].X, Y: pts[s.Chosen].Y}.Grow(radius+2), c.Ink.Text, 1.5)
	}
	if pointed >= 0 {
		c.spot = &Spot{Part: c.part, Col: pointed}
		c.Frame(Rect{X: pts[pointed].X, Y: pts[pointed].Y}.Grow(radius+2), c.Ink.Accent, 1.5)
		s.drawCard(c, pointed)
	}
}

func (s Scatter) class(i int) int {
	if s.Class == nil {
		return 0
	}
	return s.Class[i]
}

// nearest is the index of the point that the pointer is close to, or −1.
func nearest(c *Canvas, area Rect, pts []Point) int {
	best, reach := -1, c.Em(1.2)
	if p, ok := c.Pointer(area); ok {
		for i, at := range pts {
			if d := math.Hypot(at.X-p.X, at.Y-p.Y); d < reach {
				best, reach = i, d
			}
		}
	}
	return best
}

// markers are regular polygons. Their number shares no factor with that of the
// colours, so 35 classes pass before a pair repeats.
var markers = [...]struct{ corners, turn, size float64 }{
	{10, 0, 1}, {3, 0, 1.45}, {4, 0.5, 1.25}, {3, 0.5, 1.45}, {4, 0, 1.3},
}

func (c *Canvas) marker(at Point, radius float64, class int, col color.NRGBA) {
	shape := markers[class%len(markers)]
	rim := make([]Point, int(shape.corners))
	for i := range rim {
		sin, cos := math.Sincos(2 * math.Pi * (float64(i) + shape.turn) / shape.corners)
		rim[i] = Point{at.X + radius*shape.size*sin, at.Y - radius*shape.size*cos}
	}
	c.Polygon(col, rim...)
}

// The places to try for a class's name: its corner's offset from the class's median, in the name's own width and height.
var (
	nameBeside  = []Point{{-0.5, -1.35}, {-0.5, 0.35}, {-1.35, -0.5}, {0.35, -0.5}}
	nameFurther = []Point{{-1.6, -1.2}, {0.6, -1.2}, {-1.6, 0.2}, {0.6, 0.2}, {-0.5, -2.4}, {-0.5, 1.4}}
)

// drawNames labels each class beside its median, where there is room.
func (s Scatter) drawNames(c *Canvas, area Rect, pts []Point, radius float64) {
	xs, ys := make([][]float64, len(s.Names)), make([][]float64, len(s.Names))
	for i, class := range s.Class {
		xs[class], ys[class] = append(xs[class], pts[i].X), append(ys[class], pts[i].Y)
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	f := Font{Serif: c.Style.Serif, Size: c.TextSize(0.92), Colour: c.Ink.Text, Bold: !c.Style.Print}
	var taken, markers []Rect
	for _, at := range pts {
		markers = append(markers, Rect{X: at.X, Y: at.Y}.Grow(radius))
	}
	for class, name := range s.Names {
		if len(xs[class]) == 0 {
			continue
		}
		name = c.shortenName(f, name, c.Em(8))
		// Where a class has few points, a background for its name would hide them, and its marker would look like one more.
		const few = 5
		r, bare := Rect{W: f.Width(name) + c.Em(1.7), H: c.Em(1.4)}, len(xs[class]) < few
		middle := Point{median(xs[class]), median(ys[class])}
		if bare {
			r.W, middle = f.Width(name), Point{xs[class][0], ys[class][0]}
		}
		for _, off := range slices.Concat(nameBeside, nameFurther) {
			r.X, r.Y = max(area.X, min(middle.X+off.X*r.W, area.Right()-r.W)), middle.Y+off.Y*r.H
			hits := func(t Rect) bool { return t.X < r.Right() && r.X < t.Right() && t.Y < r.Bottom() && r.Y < t.Bottom() }
			if r.Y < area.Y || r.Bottom() > area.Bottom() || slices.ContainsFunc(taken, hits) || bare && slices.ContainsFunc(markers, hits) {
				continue
			}
			taken = append(taken, r.Grow(1))
			if bare {
				c.Text(r.Centre(), Centre, Font{Size: f.Size, Colour: c.Ink.Series(class), Bold: f.Bold}, name)
				break
			}
			c.Fill(r, Fade(c.Ink.Raised, 0.85))
			c.marker(Point{r.X + c.Em(0.7), r.Centre().Y}, c.Em(0.3), class, c.Ink.Series(class))
			c.Text(Point{r.X + c.Em(1.3), r.Centre().Y}, Left, f, name)
			break
		}
	}
}

func (s Scatter) drawCard(c *Canvas, i int) {
	if s.Image == nil {
		return
	}
	image, pad, caption := s.Image(i), c.Em(0.5), 0.0
	w, h := c.fitTile(c.Em(8), c.Em(8), image.Rows, image.Cols)
	if s.Names != nil {
		caption = c.Em(1.5)
	}
	c.popUp(w+2*pad, h+2*pad+caption, func(card Rect) {
		c.Tile(Rect{card.X + pad, card.Y + pad, w, h}, image, Pixels)
		if s.Names != nil {
			f := c.Plain()
			c.Text(Point{card.Centre().X, card.Bottom() - c.Em(0.95)}, Centre, f, f.Shorten(s.Names[s.Class[i]], w))
		}
	})
}
