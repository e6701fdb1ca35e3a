package superres

import (
	"image"
	"image/color"
	"math"
	"strings"
	"testing"
)

// Dong, Loy, He and Tang give these for bicubic in "Image Super-Resolution Using
// Deep Convolutional Networks".
func TestBicubicHasItsPublishedScoreOnSet5(t *testing.T) {
	if s := set5(t, Upscaler{}); math.Abs(s.PSNR-33.66) > 0.03 || math.Abs(s.SSIM-0.9299) > 0.001 {
		t.Errorf("got %+v, want 33.66 dB and 0.9299", s)
	}
}

func TestScoresOfFlatImages(t *testing.T) {
	dark, light := filled(20, 20, color.Gray{Y: 100}), filled(20, 20, color.Gray{Y: 110})
	for _, c := range []struct {
		truth image.Image
		a, b  float64 // the levels that are compared
	}{{light, 102, 110}, {toGrey(light), 100, 110}} {
		want := Score{20 * math.Log10(255/(c.b-c.a)), (2*c.a*c.b + 6.5025) / (c.a*c.a + c.b*c.b + 6.5025)}
		if got := must(Compare(dark, c.truth, 0)); math.Abs(got.PSNR-want.PSNR) > 1e-6 || math.Abs(got.SSIM-want.SSIM) > 1e-4 {
			t.Errorf("against %T: got %+v, want %+v", c.truth, got, want)
		}
	}
}

func TestTheBorderIsLeftOut(t *testing.T) {
	img := face(30, 30)
	img.Set(1, 15, color.NRGBA{G: 255, A: 255})
	if s := must(Compare(img, face(31, 29), 2)); s.PSNR != perfectPSNR || math.Abs(s.SSIM-1) > 1e-9 {
		t.Errorf("a blot in the border gives %+v", s)
	}
	if s := must(Compare(img, face(30, 30), 1)); s.PSNR == perfectPSNR || s.SSIM >= 1 {
		t.Errorf("a blot within the border gives %+v", s)
	}
}

func TestWhatCannotBeScoredIsRefused(t *testing.T) {
	_, size := Compare(face(8, 8), face(4, 4), 0)
	_, border := Compare(face(8, 8), face(8, 8), 4)
	_, tiny := Upscaler{}.Measure(t.Context(), face(1, 9), 0)
	for want, err := range map[string]error{"should be 8×8": size, "border of 4": border, "too small": tiny} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
