package superres

import (
	"image"
	"image/color"
	"math"
	"testing"
)

// storedLuma is an image's luma as MATLAB's rgb2ycbcr gives it.
func storedLuma(img image.Image) *image.Gray {
	luma := image.NewGray(img.Bounds())
	for y := luma.Rect.Min.Y; y < luma.Rect.Max.Y; y++ {
		for x := luma.Rect.Min.X; x < luma.Rect.Max.X; x++ {
			r, g, b, _ := img.At(x, y).RGBA()
			luma.SetGray(x, y, color.Gray{Y: uint8(16.5 + (65.481*float64(r)+128.553*float64(g)+24.966*float64(b))/0xffff)})
		}
	}
	return luma
}

func TestStoredLumaScoresAsItsPhotographDoes(t *testing.T) {
	truth := face(64, 48)
	small := Halve(truth)
	want := must(Compare(double(t, Upscaler{}, small), truth, 2)).PSNR
	for convention, c := range map[Convention]struct {
		small, truth image.Image
		loss         float64
	}{
		OnLuma: {small, truth, 0}, TruthIsLuma: {small, storedLuma(truth), 0}, InputIsLuma: {storedLuma(small), truth, 0},
		OnGrey: {small, toGrey(truth), 20 * math.Log10(255./219)},
	} {
		found := ConventionOf(c.small, c.truth, 2)
		got := must(found.Compare(double(t, Upscaler{}, c.small), c.truth, 2, 2)).PSNR
		if found != convention || math.Abs(got+c.loss-want) > 0.1 {
			t.Errorf("%s is taken for %s, and has %.2f dB for %.2f", convention, found, got, want-c.loss)
		}
	}
}
