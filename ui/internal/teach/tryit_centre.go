package teach

import (
	"math"
	"slices"

	"kronoscope/data"
	"kronoscope/ui/internal/picture"
)

// A placement says where a figure lies on its black ground. Lengths are in pixels.
type placement struct {
	x, y   float64 // its centre of mass
	extent float64 // the longer side of the box round it
	stroke float64 // the width of its lines
	peak   float64 // its brightest shade
}

// placementOf reports false for an image that is all black.
func placementOf(image []float32, size data.Size) (placement, bool) {
	p := placement{peak: float64(slices.Max(image))}
	if !(p.peak > 0.05) {
		return p, false
	}
	var ink, outline float64
	top, left, bottom, right := size.Rows, size.Cols, 0, 0
	for row := -1; row < size.Rows; row++ {
		for col := -1; col < size.Cols; col++ {
			shade := pixel(image, size, row, col)
			ink, p.x, p.y = ink+shade, p.x+shade*float64(col), p.y+shade*float64(row)
			outline += math.Hypot(pixel(image, size, row+1, col)-shade, pixel(image, size, row, col+1)-shade)
			if shade > 0.3*p.peak {
				top, left, bottom, right = min(top, row), min(left, col), max(bottom, row), max(right, col)
			}
		}
	}
	p.x, p.y, p.extent = p.x/ink, p.y/ink, float64(max(bottom-top, right-left)+1)
	p.stroke = 2 * ink / outline // a long line's area is its width times half its outline
	return p, true
}

// pixel is black outside the image.
func pixel(image []float32, size data.Size, row, col int) float64 {
	if row < 0 || col < 0 || row >= size.Rows || col >= size.Cols {
		return 0
	}
	return float64(image[row*size.Cols+col])
}

// shadeAt interpolates between the pixels.
func shadeAt(image []float32, size data.Size, x, y float64) float64 {
	row, col := int(math.Floor(y)), int(math.Floor(x))
	down, along := y-float64(row), x-float64(col)
	inRow := func(row int) float64 {
		return (1-along)*pixel(image, size, row, col) + along*pixel(image, size, row, col+1)
	}
	return (1-down)*inRow(row) + down*inRow(row+1)
}

// usualPlacement is the median of some grey images' own. It is nil unless they are
// figures on black that keep to the middle, as digits are and photographs are not.
func usualPlacement(images []float32, size data.Size) *placement {
	const leastSide, leastBlack, mostStray = 12, 0.35, 0.08
	var all []placement
	var black float64
	for image := range slices.Chunk(images, size.Rows*size.Cols) {
		if p, inked := placementOf(image, size); inked {
			all = append(all, p)
		}
		for _, shade := range image {
			if shade < 0.05 {
				black++
			}
		}
	}
	if all == nil || min(size.Rows, size.Cols) < leastSide || black < leastBlack*float64(len(images)) {
		return nil
	}
	median := func(of func(placement) float64) float64 {
		var values []float64
		for _, p := range all {
			values = append(values, of(p))
		}
		slices.Sort(values)
		return values[len(values)/2]
	}
	usual := &placement{
		x: median(func(p placement) float64 { return p.x }), y: median(func(p placement) float64 { return p.y }),
		extent: median(func(p placement) float64 { return p.extent }), stroke: median(func(p placement) float64 { return p.stroke }),
		peak: median(func(p placement) float64 { return p.peak }),
	}
	if median(func(p placement) float64 { return math.Hypot(p.x-usual.x, p.y-usual.y) }) > mostStray*usual.extent {
		return nil
	}
	return usual
}

// moved takes a figure from one placement to another. Enlarging blurs and thickens
// lines, so they are then sharpened, and thinned to about their usual width.
func moved(image []float32, size data.Size, from, to placement) []float32 {
	const mostZoom = 3
	zoom := min(to.extent/from.extent, mostZoom)
	sharpness := min(max(zoom, 1), 2)
	thinning := max(0, min(from.stroke*zoom-1.3*to.stroke, from.stroke*(zoom-1))) / 2 / zoom
	out := make([]float32, len(image))
	for i := range out {
		x, y := from.x+(float64(i%size.Cols)-to.x)/zoom, from.y+(float64(i/size.Cols)-to.y)/zoom
		shade := shadeAt(image, size, x, y)
		for _, away := range []picture.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
			shade = min(shade, shadeAt(image, size, x+thinning*away.X, y+thinning*away.Y))
		}
		const edge = 0.4 // the shade that sharpening leaves alone
		out[i] = float32(to.peak) * clamp(float32(edge+(shade/from.peak-edge)*sharpness))
	}
	return out
}

// CanCentre reports whether the data has a usual place and size for a drawing to be given.
func (t *TryIt) CanCentre() bool { return t.usual != nil }

// centring reports whether the image is centred on its way to the model. Only a drawing on the cleared pad is.
func (t *TryIt) centring() bool { return t.CanCentre() && t.ownDrawing && !t.AsDrawn }

// ToggleCentring switches centring off, or on again.
func (t *TryIt) ToggleCentring() {
	t.AsDrawn = !t.AsDrawn
	t.ResetChain()
}

// centred is the state with the image that the model gets. Damage does not move a drawing.
func (t *TryIt) centred() *TryIt {
	c := *t
	c.AsDrawn = true
	if !t.centring() {
		return &c
	}
	drawing := t.x
	if t.clean != nil {
		drawing = t.clean
	}
	from, inked := placementOf(drawing, t.shape.Image)
	if inked {
		c.x = moved(t.x, t.shape.Image, from, *t.usual)
	}
	if inked && t.clean != nil {
		c.clean = moved(t.clean, t.shape.Image, from, *t.usual)
	}
	return &c
}
