package superres

import (
	"context"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
)

// must is for steps that only a broken test can fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func trainOn(d *data.Dataset, choices ...train.Choice) *train.Run {
	t := must(train.New(d, must(train.Resolve(d, choices...)), train.Options{NoCurve: true}))
	defer t.Close()
	return t.Train(context.Background(), nil)
}

func trainAccurate(d *data.Dataset, choices ...train.Choice) Upscaler {
	r := trainOn(d, append(choices, train.Choice{Name: "preset", Value: "accurate"})...)
	return must(New(r.Data.Kind, r.Model))
}

func briefly(choices ...train.Choice) func() *model.Model {
	return sync.OnceValue(func() *model.Model {
		return trainOn(embeddedPatches(), append(choices, train.Choice{Name: "epochs", Value: "3"})...).Model
	})
}

var (
	embeddedPatches = sync.OnceValue(func() *data.Dataset {
		return must(Patches(context.Background(), data.SuperResolution, "", nil))
	})
	gaussianModel  = briefly()
	bernoulliModel = briefly(train.Choice{Name: "model", Value: "mvrbm"})
	gaussian       = sync.OnceValue(func() Upscaler { return must(New(data.SuperResolution, gaussianModel())) })
	bernoulli      = sync.OnceValue(func() Upscaler { return must(New(data.SuperResolution, bernoulliModel())) })

	embeddedTurned = sync.OnceValue(func() *data.Dataset {
		return must(Patches(context.Background(), data.TurnedSuperResolution, "", nil))
	})
	turnedFit       = sync.OnceValue(func() Upscaler { return must(LeastSquares(embeddedTurned())) })
	smallDictionary = sync.OnceValue(func() *Dictionary {
		return must(LearnDictionary(context.Background(), "", Options{Atoms: 32, Epochs: 1, Threads: 3}, nil))
	})
)

// face is a part of the photograph that no model here has trained on.
func face(w, h int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, w, h))
	draw.Draw(img, img.Rect, must(Photograph()), image.Pt(160, 60), draw.Src)
	return img
}

func filled(w, h int, c color.Color) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, w, h))
	draw.Draw(img, img.Rect, image.NewUniform(c), image.Point{}, draw.Src)
	return img
}

func noise(w, h int) plane {
	p, rng := newPlane(w, h), rand.New(rand.NewPCG(uint64(w), uint64(h)))
	for i := range p.pix {
		p.pix[i] = float32(black + rng.IntN(lumaRange))
	}
	return p
}

func farthest(a, b []float32) (most float32) {
	for i := range max(len(a), len(b)) {
		most = max(most, a[i]-b[i], b[i]-a[i])
	}
	return most
}

// published returns a folder of the experiment's images.
func published(t testing.TB, folder string) string {
	root := os.Getenv("KRONOSCOPE_TEST_DATA")
	if root == "" {
		t.Skip("KRONOSCOPE_TEST_DATA does not name the folder of test data")
	}
	return filepath.Join(root, "sr", folder)
}

func set5(t testing.TB, u Upscaler) (mean Score) {
	for _, name := range []string{"baby", "bird", "butterfly", "head", "woman"} {
		s := must(u.Measure(t.Context(), must(data.ReadImage(filepath.Join(published(t, "set5"), name+"_GT.bmp"))), 2))
		mean.PSNR, mean.SSIM = mean.PSNR+s.PSNR/5, mean.SSIM+s.SSIM/5
	}
	return mean
}
