package picture

import (
	"image"

	"kronoscope/data"
)

// InColour reports whether the matrix is a colour image. A scale takes each of its layers
// to [0, 1], and its palette is not used. So on a signed scale zero is mid-grey, and
// filters, differences and gradients are drawn as what they would add to a grey image.
func (m Matrix) InColour() bool { return len(m.Data) > 0 && len(m.Data) == 3*m.Rows*m.Cols }

// Layer is the matrix of one layer of a colour image, from 0, not a copy of it.
func (m Matrix) Layer(i int) Matrix {
	return Matrix{m.Rows, m.Cols, m.Data[i*m.Rows*m.Cols:][:m.Rows*m.Cols]}
}

// paintColour fills r with a colour image, at h×w pixels.
func (c *Canvas) paintColour(r Rect, m Matrix, h, w int, s Scale) {
	t := &c.tiles
	if c.Style.colourless() {
		c.paint(r, m.Layer(0), h, w, s)
		return
	}
	t.layers = resize(t.layers, len(m.Data))
	for i, v := range m.Data {
		t.layers[i] = (v - s.Lo) / (s.Hi - s.Lo)
	}
	data.ToRGB(t.layers)
	rgb := Matrix{m.Rows, m.Cols, t.layers}
	t.img = image.RGBA{Pix: resize(t.img.Pix, 4*h*w), Stride: 4 * w, Rect: image.Rect(0, 0, w, h)}
	for channel := range 3 {
		for i, v := range c.resample(rgb.Layer(channel), h, w).Data {
			t.img.Pix[4*i+channel], t.img.Pix[4*i+3] = level(v), 0xff
		}
	}
	c.out.image(r, &t.img)
}

// level is a shade in [0, 1] as a byte. NaN counts as 0.
func level(shade float32) uint8 {
	switch {
	case shade >= 1:
		return 0xff
	case shade > 0:
		return uint8(shade*0xff + 0.5)
	}
	return 0
}
