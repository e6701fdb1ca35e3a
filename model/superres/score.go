package superres

import (
	"context"
	"fmt"
	"image"
	"math"

	"kronoscope/model/internal/kernel"
)

// Score says how close an image is to the truth. As in published figures, it is
// taken on 8-bit BT.601 luma, or on the grey levels where the truth is grey.
type Score struct {
	PSNR float64 `json:"psnr"` // in dB; identical images get 100
	// SSIM is that of Wang, Bovik, Sheikh and Simoncelli, with their 11×11 Gaussian window.
	SSIM float64 `json:"ssim"`
}

const perfectPSNR = 100

// Measure halves the truth's luma, doubles it again and scores the result, less
// a border of so many pixels. This is the protocol of published tables.
func (u Upscaler) Measure(ctx context.Context, truth image.Image, border int) (Score, error) {
	if size := truth.Bounds().Size(); min(size.X, size.Y) < 2 {
		return Score{}, fmt.Errorf("an image of %d×%d is too small to halve", size.X, size.Y)
	}
	want := levels(truth, isGrey(truth)).even()
	low := want.shrink()
	got, err := u.detail(ctx, low, nil)
	if err != nil {
		return Score{}, err
	}
	kernel.Add(got.pix, got.pix, low.enlarge().pix)
	return score(got.quantise(), want, border)
}

// Compare scores an image that was enlarged so many times against the truth, less a border of
// so many pixels. The truth may be larger or smaller by less than one of the input's pixels.
func (c Convention) Compare(img, truth image.Image, scale, border int) (Score, error) {
	a, b := img.Bounds().Size(), truth.Bounds().Size()
	if d := a.Sub(b); max(d.X, -d.X, d.Y, -d.Y) >= scale {
		return Score{}, fmt.Errorf("the truth is %d×%d, and should be %d×%d: %d times the input", b.X, b.Y, a.X, a.Y, scale)
	}
	got, want := c.levels(img, truth)
	return score(got, want, border)
}

// Compare scores a doubled image on luma, or on grey levels where the truth is grey.
func Compare(img, truth image.Image, border int) (Score, error) {
	return usualFor(truth).Compare(img, truth, 2, border)
}

// levels returns the 8-bit values that a score is taken on.
func levels(img image.Image, grey bool) plane {
	p := lumaOf(img)
	if grey {
		for i, v := range p.pix {
			p.pix[i] = (v - black) * 255 / lumaRange
		}
	}
	return p.quantise()
}

func score(got, want plane, border int) (Score, error) {
	both := got.bounds().Intersect(want.bounds())
	if border < 0 || 2*border >= min(both.Dx(), both.Dy()) {
		return Score{}, fmt.Errorf("a border of %d pixels cannot be left out of %d×%d", border, both.Dx(), both.Dy())
	}
	r := both.Inset(border)
	return Score{PSNR: psnr(got, want, r), SSIM: similarity(got, want, r)}, nil
}

func psnr(got, want plane, r image.Rectangle) float64 {
	var squares float64
	for y := r.Min.Y; y < r.Max.Y; y++ {
		squares += float64(kernel.Distance(got.row(y)[r.Min.X:r.Max.X], want.row(y)[r.Min.X:r.Max.X]))
	}
	return min(10*math.Log10(255*255*float64(r.Dx()*r.Dy())/squares), perfectPSNR)
}

const windowRadius = 5

var gaussianWindow = func() []float32 {
	const sigma = 1.5
	taps, sum := make([]float32, 2*windowRadius+1), float32(0)
	for i := range taps {
		taps[i] = float32(math.Exp(-math.Pow(float64(i-windowRadius)/sigma, 2) / 2))
		sum += taps[i]
	}
	kernel.Scale(taps, 1/sum, taps)
	return taps
}()

// similarity is the mean SSIM of the windows that lie within r. Where none
// does, windows reach out of it.
func similarity(a, b plane, r image.Rectangle) float64 {
	if min(r.Dx(), r.Dy()) > 2*windowRadius {
		r = r.Inset(windowRadius)
	}
	const rows = 128 // at a time, to bound the memory
	var sum float64
	for y := r.Min.Y; y < r.Max.Y; y += rows {
		band := image.Rect(r.Min.X, y, r.Max.X, min(y+rows, r.Max.Y)).Inset(-windowRadius)
		sum += sumSimilarity(a.crop(band), b.crop(band))
	}
	return sum / float64(r.Dx()*r.Dy())
}

// sumSimilarity adds up the SSIM of every whole window. It overwrites a and b.
func sumSimilarity(a, b plane) (sum float64) {
	const (
		c1, c2 = 0.01 * 0.01 * 255 * 255, 0.03 * 0.03 * 255 * 255
		middle = 128 // taken off, to keep the squares small for float32
	)
	for i := range a.pix {
		a.pix[i], b.pix[i] = a.pix[i]-middle, b.pix[i]-middle
	}
	mean := func(p plane) plane {
		out := newPlane(p.w, p.h)
		p.blurInto(out, gaussianWindow)
		return out
	}
	product := newPlane(a.w, a.h)
	meanProduct := func(p, q plane) plane {
		kernel.Times(product.pix, p.pix, q.pix)
		return mean(product)
	}
	ma, mb, aa, bb, ab := mean(a), mean(b), meanProduct(a, a), meanProduct(b, b), meanProduct(a, b)
	for y := windowRadius; y < a.h-windowRadius; y++ {
		for i := y*a.w + windowRadius; i < (y+1)*a.w-windowRadius; i++ {
			p, q := float64(ma.pix[i]), float64(mb.pix[i])
			variances, covariance := float64(aa.pix[i])+float64(bb.pix[i])-p*p-q*q, float64(ab.pix[i])-p*q
			p, q = p+middle, q+middle
			sum += (2*p*q + c1) * (2*covariance + c2) / ((p*p + q*q + c1) * (variances + c2))
		}
	}
	return sum
}
