package picture

import (
	"image"
	"image/color"
	"math"
)

// A SplitView compares versions of one photograph. Two share a pane, either side of a
// divider, and a third has a pane of its own. All are seen through one viewport.
type SplitView struct {
	Left, Right, Beside Version
	Size                image.Point // of the photograph, in the pixels that the viewport counts
	Viewport            Viewport
	Divider             float64 // the share of the first pane that Left has
	// Placed, if set, is told where the first pane lies whenever it is
	// drawn, and the divider gets a grip.
	Placed func(pane Rect)
	// Span, if set, is how many pixels a pane shows across, whatever the viewport's zoom.
	Span float64
}

// A Version is one rendering of a photograph.
type Version struct {
	Label  string
	Pieces []Piece // each hides those after it
}

// A Piece is an image stretched over a part of a photograph.
type Piece struct {
	Image image.RGBA64Image
	Over  image.Rectangle
}

// A Viewport says which part of a photograph a pane shows.
type Viewport struct {
	Centre Point   // in the photograph's pixels
	Zoom   float64 // points to a pixel
}

const mostZoom = 48

// Within returns the nearest viewport that wastes no more of the pane than it must.
func (l Viewport) Within(size image.Point, pane Rect) Viewport {
	w, h := float64(size.X), float64(size.Y)
	l.Zoom = min(max(l.Zoom, min(pane.W/w, pane.H/h)), mostZoom)
	confine := func(centre, side, view float64) float64 {
		half := min(side, view/l.Zoom) / 2
		return min(max(centre, half), side-half)
	}
	l.Centre = Point{confine(l.Centre.X, w, pane.W), confine(l.Centre.Y, h, pane.H)}
	return l
}

// Under is the place in the photograph that a point of the pane shows.
func (l Viewport) Under(p Point, pane Rect) Point {
	middle := pane.Centre()
	return Point{l.Centre.X + (p.X-middle.X)/l.Zoom, l.Centre.Y + (p.Y-middle.Y)/l.Zoom}
}

// Placing returns the viewport of this zoom that shows a place in the photograph at p.
func (l Viewport) Placing(place, p Point, pane Rect) Viewport {
	now := l.Under(p, pane)
	l.Centre = Point{l.Centre.X + place.X - now.X, l.Centre.Y + place.Y - now.Y}
	return l
}

// Draw implements [Picture].
func (w SplitView) Draw(c *Canvas, box Rect) {
	first := c.centred(box, box.W, c.snap(box.H))
	first.W = c.snap((box.W - c.Em(0.7)) / 2)
	second := first
	second.X = c.snap(box.Right() - first.W)
	if w.Placed != nil {
		w.Placed(first)
	}
	if w.Span > 0 {
		w.Viewport.Zoom = first.W / w.Span
	}
	w.Viewport = w.Viewport.Within(w.Size, first)
	c.out.image(first, w.render(c, first, w.Left, w.Right))
	c.out.image(second, w.render(c, second, w.Beside, w.Beside))

	x := c.snap(first.X + w.Divider*first.W)
	c.tag(Rect{first.X, first.Y, x - first.X, first.H}, Left, w.Left.Label)
	c.tag(Rect{x, first.Y, first.Right() - x, first.H}, Right, w.Right.Label)
	c.tag(second, Left, w.Beside.Label)

	white, shade, grip := rgb(0xffffff), Fade(rgb(0), 0.45), Point{x, first.Centre().Y}
	c.Fill(Rect{x - 2, first.Y, 4, first.H}, Fade(shade, 0.25))
	c.Fill(Rect{x - 1, first.Y, 2, first.H}, white)
	if w.Placed == nil {
		return
	}
	c.Dot(grip, c.Em(1.15), shade)
	c.Dot(grip, c.Em(1.05), white)
	for _, way := range []float64{-1, 1} {
		base := x + way*c.Em(0.2)
		c.Polygon(rgb(0x333333), Point{base, grip.Y - c.Em(0.4)}, Point{x + way*c.Em(0.7), grip.Y}, Point{base, grip.Y + c.Em(0.4)})
	}
}

// tag writes a label in a top corner of box, if it fits, legibly on any photograph.
func (c *Canvas) tag(box Rect, align Align, label string) {
	f, margin := Font{Serif: c.Style.Serif, Size: c.Em(1), Colour: rgb(0xffffff)}, c.Em(0.5)
	r := Rect{Y: box.Y + margin, W: f.Width(label) + 2*margin, H: c.Em(1.8)}
	if spare := box.W - r.W - 2*margin; spare >= 0 {
		r.X = box.X + margin + float64(align)*spare
		c.Fill(r, Fade(rgb(0), 0.65))
		c.Text(r.Centre(), Centre, f, label)
	}
}

// render fills a pane's pixels, each with the one of the photograph that lies
// under it. The result is good until the next tile is drawn.
func (w SplitView) render(c *Canvas, pane Rect, left, right Version) *image.RGBA {
	cols, rows := max(1, int(math.Round(pane.W*c.scale))), max(1, int(math.Round(pane.H*c.scale)))
	img := &c.tiles.img
	*img = image.RGBA{Pix: resize(img.Pix, 4*cols*rows), Stride: 4 * cols, Rect: image.Rect(0, 0, cols, rows)}
	corner, step := w.Viewport.Under(Point{pane.X, pane.Y}, pane), 1/(w.Viewport.Zoom*c.scale)
	pixel := func(from float64, i int) int { return int(math.Floor(from + (float64(i)+0.5)*step)) }
	cut, ground := int(w.Divider*float64(cols)), c.Ink.Raised
	for y := range rows {
		row := img.Pix[y*img.Stride:][:img.Stride]
		at := image.Pt(math.MinInt, pixel(corner.Y, y))
		if y > 0 && at.Y == pixel(corner.Y, y-1) {
			copy(row, img.Pix[(y-1)*img.Stride:])
			continue
		}
		version, shown := left, ground
		for x := range cols {
			if x == cut {
				version, at.X = right, math.MinInt
			}
			if next := pixel(corner.X, x); next != at.X {
				at.X = next
				shown = version.at(at, ground)
			}
			row[4*x], row[4*x+1], row[4*x+2], row[4*x+3] = shown.R, shown.G, shown.B, 0xff
		}
	}
	return img
}

// at is the colour of a pixel, laid over the ground.
func (v Version) at(p image.Point, ground color.NRGBA) color.NRGBA {
	for _, piece := range v.Pieces {
		if !p.In(piece.Over) {
			continue
		}
		r, p := piece.Image.Bounds(), p.Sub(piece.Over.Min)
		top := piece.Image.RGBA64At(r.Min.X+p.X*r.Dx()/piece.Over.Dx(), r.Min.Y+p.Y*r.Dy()/piece.Over.Dy())
		over := func(top16 uint16, under uint8) uint8 {
			return uint8(top16>>8) + uint8(uint32(under)*uint32(0xffff-top.A)>>16)
		}
		return color.NRGBA{over(top.R, ground.R), over(top.G, ground.G), over(top.B, ground.B), 0xff}
	}
	return ground
}
