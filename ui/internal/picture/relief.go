package picture

import (
	"image"
	"image/color"
	"math"
)

// smoothResolution is the size in pixels of an image that fills r with no visible blocks. It is zero if nothing is being painted.
func (c *Canvas) smoothResolution(r Rect) (h, w int) {
	const perPoint = 2 // on a surface that has no pixels of its own
	c.MarkData(r)
	if c.Locating() || c.boxes != nil || r.W < 1 || r.H < 1 {
		return 0, 0
	}
	return c.out.resolution(r, int(perPoint*r.H), int(perPoint*r.W))
}

func (t *tileBuffers) image(h, w int) *image.RGBA {
	t.img = image.RGBA{Pix: resize(t.img.Pix, 4*h*w), Stride: 4 * w, Rect: image.Rect(0, 0, w, h)}
	return &t.img
}

// between gives the cell whose centre lies before a place, and the share of the way to the next. The place is a share of n cells.
func between(place float32, n int) (cell int, share float32) {
	switch at := place*float32(n) - 0.5; {
	case !(at > 0):
		return 0, 0
	case at >= float32(n-1):
		return n - 2, 1
	default:
		return int(at), at - float32(int(at))
	}
}

// Blend is [Canvas.Tile] for samples of a smooth function: it blends each value into the next. The matrix is at least 2×2.
func (c *Canvas) Blend(r Rect, m Matrix, s Scale) {
	h, w := c.smoothResolution(r)
	if h == 0 {
		return
	}
	t := &c.tiles
	t.wide, t.row = resize(t.wide, m.Rows*w), resize(t.row, w)
	wide, img, colours := Matrix{m.Rows, w, t.wide}, t.image(h, w), c.ramp(s.Palette)
	for x := range w {
		col, share := between((float32(x)+0.5)/float32(w), m.Cols)
		for row := range m.Rows {
			pair := m.Data[row*m.Cols+col:]
			t.wide[row*w+x] = pair[0] + share*(pair[1]-pair[0])
		}
	}
	for y := range h {
		row, share := between((float32(y)+0.5)/float32(h), m.Rows)
		below := wide.Row(row + 1)
		for x, above := range wide.Row(row) {
			t.row[x] = above + share*(below[x]-above)
		}
		colours.paint(img.Pix[y*img.Stride:], t.row, s)
	}
	c.out.image(r, img)
}

// A Relief shows a square of heights as a lit landscape, whose valleys take the palette's strongest colour.
type Relief struct {
	Heights Matrix  // from 0 to 1; at least 2×2
	Turn    float64 // about the upright, in radians
	// Balls lie on the surface, at shares of its width and height from the top left. Those behind a hill are faint.
	Balls      []Point
	BallColour int // see [Ink.Series]
}

// A reliefView projects a relief whose side is 1.
type reliefView struct {
	Relief
	sin, cos float32
	zoom     float32 // the length of a side on the canvas
	origin   Point   // where the middle of the floor falls
}

const (
	reliefTilt   = 0.72 // how much depth is foreshortened
	reliefHeight = 0.11 // of the highest ground, beside the side
	reliefBase   = 0.1  // the thickness under the lowest, in heights
)

func (r Relief) view(box Rect) reliefView {
	sin, cos := math.Sincos(r.Turn)
	across := math.Abs(sin) + math.Abs(cos)
	zoom := min(box.W/across, box.H/(across*reliefTilt+reliefHeight*(1+reliefBase)))
	origin := Point{box.Centre().X, box.Centre().Y + zoom*reliefHeight*(1-reliefBase)/2}
	return reliefView{r, float32(sin), float32(cos), float32(zoom), origin}
}

// place gives the place on the square that lies so far to the right of its middle, and so far towards the viewer.
func (v *reliefView) place(right, near float32) (x, y float32, within bool) {
	x, y = 0.5+right*v.cos+near*v.sin, 0.5-right*v.sin+near*v.cos
	return x, y, x >= 0 && x <= 1 && y >= 0 && y <= 1
}

// drop is how far below the origin a height appears, in sides.
func drop(near, height float32) float32 { return near*reliefTilt - height*reliefHeight }

// An interpolation is a place among four cells of a matrix.
type interpolation struct {
	first, cols  int
	across, down float32
}

func (m Matrix) interpolate(x, y float32) interpolation {
	col, across := between(x, m.Cols)
	row, down := between(y, m.Rows)
	return interpolation{row*m.Cols + col, m.Cols, across, down}
}

// of gives the value there of any matrix of that shape.
func (i interpolation) of(values []float32) float32 {
	upper, lower := values[i.first], values[i.first+i.cols]
	upper += i.across * (values[i.first+1] - upper)
	return upper + i.down*(lower+i.across*(values[i.first+i.cols+1]-lower)-upper)
}

func (v *reliefView) heightAt(x, y float32) float32 {
	return v.Heights.interpolate(x, y).of(v.Heights.Data)
}

// light gives each cell's brightness beside that of level ground, under a lamp at the viewer's upper left.
func (v *reliefView) light(buffer []float32) Matrix {
	H := v.Heights
	light := Matrix{H.Rows, H.Cols, buffer}
	for row := range H.Rows {
		for col := range H.Cols {
			dx := (H.Row(row)[min(col+1, H.Cols-1)] - H.Row(row)[max(col-1, 0)]) * float32(H.Cols) * reliefHeight / 2
			dy := (H.Row(min(row+1, H.Rows-1))[col] - H.Row(max(row-1, 0))[col]) * float32(H.Rows) * reliefHeight / 2
			right, near := dx*v.cos-dy*v.sin, dx*v.sin+dy*v.cos
			light.Row(row)[col] = (1 + 0.7*right - 0.25*near) / float32(math.Sqrt(float64(1+dx*dx+dy*dy)))
		}
	}
	return light
}

// lit shades a colour, or lightens it where the light is above 1.
func lit(col color.NRGBA, light float32) color.NRGBA {
	const contrast = 0.42
	towards, share := 0, int((1-light)*contrast*256)
	if share < 0 {
		towards, share = 0xff, -share
	}
	mix := func(v uint8) uint8 { return uint8(int(v) + share*(towards-int(v))>>8) }
	return color.NRGBA{mix(col.R), mix(col.G), mix(col.B), 0xff}
}

// Draw implements [Picture].
func (r Relief) Draw(c *Canvas, box Rect) {
	h, w := c.smoothResolution(box)
	if h == 0 {
		return
	}
	v := r.view(box)
	c.tiles.values = resize(c.tiles.values, len(r.Heights.Data))
	light, img := v.light(c.tiles.values), c.tiles.image(h, w)
	for x := range w {
		v.paintColumn(c, img, x, box, light)
	}
	c.out.image(box, img)
	for _, ball := range r.Balls {
		v.drawBall(c, ball)
	}
}

// paintColumn goes from the front to the back, and paints upwards whatever rises above all that came before.
func (v *reliefView) paintColumn(c *Canvas, img *image.RGBA, x int, box Rect, light Matrix) {
	const halfDiagonal, rowsPerSample = 0.71, 1.5
	perPoint, colours := float64(img.Rect.Dy())/box.H, c.ramp(Blues)
	side, middle := v.zoom*float32(perPoint), float32((v.origin.Y-box.Y)*perPoint)
	right := float32(box.X+(float64(x)+0.5)/float64(img.Rect.Dx())*box.W-v.origin.X) / v.zoom
	painted := img.Rect.Dy() // the top row so far
	paintUpTo := func(row int, col color.NRGBA) {
		for ; painted > max(row, 0); painted-- {
			pixel := img.Pix[(painted-1)*img.Stride+4*x:][:4]
			pixel[0], pixel[1], pixel[2], pixel[3] = col.R, col.G, col.B, col.A
		}
	}
	ground := c.Ink.Ground
	if ground.A == 0 {
		ground = color.NRGBA{}
	}
	for near, step, entered := float32(halfDiagonal), rowsPerSample/(side*reliefTilt), false; near > -halfDiagonal; near -= step {
		px, py, within := v.place(right, near)
		if !within {
			continue
		}
		at := v.Heights.interpolate(px, py)
		height := at.of(v.Heights.Data)
		row := int(middle + side*drop(near, height))
		if !entered { // the block's side
			entered = true
			paintUpTo(int(middle+side*drop(near, -reliefBase)), ground)
			wall := float32(0.55)
			if min(px, 1-px) < min(py, 1-py) {
				wall = 0.25
			}
			paintUpTo(row, lit(colours.at(reliefPalest), wall))
		}
		if row < painted {
			paintUpTo(row, lit(colours.at(1-height*(1-reliefPalest)), at.of(light.Data)))
		}
	}
	paintUpTo(0, ground)
}

// reliefPalest is the place along the palette of the highest ground, which must stand out from the page.
const reliefPalest = 0.08

func (v *reliefView) drawBall(c *Canvas, ball Point) {
	const step, clearance = 0.01, 0.006
	x, y := float32(ball.X), float32(ball.Y)
	right, near := (x-0.5)*v.cos-(y-0.5)*v.sin, (x-0.5)*v.sin+(y-0.5)*v.cos
	if _, _, within := v.place(right, near); !within {
		return
	}
	down, colour := drop(near, v.heightAt(x, y)), c.Ink.Series(v.BallColour)
	for before := near + step; drop(before, 1) < down; before += step {
		if px, py, within := v.place(right, before); within && drop(before, v.heightAt(px, py)) < down-clearance {
			colour = Fade(colour, 0.2)
			break
		}
	}
	radius := max(float64(v.zoom)/130, c.Em(0.16))
	c.Dot(Point{v.origin.X + float64(right*v.zoom), v.origin.Y + float64(down*v.zoom) - radius/2}, radius, colour)
}
