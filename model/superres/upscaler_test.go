package superres

import (
	"context"
	"errors"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"reflect"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model/train"
)

func double(t testing.TB, u Upscaler, img image.Image) image.Image {
	return must(u.Double(t.Context(), img, nil))
}

func TestEveryKindOfImageDoubles(t *testing.T) {
	r := image.Rect(3, 5, 24, 18) // odd, and away from the origin
	nrgba, nrgba64 := color.NRGBAModel, color.NRGBA64Model
	for _, c := range []struct {
		in   draw.Image
		want color.Model
	}{
		{image.NewGray(r), color.GrayModel},
		{image.NewGray16(r), color.Gray16Model},
		{paletted(image.NewGray(r)).(draw.Image), color.GrayModel},
		{image.NewPaletted(r, palette.Plan9), nrgba},
		{image.NewRGBA(r), nrgba},
		{image.NewCMYK(r), nrgba},
		{image.NewRGBA64(r), nrgba64},
		{image.NewNRGBA64(r), nrgba64},
	} {
		draw.Draw(c.in, r, face(60, 60), image.Pt(30, 30), draw.Src)
		out := double(t, gaussian(), c.in)
		if out.Bounds() != image.Rect(0, 0, 42, 26) || out.ColorModel() != c.want {
			t.Errorf("%T became %T of %v", c.in, out, out.Bounds())
		}
		if s := must(Compare(Halve(out), c.in, 0)); s.PSNR < 40 {
			t.Errorf("%T, doubled and halved, has only %.1f dB", c.in, s.PSNR)
		}
	}
}

func TestFlatImagesOfAnySizeStayFlat(t *testing.T) {
	for _, u := range []Upscaler{{}, gaussian(), bernoulli()} {
		for _, size := range []image.Point{{1, 1}, {1, 7}, {9, 2}, {11, 35}} {
			for _, c := range []color.NRGBA{{200, 30, 90, 255}, {255, 255, 255, 255}, {0, 0, 0, 255}, {40, 160, 220, 77}, {}} {
				got := double(t, u, filled(size.X, size.Y, c)).(*image.NRGBA)
				if want := filled(2*size.X, 2*size.Y, c); !reflect.DeepEqual(got, want) {
					t.Errorf("%v of %v became %v of %v", size, c, got.Rect, got.At(0, 0))
				}
			}
		}
	}
}

func TestSixteenBitsSurvive(t *testing.T) {
	ramp := image.NewGray16(image.Rect(0, 0, 64, 4))
	for i := range 64 * 4 {
		ramp.SetGray16(i%64, i/64, color.Gray16{Y: uint16(30000 + 4*(i%64))}) // all within one 8-bit level
	}
	out := double(t, gaussian(), ramp).(*image.Gray16)
	for x := 20; x < 108; x++ {
		if got, want := int(out.Gray16At(x, 3).Y), 30000+2*x-1; got < want-1 || got > want+1 {
			t.Fatalf("pixel %d is %d, want %d", x, got, want)
		}
	}
}

func TestHiddenColoursLeaveNoFringe(t *testing.T) {
	orange := color.NRGBA{230, 120, 20, 255}
	img := filled(20, 20, color.NRGBA{})
	for i := 0; i < len(img.Pix); i += 4 {
		img.Pix[i+2] = 255 // blue, but transparent
	}
	draw.Draw(img, image.Rect(6, 6, 14, 14), image.NewUniform(orange), image.Point{}, draw.Src)
	out := double(t, gaussian(), img).(*image.NRGBA)
	for i := range 40 * 40 {
		if c := out.NRGBAAt(i%40, i/40); c.A > 0 && (c.R != orange.R || c.G != orange.G || c.B != orange.B) {
			t.Fatalf("pixel (%d, %d) is %v", i%40, i/40, c)
		}
	}
	corner, edge, middle := out.NRGBAAt(0, 0).A, out.NRGBAAt(12, 20).A, out.NRGBAAt(20, 20).A
	if corner != 0 || edge == 0 || edge == 255 || middle != 255 {
		t.Errorf("alpha is %d outside, %d on the edge and %d inside", corner, edge, middle)
	}
}

// The bands in which colour is added are checked against whole planes.
func TestChromaIsBicubic(t *testing.T) {
	img := face(40, 2*bandRows+5)
	redLessBlue := func(img *image.NRGBA) plane {
		p := newPlane(img.Rect.Dx(), img.Rect.Dy())
		for i := range p.pix {
			p.pix[i] = float32(img.Pix[4*i]) - float32(img.Pix[4*i+2])
		}
		return p
	}
	for i, v := range img.Pix {
		if i%4 != 3 {
			img.Pix[i] = 64 + v/2 // so that nothing clips
		}
	}
	if d := farthest(redLessBlue(double(t, gaussian(), img).(*image.NRGBA)).pix, resized(redLessBlue(img), 2).pix); d > 1.001 {
		t.Errorf("red less blue is out by %v levels", d)
	}
}

func TestThreadsChangeNothingAndProgressEnds(t *testing.T) {
	img, one, four := face(tileSide+20, 70), gaussian(), gaussian()
	one.Threads, four.Threads = 1, 4
	left := map[string]int64{}
	got := must(four.Double(t.Context(), img, func(stage string, done, total int64) { left[stage] = total - done }))
	if !reflect.DeepEqual(got, double(t, one, img)) {
		t.Error("four threads and one differ")
	}
	if want := map[string]int64{"inferring detail": 0, "back-projecting": 0, "colouring": 0}; !reflect.DeepEqual(left, want) {
		t.Errorf("progress left %v", left)
	}
}

func TestDoublingCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := gaussian().Double(ctx, face(30, 30), func(string, int64, int64) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOtherModelsAndDataAreRefused(t *testing.T) {
	images := must(data.NewSet(data.Size{Rows: 4, Cols: 4}, noise(16, 10).pix, nil, nil))
	d := must(data.NewDataset("specks", images, images))
	_, other := New(data.SuperResolution, trainOn(d, train.Choice{Name: "epochs", Value: "0"}).Model)
	_, fit := LeastSquares(d)
	for _, err := range []error{other, fit} {
		if err == nil || !strings.Contains(err.Error(), "patches of super-resolution") {
			t.Errorf("got %v", err)
		}
	}
}
