package superres

import (
	"image"
	"slices"
	"testing"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
	"kronoscope/model/train"
)

func TestTheGaussianResidualSurvivesATripUpAndDown(t *testing.T) {
	m, patch := gaussianModel(), make([]float32, patchValues)
	putFeatures(patch, lumaOf(face(60, 60)), 30, 40)
	multiplyBy(must(conditionalMean(m)))(patch)
	again := m.Reconstruct(patch)
	kernel.AddScaled(again, -1, m.Reconstruct(make([]float32, patchValues)))
	if d, size := farthest(again[:area], patch[:area]), kernel.MaxAbs(patch[:area]); d > damping*size || size < 1 {
		t.Errorf("a residual of up to %v moves by %v", size, d)
	}
}

func TestTheGaussianModelStaysAboveBicubicEarlyInTraining(t *testing.T) {
	d, truth := embeddedPatches(), face(48, 48)
	trainer := must(train.New(d, must(train.Resolve(d)), train.Options{NoCurve: true}))
	defer trainer.Close()
	bicubic := must(Upscaler{}.Measure(t.Context(), truth, 2)).PSNR
	for step := range 240 {
		trainer.Step()
		if step >= 90 && step%10 == 0 {
			if got := must(must(New(data.SuperResolution, trainer.Snapshot().Model)).Measure(t.Context(), truth, 2)).PSNR; got < bicubic {
				t.Errorf("step %d has %.2f dB, and bicubic %.2f", step, got, bicubic)
			}
		}
	}
}

func TestConvolutionEqualsBlendingPatches(t *testing.T) {
	linear, tile := multiplyBy(must(conditionalMean(gaussianModel()))), noise(41, 30)
	if d := farthest(convolution(linear)(tile).pix, linear.blend(tile).pix); d > 1e-3 {
		t.Errorf("they differ by %v levels", d)
	}
}

func TestBlendingKeepsWhatAllPatchesAgreeOn(t *testing.T) {
	ones := inference(func(patches []float32) {
		for i := range patches {
			patches[i] = 1
		}
	})
	if got := ones.blend(noise(20, 17)); farthest(got.pix, slices.Repeat([]float32{1}, 12*6)) > 1e-6 {
		t.Errorf("got %v", got.pix)
	}
}

// Whatever the tiles, the result is that of one tile with ample room.
func TestTilesLeaveNoSeams(t *testing.T) {
	const spare = 4
	for name, u := range map[string]Upscaler{
		"Gaussian": gaussian(), "Bernoulli": bernoulli(),
		"turned": turnedFit(), "sparse": smallDictionary().Upscaler(),
	} {
		for _, size := range []image.Point{{2*tileSide + 3, 5}, {6, tileSide + 9}} {
			low := noise(size.X, size.Y)
			want := u.estimate(low.crop(low.bounds().Inset(-reach - spare)))
			want = want.crop(want.bounds().Inset(2 * spare))
			if err := backProject(t.Context(), want, low, nil); err != nil {
				t.Fatal(err)
			}
			if d := farthest(must(u.detail(t.Context(), low, nil)).pix, want.pix); d > 1e-3 {
				t.Errorf("%s, %v: tiles make a difference of %v levels", name, size, d)
			}
		}
	}
}

func TestModelsBeatBicubicOnAnUnseenPhotograph(t *testing.T) {
	psnr := func(u Upscaler) float64 { return must(u.Measure(t.Context(), face(96, 96), 2)).PSNR }
	bicubic := psnr(Upscaler{})
	for _, c := range []struct {
		name string
		u    Upscaler
		gain float64 // in dB, at least, after the briefest training
	}{{"Gaussian", gaussian(), 0.5}, {"Bernoulli", bernoulli(), 0.05}, {"least squares", must(LeastSquares(embeddedPatches())), 1}} {
		projected := psnr(c.u)
		c.u.NoBackProjection = true
		if alone := psnr(c.u); alone < bicubic+c.gain || projected < bicubic+1 {
			t.Errorf("%s has %.2f dB alone and %.2f back-projected, and bicubic %.2f", c.name, alone, projected, bicubic)
		}
	}
}
