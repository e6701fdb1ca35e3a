package teach

import (
	"kronoscope/data"
	"kronoscope/ui/internal/picture"
)

// neutral is the Cb and Cr of black, white and every grey.
const neutral = 0.5

// pixels counts those of one layer. The first layer of a colour image is its brightness.
func (t *TryIt) pixels() int { return t.shape.Image.Rows * t.shape.Image.Cols }

// black is value i of a black image.
func (t *TryIt) black(i int) float32 {
	if t.shape.Colour && i >= t.pixels() {
		return neutral
	}
	return 0
}

func (t *TryIt) blank() bool { return picture.Norm(t.x[:min(t.pixels(), len(t.x))]) == 0 }

// erase makes a pixel black, and marks it to be filled in.
func (t *TryIt) erase(pixel int) {
	for i := pixel; i < len(t.x); i += t.pixels() {
		t.x[i], t.erased[i] = t.black(i), true
	}
}

// ink lays white over a share of a pixel.
func (t *TryIt) ink(pixel int, cover float32) {
	t.x[pixel], t.erased[pixel] = max(t.x[pixel], cover), false
	for i := pixel + t.pixels(); i < len(t.x); i += t.pixels() {
		t.x[i], t.erased[i] = t.x[i]+cover*(neutral-t.x[i]), false
	}
}

// forError is [data.Set.ForError], as far as that can be told with no images at hand.
func (t *TryIt) forError(image []float32) {
	switch {
	case t.images != nil:
		t.images.ForError(image)
	case t.shape.Colour:
		data.ToRGB(image)
	}
}
